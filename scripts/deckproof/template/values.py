"""Results as a template sees them: they can be printed, compared and looped over, but not
calculated with."""

import datetime as dt
import math
import operator
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NoReturn

import jinja2

from deckproof.compute.results.stored import Stored, step
from deckproof.errors import Problem, nearest
from deckproof.template.placeholders import RESERVED, Mark, Placeholders

_BY_KEY = ("dict", "dataclass", "DataFrame")  # a loop over these gives their keys
_DATES = ("date", "datetime", "Timestamp")


def raw(value: Any) -> Any:
    return value._raw if isinstance(value, Value) else value


def _comparing(compare: Callable[[Any, Any], Any]) -> Callable[["Value", object], bool]:
    return lambda value, other: bool(compare(value._raw, raw(other)))


class Value:
    """A result, or a part of one, that knows its own name. Fields may be called anything, so
    all of its own attributes start with an underscore."""

    def __init__(self, name: str, stored: Stored, held: Placeholders) -> None:
        self._name, self._stored, self._held = name, stored, held
        self._has_parts = isinstance(stored.plain, list | dict)

    @cached_property
    def _entries(self) -> list[tuple["Value", "Value"]]:
        """Each key, or position, with its part."""
        if not self._has_parts:
            raise Problem(f"`{self._name}` is {self._described}, so it has no fields or items.")
        plain, entries = self._stored.plain, []
        labels = plain if isinstance(plain, dict) else range(len(plain))
        parts = zip(labels, self._stored.keys().parts(), self._stored.parts(), strict=True)
        for position, (label, key, part) in enumerate(parts):
            name = step(self._name, label, position)
            entries.append((Value(f"{name}.key", key, self._held), Value(name, part, self._held)))
        return entries

    @cached_property
    def _raw(self) -> Any:
        """What tests and comparisons see. A table's columns are lists here."""
        plain, kind = self._stored.plain, self._stored.kind
        if kind in _BY_KEY:
            return {key._raw: part._raw for key, part in self._entries}
        if self._has_parts:
            items = [part._raw for _, part in self._entries]
            return tuple(items) if kind in ("tuple", "namedtuple") else items
        if kind.partition(" ")[0] in _DATES:
            return (dt.date if kind == "date" else dt.datetime).fromisoformat(plain)
        return plain

    @property
    def _described(self) -> str:
        kinds = {list: "a list", dict: "a group of fields", str: "text", bool: "true or false"}
        return kinds.get(type(self._stored.plain), str(self._stored.plain))

    def __getattr__(self, field: str) -> Any:
        if field.startswith(("_", "jinja_")):
            raise AttributeError(field)
        return self[field]

    def __getitem__(self, key: Any) -> Any:
        key, kind, plain = raw(key), self._stored.kind, self._stored.plain
        if key == "strftime" and isinstance(self._raw, dt.date):
            return self._strftime
        is_position = isinstance(key, int) and kind not in (*_BY_KEY, "Series")
        if isinstance(key, slice) or is_position:
            return self._at(key)
        labels = list(plain) if isinstance(plain, dict) else []
        if isinstance(key, str) and key in labels:
            return self._entries[labels.index(key)][1]
        for own, part in self._entries:
            if own == key:
                return part
        if str(key) in labels:
            return self[str(key)]
        if (offered := self._offered().get(key)) is not None:
            return offered
        return jinja2.StrictUndefined(
            f"`{self._name}` has no field `{key}`. {nearest(str(key), labels)}"
        )

    def _at(self, position: int | slice) -> Any:
        if isinstance(position, int) and not -len(self) <= position < len(self):
            raise Problem(f"`{self._name}` has {len(self)} items, so none at {position}.")
        return [part for _, part in self._entries][position]

    def _offered(self) -> dict[Any, Any]:
        """The methods and attributes that only look things up."""
        keys, parts = [key for key, _ in self._entries], [part for _, part in self._entries]
        offered = {"items": lambda: self._entries, "keys": lambda: keys, "values": lambda: parts}
        if self._stored.kind == "DataFrame":
            return offered | _of_table(self) | {"columns": keys}
        if self._stored.kind == "Series":
            return offered | {"index": keys, "values": parts, "loc": self, "iloc": parts}
        return offered | {"get": dict(self._entries).get}

    def __len__(self) -> int:
        return len(self._stored.rows().plain if self._stored.kind == "DataFrame" else self._entries)

    def __iter__(self) -> Iterator["Value"]:
        return (key if self._stored.kind in _BY_KEY else part for key, part in self._entries)

    def __reversed__(self) -> Iterator["Value"]:
        return reversed(list(iter(self)))

    def __contains__(self, item: object) -> bool:
        if self._stored.kind == "Series":
            return any(key == item for key, _ in self._entries)
        return raw(item) in self._raw

    def __bool__(self) -> bool:
        return bool(self._stored.plain)

    def __hash__(self) -> int:
        return hash(self._raw)

    def __str__(self) -> str:
        if isinstance(self._stored.plain, str):
            return self._print(self._stored.plain)
        if isinstance(number := self._number(), float):
            raise Problem(
                f"`{self._name}` is a float, so say how to write it: `| fixed(2)`, `| pct`, `| "
                "sig(2)` or `| sci`."
            )
        return self._print(f"{number:,}".replace("-", "−"))

    def __repr__(self) -> str:
        return str(self)

    def _number(self) -> int | float:
        plain = self._stored.plain
        if type(plain) is int or (type(plain) is float and math.isfinite(plain)):
            return plain
        hint = f" {nearest('', plain)}" if isinstance(plain, dict) else ""
        raise Problem(f"`{self._name}` is {self._described}, not a number that can be shown.{hint}")

    def _strftime(self, pattern: str) -> str:
        if any(map(str.isdigit, pattern)):
            raise Problem("the format of a date cannot hold a digit of its own.")
        return self._print(self._raw.strftime(pattern))

    def _print(self, text: str) -> str:
        if RESERVED.search(text):
            raise Problem(f"`{self._name}` holds a character that is not text.")
        kind: Any = "number" if any(map(str.isnumeric, text)) else "text"
        return self._held.hold(Mark(kind, text, self._name, self._stored.plain))

    def _calculate(self, *_: object) -> NoReturn:
        raise Problem(
            f"a template cannot calculate with `{self._name}`. Compute that in the experiment, and "
            "quote the new field. To round it, use `| fixed(2)`."
        )

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = __rpow__ = _calculate
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _calculate
    __neg__ = __pos__ = __abs__ = __round__ = __int__ = __float__ = __index__ = __call__ = (
        _calculate
    )
    __eq__, __lt__, __le__ = map(_comparing, (operator.eq, operator.lt, operator.le))
    __gt__, __ge__ = map(_comparing, (operator.gt, operator.ge))


