"""The course as it stood at a git revision."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deckproof.course.paths import FETCHED, RECORD
from deckproof.errors import Problem


@contextmanager
def checked_out(root: Path, ref: str) -> Iterator[Path]:
    """In a folder of its own, with the data and the remote files that git does not hold."""
    commit = _git(root, "rev-parse", "--verify", "--end-of-options", ref).strip()
    with tempfile.TemporaryDirectory(prefix="deckproof-") as scratch:
        index = os.path.join(scratch, "index")  # so that what is staged stays as it is
        _git(root, "read-tree", commit, GIT_INDEX_FILE=index)
        _git(root, "checkout-index", "--all", f"--prefix={scratch}/old/", GIT_INDEX_FILE=index)
        old = Path(scratch, "old", _git(root, "rev-parse", "--show-prefix").strip())
        for name in _git(root, "ls-files", "-z", "--others", "data", FETCHED).split("\0"):
            is_input = (root / name).is_file() and not name.startswith(f"{RECORD}/")
            if is_input and not (old / name).exists():
                (old / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(root / name, old / name)
        yield old


def _git(root: Path, *arguments: str, **variables: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=root,
            env=os.environ | variables,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except FileNotFoundError:
        raise Problem("comparing with a revision needs git.") from None
    if done.returncode:
        raise Problem(f"git cannot read `{arguments[-1]}`: {done.stderr.strip()}")
    return done.stdout
