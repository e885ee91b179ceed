"""A CSV file as a spreadsheet may have saved it, with the line of each row for errors."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from regression_lab.errors import LabError

DELIMITERS = ",;\t"
MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Row:
    line: int
    text: str
    cells: tuple[str, ...]
    verbatim: tuple[str, ...]  # the cells, with any white space round them
    open_quote: bool

    def __getitem__(self, column: int) -> str:
        """Spreadsheets may leave out the empty cells at the end of a row."""
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Table:
    """One reading of a file: with this delimiter, and with this row as its headings."""

    path: Path
    text: str
    delimiter: str
    rows: list[Row]
    titles: int = 0

    @property
    def header(self) -> Row:
        return self.rows[self.titles]

    @cached_property
    def headings(self) -> list[str]:
        return [folded(cell) for cell in self.header.cells]

    def body(self) -> list[Row]:
        """The rows under the headings, provided that their cells line up with them."""
        rows = [row for row in self.rows[self.titles + 1 :] if row.cells != self.header.cells]
        for row in rows:
            if row.open_quote:
                raise self.error(row, "a quotation mark is never closed. Is the file cut off?")
            if any(row.cells[len(self.header.cells) :]):
                raise self.error(
                    row,
                    "there are more cells than headings. Put quotation marks round any cell "
                    f"that contains {self.delimiter!r}.",
                )
        return rows

    def error(self, row: Row, problem: str) -> LabError:
        return LabError(f"{self.path}, line {row.line}: {problem}")


def read_tables(path: Path) -> list[Table]:
    """Every way to read the file. Only its headings can tell which one is meant."""
    try:
        text = path.read_bytes().decode()
    except UnicodeDecodeError:
        raise LabError(
            f'{path} is not UTF-8 text. In your spreadsheet, save it as "CSV UTF-8".'
        ) from None
    by_delimiter = {mark: [row for row in split(text, mark) if row.filled] for mark in DELIMITERS}
    if not all(by_delimiter.values()):
        raise LabError(f"{path} is empty.")
    return [
        Table(path, text, delimiter, rows, titles)
        for titles in range(MOST_TITLE_ROWS)
        for delimiter, rows in by_delimiter.items()
        if titles < len(rows)
    ]


def split(text: str, delimiter: str) -> Iterator[Row]:
    """In the csv module, a quotation mark that is never closed takes in the rows below it."""
    cell = re.compile(rf'( *"((?:[^"]|"")*+)" *|[^{delimiter}\r\n]*)({delimiter}|\r\n?|\n|\Z)')
    line, start, open_quote = 1, int(text.startswith("\ufeff")), False
    cells: list[str] = []
    for found in cell.finditer(text, start):
        raw, quoted, ending = found.groups()
        cells.append(raw if quoted is None else quoted.replace('""', '"'))
        open_quote |= quoted is None and raw.startswith('"') and raw.count('"') == 1
        if ending != delimiter:
            whole = text[start : found.end(1)]
            yield Row(line, whole, tuple(map(str.strip, cells)), tuple(cells), open_quote)
            line += len(re.findall(r"\r\n?|\n", whole + ending))
            cells, start, open_quote = [], found.end(), False


@lru_cache(maxsize=2**16)
def folded(text: str) -> str:
    """Text without the differences that nobody means: case, spacing, invisible characters."""
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def number(cell: str) -> float | None:
    """7.5, 7,5 and 1,000.00 are numbers: the last mark is the decimal one."""
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[., ]\d{3})+?)(?:[.,](\d+))?", folded(cell))
    return float(f"{re.sub('[., ]', '', found[1])}.{found[2] or 0}") if found else None


def id_key(handle: str) -> str:
    """A spreadsheet takes an id for a number, so 00123 and 123.0 are both 123."""
    text = folded(handle)
    digits = re.fullmatch(r"'?(\d+)(?:[.,]00?)?", text)
    return digits[1].lstrip("0") or "0" if digits else text
