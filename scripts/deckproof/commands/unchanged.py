"""Tell, from content alone and without loading the pipeline, that a build would change nothing."""

import os
from pathlib import Path
from typing import NamedTuple

from deckproof.cache import cache_key
from deckproof.compute.inputs import Input, state
from deckproof.course.paths import CLASSES, DATASETS, MACROS, SETTINGS, SOURCES, STYLE, THEME
from deckproof.files import file_digest, files_under
from deckproof.writers.folder import BuildFolder

SWITCHES = ("DECKPROOF_DATA_DIR", "DECKPROOF_OFFLINE", "DECKPROOF_QUARTO", "QUARTO_PROFILE")


class Finished(NamedTuple):
    """What a build used besides its sources, what it left, and what it had to say."""

    inputs: set[tuple[Input, str | None]]
    made: dict[str, tuple[str, str]]
    outputs: list[str]
    remarks: list[str]

    def changed_inputs(self, root: Path) -> list[Input]:
        return sorted(used for used, was in self.inputs if state(used, root) != was)

    def still_stands(self, root: Path) -> bool:
        folder = BuildFolder(root)
        return (
            folder.made == self.made
            and not self.changed_inputs(root)
            and all(folder.holds(name, self.made[name][0]) for name in self.outputs)
        )


def sources_key(root: Path, only: str | None) -> str:
    """Of the files that every build starts from. Whatever else it reads, they lead to."""
    files = [path for path in files_under(root / "deck") if path.suffix in (".j2", ".qmd", ".yml")]
    files += files_under(root / CLASSES)
    files += [path for path in files_under(root / "figures") if path.suffix == ".py"]
    files += [root / name for name in (SETTINGS, DATASETS, MACROS, SOURCES, THEME, STYLE)]
    sources = {path.relative_to(root).as_posix(): file_digest(path) for path in files}
    return cache_key("build", only, sources, [os.environ.get(name) for name in SWITCHES])
