"""Whose file is whose, in each system's download. Nothing is run here."""

import io
import itertools
import json
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.classes import answered, worked_answers
from handins import Notebook, write_files, zipped
from regression_lab.errors import LabError
from regression_lab.grading.pruning import prune
from regression_lab.grading.reconcile import reconcile
from regression_lab.notebook.handed import UnreadableError, parse
from support import COURSE, FIRST, LESSON_NAMES
from unrun import Unrun

OLD, NEW = bytes(Notebook(pattern="pattern = 'a'")), bytes(Notebook())
SECOND = json.dumps(answered(COURSE.lessons[1], {})).encode()
UNTOUCHED = COURSE.lessons[0].notebook.read_bytes()


def zip_bytes(files):
    return zipped(io.BytesIO(), files).getvalue()


@pytest.fixture
def intake(tmp_path):
    numbers = itertools.count()

    def find(*paths):
        with Unrun(tmp_path / f"out{next(numbers)}") as folder:
            found = list(folder.give(*paths).standings().values())
            for standing in found:
                standing.content = folder.content(standing)
                standing.doubt = " ".join(standing.case.doubts)
            return found

    return find


@pytest.fixture(params=["zip", "folder", "zipped folder"])
def download(request, tmp_path, intake):
    """The hand-ins of lesson 1 by student, from files packed in each of three ways."""

    def find(files):
        if request.param == "folder":
            found = intake(write_files(tmp_path / "download", files))
        else:
            wrapper = "Downloads/" if request.param == "zipped folder" else ""
            files = {wrapper + name: content for name, content in files.items()}
            files["__MACOSX/._junk.ipynb"] = b"\0"
            found = intake(zipped(tmp_path / "download.zip", files))
        return {h.person.key: h for h in found if h.lesson != LESSON_NAMES[1]}

    return find


def contents(handins):
    return {name: h.content for name, h in handins.items()}


def test_plain_folders_and_files(download):
    smith = "Smith, Jr" if os.name == "nt" else "Smith, Jr."  # There no name ends in a dot.
    files = {
        f"{smith}/lesson.ipynb": NEW,
        f"{smith}/submission_metadata.yml": b"[",
        f"{smith}/data/daily_tickets.csv": b"date",
        f"{smith}/.ipynb_checkpoints/lesson-checkpoint.ipynb": OLD,
        "李雷.ipynb": OLD,
        "bo.zip": zip_bytes({"work/a.ipynb": NEW, "work/b.ipynb": SECOND}),
        "cy.ipynb.txt": NEW,
        "roster.csv": b"name",
    }
    assert contents(download(files)) == {smith: NEW, "李雷": OLD, "bo": NEW, "cy": NEW}


def test_canvas(download):
    found = download(
        {
            "leeann_101_9001_01_regression_intuition.ipynb": OLD,
            "leeann_101_9007_01_regression_intuition-1.ipynb": NEW,
            "leeann_LATE_102_9002_Copy of 01_regression_intuition.ipynb": OLD,
            "müllerjörg_103_9003_work.zip": zip_bytes({"x/a.ipynb": NEW}),
            "LATE_anon_x7Yq2_9004_a.ipynb": NEW,
            "de_la_cruzana_105_link.html": b"<html>",
        }
    )
    assert contents(found) == {
        "leeann (101)": NEW,
        "leeann (102)": OLD,
        "müllerjörg (103)": NEW,
        "anon_x7Yq2": NEW,
        "de_la_cruzana (105)": "it is a web page or a link, not a notebook",
    }
    assert {name for name, handin in found.items() if handin.case.late} == {
        "leeann (102)",
        "anon_x7Yq2",
    }
    assert found["leeann (101)"].lms_id == "canvas:101"
    assert not any(handin.doubt for handin in found.values())


def test_two_files_of_one_canvas_attempt_are_flagged(download):
    found = download(
        {"leeann_101_9001_lab-10-12.ipynb": OLD, "leeann_101_9002_lab-11-3.ipynb": NEW}
    )
    assert contents(found) == {"leeann (101)": NEW}
    assert "may be the one meant" in found["leeann (101)"].doubt


def test_names_that_only_look_like_canvas(download):
    files = {"hw_1_2_ann.ipynb": NEW, "hw_1_2_bo.ipynb": OLD}
    assert contents(download(files)) == {"hw_1_2_ann": NEW, "hw_1_2_bo": OLD}


