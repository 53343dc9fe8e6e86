"""What goes to a task's process, and what comes back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from deckproof.compute.catalog import Task
from deckproof.compute.data.datasets import Source
from deckproof.compute.results.stored import Stored
from deckproof.compute.setters import Seen
from deckproof.course.language import NumberStyle
from deckproof.errors import Place
from deckproof.files import digest


@dataclass(frozen=True)
class Job:
    root: Path
    task: Task
    seed: int
    cache_folder: Path
    sources: dict[str, Source]
    results: dict[str, Stored]
    style: str
    fonts: list[Path]
    number_style: NumberStyle
    old_result: Any = None  # from a record of format 1: it is given its types, and nothing runs


class FigureNumber(NamedTuple):
    """A numeral that a plot draws: a value of its inputs, a literal with a reason, or neither."""

    text: str
    label: str  # all the text that it stands in
    place: Place
    frames: list[int]
    reason: str = ""
    name: str = ""
    value: Any = None
    is_typed: bool = False

    @property
    def fault(self) -> str:
        if self.name or self.reason:
            return ""
        return "is typed" if self.is_typed else "matches none of the plot's inputs"


class Drawing(NamedTuple):
    frames: list[str]  # as SVG: one, or one for each position of a slider
    numbers: list[FigureNumber]


class Outcome(NamedTuple):
    value: Any  # an experiment's stored result, or a plot's drawing
    notes: list[Any]  # the watcher's
    seen: Seen


def global_seed(parts: object) -> int:
    """For `random` and `numpy.random`, from the course's seed and a name."""
    return int(digest(parts)[:8], 16)


def generator_seed(course_seed: int, name: str) -> list[int]:
    """Each task has a stream of its own, so a new one moves no old number."""
    return [course_seed, int(digest(name)[:8], 16)]
