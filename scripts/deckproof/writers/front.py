"""The instructor's front page."""

from functools import partial

from deckproof.course.paths import DeckFiles
from deckproof.document.edition import Edition
from deckproof.document.pace import in_minutes, outlook, pace
from deckproof.document.slides import total
from deckproof.writers.assets import text_fonts
from deckproof.writers.pages import render_page


def front_page(edition: Edition, files: set[str]) -> bytes:
    """`files` are those in `build/` to link to."""

    def links(name: str) -> dict[str, str]:
        own = DeckFiles.of(name)
        labels = {
            own.student: "Student copy",
            own.reading: "Reading page",
            own.notebook: "Notebook",
            own.handout: "Handout PDF",
            own.booklet: "Notes booklet PDF",
            own.contact_sheet: "Contact sheet",
            own.source: "Quarto source",
        }
        return {text: file.removeprefix("build/") for file, text in labels.items() if file in files}

    def standing(name: str) -> str:
        course, copy = edition.course, edition.published.get(name)
        if not copy:
            is_draft = name in course.topics and course.topics[name].is_draft
            return "Draft" if is_draft else "Not published"
        is_cut = not copy.plan and copy.borrowed
        part = f"Published to slide {copy.count}" if is_cut else "Published"
        return f"{part}, with answers" if name in course.settings.release_answers else part

    topics = [topic for topic in edition.topics if topic.name in edition.course.topics]
    return render_page(
        "front",
        settings=edition.course.settings,
        style=text_fonts(edition.tools),
        plans=edition.plans,
        topics=topics,
        set_aside=edition.set_aside,
        minutes={topic.name: total(topic.slides) for topic in topics},
        outlook=partial(outlook, pace=pace(edition.plans)),
        in_minutes=in_minutes,
        links=links,
        standing=standing,
        counts={deck.name: deck.count for deck in edition.decks},
    )
