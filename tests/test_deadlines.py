"""Deadlines, penalties and extensions, in every system's way of telling the time."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handins import FULL, Notebook, rows, write_files, zipped
from regression_lab.errors import LabError
from regression_lab.model.mark import Rule
from regression_lab.records.decisions import own_identity
from regression_lab.records.times import deadline, moment, started_days
from support import FIRST, main
from unrun import Unrun, dated_zip

DUE = "2026-10-05 23:59 America/New_York"
BOOK = Notebook()


def blackboard(who, when, book=BOOK):
    return {f"HW_{who}_attempt_2026-{when}_a.ipynb": book}


def worksheet(*lines):
    header = (
        'Identifier,"Full name",Status,Grade,"Maximum grade","Grade can be changed",'
        '"Last modified (submission)","Last modified (grade)"\n'
    )
    return (
        header + "".join(f'Participant {n},{w},"{s}",,20,Yes,"{t}",-\n' for n, w, s, t in lines)
    ).encode()


@pytest.fixture
def lateness(tmp_path):
    def of(files, roster=None, rules=lambda term: (), due=DUE, penalty=10):
        write_files(tmp_path, {"roster.csv": roster or b""})
        with Unrun(tmp_path / "out") as folder:
            folder.give(
                zipped(tmp_path / "in.zip", files), roster=roster and tmp_path / "roster.csv"
            )
            usual = [Rule("due", FIRST, text=due), Rule("penalty", FIRST, number=penalty)]
            for rule in (*usual, *rules(folder.upkeep.term())):
                folder.record.add(rule)
            return {key: each.lateness for key, each in folder.standings(FIRST).items()}

    return of


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-10-05", "2026-10-05 23:59 Asia/Tokyo"),
        ("2026-10-05T9:00", "2026-10-05 09:00 Asia/Tokyo"),
        (" 2026-10-05 17:00:00+02:00", "2026-10-05 17:00 +02:00"),
        ("2026-10-05 17:00 UTC", "2026-10-05 17:00 UTC"),
    ],
)
def test_a_deadline_is_kept_with_its_zone(typed, meant):
    assert deadline(typed, "Asia/Tokyo") == meant


@pytest.mark.parametrize(
    "typed", ["05/10/2026", "Friday", "2026-02-30", "2026-10-05 25:00", "2026-10-05 9:00 CST"]
)
def test_an_unclear_deadline_is_refused(typed):
    with pytest.raises(LabError, match=re.escape(repr(typed))):
        deadline(typed)


@given(st.text(max_size=40) | st.from_regex(r"\d{4}-\d\d-\d\d( \d\d:\d\d)? ?[\w/.+:]{0,9}"))
def test_any_text_is_a_deadline_or_a_message(typed):
    try:
        kept = deadline(typed, "UTC")
    except LabError:
        return
    assert moment(kept, UTC).tzinfo


@given(st.integers(0, 364), st.integers(0, 20), st.sampled_from(["Europe/Madrid", "America/Lima"]))
def test_days_end_at_the_deadlines_own_time_all_year(day, days, zone):
    due = datetime(2026, 1, 1, 23, 59, tzinfo=ZoneInfo(zone)) + timedelta(days=day)
    last = (due + timedelta(days=days, seconds=59)).astimezone(UTC)
    assert (started_days(due, last), started_days(due, last + timedelta(seconds=1))) == (
        days,
        days + 1,
    )


def test_times_with_no_zone_are_in_the_deadlines(lateness):
    times = {"ann": "10-05-23-59-40", "bo": "10-06-00-00-05", "cy": "10-08-12-00-00"}
    files = {name: book for who, at in times.items() for name, book in blackboard(who, at).items()}
    found = lateness({**files, **blackboard("di", "12-01-00-00-00")})
    assert {who: each.percent for who, each in found.items()} == {
        "ann": 0,
        "bo": 10,
        "cy": 30,
        "di": 100,
    }


def test_gradescope_and_nbgrader_give_their_own_zones(lateness):
    index = "".join(
        f"submission_{n}:\n  :created_at: {when}\n"
        f"  :submitters:\n  - :name: {who}\n    :sid: '{n}'\n"
        for n, who, when in (
            (1, "Ann", "2026-10-06 03:30:00.123 Z"),
            (2, "Bo", "2026-10-05 21:30:00.000 -07:00"),
        )
    )
    found = lateness(
        {
            "g/submission_metadata.yml": index.encode(),
            **{f"g/submission_{n}/a.ipynb": BOOK for n in (1, 2)},
            "n/submitted/cy/hw/a.ipynb": BOOK,
            "n/submitted/cy/hw/timestamp.txt": b"2026-10-06 03:30:00.000000 UTC",
        }
    )
    assert {who: each.days for who, each in found.items()} == {"Ann (1)": 0, "Bo (2)": 1, "cy": 0}


def test_moodle_takes_its_times_from_the_worksheet_and_flags_what_it_cannot_tell(lateness):
    late = "Submitted for grading - 2 days 3 hours late"
    lines = [
        (1, "Ann", "Submitted for grading", "Monday, 5 October 2026, 11:30 PM"),
        (2, "Bo", late, "Thursday, 8 October 2026, 3:00 AM"),
        (3, "Cy", late, "10/8/2026 3:00"),
        (
            4,
            "Di",
            "Submitted - Extension granted until: Friday",
            "Tuesday, 6 October 2026, 9:00 AM",
        ),
    ]
    files = {f"{who}_{n}_assignsubmission_file/a.ipynb": BOOK for n, who, *_ in lines}
    ann, bo, cy, di = lateness(files, worksheet(*lines)).values()
    assert [(each.days, each.doubt) for each in (ann, bo)] == [(0, ""), (3, "")]
    assert "has no time" in cy.doubt and "shows an extension" in di.doubt


def test_an_extension_moves_one_students_deadline(lateness):
    def extension(term):
        (ann,) = term.people.directory.find("ann")
        return [
            Rule(
                "extension",
                FIRST,
                own_identity(term, ann),
                text=deadline("2026-10-07", "America/New_York"),
            )
        ]

    files = blackboard("ann", "10-08-10-00-00") | blackboard("bo", "10-08-10-00-00")
    assert {k: each.days for k, each in lateness(files, rules=extension).items()} == {
        "ann": 1,
        "bo": 3,
    }


@pytest.mark.parametrize("penalty", [0, 10])
def test_a_late_resubmission_is_flagged_only_if_it_would_cost_something(lateness, penalty):
    again = blackboard("ann", "10-07-10-00-00", Notebook(pattern="pattern = 'a'"))
    (found,) = lateness(blackboard("ann", "10-05-10-00-00") | again, penalty=penalty).values()
    assert found.is_late and ("was in time" in found.doubt) == bool(penalty)


def test_a_fresh_worksheets_time_is_not_put_on_an_earlier_file(tmp_path):
    name = "Ann_1_assignsubmission_file/a.ipynb"
    downloads = []
    for day, book in ((5, BOOK), (8, Notebook(pattern="pattern = 'a'"))):
        sheet = worksheet((1, "Ann", "x", f"Monday, {day} October 2026, 9:00 AM"))
        write_files(tmp_path, {f"{day}.csv": sheet})
        downloads.append(dated_zip(tmp_path / f"{day}.zip", {name: book}, day))
    out = ["--out", str(tmp_path / "out")]
    for each in downloads:
        roster = ["--roster", str(each.with_suffix(".csv"))]
        main(["grade", str(each), *out, *roster, "--due", DUE, "--late-penalty", "10"])
    (earlier,) = (row["id"] for row in rows(tmp_path / "out/attempts.csv") if not row["counts"])
    main(["decide", out[1], "--accept", earlier])
    main(["export", out[1], str(tmp_path / "8.csv")])
    assert rows(tmp_path / "8-filled.csv")[0]["Grade"] == f"{FULL}"


def test_the_command_remembers_the_deadline_and_shows_the_score_before_the_penalty(
    tmp_path, capsys
):
    out = ["--out", str(tmp_path / "out")]
    files = blackboard("ann", "10-07-10-00-00") | blackboard("bo", "10-01-10-00-00")

    def anns():
        row = rows(tmp_path / "out/grades.csv")[0]
        return [row[name] for name in ("late", "days_late", "score", "score_before_penalty")]

    download = str(zipped(tmp_path / "in.zip", files))
    with pytest.raises(SystemExit, match="needs a deadline"):
        main(["grade", download, *out, "--late-penalty", "10"])
    main(["grade", download, *out, "--due", DUE])
    assert anns() == ["late", "2", f"{FULL}", f"{FULL}"]
    main(["grade", *out, "--late-penalty", "12.5%"])
    main(["grade", download, *out])
    assert anns() == ["late", "2", f"{FULL - 5}", f"{FULL}"]
    assert "each started day costs 12.5%. 1 late." in capsys.readouterr().out
    assert "2 days late" in (tmp_path / "out/feedback" / FIRST / "ann.html").read_text("utf-8")
    main(["grade", *out, "--due", "none"])
    assert anns() == ["", "", f"{FULL}", f"{FULL}"]


def test_what_moodle_calls_late_is_listed_on_export_and_costs_nothing(tmp_path, capsys):
    sheet = worksheet((1, "Ann", "Submitted for grading - 2 days 3 hours late", "-"))
    write_files(tmp_path, {"w.csv": sheet, "in/Ann_1_assignsubmission_file/a.ipynb": BOOK})
    main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out")])
    main(["export", str(tmp_path / "out"), str(tmp_path / "w.csv")])
    assert "Late, and filled in with no penalty: 1" in capsys.readouterr().out
    assert rows(tmp_path / "w-filled.csv")[0]["Grade"] == f"{FULL}"
    assert rows(tmp_path / "out/grades.csv")[0]["late"] == "late"
