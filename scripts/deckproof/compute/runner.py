"""Compute what the cache lacks, on every core, each task as soon as its inputs are ready."""

from collections.abc import Iterable
from concurrent import futures
from typing import TYPE_CHECKING, Any, Self

from deckproof.cache import Cache, cache_key
from deckproof.compute.catalog import Catalog, Task
from deckproof.compute.data import datasets
from deckproof.compute.inputs import Used
from deckproof.compute.job import Drawing, Job, Outcome
from deckproof.compute.provenance import Provenance
from deckproof.compute.results.record import Result
from deckproof.compute.results.stored import Stored
from deckproof.compute.setters import Seen
from deckproof.cores import CORES
from deckproof.course.folder import Course
from deckproof.course.paths import STYLE
from deckproof.errors import Cancelled, Problem, Say
from deckproof.files import digest, read_source
from deckproof.tools.install import Tools

if TYPE_CHECKING:
    from deckproof.compute.processes import Processes

ANNOUNCEMENTS = {
    "experiment": "Running experiments",
    "plot": "Drawing plots",
    "cells": "Running cells",
}
QUIET_SECONDS = 10
PRELOADED = ("numpy.", "pandas.", "scipy.", "sklearn.", "matplotlib.", "seaborn.")
WORKERS = {"experiment": [], "plot": ["styling", "drawing", "tying"], "cells": ["styling", "cells"]}


