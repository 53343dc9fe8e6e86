"""Jinja's filters for writing a result: the only way for a float to reach a slide."""

import re
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from deckproof import formats
from deckproof.compute.results.stored import Stored
from deckproof.errors import Problem
from deckproof.template.placeholders import PLACEHOLDER
from deckproof.template.values import Value


def _on_result(write: Callable[..., str]) -> Callable[..., str]:
    @wraps(write)
    def filtered(value: object, *arguments: int, **options: int) -> str:
        if not isinstance(value, Value):
            raise Problem(f"only a result can be given a format, and `{value}` is not one.")
        return value._print(write(value._number(), *arguments, **options))

    return filtered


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
_FORMATS = ("fixed", "pct", "points", "sig", "sci", "plain")
FILTERS = {name: _on_result(getattr(formats, name)) for name in _FORMATS}
