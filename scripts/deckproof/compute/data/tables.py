"""Read a data file with pandas, whatever its format."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from deckproof.compute.data.delimited import read_delimited
from deckproof.compute.data.fingerprint import fingerprint
from deckproof.course.paths import DATASETS
from deckproof.course.settings import Dataset
from deckproof.errors import Place, Problem, nearest
from deckproof.files import MAX_DATA_BYTES, MEGABYTE

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
WORKBOOKS, PARQUET = (".xlsx", ".xlsm"), (".parquet", ".pq")


def read_table(path: Path, spec: Dataset, shown: str) -> tuple[pd.DataFrame, str]:
    """The table and its fingerprint. `shown` is the file's name in messages."""
    suffix = PurePath(spec.file).suffix.lower()
    try:
        if suffix in PARQUET:
            table = written = pd.read_parquet(path)
        elif suffix in WORKBOOKS:
            table, written = _read_sheet(path, spec, shown)
        else:
            with _OPENERS.get(suffix, open)(path, "rb") as file:
                content = file.read(MAX_DATA_BYTES + 1)
            if len(content) > MAX_DATA_BYTES:
                raise Problem(
                    f"unpacked, this is over the limit of {MAX_DATA_BYTES // MEGABYTE} MB.",
                    Place(shown),
                )
            table, written = read_delimited(content, spec, shown)
    except UnicodeError:
        raise Problem(
            f"this is not {spec.encoding.removesuffix('-sig')} text. Save it as CSV UTF-8, `.xlsx` "
            f"or `.parquet`, or set `encoding:` (such as cp1252 or utf-16) in {DATASETS}.",
            Place(shown),
        ) from None
    except Problem:
        raise
    except Exception as error:  # each format's reader has errors of its own
        raise Problem(f"this cannot be read as a {suffix} file: {error}", Place(shown)) from None
    has_labels = not isinstance(written.index, pd.RangeIndex)
    labelled = written.reset_index(allow_duplicates=True) if has_labels else written
    return table, fingerprint(labelled, spec.fingerprint)


def _read_sheet(path: Path, spec: Dataset, shown: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A sheet goes through the same checks as the CSV file that could be saved from it."""
    book = pd.read_excel(
        io.BytesIO(path.read_bytes()), None, header=None, dtype=object, na_filter=False
    )
    names = [name for name, cells in book.items() if not cells.empty] or list(book)
    if spec.sheet not in book and (spec.sheet or names[1:]):
        advice = nearest(spec.sheet or "", names)
        raise Problem(
            f"say which sheet to read, with `sheet:` in {DATASETS}. {advice}", Place(shown)
        )
    cells = book[spec.sheet or names[0]]
    cells = cells.loc[:, (cells != "").any().cummax()]  # a table need not start in column A
    if spec.decimal or spec.thousands:
        raise Problem(
            "`decimal:` and `thousands:` are for CSV. Here, convert the cells to numbers.",
            Place(shown),
        )
    as_saved = spec.model_copy(update={"separator": ",", "encoding": "utf-8-sig"})
    table, written = read_delimited(
        cells.to_csv(header=False, index=False).encode(), as_saved, shown
    )
    for name in map(str, table):
        is_text = table[name].dtype == "str" and name not in spec.text
        if (
            is_text
            and table[name].dropna().str.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:[\d.]+").all()
        ):
            table[name] = pd.to_datetime(table[name], format="ISO8601")
    return table, written
