"""Finished work, stored under a hash of everything that went into it."""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

T = TypeVar("T")
FOLDER = "build/.cache"
KEEP_SECONDS = 7 * 24 * 3600


class Cache:
    """One JSON file an entry. Each has a checksum, so a damaged entry is merely a missing one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.used: set[str] = set()

    def get(self, key: str) -> Any:
        self.used.add(key)
        try:
            checksum, _, body = (self.folder / key).read_bytes().partition(b"\n")
        except OSError:
            return None
        return json.loads(body) if checksum == _checksum(key, body) else None

    def put(self, key: str, value: object) -> None:
        self.used.add(key)
        body = json.dumps(value).encode()
        self.folder.mkdir(parents=True, exist_ok=True)
        part = self.folder / f"{key}.{os.getpid()}"
        part.write_bytes(_checksum(key, body) + b"\n" + body)
        part.replace(self.folder / key)

    def keep(self, key: str, make: Callable[[], T]) -> T:
        """The stored value, made and stored first if need be."""
        value: T | None = self.get(key)
        if value is None:
            self.put(key, value := make())
        return value

    def prune(self) -> None:
        """Drop old entries that this build had no use for."""
        for name in set(os.listdir(self.folder)) - self.used:
            with suppress(OSError):
                if (self.folder / name).stat().st_mtime < time.time() - KEEP_SECONDS:
                    (self.folder / name).unlink()


def _checksum(key: str, body: bytes) -> bytes:
    return b"%s %d" % (key.encode(), crc32(body))
