"""Make every source of random numbers in a task's process start from a seed of ours."""

import os
import random
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import numpy as np

from deckproof.compute.inputs import Input
from deckproof.compute.job import global_seed
from deckproof.compute.worker.asker import Asker, callers, is_installed
from deckproof.compute.worker.watching import Watcher
from deckproof.files import digest


@dataclass(eq=False)
class _Scope:
    seed: object
    generators: Counter[str] = field(default_factory=Counter)  # made with no seed, by module
    is_own: bool = False  # whether the course's code has set a seed itself


class Randomness:
    def __init__(self, course_seed: int, watcher: Watcher) -> None:
        self._course_seed, self._watcher = course_seed, watcher
        self._scopes = [_Scope(course_seed)]
        seed_python, run_module = random.Random.seed, SourceFileLoader.exec_module
        self._seed_globals = random.seed, np.random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            seed_python(generator, self._entropy() if a is None else a, version)

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            if is_installed(loader.path):
                return run_module(loader, module)
            # What a module draws as it loads must be the same for each task that imports it.
            with self.seeded(module.__name__):
                return run_module(loader, module)

        patches: list[tuple[Any, str, Any]] = [
            (random.Random, "seed", seed),
            (random, "seed", self._setting(random.seed)),
            (np.random, "seed", self._setting(np.random.seed)),
            (np.random.bit_generator, "randbits", lambda _: self._entropy()),
            (SourceFileLoader, "exec_module", exec_module),
        ]
        for owner, name, patched in patches:
            setattr(owner, name, patched)
        if hasattr(os, "register_at_fork"):  # Python seeds `random` anew in a forked process
            forks = [0]
            os.register_at_fork(
                before=lambda: forks.append(len(forks)),
                after_in_child=lambda: self._seed_globals[0](
                    digest(self._scopes[-1].seed, forks[-1])
                ),
            )

    @contextmanager
    def seeded(self, *names: object) -> Iterator[None]:
        """Afterwards the global generators are as they were, unless the course seeded them."""
        before, scope = _states(), _Scope([self._course_seed, *names])
        self._scopes.append(scope)
        for seed in self._seed_globals:
            seed(global_seed(scope.seed))
        start = _states()
        try:
            yield
        finally:
            self._scopes.remove(scope)
            if scope.generators or (not scope.is_own and _states() != start):
                self._watcher.note(Input("seed"))
            if scope.is_own:
                self._scopes[-1].is_own = True
            else:
                random.setstate(before[0])
                np.random.set_state(before[1])  # noqa: NPY002

    def _setting(self, seed: Callable[..., None]) -> Callable[..., None]:
        def set_seed(*arguments: Any, **options: Any) -> None:
            given = [*arguments, *options.values(), None][0]
            self._scopes[-1].is_own = True
            seed(self._entropy() % 2**32 if given is None else given)

        return set_seed

    def _entropy(self) -> int:
        """For a generator that was given no seed. Each module counts its own, so that what a
        library makes cannot move the course's numbers."""
        module = next(name for name, _ in callers() if name not in (__name__, "random"))
        scope = self._scopes[-1]
        if module == "tempfile":
            return random.SystemRandom().getrandbits(128)
        if Asker.now().is_machinery:  # where tasks are forked, it was imported before they began
            return int(digest(module)[:32], 16)
        scope.generators[module] += 1
        return int(digest(scope.seed, module, scope.generators[module])[:32], 16)


def _states() -> tuple[Any, Any]:
    name, keys, *rest = np.random.get_state()  # noqa: NPY002
    return random.getstate(), (name, list(keys), *rest)
