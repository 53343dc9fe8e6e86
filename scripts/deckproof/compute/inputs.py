"""What a task used besides its arguments, and the state that each such input is in now."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from deckproof.files import HARMLESS, MAX_DATA_BYTES, digest, file_digest

# They differ from one command to the next, and mean nothing to a task.
SHELL_VARIABLES = {
    "_",
    "SHLVL",
    "PWD",
    "OLDPWD",
    "MAKEFLAGS",
    "MAKELEVEL",
    "MFLAGS",
    "DECK",
    "REF",
    "PAGE",
}
# Every task gets these: one numeric thread, no window, UTF-8, and one order for a set of names.
FIXED_VARIABLES = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
    "VECLIB_MAXIMUM_THREADS": "1",
    "MPLBACKEND": "svg",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONWARNINGS": "ignore:resource_tracker",  # it tidies up after pools that a task left open
}


class Input(NamedTuple):
    """A path inside the course is relative to it. The kinds are:

    - `file`, `code`: read; `folder`: listed; `path`: looked for;
    - `variable`, `package`: by name; `environment`: every variable;
    - `location`: the course's own, once a task has spelt it out;
    - `seed`: random numbers were drawn; `unseen`: the name says why reads may have been missed.
    """

    kind: str
    name: str = ""

    @property
    def is_outside(self) -> bool:
        is_path = self.kind in ("file", "code", "folder", "path")
        return is_path and (os.path.isabs(self.name) or self.name.split("/")[0] == "..")

    def __str__(self) -> str:
        kind = {"code": "file", "path": "presence of", "unseen": "whatever it reads as it"}
        return f"{kind.get(self.kind, self.kind)} {self.name}".strip()


class Used(NamedTuple):
    states: dict[Input, str | None]
    named: list[Input]  # those that the course's code asked for, as against a library's own


def state(used: Input, root: Path) -> str | None:
    """None for what is absent. The seed is part of every key, so it has no state here."""
    path = root / used.name
    with suppress(OSError, ValueError):
        match used.kind:
            case "file" if path.is_dir():
                found = (f for f in path.rglob("*") if f.is_file() and f.name not in HARMLESS)
                files = sorted(found, key=lambda file: file.parts)
                return digest(
                    {file.relative_to(path).as_posix(): file_digest(file) for file in files}
                )
            case "file" if (facts := path.stat()).st_size > MAX_DATA_BYTES:  # too slow to hash
                return digest(facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)
            case "file":
                return file_digest(path)
            case "code":
                return code_digest(path.read_bytes())
            case "folder":
                return digest(sorted(set(os.listdir(path)) - {"__pycache__", *HARMLESS}))
            case "path":
                return "folder" if path.is_dir() else f"{path.stat().st_size} bytes"
            case "variable" if used.name in os.environ and used.name not in FIXED_VARIABLES:
                return digest(os.environ[used.name])
            case "environment":
                names = sorted(set(os.environ) - SHELL_VARIABLES - set(FIXED_VARIABLES))
                return digest({name: os.environ[name] for name in names})
            case "package":
                return version(used.name)
            case "location":
                return str(root.resolve())
            case "unseen":
                return os.urandom(8).hex()  # never the same twice
    return None


def code_digest(source: bytes) -> str:
    return digest(source.decode("utf-8-sig", "replace").splitlines())


def version(package: str) -> str | None:
    """`importlib.metadata.version` would parse the package's whole description."""
    from importlib.metadata import distributions

    for found in distributions(name=package):
        text = found.read_text("METADATA") or found.read_text("PKG-INFO") or ""
        if line := re.search(r"(?m)^Version: *(.*)", text):
            return line[1].strip()
    return None
