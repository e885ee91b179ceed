"""Export fills in the right cells of a gradebook, and changes no other mark."""

import csv
import io
import itertools
import json
from collections import defaultdict
from types import SimpleNamespace

import pytest

from importers import canvas_after, moodle_rows
from regression_lab.errors import LabError
from regression_lab.interop.sheets.export import export_grades, read_grade_sheet
from regression_lab.model.attempt import Attempt, Download
from regression_lab.model.person import Identity
from regression_lab.model.run import Run, Score
from support import COURSE, ROOT
from unrun import Unrun

CANVAS, MOODLE, GERMAN = (
    (ROOT / "tests" / "sheets" / f"{name}.csv").read_bytes().decode()
    for name in ("canvas", "moodle", "moodle_de")
)
FIRST, SECOND = "01_regression_intuition", "02_fit_a_line"


def work(lms_id, score=17.5, status="graded", lesson=FIRST, name="", late=False):
    return SimpleNamespace(**locals())


def enter(folder, rows):
    """Record each row's file, with a run that gives it that score out of 20 and that status."""
    record, term, attempts = folder.record, folder.upkeep.term(), defaultdict(list)
    for at, row in enumerate(rows):
        system, _, number = row.lms_id.partition(":")
        content = b"%PDF"
        if row.status != "unreadable":
            notebook = json.loads(COURSE.lesson(row.lesson).notebook.read_bytes())
            notebook["cells"].append({"cell_type": "code", "source": f"# {at}"})
            content = json.dumps(notebook)
        file = record.keep(content)
        attempt = Attempt(Identity(row.name, system, number), f"{at}.ipynb", file, late=row.late)
        attempts[row.lesson, system].append(attempt)
        if row.status != "unreadable":
            state = "written" if row.status == "awaiting_marks" else "wrong"
            doubt = "Why?" * (row.status == "needs_review")
            scores = [
                Score("a", row.score, "right"),
                Score("b", 20 - row.score, state, doubt=doubt),
            ]
            record.add_run(file, row.lesson, term.key(row.lesson), term.grader, Run(scores))
    for (lesson, system), each in attempts.items():
        record.add(Download(lesson + system, "", system, "", tuple(each)))


def with_jose(mark):
    return CANVAS.replace("41.50,,", f"41.50,{mark},")


@pytest.fixture
def export(tmp_path):
    numbers = itertools.count()

    def run(text, *rows, name="sheet", out=None, lesson=None, column=None, apply=True):
        sheet = tmp_path / f"{name}.csv"
        sheet.write_bytes(text.encode())
        try:
            with Unrun(tmp_path / f"graded{next(numbers)}") as folder:
                enter(folder, rows)
                term, judge = folder.upkeep.term(), folder.upkeep.judge
                export_grades(term, read_grade_sheet(sheet), judge, out, lesson, column)
        finally:
            assert sheet.read_bytes() == text.encode()
        filled = (out or tmp_path / f"{name}-filled.csv").read_bytes().decode()
        return canvas_after(text, filled) if text.startswith("Student,ID") and apply else filled

    return run


def resaved(text, **style):
    file = io.StringIO()
    csv.writer(file, **style).writerows(csv.reader(io.StringIO(text)))
    return file.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip(),
        lambda text: resaved(text, quoting=csv.QUOTE_ALL),
        lambda text: resaved(text, delimiter="\t"),
        lambda text: resaved(text, delimiter=";").replace(".", ","),
        lambda text: resaved(text, quoting=csv.QUOTE_ALL).replace(".", ","),
        lambda text: "Statistics 101,,\n\n" + text.upper().replace("\n", "\n,,,\n"),
        lambda text: (
            text.replace("Student,ID", "LastName,FirstName,ID")
            .replace('",1', '",x,1')
            .replace("\n,", "\n,,")
            .replace("Possible,", "Possible,,")
        ),
    ],
)
def test_canvas_gets_our_column_and_rows_alone_however_it_was_saved(export, save):
    filled = export(save(CANVAS), work("canvas:101"), work("canvas:103", 0), apply=False)
    dialect = csv.Sniffer().sniff(filled.partition("\n")[0], ",;\t")
    header, points, *students = csv.reader(io.StringIO(filled), delimiter=dialect.delimiter)
    assert [name.lower() for name in header[-5:]] == [
        *("id", "sis user id", "sis login id", "section", "lesson 1 (901)")
    ]
    assert points[-1].replace(",", ".") == "20.00"
    decimal = points[-1][2]
    assert [(row[-5], row[-1]) for row in students] == [("101", f"17{decimal}5"), ("103", "0")]


