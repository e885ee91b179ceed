"""Which file counts, and whose it is, over several downloads in every order. Nothing is run."""

import itertools
import json

import pytest

from benchmarks.classes import answered, worked_answers
from handins import Notebook
from regression_lab.errors import LabError
from regression_lab.records.decisions import accepting, dismissing, giving
from support import COURSE, LESSON_NAMES
from unrun import Unrun, dated_folder, dated_zip

ONE, TWO = LESSON_NAMES[:2]
PDF, IS_PDF = b"%PDF-1.7", "it is a PDF, not a notebook"
BLANK = COURSE.lessons[0].notebook.read_bytes()
CANVAS = 'Student,ID,Section,Lesson 1 (5)\n"Lee, Ann",101,A,\n"Li, Bo",102,A,\n"Wu, Cy",103,A,\n'
HEADINGS = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade)\n"
)


def first(version):
    return bytes(Notebook(pattern=f"pattern = 'b'  # {version}"))


def second(version):
    answers = {
        name: f"{code}\n# {version}" for name, code in worked_answers(COURSE.lessons[1]).items()
    }
    return json.dumps(answered(COURSE.lessons[1], answers)).encode()


def worksheet(path, *rows):
    lines = (
        f"Participant {n},{name},{email},-,{group},,20,Yes,-,-\n" for n, name, email, group in rows
    )
    path.write_text(HEADINGS + "".join(lines), "utf-8")
    return path


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/a.ipynb"


@pytest.fixture
def term(tmp_path):
    """Gives the downloads in every order, and returns the last folder once all have agreed."""
    numbers, opened = itertools.count(), []

    def summary(folder):
        return {
            key: (folder.content(s), s.case.doubts, s.case.listed, s.case.late, s.lms_id)
            for key, s in folder.standings().items()
        }

    def play(*steps):
        summaries = []
        for order in itertools.permutations(steps):
            opened.append(folder := Unrun(tmp_path / f"out{next(numbers)}"))
            for step in order:
                path, roster = step if isinstance(step, tuple) else (step, None)
                folder.give(path, roster=roster)
            summaries.append(summary(folder))
        assert all(each == summaries[0] for each in summaries)
        return folder

    yield play
    for folder in opened:
        folder.close()


@pytest.fixture
def week1(tmp_path):
    (tmp_path / "canvas.csv").write_text(CANVAS, "utf-8")
    files = {"leeann_101_5001_a.ipynb": first("ann"), "libo_102_5002_a.ipynb": first("bo")}
    return dated_zip(tmp_path / "week1.zip", files), tmp_path / "canvas.csv"


@pytest.mark.parametrize("stray", [BLANK, first("finished")], ids=["blank", "finished"])
@pytest.mark.parametrize("student", ["leeann_101", "wucy_103"])
@pytest.mark.parametrize("others", [1, 5])
def test_a_stray_changes_nothing_until_it_is_accepted(
    term, tmp_path, week1, stray, student, others
):
    files = {f"s{'x' * n}_{200 + n}_{6001 + n}_b.ipynb": second(n) for n in range(others)}
    week2 = dated_zip(tmp_path / "week2.zip", {**files, f"{student}_6100_a.ipynb": stray}, day=8)
    folder, key = term(week1, week2), "{} ({})".format(*student.split("_"))
    closed, flagged = folder.standings(ONE)[key], folder.standings(TWO)[key]
    assert folder.content(closed) == (first("ann") if student == "leeann_101" else None)
    assert (closed.case.doubts, flagged.status) == ([], "needs_review")

    id_ = flagged.case.doubts[0].split("[")[1][:8]
    folder.record.add(accepting(folder.upkeep.term(), id_))
    accepted = folder.standings(ONE)[key]
    assert (folder.content(accepted), accepted.case.late) == (stray, True)
    assert folder.standings(TWO)[key].status == "missing"


def test_an_old_lesson_beside_the_new_one_is_listed_until_dismissed(term, tmp_path, week1):
    files = {"leeann_101_6001_b.ipynb": second(1), "libo_102_6002_b.ipynb": second(2)}
    files["leeann_101_6003_a.ipynb"] = first("improved")
    folder = term(week1, dated_zip(tmp_path / "week2.zip", files, day=8))
    ann = folder.standings(ONE)["leeann (101)"]
    assert (folder.content(ann), ann.case.doubts, len(ann.case.listed)) == (first("ann"), [], 1)
    folder.record.add(dismissing(folder.upkeep.term(), ann.case.listed[0].split("[")[1][:8]))
    assert folder.standings(ONE)["leeann (101)"].case.listed == []


