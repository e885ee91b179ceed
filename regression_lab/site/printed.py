"""What a cell printed, as HTML that fits a phone as far as its layout allows."""

import html
import re

RULE = re.compile(r"^={40,} *$", re.MULTILINE)
WEIGHTS = re.compile(r"\s*coef +std err +([tz] +P>\|[tz]\| +\[\S+ +\S+\]) *\n-+\n(.+)", re.DOTALL)
FIGURE = re.compile(r"(\S.*?)[: ] +(\S+(?: \S+)*)")
IN_COLUMNS = re.compile(r"\S  +\S|^ +[^ a-z]", re.MULTILINE)


def printed(text: str) -> str:
    blocks = RULE.split(text)
    if not any(map(_weights, blocks)):
        return _as_it_is(text)
    # A statsmodels summary is 78 letters wide, so it is set as the tables that it is.
    above, *between, below = blocks
    tables = (_weights(block) or _figures(block) or _as_it_is(block) for block in between)
    opening, closing = (_as_it_is(end.strip()) if end.strip() else "" for end in (above, below))
    return f'<div class="regression">{opening}{"".join(tables)}{closing}</div>'


def _as_it_is(text: str) -> str:
    """Lines may wrap, unless they stand in columns."""
    wraps = "" if "\n" in text.strip() and IN_COLUMNS.search(text) else " wraps"
    return f'<pre class="result{wraps}">{html.escape(text.rstrip())}</pre>'


def _weights(block: str) -> str:
    if not (match := WEIGHTS.fullmatch(block)):
        return ""
    header = ["coef", "std err", *match[1].split()]
    rows = [line.rsplit(maxsplit=len(header)) for line in match[2].strip().splitlines()]
    if any(len(row) <= len(header) for row in rows):
        return ""
    body = "".join(f"<tr>{_each('th', row[:1])}{_each('td', row[1:])}</tr>" for row in rows)
    head = f"<thead><tr><td></td>{_each('th', header)}</tr></thead>"
    return f'<div class="result"><table class="dataframe">{head}<tbody>{body}</tbody></table></div>'


def _figures(block: str) -> str:
    """Named figures in two columns, such as `R-squared: 0.640`."""
    if FIGURE.sub("", block).strip():
        return ""
    columns = ["", ""]
    for line in block.splitlines():
        for each in FIGURE.finditer(line):
            columns[each.start() > 0] += _each("dt", [each[1]]) + _each("dd", [each[2]])
    return f'<div class="figures"><dl>{columns[0]}</dl><dl>{columns[1]}</dl></div>'


def _each(tag: str, texts: list[str]) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}> " for text in texts)
