"""`table()`: a DataFrame, a Series or a dict as a Markdown table in which each cell is traced."""

import math
import re
from decimal import Decimal
from statistics import median
from typing import Any

from deckproof.compute.results.stored import Stored
from deckproof.errors import Problem, nearest
from deckproof.template.filters import FILTERS
from deckproof.template.placeholders import Mark
from deckproof.template.values import Value

DIGITS = 3  # significant ones, in a typical cell of a column that is given no format
GAP = "–"


def table(
    data: Value, format: str | dict[Any, str] = "", labels: dict[Any, str] | None = None
) -> str:
    """`format` is such as "pct(0)": one for all, or one for each of some columns."""
    kind = data._stored.kind if isinstance(data, Value) else ""
    if kind not in ("DataFrame", "Series", "dict") or not len(data):
        raise Problem("`table` takes a DataFrame, a Series or a dict, with at least one row.")
    columns, labels = _columns(data), labels or {}
    formats = format if isinstance(format, dict) else {}
    names = [heading._raw for heading, _, _ in columns]
    for name in (name for name in [*labels, *formats] if name not in names):
        raise Problem(f"this table has no column `{name}`. {nearest(str(name), map(str, names))}")
    written = []
    for heading, cells, is_index in columns:
        own = formats.get(heading._raw, format if isinstance(format, str) and not is_index else "")
        is_numeric = any(type(cell._raw) in (int, float) for cell in cells)
        head = labels.get(heading._raw) or _label(heading)
        body = map(_label, cells) if is_index and not own else _formatted(cells, own)
        written.append([head, "--:" if is_numeric and not is_index else ":--", *body])
    lines = (f"| {' | '.join(row)} |" for row in zip(*written, strict=True))
    return "\n\n" + "\n".join(lines) + "\n\n"


def _columns(data: Value) -> list[tuple[Value, list[Value], bool]]:
    """Each one's heading and cells, and whether it is a level of the index."""

    def named(what: str, stored: Stored) -> Value:
        return Value(f"{data._name}.{what}", stored, data._held)

    kind, types = data._stored.kind, data._stored.types or {}
    index = data._stored.rows() if kind == "DataFrame" else data._stored.keys()
    keys = list(named("index", index))
    levels = list(zip(*keys, strict=True)) if index.kind == "MultiIndex" else [tuple(keys)]
    names = Stored(*(index.types or {}).get("name", [[None]]))
    columns = [
        (name, list(level), True)
        for name, level in zip(named("index.names", names), levels, strict=True)
    ]
    if index.kind == "RangeIndex" and names.plain == [None]:  # mere row numbers
        columns = []
    if kind == "DataFrame":
        return columns + [(key, list(column), False) for key, column in data._entries]
    name = Stored(*types.get("name", [None]))
    heading = named("name", Stored("value") if name.plain is None else name)
    return [*columns, (heading, [part for _, part in data._entries], False)]


def _label(value: Value) -> str:
    """A heading, a key or a cell that is no measurement: a year gets no comma."""
    if value._has_parts:
        return ", ".join(filter(None, map(_label, value)))
    if type(value._raw) in (int, float) and math.isfinite(value._raw):
        return FILTERS["plain"](value)
    if isinstance(value._raw, bool):
        return value._held.hold(Mark("text", str(value._raw)))
    return "" if _is_gap(value) else str(value)


def _is_gap(value: Value) -> bool:
    return value._raw is None or (isinstance(value._raw, float) and math.isnan(value._raw))


def _formatted(cells: list[Value], format: str) -> list[str]:
    numbers = [cell._raw for cell in cells if type(cell._raw) in (int, float) and not _is_gap(cell)]
    found = re.fullmatch(r"(\w+)(?:\((\d+)\))?", format or _usual_format(numbers))
    if not found or found[1] not in FILTERS:
        raise Problem(f"there is no format `{format}`. {nearest(format, FILTERS)}")
    write, arguments = FILTERS[found[1]], [int(found[2])] if found[2] else []

    def written(cell: Value) -> str:
        if _is_gap(cell):
            return GAP
        return write(cell, *arguments) if type(cell._raw) in (int, float) else _label(cell)

    return list(map(written, cells))


def _usual_format(numbers: list[float]) -> str:
    """The same decimals all the way down, and no more of them than the column has."""
    sizes = [Decimal(repr(abs(number))) for number in numbers if number and math.isfinite(number)]
    if not sizes:
        return "fixed(0)"
    if median(sizes) < Decimal("1e-4"):
        return f"sci({DIGITS})"
    held = max(-int(size.normalize().as_tuple().exponent) for size in sizes)
    return f"fixed({max(0, min(held, DIGITS - 1 - median(sizes).adjusted()))})"
