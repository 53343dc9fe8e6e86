"""Results as a template sees them: they can be printed and looped over, but not calculated with."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import wraps
from typing import Any, NoReturn

from deckproof.compute.results import step
from deckproof.errors import Problem, nearest
from deckproof.template.placeholders import PLACEHOLDER, Mark, Placeholders

_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Value:
    """A result, or a part of one, that knows its own name. Fields may be called anything, so
    all of its own attributes start with an underscore."""

    def __init__(self, name: str, raw: Any, held: Placeholders) -> None:
        self._name, self._raw, self._held = name, raw, held

    def __getattr__(self, field: str) -> "Value":
        if field.startswith(("_", "jinja_")):
            raise AttributeError(field)
        part: Value = self[field]
        return part

    def __getitem__(self, key: Any) -> Any:
        key = key._raw if isinstance(key, Value) else key
        if isinstance(self._raw, list) and isinstance(key, slice):
            return list(self)[key]
        if isinstance(self._raw, list) and isinstance(key, int):
            if not -len(self) <= key < len(self):
                raise Problem(f"`{self._name}` has {len(self)} items, so none at {key}.")
            return self._part(key, key % len(self))
        if not isinstance(self._raw, dict):
            raise Problem(f"`{self._name}` is {_kind(self._raw)}, so it has no field `{key}`.")
        if (key := str(key)) in self._raw:
            return self._part(key, list(self._raw).index(key))
        if key == "items":
            return lambda: [(name, self[name]) for name in self]
        raise Problem(f"`{self._name}` has no field `{key}`. {nearest(str(key), self._raw)}")

    def _part(self, key: str | int, position: int) -> "Value":
        return Value(step(self._name, key, position), self._raw[key], self._held)

    def __len__(self) -> int:
        if not isinstance(self._raw, list | dict):
            raise Problem(f"`{self._name}` is {_kind(self._raw)}, not a list.")
        return len(self._raw)

    def __iter__(self) -> Iterator["Value"]:
        if isinstance(self._raw, dict):
            keys = enumerate(self._raw)
            return (Value(f"{step(self._name, key, i)}.key", key, self._held) for i, key in keys)
        return (self._part(index, index) for index in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self._raw)

    def __str__(self) -> str:
        if isinstance(self._raw, str):
            return self._print(self._raw)
        if isinstance(_number(self), float):
            raise Problem(
                f"`{self._name}` is a float, so say how to write it: `| fixed(2)`, `| pct`, `| "
                "sig(2)` or `| sci`."
            )
        return fixed(self, 0)

    def _print(self, text: str) -> str:
        is_number = any(character.isnumeric() for character in text)
        return self._held.hold(Mark("number" if is_number else "text", text, self._name, self._raw))

    def _calculate(self, *_: object) -> NoReturn:
        raise Problem(
            f"a template cannot calculate with `{self._name}` or compare it. Compute that in the "
            "experiment, and quote the new field. To round it, use `| fixed(2)`."
        )

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = __rpow__ = _calculate
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _calculate
    __neg__ = __pos__ = __abs__ = __round__ = __int__ = __float__ = __index__ = _calculate
    __le__ = __gt__ = __ge__ = __call__ = _calculate

    def _text(self) -> str:
        """Text may be compared and sorted, as no number follows from that."""
        return self._raw if isinstance(self._raw, str) else self._calculate()

    def __eq__(self, other: object) -> bool:
        return self._text() == (other._text() if isinstance(other, Value) else other)

    def __lt__(self, other: "Value") -> bool:
        return self._text() < other._text()

    def __repr__(self) -> str:
        return str(self)


def _kind(raw: object) -> str:
    kinds = {list: "a list", dict: "a group of fields", str: "text", bool: "true or false"}
    return kinds.get(type(raw), str(raw))


def _number(value: object) -> int | float:
    if not isinstance(value, Value):
        raise Problem(f"only a result can be given a format, and `{value}` is not one.")
    raw = value._raw
    if isinstance(raw, bool) or not isinstance(raw, int | float) or not math.isfinite(raw):
        hint = f" {nearest('', raw)}" if isinstance(raw, dict) else ""
        raise Problem(f"`{value._name}` is {_kind(raw)}, not a number that can be shown.{hint}")
    return raw


def _written(number: Decimal, places: int) -> str:
    """Fixed digits, halves rounded away from zero, a true minus sign and no negative zero."""
    rounded = number.quantize(Decimal(1).scaleb(-places), context=_EXACT)
    return f"{rounded.copy_abs() if rounded.is_zero() else rounded:,f}".replace("-", "−")


def _significant(value: Value, digits: int) -> Decimal:
    return Context(prec=digits, rounding=ROUND_HALF_UP).create_decimal(repr(_number(value)))


def fixed(value: Value, places: int = 2) -> str:
    return _shifted(value, places)


def pct(value: Value, places: int = 1) -> str:
    return _shifted(value, places, power=2, unit="%")


def points(value: Value, places: int = 1) -> str:
    """A difference of two shares, in percentage points."""
    return _shifted(value, places, power=2)


def _shifted(value: Value, places: int, power: int = 0, unit: str = "") -> str:
    text = _written(Decimal(repr(_number(value))).scaleb(power, _EXACT), places)
    return value._print(text + unit)


def sig(value: Value, digits: int = 2) -> str:
    number = _significant(value, digits)
    return value._print(_written(number, digits - 1 - (number.adjusted() if number else 0)))


def sci(value: Value, digits: int = 2) -> str:
    number = _significant(value, digits)
    power = number.adjusted() if number else 0
    mantissa = _written(number.scaleb(-power), digits - 1)
    return value._print(f"{mantissa} × 10{str(power).translate(_SUPERSCRIPT)}")


def plain(value: Value) -> str:
    """All of a number's digits and no commas: for a year, or a setting such as 0.25."""
    number = _EXACT.plus(Decimal(repr(_number(value))).normalize(_EXACT))
    return value._print(f"{number:f}".replace("-", "−"))


def series(items: Iterable[object], last: str = "and") -> str:
    *most, final = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def on_text(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let one of Jinja's text filters reach a result's words. It would pass over a token."""

    @wraps(function)
    def filtered(*arguments: Any, **options: Any) -> Any:
        at = int(hasattr(function, "jinja_pass_arg"))
        before, value, after = arguments[:at], arguments[at], arguments[at + 1 :]
        if isinstance(value, Value) and isinstance(value._raw, str):
            text = function(*before, value._raw, *after, **options)
            if re.findall(r"\d+", text) == re.findall(r"\d+", value._raw):
                return Value(value._name, text, value._held)
        elif not PLACEHOLDER.search(str(value)):
            return function(*arguments, **options)
        raise Problem("a text filter cannot change a number, or text that holds a result.")

    return filtered


TEXT_FILTERS = ("capitalize", "lower", "replace", "title", "truncate", "upper")
FILTERS: dict[str, Callable[..., str]] = {
    function.__name__: function for function in (fixed, pct, points, sig, sci, plain, series)
}
