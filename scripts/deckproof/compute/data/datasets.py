"""Find each data set's file, and make sure that it holds the table it is meant to."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from deckproof.cache import Cache, cache_key
from deckproof.compute.inputs import version
from deckproof.course.folder import Course
from deckproof.course.paths import DATASETS
from deckproof.course.remote import is_offline
from deckproof.course.settings import Dataset
from deckproof.errors import Place, Problem, Say
from deckproof.files import MAX_DATA_BYTES, check_size, file_digest

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Source:
    """A data set as this build found it. `absent` says why there is no file, if there is none."""

    spec: Dataset
    path: Path
    shown: str
    fingerprint: str | None
    file_digest: str | None
    absent: str = ""

    @property
    def key(self) -> str:
        return cache_key(
            "source", self.file_digest, self.spec.model_dump(exclude_unset=True), version("pandas")
        )

    @property
    def advice(self) -> str:
        return f"Get {self.spec.file} from {self.spec.url} and put it at {self.shown}."


def path_of(course: Course, spec: Dataset) -> Path:
    if spec.url:
        return course.root / (os.environ.get("DECKPROOF_DATA_DIR") or "data/raw") / spec.file
    return course.root / "data" / spec.file


def find(
    course: Course,
    name: str,
    cache: Cache,
    say: Say,
    before_parsing: Callable[[], object] = lambda: None,
) -> Source:
    spec = course.datasets[name]
    path = path_of(course, spec)
    shown = (path.relative_to(course.root) if path.is_relative_to(course.root) else path).as_posix()
    if not path.is_file():
        if not spec.url:
            raise Problem(f"there is no file {shown}.", course.datasets_file.place(name, "file"))
        if absent := _fetch(spec, path, say):
            return Source(spec, path, shown, spec.fingerprint, None, absent)
    check_size(path, MAX_DATA_BYTES, shown)
    source = Source(spec, path, shown, None, file_digest(path))

    def parsed() -> str:
        before_parsing()
        table, found = _read(path, spec, shown)
        cache.put(cache_key("table", source.key), table)
        return found

    return replace(source, fingerprint=cache.keep(source.key, parsed))


def load(source: Source, cache: Cache) -> "pd.DataFrame":
    """The table as `find` parsed it, for all tasks."""
    table: pd.DataFrame | None = cache.get(cache_key("table", source.key))
    if table is None:
        table, found = _read(source.path, source.spec, source.shown)
        if found != source.fingerprint:
            raise Problem("this file changed during the build. Build again.", Place(source.shown))
    return table


def _fetch(spec: Dataset, path: Path, say: Say) -> str:
    """Download the file. Returns why that could not be done, or nothing."""
    if is_offline():
        return "DECKPROOF_OFFLINE forbids a download"
    from deckproof.compute.data.download import download

    say(f"Downloading {spec.url}")
    try:
        download(str(spec.url), path, lambda part: _read(part, spec, spec.file), say)
    except Problem as problem:
        return f"the download failed: {problem.message.rstrip('.')}"
    return ""


def _read(path: Path, spec: Dataset, shown: str) -> tuple["pd.DataFrame", str]:
    from deckproof.compute.data.tables import read_table

    where = f"The right file is {spec.file} from {spec.url}." if spec.url else ""
    try:
        table, found = read_table(path, spec, shown)
    except Problem as problem:
        raise Problem(f"{problem.message} {where}".strip(), problem.place) from None
    if spec.fingerprint and found != spec.fingerprint:
        advice = where or f"If you meant to change it, set `fingerprint: {found}` there."
        raise Problem(
            f"this is not the table pinned in {DATASETS}: {_difference(found, spec.fingerprint)}. "
            f"{advice}",
            Place(shown),
        )
    return table, found


def _difference(found: str, pinned: str) -> str:
    (shape, content, _), (right_shape, right_content, _) = found.split("-"), pinned.split("-")
    if shape != right_shape:
        has, needs = (
            "{:,} rows and {} columns".format(*map(int, s.split("x"))) for s in (shape, right_shape)
        )
        return f"it has {has}, not {needs}"
    if content == right_content:
        return "it has the right rows in another order"
    return "it has the right size, but some values or column names differ"