def test_an_upload_to_canvas_undoes_no_mark_that_was_entered_since_the_download(export):
    filled = export(CANVAS, work("canvas:101"), apply=False)
    live = CANVAS.replace("41.50,,", "44.00,,").replace("38.00,,", "38.00,9.00,")
    assert canvas_after(live, filled) == live.replace("44.00,,", "44.00,17.5,")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: resaved(text.removeprefix("\ufeff"), delimiter=";"),
        lambda text: "Statistics 101\n,,\n" + text.removeprefix("\ufeff") + ",,,\nSeen by Dana\n",
        lambda text: text.replace(",\n", "\n"),
    ],
)
def test_moodle_gets_its_worksheet_back_scaled_however_it_was_saved(export, capsys, save):
    sheet, row = (
        MOODLE.replace("Come and", "  Come and"),
        'slee2@example.edu,"Submitted for grading",',
    )
    filled = export(save(sheet), work("moodle:73"))
    assert moodle_rows(filled) == moodle_rows(sheet.replace(row, f"{row}87.5"))
    assert "out of 20 were scaled to the sheet's 100 points" in capsys.readouterr().out


def test_a_german_worksheet_gets_a_decimal_comma_and_no_locked_grade(export, capsys):
    filled = export(GERMAN, work("moodle:71"), work("moodle:72"))
    assert [row["Bewertung"] for row in moodle_rows(filled)] == ["8,75", ""]
    assert "locked the grade: 1\n  Sam Lee (line 3)" in capsys.readouterr().out


def test_a_blind_worksheet_with_a_workflow_in_an_unknown_language(export):
    sheet = "識別子,状態,評点,最大評点,段階,変更可,更新 (提出),更新 (評定)\n"
    sheet += "参加者7,済,{},40.00,未,可,-,-\n"
    assert export(sheet.format(""), work("moodle:7")).split("\r\n") == sheet.format(35).split("\n")


def test_only_graded_work_is_entered_and_the_rest_is_listed(export, capsys):
    filled = export(
        CANVAS,
        work("canvas:101", late=True),
        work("canvas:102", status="awaiting_marks"),
        work("canvas:103", status="needs_review"),
        work("canvas:104", "", "unreadable", lesson=""),
        work("canvas:999", name="=sum\x1b"),
    )
    assert filled == with_jose(17.5)
    said = capsys.readouterr().out
    for listed in (
        "no penalty: 1\n  García, José (line 4)",
        "your marks: 1\n  Lee, Sam (line 5)",
        "your review: 1\n  Lee, Sam (line 6)",
        "unreadable: 1\n  O'Neill, Mary Jo (line 7)",
        "no work found: 1\n  王, 伟 (line 8)",
        "more than one: 1\n  =sum  canvas:999 (17.5)",
    ):
        assert listed in said


@pytest.mark.parametrize("mark", ["12.00", "0", "EX", "N/A", "17.50"])
def test_a_mark_in_the_sheet_is_kept_and_listed_if_it_differs(export, capsys, mark):
    assert export(with_jose(mark), work("canvas:101")) == with_jose(mark)
    assert (f"has {mark}, not 17.5" in capsys.readouterr().out) == (mark != "17.50")


def test_folders_match_by_login_but_not_by_a_shared_name_nor_twice(export, capsys):
    names = ("jgarcia", "Sam Lee", "wwang", "421")
    assert export(CANVAS, *(work("", name=name) for name in names)) == with_jose(17.5)
    said = capsys.readouterr().out
    assert "Sam Lee (17.5)" in said
    assert "your review: 1\n  王, 伟" in said


