"""Carry a task's watcher and seed into its pools of processes, joblib's included."""

import multiprocessing
import multiprocessing.pool
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from joblib._parallel_backends import LokyBackend

from deckproof.compute.worker.imports import Imports
from deckproof.compute.worker.randomness import Randomness
from deckproof.compute.worker.watching import Watcher

CHUNKS = 64


@cache
def _hooks(root: Path, logs: Path, course_seed: int) -> tuple[Watcher, Imports, Randomness]:
    """Once for each process. A forked child carries on with its parent's."""
    watcher = Watcher(root, logs)
    return watcher, Imports(watcher), Randomness(course_seed, watcher)


@dataclass
class Setting:
    root: Path
    logs: Path
    course_seed: int
    task: str
    process: int

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """On arrival in another process, before the function and its modules are loaded."""
        vars(self).update(fields)
        self.enter()

    def enter(self) -> tuple[Watcher, Imports, Randomness]:
        return _hooks(self.root, self.logs, self.course_seed)


@dataclass
class _Call:
    """Each has a seed of its own, so it does not matter which process takes it."""

    setting: Setting
    number: object
    function: Callable[..., Any]

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if os.getpid() == self.setting.process:  # a pool of threads
            return self.function(*arguments, **options)
        _, imports, randomness = self.setting.enter()
        try:
            with randomness.seeded(self.setting.task, self.number):
                return self.function(*arguments, **options)
        finally:
            imports.note_packages()


def carry_over(setting: Setting) -> None:
    numbers = count()

    def carrying(owner: Any, name: str) -> None:
        submit = getattr(owner, name)

        def submitted(pool: Any, func: Any, *arguments: Any, **options: Any) -> Any:
            return submit(pool, _Call(setting, next(numbers), func), *arguments, **options)

        setattr(owner, name, submitted)

    pool: Any = multiprocessing.pool.Pool
    for owner, name in [
        (LokyBackend, "submit"),
        (ProcessPoolExecutor, "submit"),
        (pool, "apply_async"),
    ]:
        carrying(owner, name)
    chunks = pool._guarded_task_generation

    def carried_chunks(*arguments: Any) -> Any:
        number = next(numbers)
        for job, index, function, *rest in chunks(*arguments):
            yield job, index, _Call(setting, [number, index], function), *rest

    pool._guarded_task_generation = carried_chunks
    # Left alone, how the work is cut into pieces would go by the clock and the number of cores.
    LokyBackend.compute_batch_size = lambda _: 1
    jobs, map_async = LokyBackend.effective_n_jobs, pool._map_async

    def count_jobs(backend: Any, n_jobs: int | None) -> Any:
        return max(2, jobs(backend, n_jobs)) if n_jobs and n_jobs < 0 else jobs(backend, n_jobs)

    def map_in_chunks(
        own: Any, func: Any, items: Any, mapper: Any, size: Any = None, *rest: Any
    ) -> Any:
        items = list(items)
        return map_async(own, func, items, mapper, size or len(items) // CHUNKS + 1, *rest)

    LokyBackend.effective_n_jobs, pool._map_async = count_jobs, map_in_chunks
    if "fork" in multiprocessing.get_all_start_methods():
        multiprocessing.set_start_method("fork", force=True)
