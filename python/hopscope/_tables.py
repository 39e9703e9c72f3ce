"""Tables as dicts of NumPy columns, and as the commands' CSV."""

import csv
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = dict[str, NDArray[Any]]

_TEXT_COLUMNS = {"file", "label", "level_unit", "peak_note", "renamed_to", "start_time", "tier", "unit", "utc_offset",
                 "verdict", "window"}
_UNITS = ("_s", "_hz", "_db", "_dbfs")
_GUARD = re.compile(r"^'(?=['\s]*[=+\-@])")
"""What the commands put before text that a spreadsheet would take for a formula."""


def _column(name: str, cells: Sequence[str]) -> NDArray[Any]:
    if name not in _TEXT_COLUMNS:
        is_count = len(cells) > 0 and not name.endswith(_UNITS) and all(map(str.isdecimal, cells))
        try:
            return np.array([cell or "nan" for cell in cells], np.int64 if is_count else np.float64)
        except (ValueError, OverflowError):
            pass  # A column of the user's own table may hold anything.
    return np.array([_GUARD.sub("", cell) for cell in cells], str)


def read_table(path: str) -> Table:
    with open(path, newline="", encoding="utf-8") as file:
        separator = max(",\t;", key=file.readline().count)  # A reviewed table keeps its own.
        file.seek(0)
        names, *rows = csv.reader(file, delimiter=separator)
    columns = zip(*rows) if rows else [()] * len(names)
    return {_GUARD.sub("", name): _column(name, cells) for name, cells in zip(names, columns)}


def write_table(table: Any, path: str) -> None:
    """Of a dict of columns, or a pandas.DataFrame. NaN is an empty cell."""
    columns = [["" if cell != cell else cell for cell in np.asarray(table[name]).tolist()] for name in table.keys()]
    if len({len(column) for column in columns}) > 1:
        raise ValueError("The columns of the labels differ in length.")
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([table.keys(), *zip(*columns)])
