"""Compute what the cache lacks, on every core, each task as soon as its inputs are ready."""

import os
from collections.abc import Iterable
from concurrent import futures
from typing import Any, Self

from deckproof.cache import Cache, cache_key
from deckproof.compute import datasets, record
from deckproof.compute.catalog import RNG, Catalog, Task
from deckproof.compute.record import Result
from deckproof.course.folder import Course
from deckproof.course.paths import STYLE
from deckproof.errors import Problem, Say
from deckproof.files import digest, library_versions, read_source
from deckproof.tools.install import Tools

MAX_WORKERS = 4


class Runner:
    def __init__(
        self, course: Course, catalog: Catalog, cache: Cache, tools: Tools, say: Say
    ) -> None:
        self.course, self.catalog, self.cache, self.tools = course, catalog, cache, tools
        self.say = say
        self.results: dict[str, Result] = {}
        self.sources: dict[str, datasets.Source] = {}
        self._frames: dict[str, list[str] | Problem] = {}
        self.digests: dict[str, str] = {}
        self._waiting: dict[str, Task] = {}
        self._running: dict[futures.Future[Any], tuple[Task, str]] = {}
        self._style = read_source(course.root, STYLE, "")
        self._pool: futures.Executor | None = None
        self._workers = min(MAX_WORKERS, os.cpu_count() or 1)
        self._announced: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            import multiprocessing

            for process in multiprocessing.active_children():
                process.kill()
            self._pool.shutdown(cancel_futures=True)

    def compute(self, names: Iterable[str]) -> None:
        """Return once the experiments are done. The plots go on being drawn meanwhile."""
        busy = {task.name for task, _ in self._running.values()}
        needed = self.catalog.upstream(names)
        for name in needed:
            if name in self.course.datasets and name not in self.sources:
                self.sources[name] = datasets.find(self.course, name, self.cache, self.say)
            elif name in self.catalog.tasks and name not in {*self.results, *self._frames, *busy}:
                self._waiting[name] = self.catalog.tasks[name]
        experiments = {name for name in needed if name in self.catalog.experiments}
        # The head of the longest chain of experiments goes first, and plots fill idle time.
        chain = dict.fromkeys(experiments, 1)
        for name in (name for name in reversed(needed) if name in experiments):
            for given in experiments.intersection(self.catalog.tasks[name].inputs):
                chain[given] = max(chain[given], chain[name] + 1)
        self._waiting = dict(sorted(self._waiting.items(), key=lambda item: -chain.get(item[0], 0)))
        self._start_ready(self._workers)
        while not experiments <= self.results.keys():
            self._finish_one()
            self._start_ready(self._workers)
        self._start_ready(len(self.catalog.tasks))

    def frames(self, name: str) -> list[str]:
        """A plot's SVGs: one, or one for each frame of a slider."""
        if name not in self._frames:
            self.compute([name])
        while name not in self._frames:
            self._finish_one()
        if isinstance(frames := self._frames[name], Problem):
            raise frames
        return frames

    def _start_ready(self, most_at_once: int) -> None:
        for task in list(self._waiting.values()):
            ready = all(name in self.results for name in task.inputs if name in self.catalog.tasks)
            if ready and len(self._running) < most_at_once:
                del self._waiting[task.name]
                self._start(task)

    def _start(self, task: Task) -> None:
        sources = {name: self.sources[name] for name in task.inputs if name in self.sources}
        if absent := next((source for source in sources.values() if source.absent), None):
            self._take_from_record(task, absent)
            return
        key = cache_key(
            "task",
            task.name,
            self.catalog.code_digest(task),
            [self.digests.get(name) for name in task.inputs],
            [source.key for source in sources.values()],
            [self._style, self.tools.identity] if task.kind == "plot" else None,
            self.course.settings.seed if RNG in task.inputs else None,
            library_versions(),
        )
        if (value := self.cache.get(key)) is not None:
            self._accept(task, value)
        else:
            self._running[self._submit(task, sources)] = task, key

    def _submit(self, task: Task, sources: dict[str, datasets.Source]) -> futures.Future[Any]:
        import multiprocessing

        from deckproof.compute import worker

        if task.kind not in self._announced:
            self._announced.add(task.kind)
            self.say("Drawing plots" if task.kind == "plot" else "Running experiments")
        if not self._pool:
            os.environ["PYTHONHASHSEED"] = "0"  # so that a set of names always has one order
            context = multiprocessing.get_context("spawn")
            self._pool = futures.ProcessPoolExecutor(self._workers, context, worker.start)
        inputs = [self.catalog.tasks[name] for name in task.inputs if name in self.results]
        modules = {n: m for t in [task, *inputs] for n, m in self.catalog.code(t).items()}
        values = {t.name: (t, self.results[t.name].value) for t in inputs}
        root, seed = self.course.root, self.course.settings.seed
        job = worker.Job(
            root, task, modules, seed, sources, values, self._style, self.tools.plot_fonts
        )
        return self._pool.submit(worker.run, job)

    def _finish_one(self) -> None:
        future = next(futures.as_completed(self._running))
        task, key = self._running.pop(future)
        try:
            value = future.result()
        except futures.BrokenExecutor:
            names = ", ".join(sorted([task.name, *(t.name for t, _ in self._running.values())]))
            raise Problem(
                f"Python crashed or ran out of memory while running one of: {names}.", task.place
            ) from None
        except Problem as problem:
            if task.kind == "experiment":
                raise
            self._frames[task.name] = problem  # it matters only if a slide shows the plot
        else:
            self.cache.put(key, value)
            self._accept(task, value)

    def _accept(self, task: Task, value: Any, recorded: bool = False) -> None:
        if task.kind == "plot":
            self._frames[task.name] = value
        else:
            self.results[task.name] = Result(task.name, self._origin(task), value, recorded)
            self.digests[task.name] = digest(value)

    def _origin(self, task: Task) -> dict[str, Any]:
        inputs: dict[str, object] = {}
        for name in task.inputs:
            if name == RNG:
                inputs[name] = self.course.settings.seed
            elif name in self.sources:
                inputs[name] = self.sources[name].fingerprint
            else:
                inputs[name] = digest(self.results[name].origin)[:16]
        return {"code": self.catalog.code_digest(task)[:16], "inputs": inputs}

    def _take_from_record(self, task: Task, source: datasets.Source) -> None:
        entry = record.read(self.course.root, task.name)
        if (fault := record.fault(entry, self._origin(task))) or entry is None:
            raise Problem(
                f"`{task.name}` needs the raw data, because {record.file_of(task.name)} {fault}, "
                f"and {source.absent}. {source.advice}",
                task.place,
            )
        self._accept(task, entry["result"], recorded=True)