class Runner:
    def __init__(
        self,
        course: Course,
        catalog: Catalog,
        cache: Cache,
        tools: Tools,
        say: Say,
        *,
        trusts_record: bool = False,
        cancel: futures.Future[Any] | None = None,
        preloads_all: bool = False,
    ) -> None:
        """The work stops once `cancel` is done. Without `preloads_all`, the workers import only
        what the tasks that must run now will need."""
        self.course, self.catalog, self.cache = course, catalog, cache
        self.tools, self.say = tools, say
        self.results: dict[str, Result] = {}
        self.sources: dict[str, datasets.Source] = {}
        self.seen: dict[str, Seen] = {}
        self.digests: dict[str, str] = {}
        self.provenance = Provenance(course, catalog, cache, self.sources, self.results)
        # These may fail without stopping the rest, and so may a topic's cells.
        self.excused: set[str] = set()
        self._trusts_record, self._cancel = trusts_record, cancel or futures.Future()
        self._preloads_all = preloads_all
        self.failures: dict[str, Problem] = {}
        self._drawings: dict[str, Drawing | Problem] = {}
        self._waiting: dict[str, Task] = {}
        self._running: dict[futures.Future[Outcome], tuple[Task, str]] = {}
        self._style = read_source(course.root, STYLE, "")
        self._processes: Processes | None = None
        self._announced: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._processes:
            self._processes.close()

    def compute(self, names: Iterable[str]) -> None:
        """Return once the experiments are done. The plots go on being drawn meanwhile."""
        self._stop_if_cancelled()
        begun = {*self.results, *self.failures, *self._drawings, *self.sources}
        begun |= {task.name for task, _ in self._running.values()}
        needed = self.catalog.upstream(names)
        self._waiting |= {
            n: self.catalog.tasks[n] for n in needed if n in self.catalog.tasks and n not in begun
        }
        for name in (n for n in needed if n in self.course.datasets and n not in begun):
            try:
                found = datasets.find(self.course, name, self.cache, self.say, self._pool)
            except Problem as problem:
                self._fail(name, problem)
            else:
                self.sources[name] = found
        experiments = {name for name in needed if name in self.catalog.experiments}
        # The head of the longest chain of experiments goes first, and plots fill idle time.
        chain = dict.fromkeys(experiments, 1)
        for name in (name for name in reversed(needed) if name in experiments):
            for given in experiments.intersection(self.catalog.tasks[name].inputs):
                chain[given] = max(chain[given], chain[name] + 1)
        self._waiting = dict(sorted(self._waiting.items(), key=lambda item: -chain.get(item[0], 0)))
        self._start_ready(CORES)
        while not experiments <= {*self.results, *self.failures}:
            self._finish_one()
            self._start_ready(CORES)
        self._start_ready(len(self.catalog.tasks))

    def drawing(self, name: str) -> Drawing:
        if name not in self._drawings:
            self.compute([name])
        while name not in self._drawings:
            self._finish_one()
        if isinstance(drawing := self._drawings[name], Problem):
            raise drawing
        return drawing

    def _start_ready(self, most_at_once: int) -> None:
        """What the cache holds is taken first, so that only the rest decides what is preloaded."""
        jobs = []
        for task in list(self._waiting.values()):
            failures = (self.failures[name] for name in task.inputs if name in self.failures)
            if problem := self.catalog.faults.get(task.name) or next(failures, None):
                del self._waiting[task.name]
                self._fail(task.name, problem)
            elif all(name in self.results for name in task.inputs if name in self.catalog.tasks):
                if needed := self._job_if_needed(task):
                    jobs.append(needed)
                else:
                    del self._waiting[task.name]
        for job, key in jobs:
            # No other task waits for a plot's place, since nothing else waits for a plot.
            rivals = [
                t for t, _ in self._running.values() if t.kind != "plot" or job.task.kind == "plot"
            ]
            if len(rivals) >= most_at_once:
                continue
            if job.task.kind not in self._announced:
                self._announced.add(job.task.kind)
                self.say(ANNOUNCEMENTS[job.task.kind])
            self._running[self._pool().submit(job)] = job.task, key
            del self._waiting[job.task.name]

    def _job_if_needed(self, task: Task) -> tuple[Job, str] | None:
        """Or else take the task's outcome from the cache or from the record."""
        sources = {name: self.sources[name] for name in task.inputs if name in self.sources}
        entry = self.provenance.trusted(task) if self._trusts_record else None
        if not entry and (
            absent := next((source for source in sources.values() if source.absent), None)
        ):
            try:
                entry = self.provenance.stand_in(task, absent)
            except Problem as problem:
                self._fail(task.name, problem)
                return None
        if entry and "types" in entry:
            self._accept(task, Stored(entry["result"], entry["types"]), Used({}, []), {})
            return None
        key = cache_key(
            "task",
            [task.name, self.catalog.code_digest(task), self.course.settings.seed, entry],
            [self.digests.get(name) for name in task.inputs],
            [source.key for source in sources.values()],
            [self._style, self.tools.identity] if task.kind != "experiment" else None,
            self.course.number_style if task.kind == "plot" else None,
            task.setup,
        )
        value, used, seen = self.cache.get(key) or (None, None, {})
        if used and self.provenance.still_holds(used):
            self._accept(task, value, used, seen)
            return None
        results = {name: self.results[name].stored for name in task.inputs if name in self.results}
        job = Job(
            root=self.course.root,
            task=task,
            seed=self.course.settings.seed,
            cache_folder=self.cache.folder,
            sources={} if entry else sources,
            results=results,
            style=self._style,
            fonts=self.tools.plot_fonts,
            number_style=self.course.number_style,
            old_result=entry and entry["result"],
        )
        return job, key

    def warm_up(self) -> None:
        """Import the libraries now, so that the next edit to the code need not wait for them."""
        if self.catalog.tasks:
            self._pool()

    def _stop_if_cancelled(self) -> None:
        if self._cancel.done():
            raise Cancelled

    def _pool(self) -> "Processes":
        if not self._processes:
            from deckproof.compute.processes import Processes

            tasks = (self.catalog.tasks if self._preloads_all else self._waiting).values()
            self._processes = Processes(CORES, _preloads(tasks, self.catalog))
        return self._processes

    def _finish_one(self) -> None:
        awaited = [*self._running, self._cancel]
        while not (done := futures.wait(awaited, QUIET_SECONDS, futures.FIRST_COMPLETED).done):
            times = self._pool().seconds_so_far().items()
            if names := ", ".join(f"{name} ({seconds:.0f} s)" for name, seconds in times):
                self.say(f"Still running: {names}")
        self._stop_if_cancelled()
        future = done.pop()
        task, key = self._running.pop(future)
        try:
            outcome = future.result()
        except Problem as problem:
            self._fail(task.name, problem)
        else:
            used = self.provenance.used_by(task, outcome.notes)
            self._accept(task, outcome.value, used, outcome.seen)
            self.cache.put(key, (outcome.value, used, outcome.seen))

    def _fail(self, name: str, problem: Problem) -> None:
        kind = self.catalog.tasks[name].kind if name in self.catalog.tasks else "data"
        if kind == "plot":
            self._drawings[name] = problem  # it matters only if a slide shows the plot
        elif kind == "cells" or name in self.excused:
            self.failures[name] = problem
        else:
            raise problem

    def _accept(self, task: Task, value: Any, used: Used, seen: Seen) -> None:
        self.seen[task.name] = seen
        self.provenance.used[task.name] = used
        if task.kind == "plot":
            self._drawings[task.name] = value
        else:
            self.results[task.name] = self.provenance.result(task, value)
            self.digests[task.name] = digest(value)


def _preloads(tasks: Iterable[Task], catalog: Catalog) -> list[str]:
    names = set[str]()
    for task in tasks:
        names.update(f"deckproof.compute.worker.{name}" for name in WORKERS[task.kind])
        for module in catalog.code(task).values():
            names.update(name for name in module.imports if f"{name}.".startswith(PRELOADED))
    return ["deckproof.compute.worker.run", *sorted(names)]
