"""Jinja's filters for writing a result: the only way for a float to reach a slide."""

import re
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import wraps
from typing import Any

from deckproof.compute.results.stored import Stored
from deckproof.errors import Problem
from deckproof.template.placeholders import PLACEHOLDER
from deckproof.template.values import Value

_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _number(value: object) -> int | float:
    if not isinstance(value, Value):
        raise Problem(f"only a result can be given a format, and `{value}` is not one.")
    return value._number()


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
                return Value(value._name, Stored(text), value._held)
        elif not PLACEHOLDER.search(str(value)):
            return function(*arguments, **options)
        raise Problem("a text filter cannot change a number, or text that holds a result.")

    return filtered


TEXT_FILTERS = ("capitalize", "lower", "replace", "title", "truncate", "upper")
FILTERS: dict[str, Callable[..., str]] = {
    function.__name__: function for function in (fixed, pct, points, sig, sci, plain, series)
}
