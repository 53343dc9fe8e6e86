"""Lecture decks in which every number is computed and can be traced.

A course's Python needs only the two decorators below. The build finds them by reading the
source, so they leave the function as it is and it can be called directly in a test.
"""

from collections.abc import Callable
from typing import TypeVar

__all__ = ["experiment", "plot"]
__version__ = "0.1.0"

_Function = TypeVar("_Function", bound=Callable[..., object])


def experiment(function: _Function) -> _Function:
    """Mark a function that returns a dataclass of results.

    Each argument is filled by its name: a data set, another experiment, or `rng`.
    """
    return function


def plot(function: _Function) -> _Function:
    """Mark a function that draws results: it returns a Figure, or yields a slider's frames."""
    return function
