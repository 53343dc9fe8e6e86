"""The files of `build/`. Each is a key, which moves with its content, and a way to make it."""

import json
from contextlib import suppress
from functools import partial

from deckproof.cache import cache_key
from deckproof.course.paths import FRONT, NUMBERS, SOURCES, STUDENT_INDEX, DeckFiles
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.pieces import Piece
from deckproof.document.publication import Holding
from deckproof.errors import Say
from deckproof.tools import quarto
from deckproof.writers.ahead import ready_renderer
from deckproof.writers.deck import InstructorsDeck, origins, student_deck
from deckproof.writers.folder import BuildFolder, Output
from deckproof.writers.front import front_page
from deckproof.writers.index import student_index
from deckproof.writers.ink import published_ink
from deckproof.writers.notebooks.notebook import notebook, notebook_inputs, topics_with_cells
from deckproof.writers.numbers import numbers_file
from deckproof.writers.pacing import pacing
from deckproof.writers.qmd import SOURCES_BESIDE, quarto_source
from deckproof.writers.readable import reading_page
from deckproof.writers.review.pages import review_pages


def holdings(folder: BuildFolder) -> dict[str, Holding]:
    """What the students' files hold. It is written in front of each one's key."""
    found = {}
    for file, (key, _) in folder.made.items():
        if file.startswith("build/student/") and file != STUDENT_INDEX:
            found[file] = Holding("", {}, "")  # which nothing permits
            with suppress(ValueError, TypeError):
                found[file] = Holding(*json.loads(key.rpartition(" ")[0]))
    return found


class Outputs:
    def __init__(self, edition: Edition, say: Say) -> None:
        self._edition, self.renderer = edition, ready_renderer(edition, say, [])
        support = quarto.support_files() | {SOURCES_BESIDE: edition.course.seen.text(SOURCES)}
        self.of_decks = {f"build/qmd/{name}": Output.of(t.encode()) for name, t in support.items()}
        for name, content in edition.media.drawn.items():
            self.of_decks[f"build/qmd/{name}"] = Output(
                edition.media.digest(name), partial(bytes, content)
            )
        self.extras: dict[str, str] = {}  # the keys of what `pdf` and `check` can add
        for deck in edition.decks:
            self.of_decks |= self._for_instructor(deck)
        for deck in edition.published.values():
            self.of_decks |= self._for_students(deck)
        for deck in edition.decks:
            extras = DeckFiles.of(deck.name).extras.items()
            self.extras |= {
                e: self.of_decks[page].key for e, page in extras if page in self.of_decks
            }

    def surroundings(self, deck: Deck) -> str:
        """The key of all that a deck has besides its slides."""
        edition = self._edition
        loaded = [*edition.theme_files, *(file for t in deck.borrowed for file in t.style_files)]
        loaded += (file for look in deck.looks for file in self.renderer.frame(look).files)
        return cache_key(
            "surroundings",
            [edition.tools.identity, [look.key for look in deck.looks]],
            [edition.media.digest(file.address) for file in loaded],
            [edition.theme, [topic.styles for topic in deck.borrowed], deck.title],
        )

    def _key(self, kind: str, deck: Deck, pieces: list[Piece], *more: object) -> str:
        return cache_key(
            kind,
            [[piece.look.key, piece.digest] for piece in pieces],
            [self._edition.media.digest(file.address) for piece in pieces for file in piece.files],
            [(slide.topic, own, slide.anchors) for slide, own in deck.ids.items()],
            [self.surroundings(deck), more],
        )

    def _for_instructor(self, deck: Deck) -> dict[str, Output]:
        edition, files = self._edition, DeckFiles.of(deck.name)
        key = self._key(
            "instructor",
            deck,
            deck.instructor_pieces,
            pacing(deck),
            origins(deck, edition),
            deck.name,
        )
        return {
            files.source: quarto_source(deck, edition),
            files.instructor: Output(
                key, lambda: InstructorsDeck(deck, edition, self.renderer).page()
            ),
        }

    def _for_students(self, deck: Deck) -> dict[str, Output]:
        edition, files = self._edition, DeckFiles.of(deck.name)
        holding, given = Holding.of(deck, edition.course), (deck, edition, self.renderer)
        ink = [(slide.name, repr(own)) for slide, own in published_ink(deck, edition).items()]
        key = self._key("student", deck, deck.student_pieces, deck.withheld, ink)
        outputs = {
            files.student: Output(f"{json.dumps(holding)} {key}", partial(student_deck, *given)),
            files.reading: Output(f"{json.dumps(holding)} {key}", partial(reading_page, *given)),
        }
        is_released = deck.name in edition.course.settings.release_notebooks
        if is_released and topics_with_cells(deck, edition):
            holding = holding._replace(is_notebook=True)
            key = cache_key("notebook", key, notebook_inputs(deck, edition))
            make = partial(notebook, deck, edition)
            outputs[files.notebook] = Output(f"{json.dumps(holding)} {key}", make)
        return outputs

    @property
    def of_numbers(self) -> dict[str, Output]:
        return {NUMBERS: Output.of(numbers_file(self._edition))}

    def current_extras(self, folder: BuildFolder) -> set[str]:
        """A PDF of a deck that has changed could show an old number, or answers since withdrawn."""
        return {name for name, key in self.extras.items() if folder.holds(name, key)}

    def of_course(self, extras: set[str]) -> dict[str, Output]:
        """The pages about the whole course. `extras` are the PDFs and contact sheets to link to."""
        edition, renderer = self._edition, self.renderer
        key = cache_key(
            "course",
            [edition.tools.identity, edition.course.settings.model_dump()],
            [edition.media.digest(name) for name in edition.media.drawn],
            [topic.key for topic in edition.topics],
            [record.seconds for _, record in edition.course.classes.values()],
            [str(topic.problems[0]) for topic in edition.set_aside],
            [(source.fingerprint, source.absent) for source in edition.sources.values()],
        )
        files = extras | set(self.of_decks)
        linking = cache_key("index", key, sorted(files))
        decks = {d.name: self.of_decks[DeckFiles.of(d.name).instructor].key for d in edition.decks}
        return review_pages(edition, renderer, decks) | {
            FRONT: Output(linking, lambda: front_page(edition, files)),
            STUDENT_INDEX: Output(linking, lambda: student_index(edition, renderer, files)),
        }
