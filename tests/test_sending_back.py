"""Grades and feedback go back to each LMS in the form that its importer takes."""

import json
import sqlite3

import nbformat
import pytest

from handins import FULL, Notebook, rows, write_files, zipped
from importers import (
    blackboard_grades,
    brightspace_grades,
    canvas_comments,
    members,
    moodle_feedback,
)
from support import COURSE, FIRST, ROOT, main

pytestmark = pytest.mark.xdist_group("sending")

RIGHT, SLIPPED = Notebook(), Notebook(fare_12km="fare_12km = 1.8 * 12  # <b>")
UNMARKED = Notebook(advice="The trend model.")
WORKSHEET = (
    'Identifier,"Full name",Status,Group,Grade,"Maximum grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)"\n'
)


@pytest.fixture
def export(tmp_path):
    def grade_and_export(files, sheet):
        write_files(tmp_path, {"sheet.csv": sheet.encode()})
        out = str(tmp_path / "graded")
        main(["grade", str(zipped(tmp_path / "in.zip", files)), "--out", out])
        main(["export", out, str(tmp_path / "sheet.csv")])
        return (tmp_path / "sheet-filled.csv").read_text("utf-8"), tmp_path / "sheet-feedback.zip"

    return grade_and_export


def test_canvas_gets_a_notebook_for_each_finished_student(export):
    files = {
        "garciajose_LATE_101_7001_my_2_work.ipynb": SLIPPED,
        "leesam_102_7002_work.ipynb": UNMARKED,
        "team_1_104_7003_work.ipynb": RIGHT,
    }
    _, feedback = export(files, (ROOT / "tests/sheets/canvas.csv").read_text("utf-8"))
    comments = canvas_comments(feedback)
    assert comments.keys() == {("101", "7001"), ("104", "7003")}
    notebook = nbformat.reads(comments["101", "7001"], as_version=4)
    nbformat.validate(notebook)
    text = " ".join(cell.source for cell in notebook.cells)
    for words in (f"{FULL - 1} of 20", "What fare does that guess", "The intercept is paid"):
        assert words in text
    assert "O'Neill" not in json.dumps(comments["104", "7003"]), "The whole group gets this one."


def test_moodle_gets_a_page_for_each_participant_or_group(export):
    people = [(1, "Ann O_Lee", ""), (2, "Bo Ek", ""), (3, "Cy Oz", "Red"), (4, "Di Wu", "Red")]
    sheet = WORKSHEET + "".join(
        f"Participant {n},{who},x,{g},,20,Yes,-,-\n" for n, who, g in people
    )
    files = {
        "Ann O_Lee_1_assignsubmission_file/a.ipynb": SLIPPED,
        "Bo Ek_2_assignsubmission_file/a.ipynb": UNMARKED,
        "Red_77_assignsubmission_file/a.ipynb": RIGHT,
    }
    pages = moodle_feedback(export(files, sheet)[1])
    assert pages.keys() == {1, 77}
    assert "The intercept is paid" in pages[1] and "# &lt;b&gt;" in pages[1]
    assert "<h1>Red</h1>" in pages[77]


def test_brightspace_is_joined_by_name_and_gets_its_own_folders_back(export):
    sheet = (
        "OrgDefinedId,Username,Last Name,First Name,Essay Points Grade <Numeric MaxPoints:5>,"
        "Lesson 1 Points Grade <Numeric MaxPoints:40 Weight:10>,End-of-Line Indicator\n"
        "#001,#alee,Lee,Ann,4,,#\n#002,#bek,Ek,Bo,,,#\n#003,#coz,Oz,Cy,3,,#\n#004,#dwu,Wu,Di,,,#\n"
    )
    ann, cy = (
        "501-900 - Ann Lee - Jul 7, 2026 1104 PM",
        "503-900 - Cy Oz - Jul 7, 2026 905 AM",
    )
    files = {
        "501-900 - Ann Lee - Jul 6, 2026 100 PM/a.ipynb": SLIPPED,
        f"{ann}/a.ipynb": RIGHT,
        "502-900 - Bo Ek - Jul 7, 2026 1104 PM/a.ipynb": UNMARKED,
        f"{cy} - a.ipynb": SLIPPED,
    }
    filled, feedback = export(files, sheet)
    assert brightspace_grades(filled) == {"#001": 2 * FULL, "#003": 2 * (FULL - 1)}
    assert members(feedback).keys() == {f"{ann}/feedback.html", f"{cy}/feedback.html"}


