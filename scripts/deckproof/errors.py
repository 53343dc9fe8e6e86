"""The one error that the author of a course ever sees, and the place that it points to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

Say = Callable[[str], None]  # tells the author how the work goes


class Place(NamedTuple):
    """A file, relative to the course where it lies inside it. Zero means unknown."""

    file: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part)


class Problem(Exception):
    """Something that the author can mend. `more` holds other problems found in the same pass."""

    def __init__(
        self, message: str, place: Place | None = None, more: Sequence["Problem"] = ()
    ) -> None:
        super().__init__(message, place, more)
        self.message, self.place, self.more = message, place, more

    def __str__(self) -> str:
        own = f"{self.place}: {self.message}" if self.place else self.message
        return "\n".join([own, *map(str, self.more)])

    def report(self, root: Path) -> str:
        """The messages, each followed by the line that it is about."""
        lines = [str(Problem(self.message, self.place))]
        if self.place and self.place.line:
            with (
                suppress(OSError),
                (root / self.place.file).open(encoding="utf-8-sig", errors="replace") as file,
            ):
                quoted = next((t for n, t in enumerate(file, 1) if n == self.place.line), "")
                start = max(0, self.place.column - 80)
                lines.append("    " + quoted.rstrip()[start : start + 160])
                if self.place.column:
                    lines.append("    " + " " * (self.place.column - 1 - start) + "^")
        return "\n".join([*lines, *(other.report(root) for other in self.more)])


class NoSuchDeck(Problem):
    pass


class Cancelled(Exception):
    """A newer save has made this work needless."""


def stop_on(problems: Iterable[Problem]) -> None:
    """Raise all of the problems as one, if there are any: each once, in order of place."""
    found = {(p.place, p.message): None for problem in problems for p in [problem, *problem.more]}
    in_order = sorted(found, key=lambda item: item[0][:2] if item[0] else ("", 0))
    if in_order:
        (place, message), *others = in_order
        raise Problem(message, place, [Problem(message, place) for place, message in others])


@contextmanager
def noting(problems: list[Problem]) -> Iterator[None]:
    """Add a problem to the list and carry on, so that one build can report many."""
    try:
        yield
    except Problem as problem:
        problems.append(problem)


def counted(number: int, noun: str, plural: str = "s") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}{plural}"


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the likeliest meant name, or else lists the choices."""
    from difflib import get_close_matches

    choices = sorted(set(known))
    if close := get_close_matches(name, choices, n=1) or get_close_matches(
        name.lower(), choices, n=1
    ):
        return f"Did you mean `{close[0]}`?"
    if not choices:
        return "There are none yet."
    return "Choose from: " + ", ".join(choices[:30]) + (", …" if choices[30:] else ".")
