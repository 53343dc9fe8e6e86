"""Write the notebook: for each topic, what its cells are given, and then the cells."""

import json
from collections.abc import Iterator

from deckproof.compute.catalog import cells_of
from deckproof.document import audience
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.placing import Placed
from deckproof.document.topic import Topic
from deckproof.document.tree import plain
from deckproof.writers.markdown import escaped
from deckproof.writers.notebooks.cells import JupyterCell, code_cell, text_cell
from deckproof.writers.notebooks.choosing import chosen_cells, own_cells
from deckproof.writers.notebooks.setup import SetUp

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def topics_with_cells(deck: Deck, edition: Edition) -> list[Topic]:
    topics = {topic.name: topic for topic in edition.topics}
    names = {slide.topic: None for slide in deck.slides if slide.topic}
    return [topics[name] for name in names if own_cells(deck, topics[name])]


def notebook_inputs(deck: Deck, edition: Edition) -> list[object]:
    """What the notebook depends on besides the deck's slides."""
    topics = topics_with_cells(deck, edition)
    needed = edition.catalog.upstream(cells_of(topic.name) for topic in topics)
    used = [edition.provenance.used.get(name) for name in needed]
    return [
        [(topic.key, topic.cells) for topic in topics],
        [sorted(map(str, each.states.items())) for each in used if each],
        [source for file, source in edition.catalog.sources.items() if file.endswith(".py")],
        [edition.sources[name].key for name in needed if name in edition.sources],
        edition.course.settings.seed,
    ]


def notebook(deck: Deck, edition: Edition) -> bytes:
    topics = topics_with_cells(deck, edition)
    lead = "The code of these slides. Run the cells from top to bottom."
    cells = [text_cell(f"# {escaped(deck.title)}\n\n{lead}")]
    for topic in topics:
        chosen = chosen_cells(deck, topic, edition)
        cells += (
            [text_cell(f"# {escaped(topic.title)}")]
            if topics[1:] and topic.name != deck.name
            else []
        )
        cells += SetUp(topic, chosen, edition).cells()
        cells += _by_slide(topic, chosen, own_cells(deck, topic))
    whole = {
        "cells": [cell | {"id": f"cell-{index}"} for index, cell in enumerate(cells)],
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return (json.dumps(whole, indent=1, ensure_ascii=False) + "\n").encode()


def _by_slide(topic: Topic, chosen: list[Placed], own: list[Placed]) -> Iterator[JupyterCell]:
    last = ""
    for each in chosen:
        title = plain(audience.for_students(topic.slides[each.slide].nodes[:1]))
        title = title if each in own else "Code from other slides, which later cells may need"
        if title not in ("", last):
            yield text_cell(f"## {escaped(title)}")
        last, code = title, each.cell.code.strip("\n")
        if each.position is None:  # it is only shown
            yield text_cell("\n".join(f"    {line}" for line in code.split("\n")))
        else:
            yield code_cell(code, ["raises-exception"] if each.cell.may_fail else [])
