"""`deckproof new`: start a course from the one that comes with deckproof, or from a minimal one."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

from deckproof.course.paths import STYLE, THEME
from deckproof.errors import Problem
from deckproof.files import ENGINE, HARMLESS, files_under

IGNORED = "build/\ndata/raw/\n__pycache__/\n.*.part\n"
ATTRIBUTES = "# Results are tied to the bytes of files, so line ends must stay.\n* -text\n"
WORKFLOW = ".github/workflows/pages.yml"
PACKAGES = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy")


def new(folder: Path, blank: bool) -> str:
    # A wheel carries the course inside the package; in a checkout it lies at the top.
    full = ENGINE / "starter" if (ENGINE / "starter").is_dir() else ENGINE.parents[1]
    if blank:
        files = {path.relative_to(ENGINE / "blank"): path for path in files_under(ENGINE / "blank")}
        files |= {Path(name): full / name for name in (THEME, STYLE)}
    else:
        paths = [p for part in ("deck", "figures", "data") for p in files_under(full / part)]
        files = {p.relative_to(full): p for p in paths if not p.is_relative_to(full / "data/raw")}
    if folder.exists() and (not folder.is_dir() or set(os.listdir(folder)) - HARMLESS):
        raise Problem(f"{folder} is not an empty folder, so nothing was written. Name a new one.")
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(path.read_bytes())
    (folder / ".gitignore").write_text(IGNORED, encoding="utf-8")
    (folder / ".gitattributes").write_text(ATTRIBUTES, encoding="utf-8")
    (folder / "requirements.txt").write_text(_requirements(), encoding="utf-8")
    (folder / WORKFLOW).parent.mkdir(parents=True)
    (folder / WORKFLOW).write_text(_workflow(), encoding="utf-8")
    return f"Started a course in {folder}. Go there and run `deckproof build`."


def _requirements() -> str:
    heading = (
        "# What the course's Python imports. Pinned, so another machine gets the same numbers."
    )
    return "\n".join([heading, *(f"{name}=={version(name)}" for name in PACKAGES), ""])


def _workflow() -> str:
    """It uses the same Python as the course was started with."""
    text = Path(__file__).with_name("pages.yml").read_text(encoding="utf-8")
    return text.replace("PYTHON_VERSION", f"{sys.version_info.major}.{sys.version_info.minor}")
