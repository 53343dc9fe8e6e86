"""The files of `build/`, made from a draft."""

import json
from contextlib import suppress
from typing import Any

from deckproof.commands.draft import Draft
from deckproof.course.paths import FRONT, NUMBERS, REVIEW, STUDENT_INDEX, DeckFiles
from deckproof.tools import quarto
from deckproof.writers.deck import Assembler
from deckproof.writers.index import front_page, student_index
from deckproof.writers.review import review_page


def deck_files(draft: Draft) -> dict[str, bytes]:
    assembler = Assembler(draft.shell, draft.embedder)
    files = {f"build/qmd/{name}": svg for name, svg in draft.plots.items()}
    for name, text in quarto.support_files(draft.bibliography).items():
        files[f"build/qmd/{name}"] = text.encode()
    for deck in draft.decks:
        slides, paths = draft.slides[deck.name], DeckFiles.of(deck.name)
        origins = {name: _origin(draft, name) for slide in slides for name, _ in slide["numbers"]}
        source = quarto.front_matter(deck.title, draft.bibliography)
        files[paths.source] = (source + "".join(page.markdown for page in deck.pages)).encode()
        files[paths.instructor] = assembler.instructor(deck, slides, origins)
        files[paths.student] = assembler.student(deck, slides)
    return files


def index_pages(draft: Draft, extras: set[str]) -> dict[str, bytes]:
    """`extras` are the PDFs and contact sheets that there are to link to."""
    return {FRONT: front_page(draft, extras), STUDENT_INDEX: student_index(draft, extras)}


def course_pages(draft: Draft, extras: set[str]) -> dict[str, bytes]:
    return index_pages(draft, extras) | {REVIEW: review_page(draft)}


def numbers(draft: Draft) -> list[dict[str, Any]]:
    return [
        {
            "deck": deck.name,
            "slide": page.slide.id,
            "name": name,
            "value": draft.values[name],
            "text": text,
        }
        for deck in draft.decks
        for page, slide in zip(deck.pages, draft.slides[deck.name], strict=True)
        for name, text in slide["numbers"]
    ]


def numbers_file(draft: Draft) -> dict[str, bytes]:
    """A build of one deck keeps the entries of the others."""
    entries, decks = numbers(draft), draft.course.decks
    if others := set(decks) - set(draft.slides):
        with suppress(OSError, ValueError, TypeError, KeyError):
            listed = json.loads((draft.course.root / NUMBERS).read_bytes())
            entries += [entry for entry in listed if entry["deck"] in others]
    entries.sort(key=lambda entry: decks.index(entry["deck"]))
    encoder = json.JSONEncoder(ensure_ascii=False)
    return {NUMBERS: ("[\n" + ",\n".join(map(encoder.encode, entries)) + "\n]\n").encode()}


def _origin(draft: Draft, name: str) -> str:
    task = draft.catalog.tasks[name.partition(".")[0]]
    inputs = f", from {', '.join(task.inputs)}" if task.inputs else ""
    return f"{name} = {draft.values[name]}\nComputed by {task.name} at {task.place}{inputs}"