def test_a_class_that_zips_its_whole_work_folder_each_week(term, tmp_path, week1):
    untouched = {f"{each.name}.ipynb": each.notebook.read_bytes() for each in COURSE.lessons[2:5]}
    files = {}
    for at, student in enumerate(["leeann_101", "libo_102", "wucy_103"]):
        work = {**untouched, "a.ipynb": first("improved"), "b.ipynb": second(at)}
        files[f"{student}_{6000 + at}_work.zip"] = dated_zip(tmp_path / "z.zip", work).read_bytes()
    folder = term(week1, dated_zip(tmp_path / "week2.zip", files, day=8))
    assert {lesson for _, lesson in folder.standings()} == {ONE, TWO}
    assert [folder.content(s) for s in folder.standings(ONE).values()] == [
        first("ann"),
        first("bo"),
        None,
    ]


def test_one_download_may_be_for_several_lessons(term, tmp_path):
    files = {
        f"{name}/{n}.ipynb": make(name) for name in "abc" for n, make in enumerate([first, second])
    }
    folder = term(dated_zip(tmp_path / "both.zip", files))
    assert [bool(s.attempt and not s.case.doubts) for s in folder.standings().values()] == [
        True
    ] * 6


@pytest.mark.parametrize(
    "late",
    [["fay_LATE_123_456_b.ipynb"], ["x/1.ipynb", "y/1.ipynb", "z/1.ipynb"], ["a_LATE_1_4_b.ipynb"]],
)
def test_late_work_takes_no_lesson_from_a_download_for_several(term, tmp_path, late):
    files = {f"{n}/{at}.ipynb": make(n) for n in "abcd" for at, make in enumerate([first, second])}
    late = dated_zip(tmp_path / "late.zip", {name: second(name) for name in late}, day=8)
    standings = term(dated_zip(tmp_path / "both.zip", files), late).standings(TWO).values()
    assert len(standings) >= 4
    assert all(each.attempt for each in standings)


def test_a_second_assignment_on_the_same_lesson_is_flagged(term, tmp_path):
    def download(name, start):
        files = {f"s{'x' * n}_{100 + n}_{start + n}_a.ipynb": first(name) for n in range(3)}
        return dated_zip(tmp_path / f"{name}.zip", files)

    folder = term(download("real", 5000), download("redo", 6000))
    for standing in folder.standings(ONE).values():
        assert folder.content(standing) == first("real")
        assert "another assignment" in standing.case.doubts[0]


def test_a_resubmission_counts_and_an_unreadable_one_is_listed(term, tmp_path, week1):
    again = {"leeann_LATE_101_5003_a-1.ipynb": first("again"), "libo_102_5004_a.pdf": PDF}
    folder = term(week1, dated_zip(tmp_path / "again.zip", again, day=2))
    ann, bo, _ = folder.standings(ONE).values()
    assert (folder.content(ann), ann.case.doubts, ann.case.late) == (first("again"), [], True)
    assert (folder.content(bo), bo.case.doubts) == (first("bo"), [])
    assert IS_PDF in bo.case.listed[0]


@pytest.mark.parametrize("name", [moodle("Ann Lee", 7), "ann.ipynb"])
@pytest.mark.parametrize(("day", "is_flagged"), [(2, False), (1, True)])
def test_the_dates_on_the_files_give_the_order(term, tmp_path, name, day, is_flagged):
    old = dated_zip(tmp_path / "old.zip", {name: first("old")})
    folder = term(old, dated_zip(tmp_path / "new.zip", {name: first("new")}, day))
    (ann,) = folder.standings(ONE).values()
    assert bool(ann.case.doubts) == is_flagged
    assert is_flagged or folder.content(ann) == first("new")


def test_an_old_file_with_a_new_date_is_flagged(term, tmp_path):
    versions = enumerate(["old", "new", "old"], 1)
    folder = term(
        *(dated_folder(tmp_path / f"{d}", {"ann.ipynb": first(v)}, d) for d, v in versions)
    )
    assert "not clear" in folder.standings(ONE)["ann"].case.doubts[0]


