"""An exercise on a page: a way to answer it, its hints, and its answer in a fold."""

import html
import json
from collections.abc import Sequence

from checks.display import as_html
from checks.exercise import Exercise
from checks.kinds import Choice
from checks.question import Question
from regression_lab.site import myst
from regression_lab.site.values import Givens
from regression_lab.site.verdicts import Ranges, option_replies

VERDICT = '<div class="verdict" role="status"></div>'
CHECK = "<button>Check</button>"


def options(question: Question, words: dict[str, str]) -> str:
    kind = question.kind
    assert isinstance(kind, Choice)
    replies = option_replies(question, kind)
    control, prompt = (
        ("checkbox", "Tick all that apply") if kind.pick_all else ("radio", "Pick one")
    )
    labels = [
        f'<label><input type="{control}" name="option" value="{letter}" class="needs-script"> '
        f"<span>**{letter}.** {text}</span></label>"
        for letter, text in words.items()
    ]
    opening = (
        f'<form class="options" autocomplete="off" data-replies="{_data(replies)}">'
        f'<fieldset><legend class="needs-script">{prompt}</legend>'
    )
    button = f'<p class="needs-script">{CHECK}</p>' * (kind.pick_all and bool(replies))
    return myst.within(opening, labels, f"</fieldset>{button}{VERDICT}</form>")


def number_box(exercise: Exercise, ranges: Ranges, givens: Givens, notebook: str) -> str:
    if givens.by_hand:
        advice = "<p>You can work this one out with a calculator.</p>"
        summary = "<summary>Show the numbers that you need</summary>"
        advice += givens.html and f'<details class="givens">{summary}{givens.html}</details>'
    else:
        advice = (
            f'<p>This one needs <a href="{notebook}">the notebook</a>: its data is too long to '
            "work through by hand.</p>"
        )
    # With inputmode="decimal", a phone's keyboard may have no minus sign.
    box = (
        f'<form class="number needs-script" data-ranges="{_data(ranges._asdict())}"><p><label>'
        f"<span>Your number for <code>{exercise.name}</code></span>"
        '<input name="number" autocomplete="off" autocapitalize="off" spellcheck="false" '
        f'enterkeyhint="go"></label>{CHECK}</p>{VERDICT}</form>'
    )
    return myst.unsearched([myst.raw(f'<div class="how">{advice}</div>{box}')])


def needs_notebook(notebook: str) -> str:
    advice = (
        f'This one is checked in <a href="{notebook}">the notebook</a>. Here, think it through, '
        "then compare with the answer."
    )
    return myst.unsearched([myst.raw(f'<div class="how"><p>{advice}</p></div>')])


def hints(texts: Sequence[str]) -> str:
    """Each fold holds the next."""
    inner = ""
    for number, text in reversed(list(enumerate(texts, 1))):
        inner = myst.folded(f"Hint {number} of {len(texts)}", [message(text), inner], "hint")
    return inner and myst.unsearched([inner])


def answer(blocks: list[str]) -> str:
    return myst.folded("Show the answer", [myst.unsearched(blocks)], "answer")


def reasons(question: Question) -> list[str]:
    def lead(letter: str) -> str:
        is_only = len(question.right) == 1
        right = f"The answer is {letter}." if is_only else f"Option {letter} is right."
        return right if letter in question.right else f"Not {letter}."

    letters = sorted(question.reasons, key=lambda letter: letter not in question.right)
    return [message(question.reasons[letter], lead(letter)) for letter in letters]


def message(text: str, lead: str = "") -> str:
    """A check's message is plain text with backticks, not Markdown."""
    strong = f"<strong>{html.escape(lead)}</strong> " if lead else ""
    return myst.raw(f'<p class="message">{strong}{as_html(text)}</p>') if text else ""


def _data(content: object) -> str:
    return html.escape(json.dumps(content, separators=(",", ":"), ensure_ascii=False))
