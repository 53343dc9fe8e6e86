"""Scratch copies of the course: as it is and made larger; and plain Quarto decks."""

import re
import shutil
from functools import cached_property
from pathlib import Path

from bench.measure import timed
from bench.peer import write_peer
from deckproof.commands.new import new
from deckproof.compute.data.datasets import path_of
from deckproof.course.folder import Course
from deckproof.course.paths import DATASETS, SETTINGS, TOPICS

REPOSITORY = Path(__file__).resolve().parents[2]
TOPIC = "generalization"
TOPIC_FILE = f"deck/topics/{TOPIC}.qmd.j2"
FIRST_PLAIN, FIRST_WEEK = "lecture-1.qmd", "deck/topics/week-01.qmd.j2"
DECKPROOF = [str(REPOSITORY / ".venv/bin/deckproof")]
AGE_SLIDES = ("knn", "baseline", "spread", "population", "decomposition", "tradeoff")


class Folders:
    """Each is made when it is first used."""

    def __init__(self, top: Path, quarto: str) -> None:
        self.top, self.quarto = top, quarto

    @cached_property
    def ours(self) -> Path:
        """The shipped course. Its peer and its bare source are made before anything edits it."""
        timed(["make"], folder := copy(self.top / "ours"))
        write_peer(folder, TOPIC, self.top / "peer")
        shutil.copytree(folder / "build/qmd", self.top / "bare")
        return folder

    @property
    def peer(self) -> Path:
        return self.ours.with_name("peer")

    @property
    def bare(self) -> Path:
        return self.ours.with_name("bare")

    @cached_property
    def semester(self) -> Path:
        return semester(self.top / "semester")

    @cached_property
    def plain(self) -> Path:
        plain_decks(self.top / "plain/deck/topics")
        (self.top / "plain" / SETTINGS).touch()
        return self.top / "plain"

    @cached_property
    def plain_peer(self) -> Path:
        return plain_decks(self.top / "plain-peer")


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


def more_rows(folder: Path, times: int) -> Path:
    """The slides on age alone, over a file that holds each call several times."""
    _with_slides(folder, [s for s in _slides() if any(f"{{#{name} " in s for name in AGE_SLIDES)])
    course = Course(REPOSITORY)
    header, _, rows = path_of(course, course.datasets["bank"]).read_bytes().partition(b"\n")
    (folder / "data/calls.csv").write_bytes(header + b"\n" + rows * times)
    (folder / DATASETS).write_text("bank: {file: calls.csv}\n")
    return folder


def semester(folder: Path, topics: int = 30) -> Path:
    """Topics of forty slides, taken in turn from the lecture. Each has a meeting, and no two slides
    are alike, so that each must be rendered."""
    slides = [slide for slide in _slides() if "{python}" not in slide and "](#" not in slide]
    start = next(index for index, slide in enumerate(slides) if "{#spread " in slide)
    for topic in (copy(folder) / TOPICS).iterdir():
        topic.unlink()
    settings = [f"seed: {Course(REPOSITORY).settings.seed}", "meetings:"]
    for number in range(topics):
        name, word = f"week-{number + 1:02}", f"w{number}"
        own = [slides[(start + 7 * number + index) % len(slides)] for index in range(40)]
        text = "".join(own).replace(" {#", f" {word} {{#").replace(" .extra", "")
        text = text.replace("::: notes\n", f"::: notes\nIn {word}.\n\n")
        (folder / TOPICS / f"{name}.qmd.j2").write_text(text, encoding="utf-8")
        settings.append(f"  - {{name: class-{number + 1:02}, minutes: 150, through: {name}}}")
    (folder / SETTINGS).write_text("\n".join(settings) + "\n")
    return folder


def plain_decks(folder: Path) -> Path:
    """A Quarto project of ten decks. Each has twenty slides with notes, and five plots."""
    folder.mkdir(parents=True)
    (folder / "_quarto.yml").write_text("format: revealjs\nexecute: {echo: true}\n")
    for deck in range(1, 11):
        parts = [
            f"---\ntitle: Lecture {deck}\n---",
            "## Start",
            "We parted training sets,\\\nonce.",
        ]
        parts.append('```{python}\nprint(f"held-out error: {1 / 8:.0%}")\n```')
        for slide in range(1, 20):
            parts += [f"## Point {deck}.{slide}", f"- With $k = {slide}$\n- In lecture {deck}"]
            if slide % 4 == 1:
                code = f"import matplotlib.pyplot as plt\nplt.plot([{deck}, {slide}, 2]);"
                parts.append(f"```{{python}}\n{code}\n```")
            parts.append(f"::: notes\nSay more of point {deck}.{slide}.\n:::")
        (folder / f"lecture-{deck}.qmd").write_text("\n\n".join(parts) + "\n")
    return folder
