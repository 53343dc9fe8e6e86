"""The list of every number that the decks show."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from deckproof.course.paths import NUMBERS
from deckproof.document.edition import Edition


def numbers(edition: Edition) -> Iterator[dict[str, Any]]:
    for deck in edition.decks:
        for slide, own in deck.ids.items():
            where = {"deck": deck.name, "slide": own}
            for mark in (mark for piece in slide.for_instructor for mark in piece.numbers):
                yield where | {"name": mark.about, "value": mark.value, "text": mark.text}
            for plot in slide.plot_names:
                for drawn in (each for each in edition.figure_numbers[plot] if each.name):
                    entry = {"name": drawn.name, "value": drawn.value, "text": drawn.text}
                    yield where | entry | {"figure": plot, "frames": drawn.frames}


def numbers_file(edition: Edition) -> bytes:
    """A build of one deck keeps the entries of the others."""
    entries, decks = list(numbers(edition)), edition.course.decks
    if others := set(decks) - {deck.name for deck in edition.decks}:
        with suppress(OSError, ValueError, TypeError, KeyError):
            listed = json.loads((edition.course.root / NUMBERS).read_bytes())
            entries += [entry for entry in listed if entry["deck"] in others]
    entries.sort(key=lambda entry: decks.index(entry["deck"]))
    encoder = json.JSONEncoder(ensure_ascii=False)
    return ("[\n" + ",\n".join(map(encoder.encode, entries)) + "\n]\n").encode()
