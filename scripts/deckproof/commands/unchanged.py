"""Tell, from content alone and without loading the pipeline, that a build would change nothing."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from deckproof.cache import cache_key
from deckproof.compute import record
from deckproof.course.paths import DATASETS
from deckproof.files import file_digest, files_under, library_versions
from deckproof.writers.folder import BuildFolder

SWITCHES = ("DECKPROOF_DATA_DIR", "DECKPROOF_OFFLINE", "DECKPROOF_QUARTO")


class Finished(NamedTuple):
    """What a build read besides its sources, what it left, and what it had to say."""

    files: dict[str, str | None]  # a hash of each data file, and of each file of the record
    made: dict[str, tuple[str, str]]
    outputs: list[str]
    remarks: list[str]

    def still_stands(self, root: Path) -> bool:
        folder = BuildFolder(root)
        return (
            folder.made == self.made
            and digests(root, [*self.files, *record.files(root)]) == self.files
            and all(folder.holds(name, self.made[name][0]) for name in self.outputs)
        )


def sources_key(root: Path, only: str | None) -> str:
    """Of all that a build starts from, but for the data files, which its settings name."""
    files = [*files_under(root / "deck"), *files_under(root / "figures"), root / DATASETS]
    sources = {path.relative_to(root).as_posix(): file_digest(path) for path in files}
    switches = [os.environ.get(name) for name in SWITCHES]
    return cache_key("build", only, sources, switches, library_versions())


def digests(root: Path, names: Iterable[str]) -> dict[str, str | None]:
    return {name: file_digest(root / name) for name in names}
