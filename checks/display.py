"""Show a message as HTML in a notebook, and as plain text anywhere else."""

import html
import re
import sys
from typing import Any

# Text keeps the page's own colour over a faint tint, so light and dark themes both work.
LOOKS = {
    "right": ("✓", "0, 158, 115", "solid"),
    "wrong": ("✗", "213, 94, 0", "solid"),
    "blank": ("○", "128, 128, 128", "dashed"),
    "recorded": ("●", "0, 114, 178", "solid"),
    "note": ("➜", "0, 114, 178", "solid"),
}


def show(look: str, title: str, text: str = "", verbatim: str = "", **metadata: str) -> None:
    icon, colour, border = LOOKS[look]
    page = (
        f'<div style="border-left: 5px {border} rgb({colour}); background: rgba({colour}, 0.13); '
        'padding: 0.6em 0.9em; margin: 0.2em 0; line-height: 1.5; max-width: 52em">'
        f'<strong><span aria-hidden="true">{icon}</span> {html.escape(title)}</strong>'
    )
    if text:
        page += f'<div style="white-space: pre-line">{as_html(text)}</div>'
    if verbatim:
        page += (
            '<pre style="margin: 0.5em 0 0; background: none; color: inherit; '
            f'white-space: pre-wrap">{html.escape(verbatim)}</pre>'
        )
    plain = "\n".join(part for part in (title, text, verbatim) if part)
    if not publish({"text/html": f"{page}</div>", "text/plain": plain}, metadata):
        print(plain)


def as_html(text: str) -> str:
    """Escaped text, with what stands in backticks set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def publish(bundle: dict[str, Any], metadata: dict[str, str]) -> bool:
    """Display in the running IPython, if there is one."""
    ipython = sys.modules.get("IPython")
    if ipython is None or ipython.get_ipython() is None:
        return False
    from IPython.display import display

    display(bundle, raw=True, metadata={"regression_lab": metadata} if metadata else {})
    return True
