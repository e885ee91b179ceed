"""Who may use the marking page's server, and that no marker overwrites another."""

import shutil
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbgrader.api import Gradebook

from handins import Notebook, zipped
from marking_page import marking, name_of, scores, table
from regression_lab.marking.rubrics import first_rubric
from support import COURSE, FIRST, LESSON_NAMES, SCRIPTS, for_this_system, run

pytestmark = pytest.mark.xdist_group("marking")


def reviews(out):
    return [row["review"] for row in table(out, exercise="advice") if row["review"]]


def test_only_its_own_page_on_this_computer_is_answered(out):
    with marking(out) as server:
        started = psutil.Process(server.process.pid)  # On Windows, the real Python is its child.
        family = [started, *started.children(recursive=True)]
        listening = [each for member in family for each in member.net_connections("tcp")]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        assert server.ask("overview")[0] == 200
        root = f"http://127.0.0.1:{server.port}"
        assert [server.ask(f"{root}/{path}")[0] for path in ("", "x/", "x/overview")] == [
            403,
            403,
            403,
        ]
        for headers in (
            {"Origin": "http://127.0.0.1:1"},
            {"Sec-Fetch-Site": "cross-site"},
            {"Sec-Fetch-Site": "same-site", "Origin": "null"},
            {"Host": "rebound.example"},
        ):
            assert server.ask("overview", headers=headers)[0] in (400, 403), headers
        assert server.ask("static/..%2Fapp.py")[0] in (403, 404)
        question = server.question("advice")
        for bad in ({"points": 30}, {"points": "3"}, {"items": ["nine"]}, {"members": ["gone"]}):
            assert server.mark(question, 0, **bad)[0] == 422
    assert set(scores(out, "advice").values()) == {""}


def test_two_markers_at_once_lose_nothing_and_their_disagreement_is_flagged(out):
    with marking(out, "--name", "Ann") as ann, marking(out, "--name", "Bo") as bo:
        hers, his = ann.question("advice"), bo.question("advice")
        jobs = [(ann, hers, place, 3) for place in range(11)]
        jobs += [(bo, his, place, 3 if place == 9 else 1) for place in range(9, 20)]
        with ThreadPoolExecutor(4) as pool:
            replies = pool.map(lambda job: job[0].mark(job[1], job[2], points=job[3]), jobs)
        assert {status for status, _ in replies} == {200}
        (doubted,) = [pile for pile in ann.question("advice")["piles"] if pile["doubt"]]
        assert "Ann gave 3" in doubted["doubt"] and "Bo gave 1" in doubted["doubt"]
        bo.mark(bo.question("advice"), 10, points=2)
    assert sorted(scores(out, "advice").values()) == ["1"] * 9 + ["2"] + ["3"] * 10
    assert not reviews(out)


def test_a_change_that_is_sent_twice_is_kept_once_with_who_and_when(out):
    with marking(out, "--name", "Ann") as server:
        question = server.question("advice")
        for points in (2, 1, 2):
            assert server.mark(question, 0, points=points, id=f"samepage-{points}")[0] == 200
        pile = server.question("advice")["piles"][0]
    assert (pile["points"], pile["by"], pile["at"][:2], pile["doubt"]) == (1, "Ann", "20", "")


def test_marks_given_during_a_run_stand_and_none_lands_on_a_replaced_answer(out, tmp_path):
    folder = f"{name_of(5)}_105_assignsubmission_file"
    again = zipped(tmp_path / "again.zip", {f"{folder}/work.ipynb": Notebook(advice="Better.")})
    with marking(out) as server:
        question = server.question("advice")
        views = [
            server.ask("answers", {"lesson": FIRST, "exercise": "advice", "names": True, **pile})[1]
            for pile in question["piles"]
        ]
        (replaced,) = (at for at, view in enumerate(views) if name_of(5) in view)
        with subprocess.Popen(
            [SCRIPTS / "regression-lab", *for_this_system("grade", again, "--out", out)]
        ) as grading:
            for place in set(range(20)) - {replaced}:
                assert server.mark(question, place, points=2)[0] == 200
        assert grading.returncode == 0
        while server.ask("overview")[1]["isBehind"]:
            time.sleep(0.2)
        status, said = server.mark(question, replaced, points=2)
        assert status == 422 and "replaced" in said
    assert {name for name, score in scores(out, "advice").items() if score != "2"} == {name_of(5)}


