"""Note the code that the running task uses: the course's modules, and the packages."""

import ast
import os
import re
import sys
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader
from typing import Any

from deckproof.compute.catalog import PACKAGE
from deckproof.compute.inputs import Input, code_digest
from deckproof.compute.worker.asker import KNOWN, KNOWN_BEHIND_PANDAS, callers, is_installed
from deckproof.compute.worker.rewriting import Rewrite
from deckproof.compute.worker.watching import Watcher

_DIRECT_USE = re.compile(rf"""(?:import |from |\(["'])({"|".join(KNOWN_BEHIND_PANDAS)})[\s.,]""")


class Imports:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher, self._preloaded, self._noted = watcher, set(sys.modules), set[str]()
        self.rewrite: Rewrite | None = None
        sys.meta_path.insert(0, self)
        usual = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> Any:
            return usual(loader, name) if is_installed(loader.path) else self._compiled(loader)

        setattr(SourceFileLoader, "get_code", get_code)  # noqa: B010

    def _compiled(self, loader: SourceFileLoader) -> Any:
        """From the very bytes that are hashed, and never from a `.pyc`."""
        path = os.path.abspath(loader.path)
        with self._watcher.paused():
            source = loader.get_data(path)
        self._watcher.note(Input("code", self._watcher.name_of(path)), True, code_digest(source))
        for package in _DIRECT_USE.findall(source.decode(errors="replace")):
            self._reads_unseen(package)
        tree, name = ast.parse(source, path), self._watcher.name_of(path)
        if self.rewrite and name.startswith(f"{PACKAGE}/"):
            self.rewrite(tree, name)
        return compile(tree, path, "exec", dont_inherit=True)

    def find_spec(self, name: str, folders: Any = None, target: Any = None) -> None:
        """Finds nothing, but notes where a module that the course imports could yet appear."""
        importer = next(frame for module, frame in callers() if not module.startswith("importlib"))
        if is_installed(importer.f_code.co_filename):
            return
        self._watcher.note(Input("import", name.partition(".")[0]))
        stems = [os.path.join(folder, name.rpartition(".")[2]) for folder in folders or sys.path]
        with self._watcher.paused():
            for path in [*stems, *(f"{stem}.py" for stem in stems)]:
                if not os.path.exists(path):
                    self._watcher.note(Input("path", self._watcher.name_of(path)), named=False)

    def note_packages(self) -> None:
        for name in set(sys.modules) - self._noted:
            self._noted.add(name)
            spec: Any = getattr(sys.modules[name], "__dict__", {}).get("__spec__")
            package = spec.name.partition(".")[0] if spec and spec.has_location else "sys"
            if package not in sys.stdlib_module_names:
                self._watcher.note(Input("module", package), False, spec.origin)
                is_known = name in self._preloaded or package in KNOWN | KNOWN_BEHIND_PANDAS
                if not is_known and spec.origin.endswith(tuple(EXTENSION_SUFFIXES)):
                    self._reads_unseen(package)

    def _reads_unseen(self, package: str) -> None:
        self._watcher.note(Input("unseen", f"uses the compiled package {package}"))
