"""Find the table in a CSV file for pandas to read, or say why its outline is in doubt.

By itself, pandas would take a title for the header, pad a short row and count a total as a case.
"""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from deckproof.compute.data.columns import GROUPED_BY_DOTS, Unclear, typed
from deckproof.compute.data.totals import first_summary_row
from deckproof.course.paths import DATASETS
from deckproof.course.settings import Dataset
from deckproof.errors import Place, Problem, nearest

SAMPLE_ROWS = 200
VALUE = re.compile(r"(?!(19|20)\d\d$)-?[\d.,]+")  # a year may well name a column


class Row(NamedTuple):
    position: int  # among all rows, empty ones included
    line: int
    cells: list[str]


def read_delimited(content: bytes, spec: Dataset, shown: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table, and the same with its text as the file has it."""
    file = _File(content, spec, shown)
    parsed, texts = file.parse()
    for key in ("text", "numbers", "percent"):
        for name in (name for name in getattr(spec, key) if name not in file.names):
            message = f"`{key}:` in {DATASETS} names no column `{name}`."
            raise file.problem(f"{message} {nearest(name, file.names)}", 0)
    index = first_summary_row(parsed, texts)
    if index is not None and "skip_last" not in spec.model_fields_set:
        raise file.problem(
            "this row is a total or an average, not a case. Delete it, or set "
            f"`skip_last: {len(parsed) - index}` in {DATASETS}. If it is a case, set "
            "`skip_last: 0`.",
            file.line_of(index),
        )
    try:
        tables = typed(parsed, texts, spec, file.separator, file.is_from_r(parsed))
    except Unclear as error:
        line = file.line_of(error.row)
        title = "" if error.row else f" If this row is the header, set `skip_rows: {line - 1}`."
        raise file.problem(f"{error.message} in {DATASETS}.{title}", line) from None
    table, written = (_with_row_names(table) if "" in table else table for table in tables)
    return table, written


class _File:
    def __init__(self, content: bytes, spec: Dataset, shown: str) -> None:
        if spec.encoding != "utf-8-sig":
            content = content.decode(spec.encoding).encode()
        self._content = content if b"\n" in content else content.replace(b"\r", b"\n")
        self._spec, self._shown = spec, shown
        self.separator = spec.separator.replace("tab", "\t") if spec.separator else self._guess()
        self._sample = list(islice(self.rows(), SAMPLE_ROWS))
        if len(self._sample) < 2:
            raise self.problem("this file has no rows below a header.", 0)
        self.names = [name.strip() for name in self._sample[0].cells]
        while not self.names[-1]:
            self.names.pop()
        is_quoted = self._content.removeprefix(b"\xef\xbb\xbf").startswith(b'"')
        self._quotes_text = is_quoted and content.count(b'"') > 2 * len(self.names)
        widths = {len(row.cells) for row in self._sample[1:] if row.cells[-1]}
        if self._quotes_text and self.names[0] and widths == {len(self.names) + 1}:
            self.names.insert(0, "")  # R's `write.table` gives its row names no heading
            self._sample[0].cells.insert(0, "")
        self._check_header()

    def is_from_r(self, parsed: pd.DataFrame) -> bool:
        """Whether a bare NA is no word: the file quotes its words, or has NA among its numbers."""
        numeric = [self.names.index(str(name)) for name in parsed.select_dtypes("number")]
        cells = (row.cells[i] for row in self._sample for i in numeric if i < len(row.cells))
        return (self._quotes_text or "NA" in cells) and b'"NA"' not in self._content

    def problem(self, message: str, line: int) -> Problem:
        return Problem(message, Place(self._shown, line))

    def _lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self._content), "utf-8-sig", newline="")

    def _guess(self) -> str:
        """The separator that splits the most lines alike. pandas asks only the first line."""
        sample = list(
            islice(self._lines(), self._spec.skip_rows, self._spec.skip_rows + SAMPLE_ROWS)
        )

        def agreement(separator: str) -> tuple[float, bool]:
            rows = csv.reader(sample, delimiter=separator)
            widths = Counter(len(row) for row in rows if "".join(row).strip())
            alike = max((count for width, count in widths.items() if width > 1), default=0)
            return alike / max(widths.total(), 1), separator != ","

        best = max(",;\t|", key=agreement)
        if self._spec.decimal == "," and not any(mark in "".join(sample[:1]) for mark in ",;\t|"):
            return ";"  # of a single column
        return best if agreement(best)[0] > 1 / 3 else ","

    def rows(self) -> Iterator[Row]:
        """Those that hold anything, from the header on. Slow: for samples and faults."""
        reader = csv.reader(
            self._lines(), delimiter=self.separator, skipinitialspace=True, strict=True
        )
        try:
            for position, cells in enumerate(reader):
                if position >= self._spec.skip_rows and "".join(cells).strip():
                    yield Row(position, reader.line_num, cells)
        except csv.Error as error:
            message = f"a quotation mark is out of place, or the file is cut short ({error})."
            raise self.problem(message, reader.line_num) from None

    def line_of(self, index: int) -> int:
        return next(islice(self.rows(), index + 1, None)).line

    def _check_header(self) -> None:
        header, filled = self._sample[0], [sum(map(bool, row.cells)) for row in self._sample]
        fullest = self._sample[filled.index(max(filled))]
        odd = [n for n, name in enumerate(self.names) if (n and not name) or name in self.names[:n]]
        is_short = max(filled) > len(self.names) or self._is_ragged(self._sample[1])
        has_names = fullest is not header and not any(map(VALUE.fullmatch, fullest.cells))
        if (odd or is_short) and has_names:
            raise self.problem(
                f"this looks like a title above the header on line {fullest.line}. If so, set "
                f"`skip_rows: {fullest.position}` in {DATASETS}.",
                header.line,
            )
        if odd:
            raise self.problem(f"column {odd[0] + 1} needs a name of its own.", header.line)
        value = next(filter(VALUE.fullmatch, self.names), None)
        if value and "skip_rows" not in self._spec.model_fields_set:
            raise self.problem(
                f"`{value}` looks like a value. Add a row of column names or, if this is one, set "
                f"`skip_rows: 0` in {DATASETS}.",
                header.line,
            )

    def _is_ragged(self, row: Row) -> bool:
        return len(row.cells) < len(self.names) or any(map(str.strip, row.cells[len(self.names) :]))

    def _refuse_ragged_rows(self) -> None:
        ragged, count = [], 0
        for count, row in enumerate(self.rows(), 1):
            if count > 1 and self._is_ragged(row):
                ragged.append((count, row))
        if ragged and ragged[0][0] <= count - self._spec.skip_last:
            row = ragged[0][1]
            raise self.problem(
                f"this row has {len(row.cells)} cells, but the header has {len(self.names)}. Is "
                f"the file cut short, or a cell's quotes missing? In {DATASETS}, set `separator:` "
                f"if it is not {self.separator!r}, or `skip_last:` for notes below the table.",
                row.line,
            )

    def _read(self, **options: Any) -> pd.DataFrame:
        width = max(len(row.cells) for row in self._sample)
        table: pd.DataFrame = pd.read_csv(
            io.BytesIO(self._content),
            sep=self.separator,
            skiprows=self._sample[0].position + 1,
            names=[*self.names, *range(len(self.names), width)],
            index_col=False,
            skipinitialspace=True,
            **options,
        )
        return table

    def parse(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """What pandas makes of the file, and the text of each column but those of fractions."""
        spec = self._spec
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                parsed = self._read(decimal=spec.decimal_mark)
        except pd.errors.ParserError:
            self._refuse_ragged_rows()
            raise
        others = self._in_doubt(parsed)
        texts = self._read(usecols=others, dtype="str", na_filter=False) if others else parsed[[]]
        is_case = parsed.notna().any(axis=1) | (texts != "").any(axis=1)
        last, beyond = parsed[self.names[-1]], parsed.drop(columns=self.names)
        if last[is_case].isna().any() or beyond.notna().any(axis=None):
            self._refuse_ragged_rows()
        if spec.skip_last and spec.skip_last >= is_case.sum():
            message = (
                f"`skip_last: {spec.skip_last}` in {DATASETS} leaves none of this file's rows."
            )
            raise self.problem(message, 0)
        kept = np.flatnonzero(is_case)[: int(is_case.sum()) - spec.skip_last]
        if len(kept) < len(parsed):
            parsed, texts = (table.iloc[kept].reset_index(drop=True) for table in (parsed, texts))
        if len(self.names) > 1 and len(others) == len(self.names):
            repeats = np.flatnonzero((texts == list(texts)).all(axis=1)).tolist()
            if repeats:
                raise self.problem(
                    "this row repeats the header. Delete it.", self.line_of(repeats[0])
                )
        return parsed[self.names].set_axis(self.names, axis=1), texts

    def _in_doubt(self, parsed: pd.DataFrame) -> list[str]:
        """The columns whose text has to be looked at: as a rule, all but those of fractions."""
        spec, cells = self._spec, (cell for row in self._sample[1:] for cell in row.cells)
        dotted = (cell for cell in cells if re.fullmatch(r"-?\d+\.\d+", cell))
        dots_may_group = self.separator != "," and all(map(GROUPED_BY_DOTS.fullmatch, dotted))
        if spec.missing or dots_may_group or parsed.isna().all(axis=1).any():
            return self.names
        floats = parsed.select_dtypes("float").items()
        fractions = {name for name, column in floats if (column > np.floor(column)).any()}
        return [n for n in self.names if n not in fractions - {*spec.text, *spec.percent}]


def _with_row_names(table: pd.DataFrame) -> pd.DataFrame:
    """R and pandas write them as a first column with no name. Mere row numbers are dropped."""
    first = table[""].iloc[0]
    if table[""].dtype == "int64" and first in (0, 1) and (table[""] - first == table.index).all():
        return table.drop(columns="")
    return table.set_index("").rename_axis(None)
