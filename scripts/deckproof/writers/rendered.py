"""A piece as Quarto rendered it. A filter or a template may have made private text of its own."""

from typing import NamedTuple

from deckproof.writers.dom import Element, inner, select

_HAS_CLASS = "contains(concat(' ', normalize-space(@class), ' '), ' {} ')"


class Rendered(NamedTuple):
    html: str  # with slots for what its deck adds
    notes: str = ""


def take_notes(element: Element) -> str:
    found = []
    while notes := select(element, f"(.//*[{_HAS_CLASS.format('notes')}])[1]"):
        found.append(f"<div>{inner(notes[0])}</div>")
        notes[0].drop_tree()
    return "".join(found)


def answers_in(element: Element) -> list[Element]:
    return select(element, f".//*[{_HAS_CLASS.format('answer')}]")
