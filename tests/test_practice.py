"""The practice notebook, in a real kernel and over a restart."""

import json
import os
import time
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jupyter_client.manager import start_new_kernel

from checks.bank.topic import entries_in
from checks.practice.history import FILE, Event, History
from checks.practice.readiness import standings_in, weakest
from regression_lab.build.execution import execute
from regression_lab.notebook.document import read_notebook
from support import COURSE

NOTEBOOK = read_notebook(COURSE.practice)
SETUP = next(cell["source"] for cell in NOTEBOOK["cells"] if cell["cell_type"] == "code")
# What a learner cannot do: take the answer, or a mistake, from the question itself.
PEEKING = """
from checks.practice.calls import _desks
def peek(is_right):
    exercise = _desks[0]._exercise
    wrong = (way() for ways in exercise.ways.values() for way in ways)
    return exercise.solve() if is_right else next(wrong)
"""
in_shared_kernels = pytest.mark.xdist_group("practice")


def sessions(tmp_path_factory):
    """One kernel, in which each session opens the notebook afresh in its own folder."""
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    manager, kernel = start_new_kernel(cwd=tmp_path_factory.mktemp("kernel"), env=environment)

    def shown_by(source):
        messages = []
        kernel.execute_interactive(source, output_hook=messages.append, timeout=120)
        outputs = [each for each in messages if each["msg_type"] not in ("status", "execute_input")]
        assert {each["msg_type"] for each in outputs} <= {"display_data"}, outputs
        return "\n".join(each["content"]["data"]["text/plain"] for each in outputs)

    def session(folder, *sources):
        """What each cell showed, as plain text."""
        for source in (f"import os; os.chdir({str(folder)!r})", SETUP, PEEKING):
            shown_by(source)
        try:
            return list(map(shown_by, sources))
        finally:
            shown_by("_desks.clear()")

    yield session
    kernel.stop_channels()
    manager.shutdown_kernel(now=True)


session = pytest.fixture(sessions, scope="module", name="session")
restarted = pytest.fixture(sessions, scope="module", name="restarted")  # It has only the files.


def answering(opening, results):
    return [
        cell
        for number, is_right in enumerate(results)
        for cell in (opening, f"answer = peek({is_right})  # {opening} {number}", "check()")
    ]


def test_it_is_small():
    assert COURSE.practice.stat().st_size < 250_000


def test_run_all_is_quiet_and_counts_nothing(python):
    outputs = [
        each for cell in execute(NOTEBOOK["cells"], python) for each in cell.get("outputs", [])
    ]
    assert {each["output_type"] for each in outputs} == {"display_data"}
    text = "\n".join(each["data"]["text/plain"] for each in outputs)
    assert "Lines, lesson" in text
    assert "Too little to go on" in text


@in_shared_kernels
def test_only_unaided_first_tries_count_and_they_outlive_a_restart(session, restarted, tmp_path):
    shown = session(
        tmp_path,
        *answering("draw('errors')", [True, False]),
        *("answer = peek(True)", "check()"),  # right, but at the second try
        *("draw(3)", "hint()", "answer = peek(True)  # with a hint", "check()"),
        *("draw(3)", "answer = {1}", "check()"),  # no answer at all
        "readiness()",
        *("answer = peek(False)  # again", "check()"),
        *("draw('eros')", "solution()"),
    )
    assert shown[2].startswith("Check passed")
    assert shown[5].startswith("Not right yet")
    assert "Run `hint()`" in shown[5]
    assert shown[9].startswith("Hint 1 of")
    assert "errors, 1 of 3: too few to say" in shown[-5]
    assert "Did you mean errors?" in shown[-2]
    assert "answer" in shown[-1]
    ready, drawn, _, stale = restarted(
        tmp_path, "readiness()", "draw()", "answer = peek(False)  # again", "check()"
    )
    assert "errors, 1 of 4: not yet" in ready
    assert "reread lesson 3 (Measure the error)" in ready
    assert drawn.startswith("Errors, lesson 3")
    assert stale.startswith("Not counted")


@in_shared_kernels
def test_a_closing_set_has_five_and_brings_a_skipped_one_back(session, tmp_path):
    results = [True, True, False, True, True]
    shown = session(
        tmp_path, "close_lesson(3)", *answering("close_lesson(3)", results), "close_lesson(3)"
    )
    assert [text[:15] for text in shown[1::3][:5]] == [
        f"Question {n} of 5" for n in (2, 3, 4, 5, 1)
    ]
    assert shown[-1].startswith("4 of 5 right at the first try")


