"""The CSV reader agrees with the csv module."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regression_lab.intake.sheets.table import DELIMITERS, number, split

GRIDS = st.lists(st.lists(st.text('a王 ,;\t"\r\n', max_size=5), min_size=1, max_size=4), max_size=5)
QUOTING = st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])


@given(GRIDS, st.sampled_from(DELIMITERS), QUOTING)
def test_reading_agrees_with_the_csv_module(grid, delimiter, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(grid)
    rows = [row for row in split(file.getvalue(), delimiter) if row.filled]
    assert [list(row.verbatim) for row in rows] == [row for row in grid if "".join(row).strip()]
    assert all(row.cells == tuple(map(str.strip, row.verbatim)) for row in rows)


@pytest.mark.parametrize(
    ("text", "value"),
    [("7", 7), ("7,50", 7.5), ("1,000.5", 1000.5), ("1\u00a0000,00", 1000), ("nan", None)],
)
def test_numbers_take_either_decimal_mark(text, value):
    assert number(text) == value
