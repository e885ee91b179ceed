"""Blocks of MyST, the Markdown that Sphinx reads."""

import html
import re


def fenced(info: str, text: str) -> str:
    """A block whose fence is longer than any run of backticks inside it."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{info}\n{text}\n{fence}"


def raw(markup: str) -> str:
    # MyST would take a first line such as "---" for the directive's options.
    return fenced("{raw} html", f"\n{markup}")


def code(source: str) -> str:
    return fenced("ipython3", source)


def within(opening: str, blocks: list[str], closing: str) -> str:
    return "\n\n".join([raw(opening), *blocks, raw(closing)])


def folded(summary: str, blocks: list[str], css_class: str) -> str:
    opening = f'<details class="{css_class}"><summary>{html.escape(summary)}</summary>'
    return within(opening, blocks, "</details>")


def literal(text: str) -> str:
    """Text that Markdown prints as it stands."""
    return re.sub(r"([^\w\s]|_)", lambda match: f"&#{ord(match[1])};", text)


def unsearched(blocks: list[str]) -> str:
    return fenced("{container} no-search", "\n" + "\n\n".join(blocks))
