"""Where on the review pages a name leads: to the line that sets it, and to a claim's test."""

from urllib.parse import quote

from deckproof.compute.catalog import Task
from deckproof.compute.setters import Setter, Setters, Test
from deckproof.document.edition import Edition
from deckproof.errors import Place
from deckproof.template.placeholders import Mark


def code_page(file: str) -> str:
    """From the review's folder."""
    return f"code/{file.replace('/', '.')}.html"


class Sources:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._setters = edition, dict[str, Setters]()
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
        if own not in self._setters:
            modules = list(edition.catalog.code(task).values())
            stored = edition.results[own].stored
            self._setters[own] = Setters(task, modules, stored, edition.seen[own])
        return self._setters[own].of(name)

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
