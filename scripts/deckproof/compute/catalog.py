"""List a course's experiments and plots, and what each needs, without running any of its Python."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from deckproof.cache import Cache, cache_key
from deckproof.compute.notebook import CellSetup
from deckproof.compute.outline import imports, outline, seemingly_defined, statements
from deckproof.course.folder import Course
from deckproof.errors import Place, Problem, nearest
from deckproof.files import digest, files_under, read_source

PACKAGE = "figures"
RNG = "rng"


class Cell(NamedTuple):
    """A code cell or an inline expression, and where its first line stands."""

    code: str
    place: Place
    is_inline: bool = False
    may_fail: bool = False


@dataclass(frozen=True)
class Task:
    name: str
    kind: str
    module: str
    inputs: list[str]
    place: Place
    cells: tuple[Cell, ...] = ()
    setup: CellSetup = CellSetup()  # noqa: RUF009


@dataclass(frozen=True)
class Module:
    file: str
    source: str
    imports: list[str]
    fault: Problem | None = None


class Catalog:
    def __init__(self, course: Course, cache: Cache) -> None:
        self.modules: dict[str, Module] = {}
        self.tasks: dict[str, Task] = {}
        self._digests: dict[str, str] = {}
        self.faults: dict[str, Problem] = {}  # of tasks that cannot even start
        self._datasets = course.datasets
        self._optional: set[tuple[str, str]] = set()  # the arguments that have defaults
        for path in files_under(course.root / PACKAGE):
            if path.suffix == ".py":
                file = path.relative_to(course.root).as_posix()
                self._add(file, read_source(course.root, file), cache)
        self.experiments = [t.name for t in self.tasks.values() if t.kind == "experiment"]
        self.recorded = list(self.experiments)
        self.plots = [t.name for t in self.tasks.values() if t.kind == "plot"]
        self._check_inputs()

    def _add(self, file: str, source: str, cache: Cache) -> None:
        module = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        key = cache_key("outline", file, source)
        try:
            imported, defined = cache.keep(key, lambda: outline(file, source))
            self.modules[module] = Module(file, source, imported)
        except Problem as problem:  # it stops only what needs this module
            defined = seemingly_defined(source)
            self.modules[module] = Module(file, source, [], problem)
            self.faults |= {each.name: problem for each in defined}
        for name, kind, line, inputs, optional in defined:
            self._optional |= {(name, given) for given in optional}
            if name in self.tasks or name in self._datasets or name == RNG:
                other = self.tasks[name].place if name in self.tasks else "a data set or `rng`"
                raise Problem(f"the name `{name}` is taken by {other}.", Place(file, line))
            self.tasks[name] = Task(name, kind, module, list(inputs), Place(file, line))

    def add_cells(self, topic: str, file: str, cells: list[Cell], setup: CellSetup) -> str:
        """A topic's cells are one more experiment, which takes whatever its code names."""
        name, texts, imported = cells_of(topic), [], set[str]()
        for cell in cells:
            kind = "inline" if cell.is_inline else "cell that may fail" if cell.may_fail else "cell"
            texts.append(f"# %% {kind}\n{cell.code}\n")
            with suppress(Problem):  # running the cell will say so
                imported.update(imports(statements(cell.code), ""))
        self.modules[name] = Module(f"{file}-cells", "\n".join(texts), sorted(imported))
        words = {word for cell in cells for word in re.findall(r"(?<![\w.\"'])\w+", cell.code)}
        inputs = [given for given in [*self.experiments, *self._datasets, RNG] if given in words]
        place = Place(self.modules[name].file, 1)
        self.tasks[name] = Task(name, "cells", name, inputs, place, tuple(cells), setup)
        self.experiments.append(name)
        # A plain topic's pictures would swell the record, which only absent data call for.
        if setup.is_checked or set(inputs) & set(self._datasets):
            self.recorded.append(name)
        return name

    def _check_inputs(self) -> None:
        known = [*self.experiments, *self._datasets, RNG]
        for task in self.tasks.values():
            for name in [name for name in task.inputs if name not in known]:
                if (task.name, name) not in self._optional:
                    message = f"the argument `{name}` must name a data set, an experiment or `rng`."
                    self.faults[task.name] = Problem(
                        f"{message} {nearest(name, known)}", task.place
                    )
                task.inputs.remove(name)
        try:
            TopologicalSorter({t.name: t.inputs for t in self.tasks.values()}).prepare()
        except CycleError as error:
            circle = error.args[1]
            message = f"these experiments need each other: {' → '.join(circle)}."
            raise Problem(message, self.tasks[circle[0]].place) from None

    @property
    def sources(self) -> dict[str, str]:
        return {module.file: module.source for module in self.modules.values()}

    def upstream(self, names: Iterable[str]) -> list[str]:
        """The names, after all that they are computed from: experiments, data sets and `rng`."""
        found: dict[str, None] = {}

        def visit(name: str) -> None:
            if name not in found:
                for needed in self.tasks[name].inputs if name in self.tasks else []:
                    visit(needed)
                found[name] = None

        for name in names:
            visit(name)
        return list(found)

    def code(self, task: Task) -> dict[str, Module]:
        """The task's module first, then each course module that it imports, however indirectly."""
        found: dict[str, Module] = {}
        waiting, seen = [task.module], {""}
        while waiting:
            if (name := waiting.pop(0)) not in seen:
                seen.add(name)
                if name in self.modules:
                    found[name] = self.modules[name]
                    waiting += found[name].imports
                waiting.append(name.rpartition(".")[0])
        return found

    def code_digest(self, task: Task) -> str:
        if task.module not in self._digests:
            sources = {name: module.source for name, module in self.code(task).items()}
            self._digests[task.module] = digest(sources)
        return self._digests[task.module]


def cells_of(topic: str) -> str:
    """The name of the task that runs them."""
    return f"{topic}-cells"