def test_a_later_blank_or_thin_file_is_flagged(term, tmp_path):
    thin = json.dumps(answered(COURSE.lessons[0], {"pattern": "pattern = 'a'"})).encode()
    old = dated_folder(tmp_path / "old", {"ann.ipynb": first(1), "bo.ipynb": first(2)})
    folder = term(old, dated_folder(tmp_path / "new", {"ann.ipynb": BLANK, "bo.ipynb": thin}, 2))
    found = [(folder.content(s), len(s.case.doubts)) for s in folder.standings(ONE).values()]
    assert found == [(first(1), 1), (thin, 1)]


def test_late_work_on_several_lessons_counts(term, tmp_path):
    weeks = [
        dated_folder(
            tmp_path / f"week{day}", {f"{n}.ipynb": make(n) for n in ("ann", "bo", "cy")}, day
        )
        for day, make in ((1, first), (8, second))
    ]
    late = {"di/a.ipynb": first("di"), "di/b.ipynb": second("di"), "ed/b.ipynb": second("ed")}
    folder = term(*weeks, dated_folder(tmp_path / "late", late, 20))
    assert folder.content(folder.standings(ONE)["di"]) == first("di")
    assert not [s for s in folder.standings().values() if s.case.doubts or s.case.listed]


def test_a_namesake_in_a_section_graded_later_is_flagged_and_can_be_told_apart(term, tmp_path):
    monday = dated_folder(tmp_path / "monday", {"ann.ipynb": first(1), "bo.ipynb": first(2)})
    friday = dated_folder(tmp_path / "friday", {"ann.ipynb": first(3), "cy.ipynb": first(4)}, 5)
    folder = term(monday, friday)
    ann = folder.standings(ONE)["ann"]
    assert "namesake" in ann.case.doubts[0]
    folder.record.add(giving(folder.upkeep.term(), ann.attempt.id, "ann on Fridays"))
    after = folder.standings(ONE)
    assert [folder.content(after[key]) for key in ("ann", "ann on Fridays")] == [first(1), first(3)]
    assert after["ann"].case.doubts == []


def test_an_unreadable_file_of_no_lesson_stays_listed(term, tmp_path, week1):
    week2 = dated_zip(tmp_path / "week2.zip", {"wucy_103_6001_b.ipynb": second(1)}, day=8)
    folder = term(week1, week2, dated_folder(tmp_path / "mail", {"Cy Wu.pdf": PDF}, 3))
    found = {lesson: s.fault for (key, lesson), s in folder.standings().items() if "103" in key}
    assert found == {"": IS_PDF, TWO: ""}


@pytest.mark.parametrize("has_roster", [True, False])
def test_an_emailed_file_is_the_same_students(term, tmp_path, week1, has_roster):
    files = {"leeann_101_5001_a.ipynb": first("ann"), "wucy_103_5003_a.pdf": PDF}
    canvas = dated_zip(tmp_path / "canvas.zip", files)
    mail = dated_folder(
        tmp_path / "mail", {"Cy Wu.ipynb": first("cy"), "ann lee.ipynb": first(2)}, 3
    )
    folder = term((canvas, week1[1] if has_roster else None), mail)
    found = {key: s for key, s in folder.standings(ONE).items() if s.attempt}
    assert [(key, folder.content(s), len(s.case.doubts)) for key, s in found.items()] == [
        ("leeann (101)", first("ann"), 1),
        ("wucy (103)", first("cy"), 0),
    ]


@pytest.mark.parametrize("numbers", [(21, 22, 23), (3, 1, 2), (2, 1, 3)])
def test_moodle_ids_belong_to_one_assignment(term, tmp_path, numbers):
    people = [
        ("Sam Lee", "sam1@example.org"),
        ("Sam Lee", "sam2@example.org"),
        ("Bo Li", "bo@x.org"),
    ]
    steps = []
    for make, ids in ((first, (1, 2, 3)), (second, numbers)):
        rows = [(n, *who, "") for n, who in zip(ids, people, strict=True)]
        files = {moodle(name, n): make(email) for n, name, email, _ in rows}
        sheet = worksheet(tmp_path / f"{make.__name__}.csv", *rows)
        steps.append((dated_zip(sheet.with_suffix(".zip"), files), sheet))
    folder = term(*steps)
    ones, twos = folder.standings(ONE), folder.standings(TWO)
    pairs = {(folder.content(ones[key]), folder.content(twos[key])) for key in ones}
    assert pairs == {(first(email), second(email)) for _, email in people}
    assert not any(s.strangeness for s in folder.standings().values())
    assert {s.lms_id for s in twos.values()} == {f"moodle:{n}" for n in numbers}


