"""Run one experiment or plot. This is the only place where a course's Python runs."""

import importlib
import inspect
import json
import linecache
import os
import sys
import traceback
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
from deckproof.compute.worker import probes, rewriting
from deckproof.compute.worker.asker import is_installed
from deckproof.compute.worker.parallel import Setting, carry_over
from deckproof.errors import Place, Problem

_REWRITES = {"experiment": rewriting.for_tests, "plot": rewriting.for_labels}


def run(job: Job, environment: dict[str, str], log: Path) -> Outcome | Problem:
    root = job.root.resolve()
    os.chdir(root)
    os.environ.clear()
    os.environ.update(environment, PYTHONDONTWRITEBYTECODE="1")
    # The course is imported from its own folder, whatever other course the path may hold.
    others = [p for p in sys.path if is_installed(p + os.sep) or not Path(p, PACKAGE).is_dir()]
    sys.path[:] = [str(root), *others]
    try:
        cache = Cache(job.cache_folder)
        arguments = {name: datasets.load(source, cache) for name, source in job.sources.items()}
        tables = {name: table.copy(deep=False) for name, table in arguments.items()}
        if job.task.kind != "experiment":
            from deckproof.compute.worker import drawing, tying

            drawing.set_style(job.style, job.fonts, job.task.setup.figures)
        if job.task.kind == "cells":
            from deckproof.compute.worker.cells import Notebook

            notebook = Notebook(job.task, log.parent)
        setting = Setting(root, log, job.seed, job.task.name, os.getpid())
        watcher, imports, randomness = setting.enter()
        imports.rewrite = _REWRITES.get(job.task.kind)
        carry_over(setting)
        with randomness.seeded(job.task.name):
            if job.task.kind == "cells":
                function: Any = notebook.run
            else:
                function = getattr(importlib.import_module(job.task.module), job.task.name)
            reads = getattr(function, "deckproof_reads", () if job.task.setup.is_frozen else None)
            for path in reads or ():
                watcher.path("file", path)
            value = _call(function, job, arguments)
        with watcher.paused():
            if job.task.kind == "plot":
                frames, labels = value
                lines = linecache.getlines(str(root / job.task.place.file))
                source = "".join(inspect.getblock(lines[job.task.place.line - 1 :]))
                value = Drawing(frames, tying.tie(labels, job.results, tables, source))
        imports.note_packages()
    except (Exception, SystemExit) as error:
        return _located(error, job, root)
    with watcher.paused():
        notes = [json.loads(line) for line in log.read_bytes().splitlines()]
    notes = [note for note in notes if reads is None or note[0] != "unseen"]
    return Outcome(value, notes, {where: runs for where, runs in probes.seen.items() if any(runs)})


def _call(function: Any, job: Job, arguments: dict[str, Any]) -> Any:
    name = job.task.name
    if job.old_result is not None:
        return encode(from_format_1(job.old_result, get_type_hints(function).get("return")), name)
    tables = list(arguments.values())
    arguments |= {given: decode(stored) for given, stored in job.results.items()}
    if RNG in job.task.inputs:
        arguments[RNG] = np.random.default_rng(generator_seed(job.seed, name))
    if job.task.kind != "experiment":
        from deckproof.compute.worker import drawing
        from deckproof.compute.worker.labels import Labels

        drawing.keep_as_text([stored.plain for stored in job.results.values()], tables)
        if job.task.kind == "plot":
            labels = Labels(job.root.resolve(), job.task, job.number_style)
            return drawing.svg_frames(function(**arguments), labels.end_frame), labels.frames
    if (value := function(**arguments)) is None:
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
