"""Finished work, stored under a hash of everything that went into it."""

import os
import pickle
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from deckproof.files import ENGINE, digest, file_digest, files_under

T = TypeVar("T")
FOLDER = "build/.cache"
KEEP_SECONDS = 7 * 24 * 3600


def cache_key(kind: str, *inputs: object) -> str:
    """The one rule for keys. It covers the whole engine, so no upgrade reuses older work."""
    return digest(_engine_digest(), kind, inputs)


@cache
def _engine_digest() -> str:
    return digest([file_digest(path) for path in files_under(ENGINE)])


class Cache:
    """One pickle an entry. Each has a checksum, so a damaged entry is merely a missing one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.used: set[str] = set()

    def get(self, key: str) -> Any:
        self.used.add(key)
        try:
            checksum, _, body = (self.folder / key).read_bytes().partition(b"\n")
        except OSError:
            return None
        return pickle.loads(body) if checksum == _checksum(key, body) else None

    def put(self, key: str, value: object) -> None:
        self.used.add(key)
        body = pickle.dumps(value)
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as part:
            part.write(_checksum(key, body) + b"\n" + body)
        with suppress(PermissionError):  # on Windows, while the same entry is being read
            os.replace(part.name, self.folder / key)

    def keep(self, key: str, make: Callable[[], T]) -> T:
        """The stored value, made and stored first if need be."""
        value: T | None = self.get(key)
        if value is None:
            value = make()
            self.put(key, value)
        return value

    def prune(self) -> None:
        """Drop old entries that this build had no use for."""
        for name in set(os.listdir(self.folder)) - self.used:
            with suppress(OSError):
                if (self.folder / name).stat().st_mtime < time.time() - KEEP_SECONDS:
                    (self.folder / name).unlink()


def _checksum(key: str, body: bytes) -> bytes:
    return b"%s %d" % (key.encode(), crc32(body))
