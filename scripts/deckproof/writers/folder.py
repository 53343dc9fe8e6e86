"""Keep `build/`, so that no failure, at any moment, leaves one of its files half-written."""

import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from deckproof import cache
from deckproof.cores import CORES
from deckproof.errors import Place, Problem, Say
from deckproof.files import file_digest

MADE = "build/.made"  # lists the files that builds have made; nothing else is ever removed
LOCK = "build/.lock"


class Output(NamedTuple):
    key: str
    make: Callable[[], bytes]

    @classmethod
    def of(cls, content: bytes) -> "Output":
        return cls(sha256(content).hexdigest(), lambda: content)


@contextmanager
def locked(root: Path, say: Say) -> Iterator["BuildFolder"]:
    """One writer at a time. The system frees the lock of a process that is killed."""
    from filelock import FileLock, Timeout

    (root / "build").mkdir(exist_ok=True)
    lock = FileLock(root / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Waiting for another build of this course")
        lock.acquire()
    try:
        yield BuildFolder(root)
    finally:
        lock.release()


@contextmanager
def _unless_open(name: str) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        advice = "If it is open in another program, such as a PDF viewer, close it and try again."
        raise Problem(f"this file cannot be replaced or deleted. {advice}", Place(name)) from None


class BuildFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.made: dict[str, tuple[str, str]] = {}  # each file's key, and a hash of its bytes
        text = (root / MADE).read_text("utf-8", "replace") if (root / MADE).is_file() else ""
        for line in text.split("\n"):
            name, key, checksum, *_ = [*line.split("\t"), "", ""]
            if name.startswith("build/") and ".." not in name.split("/"):
                self.made[name] = key, checksum

    def was_made(self, name: str, key: str) -> bool:
        return name in self.made and self.made[name][0] == key and (self.root / name).is_file()

    def holds(self, name: str, key: str) -> bool:
        """Whether the file was made from this key, and has not been touched since."""
        return self.was_made(name, key) and self.made[name][1] == file_digest(self.root / name)

    def write(self, outputs: dict[str, Output], remove: Collection[str] = ()) -> None:
        """Make the outputs whose keys moved. All are written out in full before any takes its
        place. What is stale goes first, since afterwards nothing would show that it is."""
        from concurrent.futures import ThreadPoolExecutor

        def staged(name: str) -> tuple[str, str]:
            content = outputs[name].make()
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            self._part(name).write_bytes(content)
            return outputs[name].key, sha256(content).hexdigest()

        moved = [name for name, output in outputs.items() if not self.holds(name, output.key)]
        for name in remove:  # now, as a name that differs only in case may share it
            self._part(name).unlink(missing_ok=True)
        self._list(dict.fromkeys(moved, ("", "")) | self.made)
        try:
            with ThreadPoolExecutor(CORES) as pool:
                fresh = dict(zip(moved, pool.map(staged, moved), strict=True))
            self._remove(remove)
            for name in moved:
                with _unless_open(name):
                    self._part(name).replace(self.root / name)
        finally:
            for name in moved:
                self._part(name).unlink(missing_ok=True)
        self._list(self.made | fresh)

    def clean(self) -> None:
        self.write({}, remove=list(self.made))
        self._remove([MADE])
        with suppress(OSError):  # Windows deletes it as it is released
            (self.root / LOCK).unlink()
        shutil.rmtree(self.root / cache.FOLDER, ignore_errors=True)
        for folder, _, _ in os.walk(self.root / "build", topdown=False):
            with suppress(OSError):
                os.rmdir(folder)

    def _list(self, made: dict[str, tuple[str, str]]) -> None:
        self.made = {name: entry for name, entry in made.items() if name.startswith("build/")}
        lines = ("\t".join([name, *entry]) for name, entry in sorted(self.made.items()))
        self._part(MADE).write_text("\n".join(lines), encoding="utf-8")
        self._part(MADE).replace(self.root / MADE)

    def _remove(self, names: Iterable[str]) -> None:
        for name in names:
            with _unless_open(name):
                (self.root / name).unlink(missing_ok=True)
            self.made.pop(name, None)

    def _part(self, name: str) -> Path:
        return (self.root / name).with_name(f".{Path(name).name}.part")
