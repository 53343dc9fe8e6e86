"""Where on the review pages a name leads: to the line that sets it, and to a claim's test."""

from urllib.parse import quote

from deckproof.cache import cache_key
from deckproof.compute.catalog import Task
from deckproof.compute.setters import Setter, Setters, Test
from deckproof.document.edition import Edition
from deckproof.errors import Place
from deckproof.template.placeholders import Mark


def code_page(file: str) -> str:
    """From the review's folder."""
    return f"code/{file.replace('/', '.')}.html"


class Links:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._finders = edition, dict[str, Setters]()
        self._known: dict[str, tuple[str, dict[str, Setter]]] = {}  # with its key in the cache
        self._added: set[str] = set()
        self._files = edition.catalog.sources

    def setter(self, name: str) -> Setter | None:
        """Of a part of a result. A data set has none."""
        edition, name = self._edition, name.removesuffix(" | length")
        own, _, path = name.partition(".")
        if not (task := edition.catalog.tasks.get(own)):
            return None
        if task.kind == "cells":
            cell = task.cells[int(path)]
            return Setter(cell.place, Test(cell.code, {}))
        if own not in self._known:
            about = edition.catalog.code_digest(task), edition.digests[own]
            key = cache_key("setters", own, about, list(edition.seen[own].values()))
            self._known[own] = key, edition.cache.get(key) or {}
        key, known = self._known[own]
        if name not in known:
            known[name] = self._finder(task).of(name)
            self._added.add(own)
        return known[name]

    def _finder(self, task: Task) -> Setters:
        if task.name not in self._finders:
            edition, modules = self._edition, list(self._edition.catalog.code(task).values())
            stored, seen = edition.results[task.name].stored, edition.seen[task.name]
            self._finders[task.name] = Setters(task, modules, stored, seen)
        return self._finders[task.name]

    def keep(self) -> None:
        """So that the next build need not read the code again."""
        for name in self._added:
            self._edition.cache.put(*self._known[name])

    def test(self, claim: Mark) -> Test:
        """That of its field, or the comparison that the topic makes."""
        if claim.about not in claim.trace.inputs:
            return Test(claim.about, {})
        setter = self.setter(claim.about)
        return (setter and setter.test) or Test("", {})

    def line(self, place: Place) -> str:
        """An address, or nothing for a file that has no page."""
        return (
            f"{quote(code_page(place.file))}#line-{place.line}" if place.file in self._files else ""
        )

    def card(self, task: Task) -> str:
        return f"{quote(code_page(task.place.file))}#task-{quote(task.name)}"
