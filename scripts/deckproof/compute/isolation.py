"""Hold a task to the inputs that the cache knows about: its sources, and no other files."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from deckproof.compute.catalog import PACKAGE, Module
from deckproof.course.paths import DATASETS
from deckproof.errors import Problem
from deckproof.files import ENGINE

TABLES = {".csv", ".tsv", ".xlsx", ".parquet", ".npy", ".npz", ".pkl", ".db", ".sqlite"}
INSTALLED = [Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve(), ENGINE.resolve()]
_guarded: list[Path] = []


class _Snapshot(MetaPathFinder, Loader):
    """Imports the very text that was hashed: no stale bytecode, no edit made in mid-build."""

    def __init__(self, modules: dict[str, Module]) -> None:
        self.modules = modules

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_package = any(other.startswith(f"{name}.") for other in self.modules)
        if name in self.modules or is_package:
            return ModuleSpec(name, self, is_package=is_package)
        return None

    def exec_module(self, module: ModuleType) -> None:
        if found := self.modules.get(module.__name__):
            module.__file__ = found.file
            exec(compile(found.source, found.file, "exec"), module.__dict__)


@contextmanager
def isolated(modules: dict[str, Module], root: Path) -> Iterator[None]:
    """Course modules are imported afresh, so one task cannot leave state for the next."""
    finder = _Snapshot(modules)
    sys.meta_path.insert(0, finder)
    _guarded.append(root.resolve())
    try:
        yield
    finally:
        _guarded.clear()
        sys.meta_path.remove(finder)
        for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
            del sys.modules[name]


def refuse_stray_reads(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook. A file read behind the cache's back could change, and leave an old number."""
    if event not in ("open", "sqlite3.connect") or not _guarded or isinstance(arguments[0], int):
        return
    name = os.fsdecode(arguments[0])
    if "site-packages" in name or (event == "open" and arguments[2] & os.O_WRONLY):
        return
    path, root = Path(name).resolve(), _guarded[0]
    if any(path.is_relative_to(place) for place in INSTALLED) or not path.is_file():
        return
    own_code = path.suffix == ".py" and path.is_relative_to(root / PACKAGE)
    settings = path.name == "matplotlibrc" or "/." in str(path).removeprefix(str(root))
    if path.suffix in TABLES or (path.is_relative_to(root) and not own_code and not settings):
        raise Problem(
            f"this reads {name} directly, so a change to that file would go unnoticed. Name data "
            f"in {DATASETS} and take it as an argument, and keep code under {PACKAGE}/."
        )
