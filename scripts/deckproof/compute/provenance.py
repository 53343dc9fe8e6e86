"""Where each result of a build came from, and whether what a task used is still as it was."""

import json
from functools import cached_property
from typing import Any

from deckproof.cache import Cache
from deckproof.compute import packages
from deckproof.compute.catalog import RNG, Catalog, Task
from deckproof.compute.data.datasets import Source
from deckproof.compute.inputs import Input, Used, state
from deckproof.compute.results import record
from deckproof.compute.results.record import Result
from deckproof.compute.results.stored import Stored
from deckproof.course.folder import Course
from deckproof.errors import Problem
from deckproof.files import MEGABYTE, digest

LARGE_BYTES, MAX_BYTES = MEGABYTE, 20 * MEGABYTE
ALWAYS_NAMED = {"numpy", "pandas"}


class Provenance:
    def __init__(
        self,
        course: Course,
        catalog: Catalog,
        cache: Cache,
        sources: dict[str, Source],
        results: dict[str, Result],
    ) -> None:
        self._root, self._seed = course.root, course.settings.seed
        self._catalog, self._cache, self._sources, self._results = catalog, cache, sources, results
        self._states: dict[Input, str | None] = {}
        self._entries: dict[str, Any] = {}  # where the record stands in for an experiment
        self.used: dict[str, Used] = {}
        self.large: dict[str, int] = {}

    def _state(self, used: Input) -> str | None:
        if used not in self._states:
            self._states[used] = state(used, self._root)
        return self._states[used]

    def still_holds(self, used: Used) -> bool:
        return all(self._state(each) == was for each, was in used.states.items())

    @cached_property
    def _owners(self) -> dict[str, list[str]]:
        return dict(packages.owners(self._cache))

    def used_by(self, task: Task, notes: list[Any]) -> Used:
        """From the watcher's notes. Its kind `module` was loaded, and `import` was asked for."""
        # The task may have written a file that a later one reads.
        self._states = {each: was for each, was in self._states.items() if each.kind == "package"}
        names = {
            kind: {note[1] for note in notes if note[0] == kind} for kind in ("code", "import")
        }
        ran = [module for module in self._catalog.modules.values() if module.file in names["code"]]
        ran.append(self._catalog.modules[task.module])
        imported = {name.partition(".")[0] for module in ran for name in module.imports}
        imported |= names["import"] | ALWAYS_NAMED
        used = Used({}, [])

        def add(each: Input, was: str | None, is_named: bool) -> None:
            used.states.setdefault(each, was)
            if is_named and each not in used.named:
                used.named.append(each)

        for kind, name, was, is_named in notes:
            if kind == "module" and name != "deckproof":
                for package in (Input("package", own) for own in self._owners.get(name, [])):
                    add(package, self._state(package), name in imported)
                if name not in self._owners and "site-packages" in was:  # copied there by hand
                    add(Input("file", was), self._state(Input("file", was)), False)
            elif kind in (
                "variable",
                "environment",
            ):  # as the build has them: a task may set its own
                add(Input(kind, name), self._state(Input(kind, name)), is_named)
            elif kind not in ("module", "import"):
                add(Input(kind, name), was, is_named)
        # To look for a file and then read it is one use of it.
        read = {each.name for each in used.named if each.kind in ("file", "code")}
        return Used(
            used.states, sorted(e for e in used.named if e.kind != "path" or e.name not in read)
        )

    def own_notes(self, task: Task) -> list[list[Any]]:
        """The task's inputs beyond its arguments, its packages and the modules that it imports."""
        if task.name in self._entries:
            return list(self._entries[task.name].get("used", []))
        used, tasks = self.used[task.name], self._catalog.tasks
        upstream = (tasks[name] for name in self._catalog.upstream([task.name]) if name in tasks)
        covered = {
            module.file for other in upstream for module in self._catalog.code(other).values()
        }
        return [
            record.noted(each, used.states[each], self._seed)
            for each in used.named
            if each.kind != "package"
            and not (each.kind == "code" and (each.name in covered or each.is_outside))
        ]

    def versions(self, task: Task) -> dict[str, str | None]:
        if task.name in self._entries:
            return dict(self._entries[task.name].get("packages", {}))
        used = self.used[task.name]
        return {each.name: used.states[each] for each in used.named if each.kind == "package"}

    def result(self, task: Task, stored: Stored) -> Result:
        inherited = [
            note
            for name in task.inputs
            if name in self._results
            for note in self._results[name].used
        ]
        notes = {digest(note): note for note in [*self.own_notes(task), *inherited]}
        used = sorted(notes.values(), key=str)
        size = len(json.dumps(stored)) if task.name in self._catalog.recorded else 0
        if size > MAX_BYTES:
            raise Problem(f"`{task.name}` {too_large(size)}", task.place)
        if size > LARGE_BYTES:
            self.large[task.name] = size
        origin, is_recorded = self._origin(task), task.name in self._entries
        return Result(task.name, origin, stored, used, self.versions(task), is_recorded)

    def _origin(self, task: Task) -> dict[str, Any]:
        inputs: dict[str, object] = {}
        for name in task.inputs:
            if name == RNG:
                inputs[name] = self._seed
            elif name in self._sources:
                inputs[name] = self._sources[name].fingerprint
            else:
                inputs[name] = digest(self._results[name].origin)[:16]
        return {"code": self._catalog.code_digest(task)[:16], "inputs": inputs}

    def trusted(self, task: Task) -> dict[str, Any] | None:
        """The record's entry, if it came from the task's code, whatever the data are by now."""
        entry = record.read(self._root, task.name) if task.kind != "plot" else None
        if not entry or entry["origin"].get("code") != self._origin(task)["code"]:
            return None
        self._entries[task.name] = entry
        return entry

    def stand_in(self, task: Task, source: Source) -> dict[str, Any]:
        """The record's entry for a task whose data are absent."""
        entry, cause = None, "a plot has no record"
        if task.kind != "plot":
            entry = record.read(self._root, task.name)
            fault = record.why_no_stand_in(entry, self._origin(task), self._root, self._seed)
            cause = fault and f"{record.file_of(task.name)} {fault}"
        if cause or entry is None:
            raise Problem(
                f"`{task.name}` needs the raw data, because {cause}, and {source.absent}. "
                f"{source.advice}",
                task.place,
            )
        self._entries[task.name] = entry
        return entry

    @property
    def states(self) -> set[tuple[Input, str | None]]:
        """Of every input that the build has relied on."""
        relied = {
            (Input(*note[:2]), self._state(Input(*note[:2])))
            for entry in self._entries.values()
            for note in entry.get("used", [])
        }
        return relied.union(*(used.states.items() for used in self.used.values()))

    @property
    def remarks(self) -> list[str]:
        unseen = {
            name: each.name
            for name, used in sorted(self.used.items())
            for each in used.named
            if each.kind == "unseen"
        }
        remarks = []
        for name, why in unseen.items():
            kind = self._catalog.tasks[name].kind
            advice = f'If you can name all the files that it reads, write `@{kind}(reads=["…"])`.'
            advice = (
                "Move that part into an experiment, or set `freeze: auto`."
                if kind == "cells"
                else advice
            )
            remarks.append(f"`{name}` runs at every build, because it {why}. {advice}")
        return remarks + [
            f"`{name}` {too_large(size)}" for name, size in sorted(self.large.items())
        ]


def too_large(size: int) -> str:
    return (
        f"returns {size / MEGABYTE:.1f} MB, which is too large to commit sensibly. Return a "
        "summary; a plot can take a data set directly."
    )
