"""What the course's code tells of its values as it runs. `rewriting.py` puts the calls in."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from deckproof.compute.setters import MOST_RUNS, Seen

MOST_LISTED, MOST_SCANNED = 8, 100_000


class Written(NamedTuple):
    """A number that was turned into text."""

    value: float
    expression: str = ""
    may_be_rounded: bool = False  # already, before it was written


seen: Seen = defaultdict(list)
written: dict[str, list[Written]] = defaultdict(list)  # by the text, the newest last


def saw(where: tuple[Any, ...], value: Any) -> Any:
    if len(runs := seen[where]) <= MOST_RUNS:
        is_float = isinstance(value, float)  # the page gives it as many digits as it needs
        runs.append(repr(float(value)) if is_float else _brief(value))
    return value


def wrote(value: Any, spec: str, expression: str) -> str:
    text = format(value, spec)
    if _is_number(value):
        is_bare_float = not spec and isinstance(value, float)
        note = Written(float(value), expression, is_bare_float or "round" in expression)
        written[text.strip()].append(note)
    elif written.get(text) and not written[text][-1].expression:  # by `formats`, just now
        written[text][-1] = written[text][-1]._replace(expression=expression)
    return text


def _is_number(value: Any) -> bool:
    if isinstance(value, np.generic):
        return value.dtype.kind in "iuf"
    return type(value) in (int, float) and abs(value) < 1e300


def _brief(value: Any) -> str:
    """Nothing, for what is not a number or a row of numbers."""
    if isinstance(value, bool | np.bool_):
        return str(bool(value))
    if _is_number(value):
        return f"{value:,}" if isinstance(value, int | np.integer) else f"{value:.6g}"
    if isinstance(value, str):
        return repr(value[:60])
    if type(value) is pd.Series and isinstance(value.dtype, np.dtype):
        value = value.to_numpy()
    if type(value) in (list, tuple) and len(value) <= MOST_SCANNED:
        is_numeric = all(_is_number(item) or type(item) is bool for item in value)
        value = np.array(value) if is_numeric else None
    if type(value) is not np.ndarray or value.dtype.kind not in "biuf" or not value.size:
        return ""
    if value.size <= MOST_LISTED:
        return f"[{', '.join(map(_brief, value.flat))}]"
    if value.size > MOST_SCANNED or np.isnan(value).all():
        return f"{value.size:,} values"
    if value.dtype == bool:
        return f"{value.sum():,} true of {value.size:,}"
    return f"{value.size:,} values from {_brief(np.nanmin(value))} to {_brief(np.nanmax(value))}"
