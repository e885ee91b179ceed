"""Put a drawn question on the page."""

import base64
import html
import io
from collections.abc import Callable, Mapping
from typing import Any

from checks.display import CODE_STYLE, as_html, publish
from checks.seeded.draw import Posed

MOST_ROWS = 12
FIRST_ROWS = 5


def show_question(
    title: str, posed: Posed, starter: str = "", is_open: bool = True, facts: Mapping[str, str] = {}
) -> None:
    """`starter` is for a learner whose answer cell does not have it. `facts` are for the grader."""
    pieces = [_paragraph(line) for line in posed.text.split("\n") if line]
    if posed.shown is not None:
        pieces.append(_table(posed.shown))
    if posed.chart:
        pieces.append(picture(posed.chart))
    elif posed.shown is None and posed.table is not None:
        is_short = len(posed.table) <= MOST_ROWS
        pieces.append(_table(posed.table.head(MOST_ROWS if is_short else FIRST_ROWS)))
        pieces += [] if is_short else [_paragraph(f"These are its first {FIRST_ROWS} rows.")]
    if code := posed.code or starter:
        verb = "mend" if posed.code else "finish"
        pieces += [_paragraph(f"Copy this into your answer cell, and {verb} it there:")] * is_open
        pieces.append(
            (f'<pre style="{CODE_STYLE}; padding: 0 1em">{html.escape(code)}</pre>', code)
        )
    if posed.options:
        pieces += [_paragraph(words, f"{letter}. ") for letter, words in posed.options.items()]
        how = "every right letter" if posed.pick_all else "one letter"
        pieces += [_paragraph(f"Answer in quotes, with {how}.")] * is_open
    markup, words = zip(_paragraph("", title), *pieces, strict=True)
    page = f'<div style="line-height: 1.5; max-width: 58em">{"".join(markup)}</div>'
    if not publish({"text/html": page, "text/plain": "\n".join(words)}, dict(facts)):
        print("\n".join(words))


def picture(
    chart: Callable[[Any], object], height: float = 3.2, words: str = ""
) -> tuple[str, str]:
    """As HTML, and in words. The margins are fixed, since laying them out doubles the time."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, height), dpi=100)
    axes = figure.add_axes((0.15, 0.55 / height, 0.82, 1 - 0.85 / height))
    chart(axes)
    png = io.BytesIO()
    figure.savefig(png, format="png")
    words = words or f"Chart of {axes.get_ylabel()} against {axes.get_xlabel()}"
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return f'<img src="{source}" alt="{html.escape(words)}" style="max-width: 100%">', words


def _paragraph(text: str, lead: str = "") -> tuple[str, str]:
    strong = lead and f"<strong>{html.escape(lead)}</strong>"
    # Two dollar signs would otherwise be taken for mathematics.
    opening = '<p class="tex2jax_ignore mathjax_ignore" style="margin: 0.4em 0">'
    return f"{opening}{strong}{as_html(text)}</p>", lead + text


def _table(table: Any) -> tuple[str, str]:
    markup = table.to_html(border=0).replace("<table", '<table style="margin: 0.4em 0"', 1)
    return f'<div style="overflow-x: auto">{markup}</div>', table.to_string()
