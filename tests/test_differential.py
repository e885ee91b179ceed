"""The grader against a real kernel, on notebooks that were edited and run as students do.

For a longer search, set DIFFERENTIAL_LESSON and DIFFERENTIAL_STUDENTS.
"""

import os
from contextlib import closing

import pytest

from benchmarks.classes import made_up_class
from handins import LESSON
from running import flagged, runs_of, score_of
from students import HABITS, Kernel, Material, Student
from support import COURSE

pytestmark = pytest.mark.xdist_group("differential")

SEEDS = range(int(os.environ.get("DIFFERENTIAL_STUDENTS", 16)))


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """For each exercise of each hand-in: where it is, what the student did, and its score."""
    lesson = COURSE.lesson(os.environ.get("DIFFERENTIAL_LESSON", "1"))
    with closing(Kernel(tmp_path_factory.mktemp("k"))) as kernel:
        material = Material(lesson, kernel)
        students = [Student(material, seed) for seed in SEEDS]
    notebooks = {(seed, "saved"): students[seed].notebook for seed in SEEDS}
    notebooks |= {(seed, "cleared"): students[seed].cleared for seed in SEEDS}
    return [
        ((seed, form), work, score_of(run, name))
        for (seed, form), run in runs_of(lesson, notebooks).items()
        for name, work in students[seed].work.items()
    ]


def listed(outcomes, is_fault):
    return "\n".join(
        f"{where} {score.exercise}, {work.habit}: {score.state}. {score.message} {score.doubt}"
        for where, work, score in outcomes
        if is_fault(where[1], work, score)
    )


def test_the_students_show_every_habit_and_harm_their_own_answers(outcomes):
    works = [work for _, work, _ in outcomes]
    assert {work.habit for work in works} == {habit.__name__ for habit in HABITS}
    assert {work.saw_pass for work in works if work.deserves == "marks"} == {True, False}


def test_what_the_student_saw_pass_earns_its_marks_or_is_flagged(outcomes):
    def is_fault(form, work, score):
        can_be_known = form == "saved" or not work.needs_outputs
        return work.saw_pass and can_be_known and score.state != "right" and not score.doubt

    assert not (faults := listed(outcomes, is_fault)), faults


def test_a_right_answer_earns_its_marks_whatever_went_before(outcomes):
    def is_fault(_form, work, score):
        return work.deserves == "marks" and (score.state != "right" or score.doubt)

    assert not (faults := listed(outcomes, is_fault)), faults


def test_a_wrong_answer_earns_nothing(outcomes):
    def is_fault(_form, work, score):
        return work.deserves == "nothing" and score.state == "right"

    assert not (faults := listed(outcomes, is_fault)), faults


def test_a_plainly_wrong_answer_is_not_flagged(outcomes):
    def is_fault(_form, work, score):
        return work.deserves == "nothing" and not work.needs_outputs and score.doubt

    assert not (faults := listed(outcomes, is_fault)), faults


def test_a_clean_class_has_no_flags():
    runs = runs_of(LESSON, dict(made_up_class(LESSON, 80, seed=2027)))
    assert {score.state for run in runs.values() for score in run.scores} >= {"wrong", "blank"}
    assert len(runs) == 80
    assert {key: run.notes for key, run in runs.items() if run.notes or flagged(run)} == {}