@pytest.mark.parametrize("has_rosters", [True, False])
def test_namesakes_in_two_moodle_sections_stay_two(term, tmp_path, has_rosters):
    steps = []
    for start, names in (
        (10, ["Ann Lee", "Wei Wang", "Bo Ek"]),
        (20, ["Cy Wu", "Wei Wang", "Di Fox"]),
    ):
        rows = [(start + n, name, f"{start + n}@example.org", "") for n, name in enumerate(names)]
        sheet = worksheet(tmp_path / f"{start}.csv", *rows)
        files = {moodle(name, number): first("the same") for number, name, *_ in rows}
        steps.append((dated_zip(sheet.with_suffix(".zip"), files), sheet if has_rosters else None))
    found = term(*steps).standings(ONE)
    assert {"Wei Wang (11)", "Wei Wang (21)"} < found.keys()
    assert [(s.case.doubts, s.strangeness) for s in found.values()] == [([], "")] * 6


def test_a_sections_own_roster_tells_its_namesake(term, tmp_path):
    steps = []
    for number in (1, 2):
        (roster := tmp_path / f"{number}.csv").write_text(f"name,id\nWei Wang,{90_000 + number}\n")
        files = {f"{number}-5{number} - Wei Wang - Dec 5, 2026 1149 AM - a.ipynb": first(number)}
        steps.append((dated_zip(roster.with_suffix(".zip"), files), roster))
    found = term(*steps).standings(ONE).values()
    assert [(s.person.lines[0].handles[0][1], s.lms_id) for s in found] == [
        ("90001", "brightspace:1"),
        ("90002", "brightspace:2"),
    ]


@pytest.mark.parametrize("extra", [BLANK, first("begun")], ids=["blank", "begun"])
def test_a_lesson_that_is_not_yet_set_gets_no_score(term, tmp_path, week1, extra):
    files = {f"s{'x' * n}_{101 + n}_{6001 + n}_b.ipynb": second(n) for n in range(4)}
    week2 = dated_zip(tmp_path / "week2.zip", {**files, "s_101_6100_a.ipynb": extra})
    found = term((week2, week1[1])).standings(ONE).values()
    assert [(s.attempt, len(s.case.listed)) for s in found] == [(None, 1)] * (extra != BLANK)


def test_dismissing_an_accepted_file_brings_the_other_back(term, tmp_path, week1):
    folder = term(week1, dated_folder(tmp_path / "mail", {"Ann_Lee_lesson1 (1).ipynb": first(2)}))
    (emailed,) = (
        c for c in folder.standings(ONE)["leeann (101)"].case.candidates if not c.moment[1]
    )
    for decide, counts in ((accepting, first(2)), (dismissing, first("ann"))):
        folder.record.add(decide(folder.upkeep.term(), emailed.attempt.id))
        ann = folder.standings(ONE)["leeann (101)"]
        assert (folder.content(ann), ann.case.doubts) == (counts, [])


def test_late_work_by_students_on_the_roster_is_no_namesakes(term, tmp_path, week1):
    week = dated_folder(tmp_path / "week", {"Ann Lee.ipynb": first(1), "Bo Li.ipynb": first(2)})
    late = dated_folder(tmp_path / "late", {"Bo Li.ipynb": first(3), "Cy Wu.ipynb": first(4)}, 5)
    folder = term((week, week1[1]), late)
    found = [(folder.content(s), s.case.doubts) for s in folder.standings(ONE).values()]
    assert found == [(first(1), []), (first(3), []), (first(4), [])]


def test_moodle_groups_follow_each_assignments_worksheet(term, tmp_path):
    steps, names = [], ["Ann Lee", "Bo Li", "Cy Wu"]
    for make, groups in ((first, ["Red", "Red", "Blue"]), (second, ["Blue", "Red", "Red"])):
        rows = [(n + 1, name, f"{n}@example.org", groups[n]) for n, name in enumerate(names)]
        files = {moodle("Red", 1): make("red"), moodle("Blue", 2): make("blue")}
        sheet = worksheet(tmp_path / f"{make.__name__}.csv", *rows)
        steps.append((dated_zip(sheet.with_suffix(".zip"), files), sheet))
    folder = term(*steps)
    assert [(s.name, folder.content(s)) for s in folder.standings().values()] == [
        *zip(names, map(first, ["red", "red", "blue"]), strict=True),
        *zip(names, map(second, ["blue", "red", "red"]), strict=True),
    ]
    assert "group Red" in folder.standings(ONE)["Bo Li (2)"].file_notes[0]