def test_one_file_name_that_looks_like_canvas_in_every_folder(download):
    files = {"ann/hw_1_2_final.ipynb": NEW, "bo/hw_1_2_final.ipynb": OLD}
    assert contents(download(files)) == {"ann": NEW, "bo": OLD}


def test_moodle(download):
    files = {
        "Ann Lee_71_assignsubmission_file/a.ipynb": NEW,
        "Ann Lee_71_assignsubmission_onlinetext/onlinetext.html": b"<p>Enjoy",
        "Ann Lee_72_assignsubmission_file_/Bo_9_assignsubmission_file_.ipynb": OLD,
        "Ольга Ким_73_assignsubmission_file_my_work.ipynb": NEW,
    }
    expected = {"Ann Lee (71)": NEW, "Ann Lee (72)": OLD, "Ольга Ким (73)": NEW}
    assert contents(download(files)) == expected


def test_blackboard(download):
    found = download(
        {
            "Lab_1_a_lee_attempt_2026-12-01-09-00-00_a.ipynb": OLD,
            "Lab_1_a_lee_attempt_2026-12-02-09-00-00_b.ipynb": NEW,
            "Lab_1_a_lee_attempt_2026-12-02-09-00-00.txt": b"Name: Ann Lee (a_lee)\nAssignment: 1",
            "Lab_1_b_lee_attempt_2026-12-01-10-00-00_a.ipynb": OLD,
            "Lab_1_cy_attempt_2026-12-01-10-00-00_a.ipynb": NEW,
            "Lab_1_cy_attempt_2026-12-03-10-00-00_a.pdf": b"%PDF",
            "Lab_1_di_attempt_2026-12-03-10-00-00.txt": b"Name: Di Wu (di)\n",
        }
    )
    assert contents(found) == {
        "a_lee": NEW,
        "b_lee": OLD,
        "cy": NEW,
        "di": "the attempt has no file",
    }
    assert (found["a_lee"].attempt.submitted, found["a_lee"].name) == (
        "2026-12-02 09:00:00",
        "Ann Lee",
    )
    assert "earlier" in found["a_lee"].file_notes[0]
    assert "it is a PDF" in found["cy"].case.listed[0]


def test_brightspace(download):
    found = download(
        {
            "11-500 - Ann Lee - Dec 5, 2024 1149 AM - a.ipynb": OLD,
            "11-500 - Ann Lee - Dec 5, 2024 105 PM - a - final.ipynb": NEW,
            "12-500 - Ann Lee - Nov 30, 2024 1201 AM/a.ipynb": OLD,
            "index.html": b"<html>",
        }
    )
    assert contents(found) == {"Ann Lee (11)": NEW, "Ann Lee (12)": OLD}
    assert [h.attempt.submitted for _, h in sorted(found.items())] == [
        "2024-12-05 13:05",
        "2024-11-30 00:01",
    ]


def test_gradescope(download):
    index = """
submission_1:
  :submitters:
  - {":name": Ann Lee, ":sid": '007', ":email": a@example.org}
  - {":name": Bo Li, ":sid": , ":email": b@example.org}
  :created_at: 2026-12-01 10:00:00.123 -08:00
submission_2:
  :submitters:
  - :name: Ann Lee
    :sid: 8
"""
    files = {
        "export/submission_metadata.yml": index.encode(),
        "export/submission_1/a.ipynb": NEW,
        "export/submission_2/a.ipynb": OLD,
    }
    found = download(files)
    assert contents(found) == {
        "Ann Lee (007)": NEW,
        "Bo Li (b@example.org)": NEW,
        "Ann Lee (8)": OLD,
    }
    assert found["Ann Lee (007)"].attempt.submitted == "2026-12-01 10:00:00"


def test_nbgrader_course(download):
    found = download(
        {
            "source/ps1/a.ipynb": NEW,
            "autograded/ann/ps1/a.ipynb": NEW,
            "gradebook.db": b"SQLite",
            "submitted/ann/ps1/a.ipynb": OLD,
            "submitted/ann/ps1/timestamp.txt": b"2026-12-01 10:00:00.0 UTC",
        }
    )
    assert contents(found) == {"ann": OLD}
    assert found["ann"].attempt.submitted.startswith("2026-12-01 10:00")


def test_two_versions_are_flagged_but_an_untouched_copy_is_not(download):
    files = {"ann/a.ipynb": UNTOUCHED, "ann/b.ipynb": NEW, "bo/a.ipynb": OLD, "bo/b.ipynb": NEW}
    found = download(files)
    assert (found["ann"].content, found["ann"].doubt) == (NEW, "")
    assert "may be the one meant" in found["bo"].doubt


