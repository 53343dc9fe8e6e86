"""The files of `build/`. Each is a key, which moves with its content, and a way to make it."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from deckproof.cache import cache_key
from deckproof.course.folder import Course
from deckproof.course.paths import FRONT, NUMBERS, REVIEW, SOURCES, STUDENT_INDEX, DeckFiles
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.look import Look
from deckproof.document.pieces import Piece
from deckproof.errors import Say, stop_on
from deckproof.files import digest
from deckproof.tools import quarto
from deckproof.writers.deck import borrowed_styles, instructor_deck, origins, student_deck
from deckproof.writers.folder import BuildFolder, Output
from deckproof.writers.index import front_page, student_index
from deckproof.writers.pacing import pacing
from deckproof.writers.qmd import SOURCES_BESIDE, quarto_source
from deckproof.writers.renderer import Renderer
from deckproof.writers.review import review_page, reviewed

NO_ANSWERS = "public-"  # starts the key of a student deck that holds none


def release_terms(course: Course, name: str) -> str:
    """Starts the key of a student deck that holds answers: the settings that say which."""
    meetings = course.settings.meetings
    so_far = meetings[: max(0, course.decks.index(name) - len(course.topics) + 1)]
    stops = [meeting.stopped_at or meeting.through for meeting in so_far]
    return digest(name in course.settings.release_answers, course.settings.topics, stops)[:8] + "-"


def render_ahead(edition: Edition, say: Say) -> None:
    """Put every deck's pieces in the cache, with one run of Quarto, and meanwhile its source."""
    pieces = (p for deck in edition.decks for p in deck.student_pieces + deck.instructor_pieces)
    with ThreadPoolExecutor(1) as pool:
        pool.map(lambda deck: quarto_source(deck, edition).make(), edition.decks)
        Renderer(edition, say).render(pieces, _looks(edition))


def _looks(edition: Edition) -> list[Look]:
    return [look for deck in edition.decks for look in deck.looks]


class Outputs:
    def __init__(self, edition: Edition, say: Say) -> None:
        self._edition, self._renderer = edition, Renderer(edition, say)
        self._renderer.render([], looks := _looks(edition))
        frames = ((self._renderer.frame(look), look) for look in looks)
        stop_on(edition.load({f: look.is_checked for frame, look in frames for f in frame.files}))
        support = quarto.support_files() | {SOURCES_BESIDE: edition.course.seen.text(SOURCES)}
        self.of_decks = {f"build/qmd/{name}": Output.of(t.encode()) for name, t in support.items()}
        for name, content in edition.media.drawn.items():
            self.of_decks[f"build/qmd/{name}"] = Output(
                edition.media.digest(name), partial(bytes, content)
            )
        self.extras: dict[str, str] = {}  # the keys of what `pdf` and `check` can add
        for deck in edition.decks:
            self.of_decks |= self._of_deck(deck)
            for extra, origin in DeckFiles.of(deck.name).extras.items():
                self.extras[extra] = self.of_decks[origin].key
        self.of_decks[NUMBERS] = Output.of(_numbers_file(edition))

    def _of_deck(self, deck: Deck) -> dict[str, Output]:
        edition, files = self._edition, DeckFiles.of(deck.name)

        frames = [self._renderer.frame(look) for look in deck.looks]
        around = [*edition.theme_files, *(file for frame in frames for file in frame.files)]
        around += (file for topic in edition.topics for file in topic.style_files if deck.plan)

        def key(kind: str, pieces: list[Piece], *more: object) -> str:
            loaded = [*around, *(file for piece in pieces for file in piece.files)]
            return cache_key(
                kind,
                [[self._renderer.frame_key(piece.look), piece.digest] for piece in pieces],
                [edition.media.digest(file.address) for file in loaded],
                [(slide.topic, own, slide.anchors) for slide, own in deck.ids.items()],
                [edition.theme, borrowed_styles(deck, edition), deck.title, more],
            )

        holding = release_terms(edition.course, deck.name) if deck.released else NO_ANSWERS
        paced, given = pacing(deck), (deck, edition, self._renderer)
        return {
            files.source: quarto_source(deck, edition),
            files.student: Output(
                holding + key("student", deck.student_pieces), partial(student_deck, *given)
            ),
            files.instructor: Output(
                key("instructor", deck.instructor_pieces, paced, origins(deck, edition)),
                partial(instructor_deck, *given),
            ),
        }

    def current_extras(self, folder: BuildFolder) -> set[str]:
        """A PDF of a deck that has changed could show an old number, or answers since withdrawn."""
        return {name for name, key in self.extras.items() if folder.holds(name, key)}

    def of_course(self, extras: set[str]) -> dict[str, Output]:
        """The pages about the whole course. `extras` are the PDFs and contact sheets to link to."""
        edition, renderer = self._edition, self._renderer
        key = cache_key(
            "course",
            [edition.tools.identity, edition.course.settings.model_dump()],
            [edition.media.digest(name) for name in edition.media.drawn],
            [
                [edition.provenance.own_notes(t), edition.provenance.versions(t)]
                for t in reviewed(edition)
            ],
            [topic.key for topic in edition.topics],
            edition.catalog.sources,
            [(source.fingerprint, source.absent) for source in edition.sources.values()],
        )
        linking = cache_key("index", key, sorted(extras))
        return {
            FRONT: Output(linking, lambda: front_page(edition, extras)),
            STUDENT_INDEX: Output(linking, lambda: student_index(edition, renderer, extras)),
            REVIEW: Output(key, lambda: review_page(edition)),
        }


def numbers(edition: Edition) -> list[dict[str, Any]]:
    return [
        {
            "deck": deck.name,
            "slide": deck.ids[slide],
            "name": n.about,
            "value": n.value,
            "text": n.text,
        }
        for deck in edition.decks
        for slide in deck.slides
        for piece in slide.for_instructor
        for n in piece.numbers
    ]


def _numbers_file(edition: Edition) -> bytes:
    """A build of one deck keeps the entries of the others."""
    entries, decks = numbers(edition), edition.course.decks
    if others := set(decks) - {deck.name for deck in edition.decks}:
        with suppress(OSError, ValueError, TypeError, KeyError):
            listed = json.loads((edition.course.root / NUMBERS).read_bytes())
            entries += [entry for entry in listed if entry["deck"] in others]
    entries.sort(key=lambda entry: decks.index(entry["deck"]))
    encoder = json.JSONEncoder(ensure_ascii=False)
    return ("[\n" + ",\n".join(map(encoder.encode, entries)) + "\n]\n").encode()
