"""The plainest pandas that reads a data file into the very table that the build gives a task.

Each line is run as it is written, and the outcome is compared with that table.
"""

from pathlib import PurePath
from typing import Any

import pandas as pd

from deckproof.compute.data.datasets import Source
from deckproof.compute.data.tables import PARQUET, WORKBOOKS
from deckproof.errors import Place, Problem


def loading_code(name: str, source: Source, table: pd.DataFrame) -> str:
    recipe = _Recipe(name, source, table)
    try:
        recipe.write()
        pd.testing.assert_frame_equal(recipe.so_far, table, check_exact=True)
    except (AssertionError, LookupError, TypeError, ValueError) as error:
        raise Problem(
            f"a notebook cannot read this file as the build does ({str(error).splitlines()[0]}). "
            "Save it as a plain CSV or as Parquet.",
            Place(source.shown),
        ) from None
    check = f'assert {name}.shape == {table.shape}, "This is not the file that the slides use."'
    return "\n".join([*recipe.lines, check])


class _Recipe:
    def __init__(self, name: str, source: Source, table: pd.DataFrame) -> None:
        self._name, self._source, self._table = name, source, table
        self._file = PurePath(source.spec.file)
        self._variables: dict[str, Any] = {"pd": pd}
        self.lines: list[str] = []

    @property
    def so_far(self) -> pd.DataFrame:
        table: pd.DataFrame = self._variables[self._name]
        return table

    def _add(self, line: str) -> None:
        self.lines.append(line)
        path = repr(str(self._source.path))
        exec(line.replace(f"({self._file.name!r}", f"({path}"), self._variables)

    def write(self) -> None:
        name, table = self._name, self._table
        self._add(f"{name} = {self._reading()}")
        if self._file.suffix.lower() in PARQUET:
            return
        renaming = ""
        if not set(table) <= set(self.so_far):
            renaming = ".rename(columns=lambda name: str(name).strip())"
            self._add(f"{name} = {name}{renaming}")
        if len(self.so_far) != len(table):
            self._add(f'{name} = {name}.dropna(how="all").head({len(table)})')
        odd = [str(c) for c in table if not _same(self.so_far[c], table[c])]
        if odd:
            self._add(f"as_text = {self._reading(dtype='str', na_filter=False)}{renaming}")
        for column in odd:
            self._add(f"{name}[{column!r}] = {self._converting(column)}")
        if isinstance(table.index, pd.RangeIndex):
            if not self.so_far.index.equals(table.index):
                self._add(f"{name} = {name}.reset_index(drop=True)")
        elif not self.so_far.index.equals(table.index):
            self._add(f"{name} = {name}.set_index({name}.columns[0]).rename_axis(None)")
        if list(self.so_far) != list(table):
            self._add(f"{name} = {name}[{list(table)!r}]")

    def _reading(self, **more: object) -> str:
        spec, suffix = self._source.spec, self._file.suffix.lower()
        options: dict[str, object] = {"skiprows": spec.skip_rows}
        if suffix in PARQUET:
            kind, options = "parquet", {}
        elif suffix in WORKBOOKS:
            kind, options = "excel", {"sheet_name": spec.sheet, **options}
        else:
            encoding = spec.encoding.removesuffix("utf-8-sig")
            kind, options = "csv", {"sep": self._separator, "encoding": encoding, **options}
            options |= {
                "decimal": self._source.spec.decimal_mark.strip("."),
                "thousands": spec.thousands,
            }
        given = [f"{key}={value!r}" for key, value in options.items() if value]
        given += (f"{key}={value!r}" for key, value in more.items())
        return f"pd.read_{kind}({', '.join([repr(self._file.name), *given])})"

    @property
    def _separator(self) -> str:
        """Nothing for a comma."""
        spec, path = self._source.spec, self._source.path

        def width(mark: str) -> int:
            header = pd.read_csv(
                path, sep=mark, encoding=spec.encoding, skiprows=spec.skip_rows, nrows=0
            )
            return len(set(header.columns.str.strip()) & set(self._table))

        return max(";,\t|" if self._source.spec.decimal_mark == "," else ",;\t|", key=width).strip(
            ","
        )

    def _converting(self, column: str) -> str:
        """From the column's text."""
        right, code = self._table[column], f"as_text[{column!r}].str.strip()"
        text = self._variables["as_text"][column].str.strip().loc[self.so_far.index]
        if len(text) != len(self._variables["as_text"]):
            code = f"as_text.loc[{self._name}.index, {column!r}].str.strip()"
        if gaps := sorted(set(text[right.isna().to_numpy()])):
            code += f".mask(lambda cells: cells.isin({gaps!r}))"
        if right.dtype.kind == "b":
            code += '.str.lower().map({"true": True, "false": False})'
        elif right.dtype.kind in "if":
            if text.str.contains(r"\)$|\d-$").any():  # as accountants write a loss
                code += r'.str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)'
            code += '.str.replace("−", "-")' if text.str.contains("−").any() else ""
            code += '.str.replace("%", "e-2")' if column in self._source.spec.percent else ""
            code += f'.str.replace(r"[^-+\\deE{self._source.spec.decimal_mark}]", "", regex=True)'
            code += '.str.replace(",", ".")' if self._source.spec.decimal_mark == "," else ""
        return f"{code}.astype({str(right.dtype)!r})"


def _same(column: "pd.Series[Any]", other: "pd.Series[Any]") -> bool:
    return column.reset_index(drop=True).equals(other.reset_index(drop=True))
