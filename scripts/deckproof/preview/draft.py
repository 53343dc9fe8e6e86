"""A draft of one deck, or of the pages about the course, and what a browser is shown of it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from deckproof.course.media import TOKEN, Media
from deckproof.course.paths import DeckFiles
from deckproof.document.edition import Edition
from deckproof.errors import Problem, Say
from deckproof.files import digest
from deckproof.preview.sketch import MOST_SLIDES, Edit, edits_in, sketched
from deckproof.writers.deck import InstructorsDeck, origins
from deckproof.writers.folder import Output
from deckproof.writers.outputs import Outputs


class Section(NamedTuple):
    """A slide in the instructor's deck."""

    html: str  # with tokens for its files
    key: str
    content: str | None  # a digest of what its author wrote and drew; a sketch has none
    media: Media

    @classmethod
    def of(cls, html: str, written: str | None, media: Media) -> "Section":
        files = [media.token_digest(token) for token in TOKEN.findall(html)]
        return cls(
            html, digest(html, files, written is None), written and digest(written, files), media
        )


class Shown(NamedTuple):
    """A page as it should be on the screen. While `frame` stays, slides can change in place."""

    frame: str
    sections: dict[str, Section] = {}  # noqa: RUF012
    origins: dict[str, str] = {}  # noqa: RUF012

    @property
    def version(self) -> str:
        return digest(self.frame, [each.key for each in self.sections.values()], self.origins)[:16]


class Draft:
    """`name` is the deck's, or empty for the course."""

    def __init__(self, name: str, edition: Edition, say: Say) -> None:
        self._edition, outputs = edition, Outputs(edition, say)
        self._deck = next((deck for deck in edition.decks if deck.name == name), None)
        self.pages = outputs.of_decks if name else outputs.of_numbers | outputs.of_course(set())
        self.settled = {page: Shown(output.key) for page, output in self.pages.items()}
        self._live = DeckFiles.of(name).instructor
        if deck := self._deck:
            made = InstructorsDeck(deck, edition, outputs.renderer)
            self.pages[self._live] = Output("", made.page)
            sections = {
                own: Section.of(html, slide.digest if slide.topic else "", edition.media)
                for (slide, own), html in zip(deck.ids.items(), made.sections, strict=True)
            }
            frame = digest(outputs.surroundings(deck), list(sections))
            self.settled[self._live] = Shown(frame, sections, origins(deck, edition))
        self._sketches: dict[str, Section] = {}

    def shown(self, page: str) -> Shown | None:
        if settled := self.settled.get(page):
            sketches = self._sketches if page == self._live else {}
            return settled._replace(sections=settled.sections | sketches)
        return None

    def covers(self, topic: str) -> bool:
        return any(each.name == topic for each in self._edition.topics)

    @property
    def inputs(self) -> set[str]:
        """The files of the course that its tasks read."""
        used = (each for own in self._edition.provenance.used.values() for each in own.states)
        data = (source.shown for source in self._edition.sources.values())
        return {*data, *(each.name for each in used if each.kind == "file")}

    def sketch_files(self, files: set[str]) -> None:
        """From the text alone, as soon as it is saved."""
        saved = (t for t in self._edition.topics if self._deck and t.look.place.file in files)
        sketches: dict[str, Section] = {}
        with suppress(Problem):
            for topic in saved:
                sketches |= self._sketched(edits_in(topic, self._edition), self._edition)
        self._sketches = sketches

    def sketch_edition(self, newer: Edition) -> None:
        """Once the cells have run and the plots are drawn."""
        now = {slide.name: slide.with_answers for deck in newer.decks for slide in deck.slides}
        edits = [
            (slide, slide.with_answers, now[slide.name])
            for slide in (self._deck.slides if self._deck else ())
            if slide.name in now and now[slide.name].digest != slide.with_answers.digest
        ]
        with suppress(Problem):
            if 0 < len(edits) <= MOST_SLIDES:
                self._sketches = self._sketches | dict(self._sketched(edits, newer))

    def _sketched(self, edits: Iterable[Edit], edition: Edition) -> Iterator[tuple[str, Section]]:
        ids, settled = self._deck.ids if self._deck else {}, self.settled[self._live].sections
        for edit in (edit for edit in edits if edit[0] in ids):
            own = ids[edit[0]]
            edition.media.add(edit[2].files)
            if html := sketched(settled[own].html, edit, edition.tools):
                with suppress(KeyError):  # it holds a file that the newer edition has dropped
                    yield own, Section.of(html, None, edition.media)