def test_blackboard_gets_marks_and_brief_feedback_in_its_sheet(export):
    sheet = (
        '"Last Name","First Name","Username","Total [Total Pts: up to 25 Score] |1",'
        '"Essay [Total Pts: 5 Score] |2","Lesson 1 [Total Pts: 20 Score] |337483",'
        '"Grading Notes","Notes Format","Feedback to Learner","Feedback Format"\n'
        '"Lee","Ann","alee","4","4","Needs Grading","","","",""\n'
        '"Ek","Bo","bek","","","Needs Grading","","","",""\n'
        '"Oz","Cy","coz","","","","","","See me.","SMART_TEXT"\n'
    )
    books = {"alee": SLIPPED, "bek": UNMARKED, "coz": RIGHT}
    files = {f"HW_{who}_attempt_2026-10-05-09-00-00_a.ipynb": book for who, book in books.items()}
    filled, feedback = export(files, sheet)
    grades = blackboard_grades(filled)
    assert grades.pop("coz") == ("337483", FULL, "See me.")
    column, mark, comment = grades.pop("alee")
    assert (column, mark, grades) == ("337483", FULL - 1, {})
    assert "Use a line, 0 / 1: Not right. The intercept is paid" in comment
    assert not feedback.exists()


def test_term_csv_adds_up_final_scores_alone(tmp_path):
    second = COURSE.lesson("2").solution.read_bytes()
    files = {"1/ann.ipynb": SLIPPED, "1/bo.ipynb": UNMARKED, "1/=cy.ipynb": RIGHT}
    write_files(tmp_path, {**files, "2/ann.ipynb": second})
    main(["grade", str(tmp_path / "1"), "--out", str(tmp_path / "out")])
    main(["grade", str(tmp_path / "2"), "--out", str(tmp_path / "out")])
    most = f"{20 + sum(COURSE.lesson('2').points.values()):g}"
    assert [list(row.values())[1:] for row in rows(tmp_path / "out/term.csv")] == [
        ["'=cy", f"{FULL}", "", f"{FULL}", most, ""],
        ["ann", f"{FULL - 1}", "", f"{FULL - 1}", most, "02_fit_a_line"],
        ["bo", "", "", "0", most, FIRST],
    ]


def test_a_mark_on_one_members_copy_reaches_the_group(export, tmp_path):
    people = [(1, "Ann Lee"), (2, "Bo Ek")]
    sheet = WORKSHEET + "".join(f"Participant {n},{who},x,Red,,20,Yes,-,-\n" for n, who in people)
    export({f"Red-{who}_{n}_assignsubmission_file_/a.ipynb": UNMARKED for n, who in people}, sheet)
    with sqlite3.connect(tmp_path / "graded/nbgrader/gradebook.db") as db:
        unmarked = "SELECT min(id) FROM grade WHERE auto_score IS NULL"
        db.execute(f"UPDATE grade SET manual_score = 2 WHERE id = ({unmarked})")
    main(["export", str(tmp_path / "graded"), str(tmp_path / "sheet.csv")])
    assert [row["Grade"] for row in rows(tmp_path / "sheet-filled.csv")] == [f"{FULL + 2}"] * 2
    assert moodle_feedback(tmp_path / "sheet-feedback.zip").keys() == {1, 2}
