"""Read a CSV file into a DataFrame, or say exactly why it cannot be read with certainty."""

import csv
import hashlib
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from deckproof.compute.columns import Unclear, typed
from deckproof.course.paths import DATASETS
from deckproof.course.settings import Dataset
from deckproof.errors import Place, Problem, nearest

SEPARATORS = ",;\t|"
SAMPLE_LINES = 200
TOTAL = re.compile(r"((grand )?totals?|sum):?\s*", re.I)
VALUE = re.compile(r"(?!(19|20)\d\d$)-?[\d.,]+")  # a year may well name a column


def read_table(path: Path, spec: Dataset, shown: str) -> pd.DataFrame:
    """`shown` is the file's name in messages."""
    try:
        separator = _separator(path, spec)
        cells, lines = _cells(path, spec, separator, shown)
    except UnicodeError:
        raise Problem(
            f"this is not {spec.encoding.removesuffix('-sig')} text. Save it as CSV UTF-8, or set "
            f"`encoding:` (such as cp1252 or utf-16) in {DATASETS}.",
            Place(shown),
        ) from None
    except csv.Error as error:
        raise Problem(f"this is not a CSV table: {error}", Place(shown)) from None
    header = list(cells.columns)
    for name in spec.text:
        if name not in header:
            message = f"`text:` in {DATASETS} names no column `{name}`. {nearest(name, header)}"
            raise Problem(message, Place(shown))
    try:
        return typed(cells, spec, separator)
    except Unclear as error:
        title = f" If this row is the header, set `skip_rows: {lines[0] - 1}`." * (not error.row)
        raise Problem(
            f"{error.message} in {DATASETS}.{title}", Place(shown, lines[error.row])
        ) from None


def _separator(path: Path, spec: Dataset) -> str:
    """The separator that splits the most lines alike. `pandas` asks only the first line, and
    splits a lone column's name at one of its letters."""
    if spec.separator:
        return spec.separator.replace("tab", "\t")
    with path.open(encoding=spec.encoding, newline="") as file:
        sample = list(islice(file, spec.skip_rows, spec.skip_rows + SAMPLE_LINES))

    def agreement(separator: str) -> tuple[float, bool]:
        rows = csv.reader(sample, delimiter=separator)
        widths = Counter(len(row) for row in rows if "".join(row).strip())
        alike = max((count for width, count in widths.items() if width > 1), default=0)
        return alike / max(widths.total(), 1), separator != ","

    best = max(SEPARATORS, key=agreement)
    return best if agreement(best)[0] > 1 / 3 else ","


def _rows(
    path: Path, spec: Dataset, separator: str, shown: str
) -> Iterator[tuple[int, int, list[str]]]:
    """Each row that holds anything: its position after the skipped rows, its line, its cells."""
    with path.open(encoding=spec.encoding, newline="") as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for position, row in enumerate(islice(reader, spec.skip_rows, None)):
                if "".join(row).strip():
                    yield position, reader.line_num, row
        except csv.Error as error:
            raise Problem(
                f"a quotation mark is out of place, or the file is cut short ({error}).",
                Place(shown, reader.line_num),
            ) from None


def _cells(path: Path, spec: Dataset, separator: str, shown: str) -> tuple[pd.DataFrame, list[int]]:
    """The table as text, and the line of each row. `pandas` would pad a short row and take a
    title for the header, both without a word."""
    rows = _rows(path, spec, separator, shown)
    _, line, names = next(rows, (0, 0, [""]))
    header = [name.strip() for name in names]
    while header and not header[-1]:
        header.pop()
    lines: list[int] = []
    cells: list[list[str]] = []
    for _, number, row in rows:
        if len(row) < len(header) or "".join(row[len(header) :]).strip():
            if not lines or len(header) == 1:
                _refuse_title(path, spec, separator, shown)
            raise Problem(
                f"this row has {len(row)} cells, but the header has {len(header)}. Is the file "
                f"cut short, or a cell's quotes missing? If the separator is not {separator!r}, "
                f"set `separator:` in {DATASETS}.",
                Place(shown, number),
            )
        if row[0] == names[0] and row == names and len(header) > 1:
            raise Problem("this row repeats the header. Delete it.", Place(shown, number))
        lines.append(number)
        cells.append(list(map(sys.intern, row[: len(header)])))  # equal cells share their memory
    if not lines:
        raise Problem("this file has no rows below a header.", Place(shown))
    last = cells[-1][0]
    if TOTAL.fullmatch(last) and sum(row[0] == last for row in cells) == 1:
        raise Problem("this row is a total, not a case. Delete it.", Place(shown, lines[-1]))
    for number, name in enumerate(header, 1):
        if not name or name in header[: number - 1]:
            _refuse_title(path, spec, separator, shown)
            raise Problem(f"column {number} needs a name of its own.", Place(shown, line))
        if VALUE.fullmatch(name) and "skip_rows" not in spec.model_fields_set:
            raise Problem(
                f"`{name}` looks like a value. Add a row of column names or, if this is one, set "
                f"`skip_rows: 0` in {DATASETS}.",
                Place(shown, line),
            )
    return pd.DataFrame(cells, columns=header, dtype=object), lines


def _refuse_title(path: Path, spec: Dataset, separator: str, shown: str) -> None:
    """Stop if a fuller row below the first looks like the real header."""
    rows = list(islice(_rows(path, spec, separator, shown), SAMPLE_LINES))
    filled = [sum(bool(cell.strip()) for cell in row) for _, _, row in rows]
    position, line, row = rows[filled.index(max(filled))]
    if line != rows[0][1] and not any(VALUE.fullmatch(cell) for cell in row):
        raise Problem(
            f"this looks like a title above the header on line {line}. If so, set `skip_rows: "
            f"{spec.skip_rows + position}` in {DATASETS}.",
            Place(shown, rows[0][1]),
        )


def fingerprint(table: pd.DataFrame) -> str:
    """`ROWSxCOLUMNS-CONTENT-ORDER`. CONTENT ignores the order of the rows, so that a message can
    tell a sorted file from an edited one."""
    rows = np.zeros(len(table), dtype="<u8")
    for _, column in table.items():
        codes, values = pd.factorize(column, use_na_sentinel=False)
        texts = (
            str(int(v) if isinstance(v, float) and v.is_integer() else v) for v in values.tolist()
        )
        hashes = b"".join(hashlib.sha256(text.encode()).digest()[:8] for text in texts)
        rows = (rows ^ (rows >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
        rows += np.frombuffer(hashes, dtype="<u8")[codes]
    names = "\0".join(table.columns).encode()
    content, order = (
        hashlib.sha256(names + part.tobytes()).hexdigest()[:16] for part in (np.sort(rows), rows)
    )
    return f"{len(table)}x{table.shape[1]}-{content}-{order}"