@pytest.mark.parametrize("group", ["group1", "team_1", "thebadgers"])
def test_a_canvas_group_is_said_to_be_one(term, tmp_path, week1, group):
    download = dated_zip(tmp_path / "groups.zip", {f"{group}_101_5001_x.ipynb": first(1)})
    ann, *others = sorted(term((download, week1[1])).standings(ONE).values(), key=lambda s: s.name)
    assert (ann.name, ann.lms_id) == ("Lee, Ann", "canvas:101")
    assert f"group {group}" in ann.file_notes[0]
    assert [s.may_be_in_group for s in others] == [True, True]

    (tmp_path / "groups.csv").write_text(
        f"name,group_name\nAnn Lee,{group}\nBo Li,{group}\nCy Wu,\n", "utf-8"
    )
    folder = term((download, tmp_path / "groups.csv"))
    assert [folder.content(s) for s in folder.standings(ONE).values()] == [first(1), first(1), None]


def test_a_canvas_group_that_resubmits_under_another_member(term, tmp_path):
    kept = {"group2_103_5002_x.ipynb": first("other")}
    old = dated_zip(tmp_path / "old.zip", {**kept, "group1_101_5001_x.ipynb": first("old")})
    new = dated_zip(tmp_path / "new.zip", {**kept, "group1_102_5003_x.ipynb": first("new")})
    folder = term(old, new)
    found = [folder.content(s) for s in folder.standings(ONE).values()]
    assert found == [first("new"), first("new"), first("other")]


@pytest.mark.parametrize(
    ("decide", "cause"),
    [
        (lambda term, id_: accepting(term, "12345678"), "No file has the id"),
        (lambda term, id_: accepting(term, id_), "cannot count, since it is a PDF"),
        (lambda term, id_: giving(term, id_, "Nobody"), "Nobody is called"),
    ],
)
def test_a_bad_decision_names_its_cause(term, tmp_path, week1, decide, cause):
    folder = term((dated_zip(tmp_path / "a.zip", {"leeann_101_5_a.pdf": PDF}), week1[1]))
    (id_,) = (s.attempt.id for s in folder.standings().values() if s.attempt)
    with pytest.raises(LabError, match=cause):
        decide(folder.upkeep.term(), id_)


def test_one_students_early_canvas_download_replaces_nothing(term, tmp_path):
    files = {
        f"{who}_50{n}_a.ipynb": first(who)
        for n, who in enumerate(("leeann_101", "libo_102", "wucy_103"))
    }
    week1 = dated_zip(tmp_path / "week1.zip", files)
    early = dated_zip(tmp_path / "early.zip", {"leeann_101_9001_a.ipynb": first("better")}, day=9)
    folder = term(week1, early)
    ann = folder.standings(ONE)["leeann (101)"]
    assert folder.content(ann) != first("better") and ann.status == "needs_review"


def test_a_readable_file_after_a_pdf_counts_among_other_lessons(term, tmp_path):
    week = {
        "leeann_101_1_a.pdf": PDF,
        "libo_102_2_a.ipynb": first(1),
        "wucy_103_3_a.ipynb": first(2),
    }
    late = {f"{name}.ipynb": second(name) for name in ("Bo Li", "Cy Wu", "Di Oz")}
    late = dated_folder(tmp_path / "late", {**late, "Ann Lee.ipynb": first("again")}, day=9)
    folder = term(dated_zip(tmp_path / "week.zip", week), late)
    assert folder.content(folder.standings(ONE)["leeann (101)"]) == first("again")


def test_two_files_with_the_lessons_own_name_may_be_two_students(term, tmp_path):
    folders = [dated_folder(tmp_path / f"{n}", {f"{ONE}.ipynb": first(n)}, day=n) for n in (1, 2)]
    (standing,) = term(*folders).standings(ONE).values()
    assert "another student's" in standing.case.doubts[0]