def test_a_copy_is_merged_with_its_formgrader_marks_and_is_left_as_it_was(out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy")
    with marking(out, "--name", "Ann") as ann, marking(copy, "--name", "Bo") as bo:
        hers, his = ann.question("advice"), bo.question("advice")
        for server, question, place, items in (
            *((ann, hers, 0, ["1"]), (bo, his, 0, ["2"])),  # other items, the same points
            *((ann, hers, 1, ["1"]), (bo, his, 1, ["1", "2"])),
            (bo, his, 2, ["3"]),
        ):
            server.mark(question, place, items=items)
            members = question["piles"][place]["members"]
            server.change("comment", exercise="advice", members=members, text=f"From {items}")
    with Gradebook(f"sqlite:///{copy}/nbgrader/gradebook.db") as book:
        book.find_grade("mse", FIRST, FIRST, "Student_Aaaa_100").manual_score = 0.25
        book.db.commit()
    before = (copy / ".regression-lab/results.db").read_bytes()
    assert "Took in 7 mark(s)" in run("regression-lab", "mark", out, "--merge", copy)
    assert (copy / ".regression-lab/results.db").read_bytes() == before
    assert reviews(out) == ["The markers disagree: Ann gave 1, and Bo gave 2. Mark it again."]
    assert scores(out, "mse")[name_of(0)] == "0.25"
    with marking(out) as server:
        question = server.question("advice")
        assert question["piles"][0]["comment"] == "From ['1']\n\nFrom ['2']"
        server.mark(question, 1, points=1.5)
    assert "Took in 0 mark(s)" in run("regression-lab", "mark", out, "--merge", copy)
    assert sorted(filter(None, scores(out, "advice").values())) == ["1", "1", "1.5"]
    assert not reviews(out)


def test_markers_who_change_one_item_or_decide_one_file_differently_are_flagged(out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy")
    (attempt,) = (row["id"] for row in table(out, "attempts.csv", name=name_of(9)))
    for folder, points, verdict in ((out, 2, "accept"), (copy, 0.5, "dismiss")):
        with marking(folder) as server:
            server.mark(server.question("advice"), 0, items=["1"])
            server.change("item", exercise="advice", item="1", text="Picks one", points=points)
            server.change("decide", verdict=verdict, attempt=attempt)
    run("regression-lab", "mark", out, "--merge", copy)
    assert ["rubric items different points" in each for each in reviews(out)] == [True]
    assert "decided differently" in table(out, "grades.csv", name=name_of(9))[0]["notes"]


def test_a_mark_from_the_page_reaches_formgrader_and_a_later_one_there_wins(out):
    with marking(out) as server:
        server.mark(server.question("advice"), 0, items=["1", "3"])
    with sqlite3.connect(out / "nbgrader/gradebook.db") as db:
        assert db.execute("UPDATE grade SET manual_score = 1 WHERE manual_score = 2").rowcount == 1
    run("regression-lab", "grade", "--out", out)
    assert list(filter(None, scores(out, "advice").values())) == ["1"] and not reviews(out)


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_each_lessons_guide_starts_a_rubric_and_each_question_has_words(name):
    lesson = COURSE.lesson(name)
    for written in lesson.load().written_answers.values():
        assert len(first_rubric(written.guide, written.points)) == written.points
    assert all(task.text and task.title != key for key, task in lesson.tasks.items())


@pytest.mark.parametrize(
    ("guide", "most", "items"),
    [
        ("One point for the slope, and 2 points for its unit.", 3, {"The slope": 1, "Its unit": 2}),
        ("Half a mark each:\n- a sign\n- a size", 1, {"A sign": 0.5, "A size": 0.5}),
        ("One point each: (1) this; (2) that.", 3, {"Full marks": 3, "Half marks": 1.5}),
        ("Anything sensible.", 2, {"Full marks": 2, "Half marks": 1}),
    ],
)
def test_a_guide_in_other_words(guide, most, items):
    assert {each.text: each.number for each in first_rubric(guide, most).values()} == items


@given(
    st.lists(
        st.sampled_from(["One point", "2 marks", " for ", " each: ", "(1) ", "(2) ", "x", "\n- "])
    )
)
def test_any_guide_gives_a_rubric_that_reaches_the_points(pieces):
    rubric = first_rubric("".join(pieces), 2)
    assert sum(item.number for id_, item in rubric.items() if id_ != "half") == 2
