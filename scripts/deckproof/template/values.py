"""Results as a template sees them: real values that know their own names."""

import datetime as dt
import math
import operator
import re
from collections.abc import Callable, Iterator
from functools import cached_property, reduce
from typing import Any, NamedTuple, NoReturn

import jinja2

from deckproof.compute.results.stored import Stored
from deckproof.errors import Problem, nearest
from deckproof.template.placeholders import RESERVED, Mark, Placeholders, Trace

_BY_KEY = ("dict", "dataclass", "DataFrame")  # a loop over these gives their keys
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_IS_NO_RESULT = re.compile(r"0|2|10*|0\.0*1|1e[-+]\d+")  # a constant that needs no reason
_DATES = ("date", "datetime", "Timestamp")


def raw(value: Any) -> Any:
    return value._raw if isinstance(value, Value) else value


def both(left: Any, rest: Callable[[], Any]) -> Any:
    """`left and rest()`, which is traced to both where both are tests."""
    right = left and rest()
    if left and all(isinstance(side, Value) and type(side._raw) is bool for side in (left, right)):
        return left._derived("{} and {}", operator.and_, left, right)
    return right


def _operator(symbol: str, function: Callable[[Any, Any], Any], swapped: bool = False) -> Any:
    def applied(value: "Value", other: object) -> "Value":
        left, right = (other, value) if swapped else (value, other)
        return value._derived(f"{{}} {symbol} {{}}", function, left, right)

    return applied


def _operators(symbol: str, function: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    return _operator(symbol, function), _operator(symbol, function, swapped=True)


class Value:
    """A result, or a part of one, that knows its own name. Fields may be called anything, so
    all of its own attributes start with an underscore."""

    def __init__(self, name: str, stored: Stored, held: Placeholders) -> None:
        self._name, self._stored, self._held = name, stored, held
        self._has_parts = isinstance(stored.plain, list | dict)
        self._trace = Trace({name: stored.plain})

    @cached_property
    def _entries(self) -> list[tuple["Value", "Value"]]:
        """Each key, or position, with its part."""
        if not self._has_parts:
            raise Problem(f"`{self._name}` is {self._described}, so it has no fields or items.")
        parts = zip(self._stored.keys().parts(), self._stored.named_parts(self._name), strict=True)
        return [
            (Value(f"{name}.key", key, self._held), Value(name, part, self._held))
            for key, (name, _, part) in parts
        ]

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
        if self._stored.kind.partition(" ")[0] in _DATES:
            return 'a date, which `.strftime("%Y")` can write'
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
        if isinstance(key, tuple) and kind == "array":
            return reduce(operator.getitem, key, self)
        labels = list(plain) if isinstance(plain, dict) else []
        if isinstance(key, str) and key in labels:
            return self._entries[labels.index(key)][1]
        for own, part in self._entries:
            if own._raw == key:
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
            from deckproof.template.rows import ways_to_rows

            return offered | ways_to_rows(self) | {"columns": keys}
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
            return any(key._raw == raw(item) for key, _ in self._entries)
        return raw(item) in self._raw

    def __bool__(self) -> bool:
        return bool(len(self) if self._has_parts else self._stored.plain)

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
        if type(self._stored.plain) in (int, float):
            text = self._held.number_style.applied(text)
        kind: Any = "number" if any(map(str.isnumeric, text)) else "text"
        return self._held.hold(self._mark(kind, text))

    def _mark(self, kind: Any, text: str = "") -> Mark:
        for constant in self._trace.typed:
            raise Problem(
                f"the number {constant} is typed, in `{self._name}`. Quote it from a result, or "
                f'give a reason: `literal("{constant}", "why it is typed")`.'
            )
        return Mark(kind, text, self._name, self._stored.plain, self._trace)

    def _derived(self, pattern: str, function: Callable[..., Any], *operands: Any) -> "Value":
        """The outcome of a calculation or a comparison, named by its expression."""
        terms = [self._term(operand) for operand in operands]
        if function not in _COMPARISONS and not all(
            isinstance(t.value, int | float) for t in terms
        ):
            raise Problem("only numbers can be calculated with. To join text, use `~`.")
        name = pattern.format(*(term.name for term in terms))
        derived = Value(name, Stored(function(*(term.value for term in terms))), self._held)
        derived._trace = Trace.of([term.trace for term in terms])
        return derived

    def _term(self, operand: Any) -> "_Term":
        if isinstance(operand, Value):
            name = f"({operand._name})" if " " in operand._name else operand._name
            return _Term(name, operand._raw, operand._trace)
        if isinstance(operand, str) and (mark := self._held.marks.get(operand)):
            if mark.kind != "literal":
                raise Problem("a format goes last: write `(a - b) | pct`, not `a - b | pct`.")
            value = float(mark.text.replace(",", "").replace("−", "-").replace("%", "e-2"))
            value = int(value) if value.is_integer() else value
            return _Term(str(value), value, Trace({}, literals=(mark,)))
        if isinstance(operand, jinja2.Undefined):
            str(operand)  # says what is misspelt
        is_typed = type(operand) in (int, float) and not _IS_NO_RESULT.fullmatch(
            f"{abs(operand):.15g}"
        )
        return _Term(repr(operand), operand, Trace({}, typed=(operand,) if is_typed else ()))

    def __neg__(self) -> "Value":
        return self._derived("-{}", operator.neg, self)

    def __abs__(self) -> "Value":
        return self._derived("abs {}", abs, self)

    def _convert(self, *_: object) -> NoReturn:
        raise Problem(
            f"`{self._name}` cannot be converted or called. To round it, use `| fixed(2)`."
        )

    __round__ = __int__ = __float__ = __index__ = __call__ = _convert
    __add__, __radd__ = _operators("+", operator.add)
    __sub__, __rsub__ = _operators("-", operator.sub)
    __mul__, __rmul__ = _operators("*", operator.mul)
    __truediv__, __rtruediv__ = _operators("/", operator.truediv)
    __floordiv__, __rfloordiv__ = _operators("//", operator.floordiv)
    __mod__, __rmod__ = _operators("mod", operator.mod)
    __pow__, __rpow__ = _operators("**", operator.pow)
    __eq__, __ne__ = _operator("==", operator.eq), _operator("!=", operator.ne)
    __lt__, __le__ = _operator("<", operator.lt), _operator("<=", operator.le)
    __gt__, __ge__ = _operator(">", operator.gt), _operator(">=", operator.ge)


class _Term(NamedTuple):
    name: str
    value: Any
    trace: Trace
