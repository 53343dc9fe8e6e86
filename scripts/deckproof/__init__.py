"""Lecture decks in which every number is computed and can be traced.

A course's Python needs only the two decorators below, and perhaps `deckproof.formats`.
The build finds the decorators by reading the source, so they leave the function as it is and it
can be called directly in a test.
"""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, TypeVar, overload

__all__ = ["experiment", "plot"]
__version__ = "0.1.0"

_Function = TypeVar("_Function", bound=Callable[..., object])


@overload
def experiment(function: _Function, /) -> _Function: ...
@overload
def experiment(*, reads: Iterable[str | PathLike[str]]) -> Callable[[_Function], _Function]: ...
def experiment(function: Any = None, /, *, reads: Any = None) -> Any:
    """Mark a function that returns results or, as `plot`, one that draws them.

    Each argument is filled by its name: a data set, an experiment, or `rng`. `reads` names all the
    files that it reads where the build cannot see, as in a subprocess.
    """
    if function is None:
        return lambda function: experiment(function, reads=reads)  # type: ignore[call-overload]
    if reads is not None:
        function.deckproof_reads = [reads] if isinstance(reads, str | PathLike) else list(reads)
    return function


plot = experiment
