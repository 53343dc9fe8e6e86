"""Note what the running task uses. The hooks stay for good, as its process runs nothing else.

Each note is a line in a log, which the task's own child processes write to as well.
"""

import json
import os
import re
import site
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader
from itertools import takewhile
from pathlib import Path
from traceback import walk_stack
from typing import Any, NamedTuple

import pandas as pd

from deckproof.compute.inputs import SHELL_VARIABLES, Input, code_digest, state
from deckproof.files import ENGINE

# These open files through Python, or not at all. Any other compiled package may read unseen.
KNOWN = {
    *("numpy", "scipy", "pandas", "sklearn", "matplotlib", "seaborn", "statsmodels", "joblib"),
    *("PIL", "fontTools", "kiwisolver", "contourpy", "dateutil", "threadpoolctl", "openpyxl"),
    *("markupsafe", "yaml", "pydantic_core", "regex", "psutil", "charset_normalizer", "wrapt"),
    *("bottleneck", "numexpr", "greenlet", "tornado", "zmq", "deckproof"),
}
_KNOWN_BEHIND_PANDAS = {"pyarrow", "lxml"}
_PLUMBING = (
    *("os", "posixpath", "ntpath", "genericpath", "pathlib", "glob", "shutil", "zipfile"),
    *("subprocess", "ctypes", "tokenize", "contextlib", "collections.abc", "_collections_abc"),
)
# What these ask for is Python's own business; and what the next ask for, outside the course.
_MACHINERY = ("importlib._bootstrap", "importlib.metadata", "linecache", "tempfile", "zipimport")
_HOUSEKEEPING = (
    *("platform", "ctypes.util", "sysconfig", "zoneinfo", "dateutil", "mimetypes", "uuid"),
    *("multiprocessing", "threadpoolctl", "joblib.externals", "joblib._", "joblib.disk"),
    *("joblib.backports", "matplotlib.font_manager", "matplotlib._mathtext"),
)
_UNSEEN = {
    **dict.fromkeys(
        ["subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn"], "starts a program"
    ),
    "socket.connect": "uses the network",
    "ctypes.dlopen": "loads a C library",
}
_INSTALLED = tuple(
    os.path.join(form(folder), "")
    for folder in [
        *map(sysconfig.get_path, ("stdlib", "platstdlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(ENGINE),
    ]
    for form in (os.path.abspath, os.path.realpath)
)


def is_installed(file: str) -> bool:
    return file.startswith(("<frozen", *_INSTALLED))


class Asker(NamedTuple):
    module: str  # the nearest on the stack that is not mere plumbing
    is_the_course: bool
    is_loading_a_library: bool

    @classmethod
    def now(cls) -> "Asker":
        frames = [f for f, _ in walk_stack(sys._getframe()) if f.f_globals is not globals()]
        inner = list(takewhile(lambda frame: is_installed(frame.f_code.co_filename), frames))
        names = [frame.f_globals.get("__name__", "") for frame in inner]
        names = [name for name in names if name.partition("._")[0] not in _PLUMBING]
        loading = list(takewhile(lambda name: not name.startswith("importlib._bootstrap"), names))
        packages = {name.partition(".")[0] for name in loading} - sys.stdlib_module_names
        is_loading = 0 < len(loading) < len(names) and packages <= KNOWN | _KNOWN_BEHIND_PANDAS
        return cls(names[0] if names else "", not names, is_loading)


@cache
def watcher(root: Path, log: Path) -> "Watcher":
    """One for each process. A forked child carries on with its parent's."""
    return Watcher(root, log)


class Watcher:
    def __init__(self, root: Path, log: Path) -> None:
        self._root, self._log = root, os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self._noted: set[tuple[Input, bool]] = set()
        self._made: set[str] = set()  # what the task itself wrote is no input
        self._loaded_before, self._modules_seen = set(sys.modules), set[str]()
        self._busy = threading.local()
        sys.addaudithook(self._audit)
        sys.meta_path.insert(0, self)
        for name in ("stat", "lstat", "access"):
            self._before(os, name, self._looked_for)
        self._before(type(os.environ), "__getitem__", self._variable)
        self._before(type(os.environ), "__iter__", lambda _: self._variable(_, None))
        self._before(pd, "read_parquet", lambda path, *_, **__: self.path("file", path))
        self._from_source()

    def note(self, used: Input, named: bool = True, known_state: str | None = None) -> None:
        if (used, named) not in self._noted:
            self._noted.add((used, named))
            # A file is hashed before it is read, so an edit in mid-task cannot pass for seen.
            now = known_state or state(used, self._root)
            os.write(self._log, json.dumps([*used, now, named]).encode() + b"\n")

    def note_modules(self) -> None:
        with self.unwatched():
            for name in set(sys.modules) - self._modules_seen:
                self._modules_seen.add(name)
                spec = (
                    vars(sys.modules[name]).get("__spec__")
                    if hasattr(sys.modules[name], "__dict__")
                    else None
                )
                package = spec.name.partition(".")[0] if spec else ""
                if spec and spec.has_location and package not in sys.stdlib_module_names:
                    self.note(Input("module", package), False, spec.origin)
                    is_new = (
                        name not in self._loaded_before
                        and package not in KNOWN | _KNOWN_BEHIND_PANDAS
                    )
                    if is_new and spec.origin.endswith(tuple(EXTENSION_SUFFIXES)):
                        self.note(Input("unseen", f"uses the compiled package {package}"))

    def path(self, kind: str, given: Any, named: bool = True) -> None:
        if not isinstance(given, str | bytes | os.PathLike):
            return
        typed = os.path.expanduser(os.fsdecode(given))
        path = os.path.abspath(typed)
        is_made = any(folder in self._made for folder in [path, *map(str, Path(path).parents)])
        if is_made or is_installed(path + os.sep) or path.startswith(("/proc/", "/sys/", "/dev/")):
            return
        is_inside, asker = Path(path).is_relative_to(self._root), Asker.now()
        if asker.is_loading_a_library or asker.module.startswith(_MACHINERY):
            return
        if is_inside or not asker.module.startswith(_HOUSEKEEPING):
            if is_inside and os.path.isabs(typed):
                self.note(Input("location"), False)
            self.note(Input(kind, self._name(path, is_inside or not os.path.isabs(typed))), named)

    def _name(self, path: str, is_relative: bool) -> str:
        return Path(os.path.relpath(path, self._root) if is_relative else path).as_posix()

    @contextmanager
    def unwatched(self) -> Iterator[None]:
        self._busy.now = True
        try:
            yield
        finally:
            self._busy.now = False

    def _call(self, hook: Callable[..., None], *arguments: Any, **options: Any) -> None:
        if not getattr(self._busy, "now", False):
            with self.unwatched():
                hook(*arguments, **options)

    def _before(self, owner: Any, name: str, hook: Callable[..., None]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def watched(*arguments: Any, **options: Any) -> Any:
            self._call(hook, *arguments, **options)
            return original(*arguments, **options)

        setattr(owner, name, watched)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if (
            event
            in ("open", "os.listdir", "os.scandir", "os.mkdir", "os.rename", "sqlite3.connect")
            or event in _UNSEEN
        ):
            self._call(self._event, event, *arguments)

    def _event(self, event: str, target: Any = None, *more: Any) -> None:
        if event in _UNSEEN:
            asker = Asker.now()
            if not (asker.is_loading_a_library or asker.module.startswith(_HOUSEKEEPING)):
                self.note(Input("unseen", _UNSEEN[event]))
        elif event in ("os.listdir", "os.scandir"):
            self.path("folder", "." if target is None else target)
        elif event == "sqlite3.connect":
            database = os.fsdecode(target).removeprefix("file:").partition("?")[0]
            for ending in ("", "-wal") if database not in ("", ":memory:") else ():
                self.path("file", database + ending, named=not ending)
        elif not isinstance(target, int):
            self._opened_or_made(event, os.fsdecode(target), more)

    def _opened_or_made(self, event: str, path: str, more: tuple[Any, ...]) -> None:
        flags = more[1] if event == "open" else 0
        is_new = event == "os.mkdir" and Asker.now().module == "tempfile"
        if is_new or flags & (os.O_TRUNC | os.O_EXCL):
            self._made.add(os.path.abspath(path))
        elif event == "os.rename":
            self.path("file", path)
            self._made.add(os.path.abspath(os.fsdecode(more[0])))
        elif event == "open" and not flags & os.O_WRONLY and not os.path.isdir(path):
            self.path("file", path)

    def _looked_for(self, path: Any, *_: Any, **options: Any) -> None:
        if options.get("dir_fd") is None and not isinstance(path, int):
            is_folder = os.path.isdir(path)
            if not is_folder or Asker.now().is_the_course:
                self.path("path", path, named=not is_folder)

    def _variable(self, _: object, key: str | bytes | None) -> None:
        asker = Asker.now()
        if not (asker.is_loading_a_library or asker.module.startswith(_MACHINERY + _HOUSEKEEPING)):
            is_covered = (Input("environment"), asker.is_the_course) in self._noted
            if not (is_covered and key in SHELL_VARIABLES):
                used = Input("variable", os.fsdecode(key)) if key else Input("environment")
                self.note(used, asker.is_the_course and not is_covered)

    def find_spec(self, name: str, folders: Any = None, target: Any = None) -> None:
        """Finds nothing, but notes where a module that the course imports could be or appear."""
        self._call(self._importing, name, folders or sys.path)

    def _importing(self, name: str, folders: list[str]) -> None:
        frames = (f for f, _ in walk_stack(sys._getframe()) if f.f_globals is not globals())
        importer = next(f for f in frames if not f.f_globals["__name__"].startswith("importlib"))
        if not is_installed(importer.f_code.co_filename):
            self.note(Input("import", name.partition(".")[0]))
            for place in (os.path.join(folder, name.rpartition(".")[2]) for folder in folders):
                for path in (os.path.abspath(place + ending) for ending in ("", ".py")):
                    if not os.path.exists(path):
                        self.note(
                            Input("path", self._name(path, Path(path).is_relative_to(self._root))),
                            False,
                        )

    def _from_source(self) -> None:
        """The course's modules are compiled from the very bytes that are hashed: never a `.pyc`."""
        installed = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> Any:
            if is_installed(loader.path):
                return installed(loader, name)
            path = os.path.abspath(loader.path)
            with self.unwatched():
                source = loader.get_data(path)
                used = Input("code", self._name(path, Path(path).is_relative_to(self._root)))
                self.note(used, True, code_digest(source))
                for package in _KNOWN_BEHIND_PANDAS:
                    if re.search(
                        rf"""(import|from|module\(["']|__\(["']) ?{package}\b""".encode(), source
                    ):
                        self.note(Input("unseen", f"uses the compiled package {package}"))
            return compile(source, path, "exec", dont_inherit=True)

        setattr(SourceFileLoader, "get_code", get_code)  # noqa: B010