class _Row(Value):
    """One row of a table. Its cells keep the names that they have in their columns."""

    def __init__(self, table: Value, position: int, kind: str) -> None:
        cells = [(key, column._entries[position][1]) for key, column in table._entries]
        plain = {
            label: cell._stored.plain
            for label, (_, cell) in zip(table._stored.plain, cells, strict=True)
        }
        super().__init__(table._name, Stored(plain, {"type": kind}), table._held)
        self._entries = cells


class _Rows:
    """`table.loc` or `table.iloc`, which take a row, or a row and a column."""

    def __init__(self, table: Value, labels: list[Value] | None) -> None:
        self._table, self._labels = table, labels

    def __getitem__(self, key: Any) -> Any:
        if self._labels is None:
            rows = [_Row(self._table, position, "Series") for position in range(len(self._table))]
            return rows[raw(key[0])].iloc[raw(key[1])] if isinstance(key, tuple) else rows[raw(key)]
        for position, label in enumerate(self._labels):
            if label == key or label._stored.plain == key:
                return _Row(self._table, position, "Series")
        if isinstance(key, tuple):
            return self[key[0]][key[1]]
        raise Problem(f"`{self._table._name}` has no row `{raw(key)}`.")


def _of_table(table: Value) -> dict[str, Any]:
    labels = list(Value(f"{table._name}.index", table._stored.rows(), table._held))
    positions = range(len(labels))

    def itertuples(index: bool = True) -> list[Value]:
        rows: list[Value] = [_Row(table, position, "namedtuple") for position in positions]
        for row, label in zip(rows, labels, strict=True) if index else ():
            row._entries.insert(0, (Value("", Stored("Index"), table._held), label))
            row._stored = Stored(
                {"Index": label._stored.plain, **row._stored.plain}, row._stored.types
            )
        return rows

    return {
        "index": labels,
        "loc": _Rows(table, labels),
        "iloc": _Rows(table, None),
        "iterrows": lambda: [
            (labels[position], _Row(table, position, "Series")) for position in positions
        ],
        "itertuples": itertuples,
    }
