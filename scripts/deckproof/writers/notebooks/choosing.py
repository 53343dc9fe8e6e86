"""Which of a topic's cells a deck's notebook gets. If it leaves any out, the rest are tried."""

import re
from typing import Any

from deckproof.compute.catalog import Catalog, cells_of
from deckproof.compute.runner import Runner
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.placing import Placed
from deckproof.document.topic import Topic
from deckproof.errors import Problem


def own_cells(deck: Deck, topic: Topic) -> list[Placed]:
    """Those on the deck's slides, less the one that it repeats. Inline ones alone are none."""
    slides = deck.plan.own + deck.plan.slides if deck.plan else deck.slides
    own = [
        each
        for each in _open_to_students(deck, topic)
        if each.slide < len(topic.slides) and topic.slides[each.slide] in slides
    ]
    return own if any(not each.cell.is_inline for each in own) else []


def _acting(topic: Topic) -> list[Placed]:
    """An inline expression counts if it calls something: it may draw a random number."""
    return [each for each in topic.cells if not each.cell.is_inline or "(" in each.cell.code]


def _open_to_students(deck: Deck, topic: Topic) -> list[Placed]:
    released = {index for index, slide in enumerate(topic.slides) if slide in deck.released}
    return [
        each
        for each in _acting(topic)
        if each.shown == "always" or (each.shown == "with answers" and each.slide in released)
    ]


def chosen_cells(deck: Deck, topic: Topic, edition: Edition) -> list[Placed]:
    """Its own, after those that come earlier in the topic. The cells of slides that it passes over
    join them only if the others need them."""
    own, allowed = own_cells(deck, topic), _open_to_students(deck, topic)
    so_far = _acting(topic)[: _acting(topic).index(own[-1]) + 1]
    fullest = [each for each in so_far if each in allowed]
    earlier = (e for e in fullest if e.slide < own[0].slide and not topic.slides[e.slide].extra)
    leanest = [*earlier, *own]
    if leanest != fullest and not _fault(leanest, topic, edition):
        return leanest
    private = [each for each in so_far if each not in fullest and each.position is not None]
    if private and (fault := _fault(fullest, topic, edition)):
        lines = ", ".join(str(each.cell.place.line) for each in private)
        raise Problem(
            f"the notebook of `{deck.name}` leaves out the private or hidden cells (line {lines}), "
            f"and without them {fault.message.rstrip('.')}. Move the code that later cells need "
            "to a cell on the slide; `#| include: false` keeps it off the screen.",
            fault.place,
        )
    return fullest


def _fault(cells: list[Placed], topic: Topic, edition: Edition) -> Problem | None:
    """Why these cells, run by themselves, do not show what the slides show."""
    running = [each for each in cells if each.position is not None]
    if not running:
        return None
    course, name = edition.course, cells_of(topic.name)
    catalog, setup = Catalog(course, edition.cache), edition.catalog.tasks[name].setup
    catalog.add_cells(topic.name, course.files[topic.name].file, [e.cell for e in running], setup)
    with Runner(course, catalog, edition.cache, edition.tools, lambda _: None) as runner:
        runner.compute([name])
    if failure := runner.failures.get(name):
        return Problem(f"this fails: {failure.message}", failure.place)
    for each, shown in zip(running, runner.results[name].value, strict=True):
        if _steady(shown) != _steady(edition.results[name].value[each.position]):
            return Problem("this cell shows something else than on its slide", each.cell.place)
    return None


def _steady(outputs: Any) -> str:
    """Charts are numbered through the topic."""
    return re.sub(r"-cells-chart-\d+", "", str(outputs))
