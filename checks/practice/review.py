"""The score of a sitting that has ended, and each question with its answer."""

from collections import Counter
from collections.abc import Mapping

from checks.display import show
from checks.kinds import Choice, Number
from checks.practice.desk import drawn
from checks.practice.sitting import Sitting
from checks.seeded.showing import show_question


def show_review(sitting: Sitting, titles: Mapping[str, str]) -> None:
    results = sitting.results
    right = [e for e in sitting.entries if e.name in results and results[e.name].is_right]
    score = f"{len(right)} of {len(sitting.entries)}"
    if sitting.is_mock:
        answered = [entry for entry in sitting.entries if entry.name in results]
        missed = Counter(entry.lesson for entry in answered if entry not in right)
        left = len(sitting.entries) - len(answered)
        lines = [
            f"You missed {count} on lesson {titles[str(lesson)]}."
            for lesson, count in missed.most_common()
        ]
        lines += [f"You left {left} unanswered."] * bool(left)
        lines.append("The review follows. `review()` shows it again.")
        show("note" if missed or left else "right", f"Your score: {score}", "\n".join(lines))
        _show_questions(sitting)
        return
    lines = [f"{'✓' if entry in right else '✗'} {entry.title}" for entry in sitting.entries]
    is_closed = len(sitting.entries) - len(right) <= 1
    lines.append(
        "You are ready to go on. Run this cell again for a new set."
        if is_closed
        else f"Reread lesson {titles[str(sitting.begun.lesson)]}, then run this cell for a new set."
    )
    title = f"{score} right at the first try, with no help"
    show("right" if is_closed else "note", title, "\n".join(lines))


def _show_questions(sitting: Sitting) -> None:
    results = sitting.results
    for number, entry in enumerate(sitting.entries, 1):
        variant, result = drawn(entry, sitting.id), results.get(entry.name)
        show_question(f"Question {number}: {entry.title}", variant.posed, is_open=False)
        exercise, theirs = variant.exercise, {"Your answer": result.source if result else ""}
        if result and result.is_right:
            show("right", "Right", result.message, theirs)
            continue
        if result:
            is_choice = isinstance(exercise.kind, Choice)
            show(
                "wrong",
                "Not right",
                "On the option you picked: " * is_choice + result.message,
                theirs,
            )
        title = "A solution" if result else "Not answered. A solution"
        if isinstance(exercise.kind, Number) and exercise.expected:
            title += f", which gives {exercise.expected['values'][0]:.6g}"
        show("note", title, exercise.takeaway, {"": exercise.bench.solution})