@in_shared_kernels
def test_a_mock_gives_nothing_away_until_it_ends_even_over_a_restart(session, restarted, tmp_path):
    opening = "mock(minutes=30, questions=3, topics=['errors'])"
    before = session(
        tmp_path,
        *answering(opening, [True, False]),
        "hint()",
        "solution()",
        "readiness()",
        "draw()",
    )
    assert before[0].startswith("Question 1 of 3, with 30 min left")
    assert before[2] == before[5]
    assert before[2].startswith("Answer recorded")
    assert before[6] == before[7]
    assert "You have answered no question" in before[8]
    assert before[9].startswith("A mock is running")
    _, changed, *last, score, again, ready = restarted(
        tmp_path,
        "answer = peek(False)  # anew",
        "check()",
        *answering(opening, [True]),
        opening,
        "review()",
        "readiness()",
    )
    assert changed.startswith("Answer recorded")
    assert last[0].startswith("Question 3 of 3")
    assert score.startswith("Your score: 2 of 3")
    assert score.count("A solution") == 1
    assert again == score
    assert "errors, 2 of 3" in ready


@in_shared_kernels
def test_run_all_counts_no_answer_that_was_left_in_its_cell(session, restarted, tmp_path):
    parts = ["draw(3)", "close_lesson(2)"]
    cells = [cell for part in parts for cell in answering(part, [False])]
    session(tmp_path, *cells)
    before = [each for each in History(tmp_path).events if each.what == "tried"]
    shown = restarted(tmp_path, *cells)
    assert [text[:11] for text in shown[2::3]] == ["Not counted"] * 2
    assert [each for each in History(tmp_path).events if each.what == "tried"] == before


@in_shared_kernels
def test_an_answer_after_the_time_does_not_count(session, tmp_path):
    opening = "mock(minutes=10, questions=2, topics='errors')"
    later = "import time; now = time.time; time.time = lambda: now() + 601"
    cells = [*answering(opening, [True]), opening, "answer = peek(True)", later, "check()"]
    *_, late, _ = session(tmp_path, *cells, "time.time = now")
    assert late.startswith("Time is up")
    assert "Your score: 1 of 2" in late


def tried(question, is_right, seed, days_ago=0):
    return Event("tried", question, seed, is_right=is_right, at=time.time() - days_ago * 86400)


def test_readiness_rests_on_recent_tries_and_picks_the_weakest_begun(tmp_path):
    history, (line, error) = History(tmp_path), (entries_in([n])[0].name for n in (1, 3))
    assert weakest(standings_in(history)).topic == "lines"
    history.add(*(tried(line, False, f"old {n}", days_ago=3) for n in range(20)))
    history.add(*(tried(line, True, f"new {n}") for n in range(7)))
    history.add(*(tried(error, False, str(n), days_ago=100) for n in range(9)))
    lines, errors, *_ = standings = standings_in(history)
    assert (lines.words, errors.words) == ("7 of 8: ready", "not tried")
    assert weakest(standings).topic == "errors"


def test_two_histories_join_once(tmp_path):
    (drive := tmp_path / "drive").mkdir()
    History(drive).add(tried("a", True, "1", days_ago=1))
    (here := History(tmp_path)).add(tried("b", False, "2"))
    for _ in range(2):
        History(tmp_path).joined_in(drive)
    assert [each.question for each in History(drive).events] == ["a", "b"]
    assert here.events == History(tmp_path).events


JSON = st.recursive(
    st.none() | st.floats() | st.text(), lambda inner: st.lists(inner), max_leaves=3
)


@given(st.binary() | st.dictionaries(st.sampled_from([*asdict(Event("")), "new"]), JSON))
def test_a_damaged_line_costs_only_itself(tmp_path_factory, damage):
    folder, event = tmp_path_factory.mktemp("history"), tried(entries_in()[0].name, True, "1")
    (folder / FILE).write_bytes(
        damage if isinstance(damage, bytes) else json.dumps(damage).encode()
    )
    History(folder).add(event)
    assert event in History(folder).events
    assert sum(each.right for each in standings_in(History(folder))) == 1
