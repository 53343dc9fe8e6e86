"""Run one experiment or plot. This is the only place where a course's Python runs."""

import importlib
import inspect
import linecache
import os
import sys
import traceback
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from deckproof.cache import Cache
from deckproof.compute.catalog import PACKAGE, RNG
from deckproof.compute.data import datasets
from deckproof.compute.job import Drawing, Job, Outcome, generator_seed
from deckproof.compute.results.decode import decode
from deckproof.compute.results.encode import encode
from deckproof.compute.results.migration import from_format_1
from deckproof.compute.results.stored import Stored
from deckproof.compute.worker import probes, rewriting
from deckproof.compute.worker.asker import is_installed
from deckproof.compute.worker.parallel import Setting, carry_over
from deckproof.errors import Place, Problem


def run(job: Job, environment: dict[str, str], logs: Path) -> Outcome | Problem:
    root = job.root.resolve()
    os.chdir(root)
    os.environ.clear()
    os.environ.update(environment, PYTHONDONTWRITEBYTECODE="1")
    # The course is imported from its own folder, whatever other course the path may hold.
    others = [p for p in sys.path if is_installed(p + os.sep) or not Path(p, PACKAGE).is_dir()]
    sys.path[:] = [str(root), *others]
    try:
        return _Run(job, root, logs).outcome()
    except (Exception, SystemExit) as error:
        return _located(error, job, root)


class _Run:
    """The modules for a kind of task are imported only for that kind, and before it is watched."""

    def __init__(self, job: Job, root: Path, logs: Path) -> None:
        self._job, self._task, self._root, self._logs = job, job.task, root, logs
        cache = Cache(job.cache_folder)
        self._tables = {name: datasets.load(source, cache) for name, source in job.sources.items()}
        self._declares_reads = job.task.setup.is_frozen

    def outcome(self) -> Outcome:
        kinds = {"experiment": self._experiment, "plot": self._plot, "cells": self._cells}
        value = kinds[self._task.kind]()
        self._imports.note_packages()
        notes = self._watcher.notes()
        if self._declares_reads:
            notes = [note for note in notes if note[0] != "unseen"]
        seen = {where: runs for where, runs in probes.seen.items() if any(runs)}
        return Outcome(value, notes, seen)

    def _experiment(self) -> Stored:
        with self._watched(rewriting.for_tests):
            return self._result_of(self._function())

    def _cells(self) -> Stored:
        from deckproof.compute.worker.cells import Notebook

        self._set_style()
        notebook = Notebook(self._task, self._logs.parent)
        with self._watched(None):
            return self._result_of(notebook.run)

    def _plot(self) -> Drawing:
        from deckproof.compute.worker import drawing, tying
        from deckproof.compute.worker.labels import Labels

        self._set_style()
        with self._watched(rewriting.for_labels):
            function, arguments = self._function(), self._arguments()
            labels = Labels(self._root, self._task, self._job.number_style)
            frames = drawing.svg_frames(function(**arguments), labels.end_frame)
        with self._watcher.paused():
            lines = linecache.getlines(str(self._root / self._task.place.file))
            source = "".join(inspect.getblock(lines[self._task.place.line - 1 :]))
            return Drawing(
                frames, tying.tie(labels.frames, self._job.results, self._tables, source)
            )

    def _set_style(self) -> None:
        from deckproof.compute.worker import styling

        job = self._job
        styling.set_style(job.style, job.fonts, job.task.setup.figures)
        results = [stored.plain for stored in job.results.values()]
        styling.keep_as_text(results, list(self._tables.values()))

    def _watched(self, rewrite: rewriting.Rewrite | None) -> AbstractContextManager[None]:
        setting = Setting(self._root, self._logs, self._job.seed, self._task.name, os.getpid())
        self._watcher, self._imports, randomness = setting.enter()
        self._imports.rewrite = rewrite
        carry_over(setting)
        return randomness.seeded(self._task.name)

    def _function(self) -> Any:
        function = getattr(importlib.import_module(self._task.module), self._task.name)
        if (reads := getattr(function, "deckproof_reads", None)) is not None:
            self._declares_reads = True
            for path in reads:
                self._watcher.path("file", path)
        return function

    def _arguments(self) -> dict[str, Any]:
        given: dict[str, Any] = {name: t.copy(deep=False) for name, t in self._tables.items()}
        given |= {name: decode(stored) for name, stored in self._job.results.items()}
        if RNG in self._task.inputs:
            given[RNG] = np.random.default_rng(generator_seed(self._job.seed, self._task.name))
        return given

    def _result_of(self, function: Any) -> Stored:
        name, old = self._task.name, self._job.old_result
        if old is not None:
            return encode(from_format_1(old, get_type_hints(function).get("return")), name)
        if (value := function(**self._arguments())) is None:
            raise Problem(f"`{name}` returns nothing. Return its results, in a dict for one.")
        return encode(value, name)


def _located(error: BaseException, job: Job, root: Path) -> Problem:
    """Point at the innermost line of the course's own code."""
    if isinstance(error, Problem) and error.place:
        return error
    lines = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        lines.append((error.filename or "", error.lineno))
    own = [
        Place(Path(file).relative_to(root).as_posix(), line or 0)
        for file, line in lines
        if Path(file).is_relative_to(root) and not is_installed(file)
    ]
    cause = error.message if isinstance(error, Problem) else f"{type(error).__name__}: {error}"
    message = f"{cause.strip()} (in the {job.task.kind} `{job.task.name}`)"
    return Problem(message, own[-1] if own else job.task.place)
