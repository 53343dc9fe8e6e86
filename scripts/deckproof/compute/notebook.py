"""Where and how a topic's cells run, going by its Quarto options."""

import os
from typing import Any, NamedTuple

from deckproof.course.options import looked_up
from deckproof.course.paths import TOPICS
from deckproof.course.topicfiles import TopicFile

_FIGURES = {"fig-width": 10, "fig-height": 5, "fig-dpi": 96, "fig-format": "retina"}  # Quarto's


class CellSetup(NamedTuple):
    folder: str = TOPICS
    environment: dict[str, str] = {}  # noqa: RUF012
    figures: dict[str, Any] | None = None  # or else they take the course's style
    is_frozen: bool = False  # its author has told Quarto to rerun it only when its code changes
    is_checked: bool = True

    @property
    def python_path(self) -> list[str]:
        return self.environment.get("PYTHONPATH", ".").split(os.pathsep)


def setup_for(topic: TopicFile, is_house: bool) -> CellSetup:
    given = topic.options.values
    at_top = looked_up(given, "project.execute-dir") == "project"
    return CellSetup(
        topic.project.folder if at_top else topic.folder,
        topic.project.environment,
        None if is_house else {key: given.get(key, usual) for key, usual in _FIGURES.items()},
        bool(given.get("freeze") or given.get("cache")),
        topic.is_checked,
    )