def test_with_no_points_possible_the_score_is_entered_as_it_is(export, capsys):
    sheet = "Student,ID,Section,Homework (5)\nAda King,101,A"
    assert export(sheet, work("canvas:101")) == f"{sheet},17.5\n"
    assert "scores are out of 20" in capsys.readouterr().out


@pytest.mark.parametrize("column", ["Week 3 (901)", "week 3", "901"])
def test_a_column_is_named_by_heading_title_or_id(export, column):
    sheet = CANVAS.replace("Lesson 1", "Week 3")
    rows = work("canvas:101"), work("canvas:101", 3, lesson=SECOND)
    assert export(sheet, *rows, lesson="2", column=column) == sheet.replace("41.50,,", "41.50,3,")
    with pytest.raises(LabError, match=f"--lesson: {FIRST}, {SECOND}"):
        export(sheet, *rows, column=column)


def test_the_name_of_a_worksheet_settles_the_lesson(export):
    rows = work("moodle:71"), work("moodle:71", 3, lesson=SECOND)
    assert ",15,100.00" in export(MOODLE, *rows, name="Grades-ST101-Fit a line-88")


@pytest.mark.parametrize(
    ("sheet", "options", "cause"),
    [
        (CANVAS.replace("Lesson 1", "Lesson 10"), {}, r'--column: "Essay \(900\)", "Lesson 10'),
        (CANVAS, {"column": "Final Score"}, "No column that takes grades"),
        (CANVAS.replace("Essay", "Lesson 1"), {"column": "Lesson 1"}, "Several columns"),
        (CANVAS, {"lesson": "7"}, "no lesson 7"),
        (CANVAS.replace("20.00", '"1,000"'), {}, "line 3: it is not clear how many points"),
        (CANVAS.replace(",102,", ",101,"), {}, "line 5: .* same id as line 4"),
        (CANVAS.replace('"Lee, Sam"', "Lee, Sam"), {}, "line 5: there are more cells"),
        ("Student,ID,SIS Login ID,Section,Final Score (2026)\n", {}, "publish the assignment"),
        (MOODLE.replace("100.00", '"Fail\nPass"'), {}, "Line 2 has .* Point, not Scale"),
        (MOODLE, {"name": "Grades-ST101-Lesson 2-88"}, "for other work"),
        ("Student,ID,Section,Essay (5)\nAda,101,A,\nBo,102,A,41\n", {}, "for other work"),
        ("name,grade\nAda,\n", {}, "neither a Canvas gradebook"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_doubt_stops_the_export_and_writes_nothing(export, tmp_path, sheet, options, cause):
    with pytest.raises(LabError, match=cause):
        export(sheet, work("canvas:101"), **options)
    assert not list(tmp_path.glob("*filled*"))


@pytest.mark.parametrize("name", ["sheet.csv", "graded0/grades.csv", "."])
def test_an_input_is_never_written_over(export, tmp_path, name):
    with pytest.raises(LabError, match="name of a new file"):
        export(CANVAS, work("canvas:101"), out=tmp_path / name)


def test_an_earlier_copy_that_differs_is_kept(export, tmp_path):
    for score in (1, 1, 2):
        assert export(CANVAS, work("canvas:101", score)) == with_jose(score)
    (kept,) = tmp_path.glob("*.csv.*.bak")
    assert canvas_after(CANVAS, kept.read_bytes().decode()) == with_jose(1)


def test_a_worksheets_participants_settle_the_lesson(export):
    rows = work("moodle:11", name="José García"), work("moodle:71", 3, lesson=SECOND)
    assert ",15,100.00" in export(MOODLE, *rows)
    with pytest.raises(LabError, match="worksheet of another assignment"):
        export(MOODLE, *rows, lesson="1")


def test_each_member_of_a_moodle_group_gets_its_mark(export):
    sheet = GERMAN.replace("Nein", "Ja").replace("abgegeben;;;", "abgegeben;Rot;{};")
    rows = work("moodle:71", name="Rot"), work("moodle:72", 2, name="Blau")
    filled = export(sheet.format("", ""), *rows)
    assert [row["Bewertung"] for row in moodle_rows(filled)] == ["8,75", "8,75"]
