"""What goes to a task's process, and what comes back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from deckproof.compute.catalog import Task
from deckproof.compute.data.datasets import Source
from deckproof.compute.results.stored import Stored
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
    old_result: Any = None  # from a record of format 1: it is given its types, and nothing runs


class Outcome(NamedTuple):
    value: Any  # an experiment's stored result, or a plot's SVGs
    notes: list[Any]  # the watcher's


def global_seed(parts: object) -> int:
    """For `random` and `numpy.random`, from the course's seed and a name."""
    return int(digest(parts)[:8], 16)


def generator_seed(course_seed: int, name: str) -> list[int]:
    """Each task has a stream of its own, so a new one moves no old number."""
    return [course_seed, int(digest(name)[:8], 16)]