def test_solutions_printouts_and_scratch_beside_the_work_are_passed_over(download):
    files = {
        "ann/notebooks/a.ipynb": UNTOUCHED,
        "ann/solutions/a.ipynb": COURSE.lessons[0].solution.read_bytes(),
        "bo/a.ipynb": OLD,
        f"bo/{FIRST}.ipynb - Colab.pdf": b"%PDF",
        "bo/Untitled.ipynb": b'{"cells": []}',
        "bo/b.ipynb": SECOND,
        "data/daily_tickets.csv": b"date",
    }
    found = download(files)
    assert contents(found) == {"ann": UNTOUCHED, "bo": OLD}
    assert not any(handin.doubt for handin in found.values())


@pytest.mark.parametrize("pattern", ["class/{}_" + FIRST, "lab_1_{1}_{0}"])
def test_a_class_does_not_collapse_into_one_student(download, pattern):
    names = [pattern.format(name, 2001 + at) for at, name in enumerate(["ann", "bo", "cy"])]
    assert len(download({f"{name}.ipynb": NEW for name in names})) == 3


def test_canvas_copies_for_a_group_share_an_upload_number(download):
    files = {"leeann_101_9001_a.ipynb": NEW, "libo_102_9001_a.ipynb": NEW}
    assert contents(download(files)) == {"leeann (101)": NEW, "libo (102)": NEW}


def test_a_canvas_title_may_start_with_numbers(download):
    files = {"leeann_11_601_2027_hw.ipynb": NEW, "libo_12_602_a.ipynb": OLD}
    assert contents(download(files)) == {"leeann (11)": NEW, "libo (12)": OLD}


@pytest.mark.parametrize("pattern", ["{}/{}.ipynb", "{}/{}/lesson.ipynb", "{}.zip"])
def test_folders_for_sections_are_seen_through(download, pattern):
    sections = {"secA": {"ann": NEW, "bo": NEW}, "secB": {"cy": OLD, "di": UNTOUCHED}}
    files = {}
    for section, work in sections.items():
        if pattern.endswith(".zip"):
            files[f"{section}.zip"] = zip_bytes({f"{n}.ipynb": c for n, c in work.items()})
        else:
            files |= {pattern.format(section, name): content for name, content in work.items()}
    assert contents(download(files)) == sections["secA"] | sections["secB"]


def test_a_folder_that_may_be_two_students_is_flagged(download):
    found = download({"secA/ann.ipynb": NEW, "secA/bo.ipynb": NEW, "cy/lesson.ipynb": OLD})
    assert "another student's" in found["secA"].doubt


def test_drafts_are_not_students(download):
    names = ["draft.ipynb", "final v2.ipynb", f"Copy of {FIRST}.ipynb", "{}_final.ipynb"]
    files = {f"{who}/{name.format(who)}": NEW for who in ("ann", "bo") for name in names}
    assert [(name, h.doubt) for name, h in download(files).items()] == [("ann", ""), ("bo", "")]


def test_an_earlier_grading_folder_is_passed_over(download):
    earlier = ["grades.csv", "report.html", f"feedback/{FIRST}/cy.html", "nbgrader/gradebook.db"]
    files = {f"graded/{name}": b"<html>" for name in earlier}
    files |= {f"graded/nbgrader/submitted/cy/{FIRST}/{FIRST}.ipynb": OLD}
    assert contents(download({**files, "ann.ipynb": NEW, "bo.ipynb": OLD})) == {
        "ann": NEW,
        "bo": OLD,
    }


def test_notebooks_of_another_course_beside_a_picture(download):
    other = b'{"cells": [{"cell_type": "code", "source": "x = 1"}]}'
    found = download({"ann/chart.png": b"\x89PNG\xff", "ann/hw.ipynb": other, "bo/hw.ipynb": other})
    assert set(contents(found).values()) == {"it is a notebook, but not one of the lessons"}


def test_two_lessons_in_one_notebook_both_count(tmp_path, intake):
    book = Notebook()
    book.cells += answered(COURSE.lessons[1], worked_answers(COURSE.lessons[1]))["cells"]
    found = intake(write_files(tmp_path / "in", {"ann.ipynb": book}))
    assert [handin.lesson for handin in found] == LESSON_NAMES[:2]


