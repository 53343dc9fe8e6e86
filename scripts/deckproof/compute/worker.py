"""Run one experiment or plot. This is the only place where a course's Python runs."""

import dataclasses
import importlib
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_type_hints

from deckproof.compute import datasets, isolation, results
from deckproof.compute.catalog import RNG, Module, Task
from deckproof.errors import Place, Problem
from deckproof.files import digest

_tables: dict[str, Any] = {}


@dataclass(frozen=True)
class Job:
    root: Path
    task: Task
    modules: dict[str, Module]
    seed: int
    sources: dict[str, datasets.Source]
    results: dict[str, tuple[Task, Any]]
    style: str
    fonts: list[Path]


def start() -> None:
    """Prepare a worker: one numeric thread each, and no life after the build's own process."""
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["MPLBACKEND"] = "svg"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.addaudithook(isolation.refuse_stray_reads)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def generator_seed(course_seed: int, name: str) -> list[int]:
    """Each experiment has a stream of its own, so a new experiment moves no old number."""
    return [course_seed, int(digest(name)[:8], 16)]


def run(job: Job) -> Any:
    os.chdir(job.root)
    for source in job.sources.values():
        if source.key not in _tables:
            _tables[source.key] = datasets.load(source)
    try:
        if job.task.kind == "experiment":
            with isolation.isolated(job.modules, job.root):
                return _experiment(job)
        from deckproof.compute import drawing

        with drawing.styled(job.style, job.fonts), isolation.isolated(job.modules, job.root):
            return drawing.svg_frames(_function(job.task)(**_results(job, drawing.as_text)))
    except (Exception, SystemExit) as error:
        raise _located(error, job) from None


def _function(task: Task) -> Any:
    return getattr(importlib.import_module(task.module), task.name)


def _result_type(task: Task) -> Any:
    return get_type_hints(_function(task)).get("return")


def _results(job: Job, prepare: Any = lambda value: value) -> dict[str, Any]:
    return {
        name: results.decode(prepare(value), _result_type(task))
        for name, (task, value) in job.results.items()
    }


def _experiment(job: Job) -> Any:
    import numpy as np

    arguments = _results(job) | {name: _tables[s.key].copy() for name, s in job.sources.items()}
    if RNG in job.task.inputs:
        arguments[RNG] = np.random.default_rng(generator_seed(job.seed, job.task.name))
    value = _function(job.task)(**arguments)
    if not dataclasses.is_dataclass(value) or type(value) is not _result_type(job.task):
        raise Problem(
            f"`{job.task.name}` must return a dataclass, and name it as in `def "
            f"{job.task.name}(…) -> Result:`. It returned a {type(value).__name__}."
        )
    return results.encode(value, job.task.name)


def _located(error: BaseException, job: Job) -> Problem:
    """Point at the innermost line of the course's own code."""
    if isinstance(error, Problem) and error.place:
        return error
    files = {module.file for module in job.modules.values()}
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
    place = Place(frames[-1].filename, frames[-1].lineno or 0) if frames else job.task.place
    cause = error.message if isinstance(error, Problem) else f"{type(error).__name__}: {error}"
    return Problem(f"{cause.strip()} (in the {job.task.kind} `{job.task.name}`)", place)
