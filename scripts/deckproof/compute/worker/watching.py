"""Note the files, folders and variables that the running task uses.

The hooks stay for good, as its process runs nothing else. Each note is a line in a log. The task's
child processes each have one of their own, as Windows cannot append to a file from two at once.
"""

import json
import os
import sys
import threading
import zoneinfo
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from time import time_ns
from typing import Any

import pandas as pd

from deckproof.compute.inputs import SHELL_VARIABLES, Input, state
from deckproof.compute.worker.asker import Asker, is_installed

_OF_THE_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/localtime", *zoneinfo.TZPATH)
_UNSEEN = {
    "subprocess.Popen": "starts a program",
    "os.system": "starts a program",
    "os.posix_spawn": "starts a program",
    "os.exec": "starts a program",
    "os.spawn": "starts a program",
    "socket.connect": "uses the network",
    "ctypes.dlopen": "loads a C library",
}


class Watcher:
    def __init__(self, root: Path, logs: Path) -> None:
        self._root, self._logs = root, logs
        logs.mkdir(exist_ok=True)
        self._noted: set[tuple[Input, bool]] = set()
        self._made: set[Path] = set()  # what the task itself wrote is no input
        self._thread = threading.local()
        self._events: dict[str, Callable[..., None]] = {
            "open": self._opened,
            "os.listdir": self._listed,
            "os.scandir": self._listed,
            "os.rename": self._moved,
            "tempfile.mkdtemp": self._wrote,
            "sqlite3.connect": self._connected,
        }
        sys.addaudithook(self._audit)
        # Python raises no audit event for these.
        for name in ("stat", "lstat", "access"):
            self._before(os, name, self._looked_for)
        if os.name == "nt":  # where these do not call `stat`
            for name in ("exists", "lexists", "isfile", "isdir"):
                self._before(os.path, name, self._looked_for)
        self._before(type(os.environ), "__getitem__", self._variable)
        self._before(type(os.environ), "__iter__", self._variable)
        for name in (name for name in dir(pd) if name.startswith("read_")):
            self._before(pd, name, self._given_to_pandas)

    def note(self, used: Input, named: bool = True, known_state: str | None = None) -> None:
        """A file is hashed before it is read, so an edit in mid-task cannot pass for seen."""
        if (used, named) not in self._noted:
            self._noted.add((used, named))
            with self.paused():
                now = known_state or state(used, self._root)
                # Opened anew each time, since a child may close all that it inherits.
                with open(self._logs / str(os.getpid()), "ab", buffering=0) as log:
                    log.write(json.dumps([time_ns(), *used, now, named]).encode() + b"\n")

    def notes(self) -> list[Any]:
        """Of all the task's processes, oldest first."""
        with self.paused():
            lines = [line for log in self._logs.iterdir() for line in log.read_bytes().splitlines()]
        return [note[1:] for note in sorted(map(json.loads, lines), key=lambda note: note[0])]

    def path(self, kind: str, given: Any, named: bool = True) -> None:
        if not isinstance(given, str | bytes | os.PathLike):
            return
        with self.paused():
            typed = os.path.expanduser(os.fsdecode(given))
        path = Path(os.path.abspath(typed))
        is_systems = typed.startswith("<") or typed == os.devnull
        is_systems |= f"{path}/".startswith(_OF_THE_SYSTEM)
        if is_systems or is_installed(f"{path}{os.sep}") or self._made & {path, *path.parents}:
            return
        is_inside, asker = path.is_relative_to(self._root), Asker.now()
        if asker.is_machinery if is_inside else asker.is_upkeep:
            return
        if is_inside and os.path.isabs(typed):
            self.note(Input("location"), named=False)
        self.note(Input(kind, self.name_of(typed)), named)

    def name_of(self, given: str) -> str:
        """Relative to the course, unless it lies outside and was given in full."""
        path = Path(os.path.abspath(given))
        if os.path.isabs(given) and not path.is_relative_to(self._root):
            return path.as_posix()
        return Path(os.path.relpath(path, self._root)).as_posix()

    @contextmanager
    def paused(self) -> Iterator[None]:
        before, self._thread.is_paused = self.is_paused, True
        try:
            yield
        finally:
            self._thread.is_paused = before

    @property
    def is_paused(self) -> bool:
        return getattr(self._thread, "is_paused", False)

    def _before(self, owner: Any, name: str, hook: Callable[..., None]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def watched(*arguments: Any, **options: Any) -> Any:
            if not self.is_paused:
                with self.paused():
                    hook(*arguments, **options)
            return original(*arguments, **options)

        setattr(owner, name, watched)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in self._events and not self.is_paused and not isinstance(arguments[0], int):
            with self.paused():
                self._events[event](*arguments)
        elif event in _UNSEEN and not Asker.now().is_upkeep:
            self.note(Input("unseen", _UNSEEN[event]))

    def _opened(self, path: Any, _: object, flags: int) -> None:
        if os.path.isdir(path):  # `tempfile` opens a folder as if to write it
            return
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._wrote(path)
        elif not flags & os.O_WRONLY:
            self.path("file", path)

    def _wrote(self, path: Any) -> None:
        self._made.add(Path(os.path.abspath(os.fsdecode(path))))

    def _moved(self, old: Any, new: Any, *_: object) -> None:
        self.path("file", old)
        self._wrote(new)

    def _listed(self, folder: Any) -> None:
        self.path("folder", folder or ".")

    def _connected(self, address: Any) -> None:
        database = os.fsdecode(address).removeprefix("file:").partition("?")[0]
        if database not in ("", ":memory:"):
            self.path("file", database)
            self.path("file", f"{database}-wal", named=False)

    def _given_to_pandas(self, *arguments: Any, **options: Any) -> None:
        """Some of its readers hand the path to a C library."""
        source = [*arguments, *(options[key] for key in ("path", "io") if key in options), None][0]
        if isinstance(source, str | os.PathLike) and os.path.exists(os.path.expanduser(source)):
            self.path("file", source)

    def _looked_for(self, path: Any, *_: object, **options: Any) -> None:
        if options.get("dir_fd") is None and not isinstance(path, int):
            asker = Asker.now()
            if not asker.module:
                self.path("path", path, named=not os.path.isdir(path))
            elif not asker.is_machinery and not os.path.isdir(path):
                # A library that finds a file may go on to read it in C. It may also be trying
                # whether some text is a path, and that text must not be shown.
                self.path("file", path, named=os.path.exists(path))

    def _variable(self, _: object, key: str | bytes | None = None) -> None:
        """With no key, the whole environment is being gone through."""
        if (asker := Asker.now()).is_upkeep:
            return
        is_copying = (Input("environment"), not asker.module) in self._noted
        if key is None:
            self.note(Input("environment"), named=not asker.module)
        elif not (is_copying and key in SHELL_VARIABLES):
            self.note(Input("variable", os.fsdecode(key)), named=not (asker.module or is_copying))