def test_a_private_lesson_that_borrows_our_exercises_is_not_ours(tmp_path, intake):
    book = Notebook()
    book.json["metadata"]["regression_lab"]["lesson"] = "quiz"
    book.cells[:] = [cell for cell in book.cells if cell["cell_type"] == "code"]
    (handin,) = intake(write_files(tmp_path / "in", {"ann.ipynb": book}))
    assert "it is the lesson quiz" in handin.fault


def test_every_lesson_is_known_by_its_content_alone(tmp_path, intake):
    files = {}
    for number, lesson in enumerate(COURSE.lessons):
        cells = answered(lesson, {})["cells"]
        bare = [{"cell_type": c["cell_type"], "source": c["source"][:3000]} for c in cells[4:]]
        files[f"ann/{number}.ipynb"] = json.dumps({"cells": bare}).encode()
    assert [handin.lesson for handin in intake(write_files(tmp_path / "in", files))] == LESSON_NAMES


def test_namesakes_under_two_paths_stay_two(tmp_path, intake):
    write_files(tmp_path, {"monday/ann.ipynb": NEW, "friday/ann.ipynb": OLD})
    for paths in (["monday", "friday"], ["monday/ann.ipynb", "friday/ann.ipynb"]):
        assert len({h.person.key for h in intake(*(tmp_path / p for p in paths))}) == 2
    assert len(intake(tmp_path / "monday", tmp_path / "monday")) == 1


def test_utf8_names_that_are_not_flagged_as_such(tmp_path, intake):
    archive = zip_bytes({"XXXXXX.ipynb": NEW}).replace(b"XXXXXX", "李雷".encode())
    (handin,) = intake(write_files(tmp_path, {"mac.zip": archive}) / "mac.zip")
    assert handin.person.key == "李雷"


@pytest.mark.parametrize("name", ["../ann.ipynb", "/etc/ann.ipynb", "a\\..\\..\\b", "C:/a.ipynb"])
def test_zip_that_escapes_is_refused(tmp_path, intake, name):
    with pytest.raises(LabError, match="points outside"):
        intake(zipped(tmp_path / "in.zip", {name: NEW}))


def test_zip_that_unpacks_too_far_is_refused_from_its_index(tmp_path, intake):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for number in range(12):
            archive.writestr(f"{number}.ipynb", b"small")
            archive.filelist[-1].file_size = 400 * 2**20
    with pytest.raises(LabError, match="past the limit"):
        intake(tmp_path / "in.zip")


@pytest.mark.skipif(os.name != "posix", reason="Windows lets few accounts make a link")
def test_a_students_bad_zip_or_link_costs_only_that_student(tmp_path, intake):
    nested = zip_bytes({"a.ipynb": NEW})
    for _ in range(5):
        nested = zip_bytes({"again.zip": nested})
    files = {"a.ipynb": NEW, "b.zip": b"PK", "c.zip": zip_bytes({"../x": b""}), "d.zip": nested}
    folder = write_files(tmp_path / "in", files)
    (folder / "e.ipynb").symlink_to(COURSE.lessons[0].solution)
    readable = {handin.person.key: not handin.fault for handin in intake(folder)}
    assert readable == {"a": True, "b": False, "c": False, "d": False, "e": False}


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=20) | st.sampled_from(["code", "mse = 1", "mse"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["source", "cell_type", "metadata", "outputs"]), inner)
    ),
)


@given(JSON)
def test_any_json_is_read_or_has_a_cause(cells):
    try:
        plan = reconcile(parse(json.dumps({"cells": cells}).encode()), COURSE.lesson(FIRST))
    except UnreadableError as cause:
        assert "no cells" in str(cause)
    else:
        assert all(place.check in plan.slots for place in plan.places.values())


@given(st.randoms(use_true_random=True))
def test_each_exercise_keeps_one_place_however_cells_are_shuffled(chance):
    book = Notebook()
    for _ in range(chance.randrange(30)):
        cell = book.cells.pop(chance.randrange(len(book.cells)))
        for _ in range(chance.randrange(3)):
            kind = chance.choice(["code", "markdown", cell["cell_type"], cell["cell_type"]])
            book.cells.insert(chance.randrange(len(book.cells)), {**cell, "cell_type": kind})
    plan = reconcile(parse(bytes(book)), COURSE.lesson(FIRST))
    prune(plan.slots)
    judged = [slot.name for slot in plan.slots if slot.role in ("check", "written")]
    assert sorted(judged) == sorted(COURSE.lesson(FIRST).points)
