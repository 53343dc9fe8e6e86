"""Write a build's files so that no failure, at any moment, leaves one of them half-written."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from deckproof import cache
from deckproof.errors import Say

MADE = "build/.made"  # lists the files that builds have made; nothing else is ever removed
LOCK = "build/.lock"


@contextmanager
def locked(root: Path, say: Say) -> Iterator[None]:
    """One writer at a time. The system frees the lock of a process that is killed."""
    import fcntl

    (root / "build").mkdir(exist_ok=True)
    with (root / LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another build of this course")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def is_on_disk(root: Path, name: str, content: bytes) -> bool:
    path = root / name
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def made(root: Path) -> set[str]:
    text = (root / MADE).read_text("utf-8", "replace") if (root / MADE).is_file() else ""
    return {n for n in text.split("\n") if n.startswith("build/") and ".." not in n.split("/")}


def present(root: Path) -> set[str]:
    return {name for name in made(root) if (root / name).is_file()}


def publish(
    root: Path, files: dict[str, bytes], keep: Callable[[str], bool] = lambda _: True
) -> None:
    """Write what changed, and remove what earlier builds made unless `keep` spares it."""
    earlier = made(root)
    ours = {name for name in files if name.startswith("build/")}
    stale = {name for name in earlier - ours if not keep(name)}
    _replace(root, {MADE: _listing(earlier | ours)})
    _replace(root, files, stale)
    _replace(root, {MADE: _listing((earlier | ours) - stale)})


def clean(root: Path) -> None:
    _remove(root, [*made(root), MADE, LOCK])
    shutil.rmtree(root / cache.FOLDER, ignore_errors=True)
    for folder, _, _ in os.walk(root / "build", topdown=False):
        with suppress(OSError):
            os.rmdir(folder)


def _listing(names: set[str]) -> bytes:
    return "\n".join(sorted(names)).encode()


def _part(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def _replace(root: Path, files: dict[str, bytes], stale: Iterable[str] = ()) -> None:
    """Every file is written out in full before the first one takes its place. What is stale goes
    first, since afterwards nothing would show that it is."""
    changed = [name for name, content in files.items() if not is_on_disk(root, name, content)]
    try:
        for name in changed:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            _part(root / name).write_bytes(files[name])
        _remove(root, stale)
        for name in changed:
            _part(root / name).replace(root / name)
    finally:
        for name in files:
            _part(root / name).unlink(missing_ok=True)


def _remove(root: Path, names: Iterable[str]) -> None:
    for name in names:
        (root / name).unlink(missing_ok=True)
        _part(root / name).unlink(missing_ok=True)
