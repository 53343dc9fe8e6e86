"""The cases that time a command."""

import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from bench import courses
from bench.courses import DECKPROOF, FIRST_PLAIN, TOPIC, TOPIC_FILE, Folders
from bench.edits import add_macro, restyle, reword
from bench.measure import Cost, Row, in_turn, timed
from bench.peer import LECTURE
from deckproof.compute.data.tables import read_table
from deckproof.course.settings import Dataset


def after(prepare: Callable[[], object], command: list[str], folder: Path) -> Callable[[], Cost]:
    def run() -> Cost:
        prepare()
        return timed(command, folder)

    return run


def cold(folder: Path, *names: str) -> Callable[[], Cost]:
    return after(
        partial(shutil.rmtree, folder / "build", True), [*DECKPROOF, "build", *names], folder
    )


def lecture(at: Folders) -> Iterator[Row]:
    render, make = [at.quarto, "render", LECTURE], ["make"]
    fresh_kernel = [*render, "--no-execute-daemon"]  # a kept one would miss an edited module
    bare = partial(timed, [at.quarto, "render", f"{TOPIC}.qmd"], at.bare)
    mine, theirs = in_turn(cold(at.ours, TOPIC), partial(timed, fresh_kernel, at.peer))
    yield Row("One deck from cold", mine, "the peer", theirs)
    timed(make, at.ours)
    edits: dict[str, Callable[[], Cost]] = {
        "a prose edit": after(partial(reword, at.ours / TOPIC_FILE), make, at.ours),
        "restyling a plot": after(partial(restyle, at.ours), make, at.ours),
        "no change": partial(timed, make, at.ours),
    }
    for name, side in edits.items():
        mine, least = in_turn(side, bare)
        yield Row(f"`make` after {name}", mine, "a bare render", least)


def plain(at: Folders) -> Iterator[Row]:
    ours, theirs = at.plain, at.plain_peer
    mine, other = in_turn(cold(ours), partial(timed, [at.quarto, "render"], theirs))
    yield Row("Ten plain decks from cold", mine, "`quarto render`", other)
    cached = [at.quarto, "render", FIRST_PLAIN, "--cache"]
    timed(cached, theirs)
    mine, other = in_turn(
        after(partial(reword, ours / "deck/topics" / FIRST_PLAIN), [*DECKPROOF, "build"], ours),
        after(partial(reword, theirs / FIRST_PLAIN), cached, theirs),
    )
    yield Row("`build` after a prose edit to one of them", mine, "Quarto with its cache", other)


def course(at: Folders) -> Iterator[Row]:
    verify, check, pdf = (["make", target] for target in ("verify", "check", "pdf"))
    built, verified, checked, again, printed = in_turn(
        cold(at.ours),
        partial(timed, verify, at.ours),
        partial(timed, check, at.ours),
        after(partial(reword, at.ours / TOPIC_FILE), check, at.ours),
        partial(timed, pdf, at.ours),
    )
    yield Row("The whole course from cold", built)
    yield Row("`make verify`", verified)
    yield Row("`make check` after a prose edit", again, "the first `make check`", checked)
    yield Row("`make pdf`", printed)


def semester(at: Folders) -> Iterator[Row]:
    folder = at.semester
    yield Row("The semester from cold", cold(folder)())
    (edited,) = in_turn(after(partial(reword, folder / courses.FIRST_WEEK), ["make"], folder))
    yield Row("`make` after a prose edit to it", edited)
    add_macro(folder)
    began = time.perf_counter()
    said = subprocess.run(["make"], cwd=folder, capture_output=True, text=True, check=True).stdout
    lines = [line for line in said.splitlines() if line.startswith("Rendering")]
    outcome = lines[0].lower() if lines else "rendering no slide"
    yield Row(f"`make` after a new macro, {outcome}", Cost(time.perf_counter() - began))


def data(at: Folders) -> Iterator[Row]:
    sides = (cold(courses.more_rows(at.top / f"rows-{n}", n), TOPIC) for n in (10, 1))
    large, small = in_turn(*sides)
    yield Row("Ten times the rows, from cold", large, "the usual size", small)
    floats = np.random.default_rng(0).normal(size=(1_000_000, 10))
    pd.DataFrame(floats, columns=list("abcdefghij")).to_csv(path := at.top / "t.csv", index=False)

    def reading(read: Callable[[], object]) -> Cost:
        began = time.process_time()
        read()
        return Cost(time.process_time() - began)

    mine, theirs = in_turn(
        partial(reading, partial(read_table, path, Dataset(file=path.name), "")),
        partial(reading, partial(pd.read_csv, path)),
    )
    yield Row("Reading 200 MB of floats, in processor time", mine, "`pandas.read_csv`", theirs)
