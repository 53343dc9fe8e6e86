"""Whose request this is: the course's, or a library's for its own upkeep."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from itertools import takewhile
from traceback import walk_stack
from types import FrameType
from typing import NamedTuple

from deckproof.files import ENGINE

# These open files through Python, or not at all. Any other compiled package may read unseen.
KNOWN = {
    *("numpy", "scipy", "pandas", "sklearn", "matplotlib", "seaborn", "statsmodels", "joblib"),
    *("PIL", "fontTools", "kiwisolver", "contourpy", "dateutil", "threadpoolctl", "openpyxl"),
    *("markupsafe", "yaml", "pydantic_core", "regex", "psutil", "charset_normalizer", "wrapt"),
    *("bottleneck", "numexpr", "greenlet", "IPython", "deckproof"),
    *("rpds", "orjson", "zmq", "tornado"),  # behind plotly and Jupyter's own modules
}
KNOWN_BEHIND_PANDAS = {"pyarrow", "lxml"}
_PLUMBING = (
    *("os", "posixpath", "ntpath", "genericpath", "pathlib", "glob", "shutil", "zipfile"),
    *("subprocess", "ctypes", "tokenize", "contextlib", "collections.abc", "_collections_abc"),
)
# What these ask for is Python's own business; and what the next ask for, outside the course.
_MACHINERY = ("importlib._bootstrap", "importlib.metadata", "linecache", "tempfile", "zipimport")
_HOUSEKEEPING = (
    *("platform", "ctypes.util", "sysconfig", "zoneinfo", "dateutil", "mimetypes", "uuid"),
    *("multiprocessing", "threadpoolctl", "joblib.externals", "joblib._", "joblib.disk"),
    *(
        "IPython.core.ultratb",
        "joblib.backports",
        "matplotlib.font_manager",
        "matplotlib._mathtext",
    ),
)
_HOOKS = ("deckproof.compute.worker.watching", "deckproof.compute.worker.imports", __name__)
_FOLDERS = [sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"), str(ENGINE)]
_FOLDERS += [*site.getsitepackages(), site.getusersitepackages()]
_INSTALLED = tuple(
    form(f) + os.sep for f in _FOLDERS for form in (os.path.abspath, os.path.realpath)
)


def is_installed(file: str) -> bool:
    return file.startswith(("<frozen", *_INSTALLED))


def callers() -> Iterator[tuple[str, FrameType]]:
    """The stack's modules and frames, from the innermost outside our hooks.

    Code run by `exec` counts as that of whoever ran it.
    """
    for frame, _ in walk_stack(sys._getframe()):
        module = frame.f_globals.get("__name__") or ""
        if module not in _HOOKS and frame.f_code.co_filename != "<string>":
            yield module, frame


class Asker(NamedTuple):
    module: str  # the nearest that is not mere plumbing, or nothing for the course's own code
    is_machinery: bool  # Python itself, or a known library while it is being imported

    @classmethod
    def now(cls) -> "Asker":
        inner = takewhile(lambda caller: is_installed(caller[1].f_code.co_filename), callers())
        asking = (name for name, _ in inner if name.partition("._")[0] not in _PLUMBING)
        module = next(asking, "")
        if not module or module.startswith(_MACHINERY + _HOUSEKEEPING):  # as nearly always
            return cls(module, module.startswith(_MACHINERY))
        names = [module, *asking]
        loading = list(takewhile(lambda name: not name.startswith("importlib._bootstrap"), names))
        packages = {name.partition(".")[0] for name in loading} - sys.stdlib_module_names
        return cls(module, len(loading) < len(names) and packages <= KNOWN | KNOWN_BEHIND_PANDAS)

    @property
    def is_upkeep(self) -> bool:
        return self.is_machinery or self.module.startswith(_HOUSEKEEPING)
