"""Scratch copies of the course: as it is, with more slides, and with more rows."""

import re
import shutil
from pathlib import Path

from deckproof.commands.new import new
from deckproof.compute.data.datasets import path_of
from deckproof.course.folder import Course
from deckproof.course.paths import DATASETS, SETTINGS

REPOSITORY = Path(__file__).parents[2]
TOPIC = "generalization"
TOPIC_FILE = f"deck/topics/{TOPIC}.qmd.j2"
AGE_SLIDES = ("knn", "baseline", "spread", "population", "decomposition", "tradeoff")


def copy(folder: Path) -> Path:
    """A course that `make` works in, on the repository's own environment."""
    new(folder, blank=False)
    for name in ("Makefile", "requirements.txt"):
        shutil.copy2(REPOSITORY / name, folder)
    for name in (".venv", "scripts"):
        (folder / name).symlink_to(REPOSITORY / name)
    return folder


def _with_slides(folder: Path, slides: list[str]) -> Path:
    (copy(folder) / TOPIC_FILE).write_text("".join(slides), encoding="utf-8")
    (folder / SETTINGS).write_text(f"seed: {Course(REPOSITORY).settings.seed}\n")
    return folder


def _slides() -> list[str]:
    return re.split(r"(?m)^(?=## )", (REPOSITORY / TOPIC_FILE).read_text(encoding="utf-8"))[1:]


def more_slides(folder: Path, times: int) -> Path:
    copies = [s.replace(" {#", " {#" + "x" * n, 1) for n in range(times) for s in _slides()]
    return _with_slides(folder, copies)


def more_rows(folder: Path, times: int) -> Path:
    """The slides on age alone, over a file that holds each call several times."""
    _with_slides(folder, [s for s in _slides() if any(f"{{#{name} " in s for name in AGE_SLIDES)])
    course = Course(REPOSITORY)
    header, _, rows = path_of(course, course.datasets["bank"]).read_bytes().partition(b"\n")
    (folder / "data/calls.csv").write_bytes(header + b"\n" + rows * times)
    (folder / DATASETS).write_text("bank: {file: calls.csv}\n")
    return folder


def plain_decks(folder: Path) -> Path:
    """A Quarto project of eight decks. Each has twenty slides with notes, and five plots."""
    folder.mkdir(parents=True)
    (folder / "_quarto.yml").write_text("format: revealjs\nexecute: {echo: true}\n")
    for deck in range(1, 9):
        parts = [
            f"---\ntitle: Lecture {deck}\n---",
            "## Start",
            "We parted training sets,\\\nonce.",
        ]
        for slide in range(1, 20):
            parts += [f"## Point {deck}.{slide}", f"- With $k = {slide}$\n- In lecture {deck}"]
            if slide % 4 == 1:
                code = f"import matplotlib.pyplot as plt\nplt.plot([{deck}, {slide}, 2]);"
                parts.append(f"```{{python}}\n{code}\n```")
            parts.append(f"::: notes\nSay more of point {deck}.{slide}.\n:::")
        (folder / f"lecture-{deck}.qmd").write_text("\n\n".join(parts) + "\n")
    return folder
