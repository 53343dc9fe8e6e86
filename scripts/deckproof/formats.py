"""Write a number as the slides do. A plot uses these, so that it rounds as its sentence does.

    from deckproof import formats
    axes.set_title(f"Wrong for {formats.pct(fit.error)} of new rows")

Halves round away from zero, the minus sign is a true one, and no zero is negative.
"""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import SupportsFloat

__all__ = ["fixed", "literal", "pct", "plain", "points", "sci", "sig"]

_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

# While a plot is drawn, the build puts the course's language here, and notes what was written.
finish: Callable[[str, SupportsFloat], str] = lambda text, _: text  # noqa: E731
reasons: dict[str, str] = {}


def fixed(number: SupportsFloat, places: int = 2) -> str:
    return finish(_written(_decimal(number), places), number)


def pct(number: SupportsFloat, places: int = 1) -> str:
    return finish(_written(_decimal(number).scaleb(2, _EXACT), places) + "%", number)


def points(number: SupportsFloat, places: int = 1) -> str:
    """A difference of two shares, in percentage points."""
    return finish(_written(_decimal(number).scaleb(2, _EXACT), places), number)


def sig(number: SupportsFloat, digits: int = 2) -> str:
    short, power = _significant(number, digits)
    return finish(_written(short, digits - 1 - power), number)


def sci(number: SupportsFloat, digits: int = 2) -> str:
    short, power = _significant(number, digits)
    mantissa = _written(short.scaleb(-power), digits - 1)
    return finish(f"{mantissa} × 10{str(power).translate(_SUPERSCRIPT)}", number)


def plain(number: SupportsFloat) -> str:
    """All of a number's digits and no commas: for a year, or a setting such as 0.25."""
    return finish(f"{_EXACT.plus(_decimal(number).normalize(_EXACT)):f}".replace("-", "−"), number)


def literal(text: str, reason: str) -> str:
    """Text for a plot whose numbers are no results. The review page lists it with the reason."""
    if not reason.strip():
        raise ValueError(f"say why “{text}” is typed")
    reasons[text] = reason
    return text


def _decimal(number: SupportsFloat) -> Decimal:
    exact = Decimal(number if isinstance(number, int) else repr(float(number)))
    if not exact.is_finite():
        raise ValueError(f"{number} is not a number that can be shown")
    return exact


def _significant(number: SupportsFloat, digits: int) -> tuple[Decimal, int]:
    """With the power of ten of its first digit."""
    short = Context(prec=digits, rounding=ROUND_HALF_UP).create_decimal(_decimal(number))
    return short, short.adjusted() if short else 0


def _written(number: Decimal, places: int) -> str:
    rounded = number.quantize(Decimal(1).scaleb(-places), context=_EXACT)
    return f"{rounded.copy_abs() if rounded.is_zero() else rounded:,f}".replace("-", "−")
