"""Tell, from content alone and without loading the pipeline, that a build would change nothing."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from deckproof.cache import Cache, cache_key
from deckproof.compute import record
from deckproof.files import digest, file_digest, files_under, library_versions

SWITCHES = ("DECKPROOF_DATA_DIR", "DECKPROOF_OFFLINE", "DECKPROOF_QUARTO")
Digests = dict[str, str | None]


class Stamp(TypedDict):
    sources: str
    data: Digests
    outputs: Digests
    remarks: list[str]


def sources_digest(root: Path) -> str:
    """Of all that a build starts from, but for the data files, which its settings name."""
    files = [
        *files_under(root / "deck"),
        *files_under(root / "figures"),
        root / "data/datasets.yml",
    ]
    return digest(
        {path.relative_to(root).as_posix(): file_digest(path) for path in files},
        [os.environ.get(name) for name in SWITCHES],
        library_versions(),
    )


def digests(root: Path, names: Iterable[str]) -> Digests:
    return {name: file_digest(root / name) for name in names}


def save(cache: Cache, only: str | None, stamp: Stamp) -> None:
    cache.put(cache_key("stamp", only), stamp)


def forget_whole_build(cache: Cache) -> None:
    cache.put(cache_key("stamp", None), None)


def outputs_unchanged(root: Path, done: Stamp) -> bool:
    return digests(root, [*done["outputs"], *record.files(root)]) == done["outputs"]


def with_same_inputs(root: Path, cache: Cache, only: str | None, sources: str) -> Stamp | None:
    """The last such build's stamp, if its sources and data are still what they were."""
    stamp: Stamp | None = cache.get(cache_key("stamp", only))
    if stamp and stamp["sources"] == sources and digests(root, stamp["data"]) == stamp["data"]:
        return stamp
    return None
