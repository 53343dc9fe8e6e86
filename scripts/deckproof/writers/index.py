"""The instructor's front page, and the students' index."""

from deckproof.course.paths import SOURCES, DeckFiles
from deckproof.document.edition import Edition
from deckproof.document.slides import total
from deckproof.writers.assets import text_fonts
from deckproof.writers.pages import render_page
from deckproof.writers.renderer import Renderer


def front_page(edition: Edition, extras: set[str]) -> bytes:
    def links(name: str) -> dict[str, str]:
        files = DeckFiles.of(name)
        labels = {
            files.student: "Student copy",
            files.handout: "Handout PDF",
            files.booklet: "Notes booklet PDF",
            files.contact_sheet: "Contact sheet",
            files.source: "Quarto source",
        }
        there = extras | {files.student, files.source}
        return {text: file.removeprefix("build/") for file, text in labels.items() if file in there}

    return render_page(
        "front",
        settings=edition.course.settings,
        style=text_fonts(edition.tools),
        plans=edition.plans,
        topics=edition.topics,
        minutes={t.name: total(t.slides) for t in edition.topics},
        links=links,
        counts={deck.name: len(deck.slides) for deck in edition.decks},
    )


def student_index(edition: Edition, renderer: Renderer, extras: set[str]) -> bytes:
    looks = [topic.look for topic in edition.topics if topic.look.bibliography == [SOURCES]]
    sources = renderer.frame(looks[0]).sources if looks else {}
    return render_page(
        "students",
        settings=edition.course.settings,
        style=text_fonts(edition.tools),
        plans=edition.plans,
        topics=edition.topics,
        datasets=[source.spec for source in edition.sources.values() if source.spec.citation],
        sources="\n".join(sources.values()),
        handouts={name for name in edition.course.decks if DeckFiles.of(name).handout in extras},
    )
