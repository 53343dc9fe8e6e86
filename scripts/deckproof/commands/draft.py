"""The pipeline, from a course's folder to finished slides in memory. It writes only the cache."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deckproof.cache import Cache
from deckproof.compute.catalog import Catalog
from deckproof.compute.datasets import Source
from deckproof.compute.record import Result
from deckproof.compute.runner import Runner
from deckproof.course.folder import Course
from deckproof.course.paths import MACROS, SOURCES
from deckproof.document import numerals
from deckproof.document.decks import Deck, meeting_deck, topic_deck
from deckproof.document.meetings import Plan, plan_meetings
from deckproof.document.slides import Slide
from deckproof.document.topics import Topic, read_topics
from deckproof.errors import Place, Problem, Say, nearest, stop_on
from deckproof.files import read_source
from deckproof.template.helpers import plot_file
from deckproof.tools.install import find_tools
from deckproof.writers.embed import Embedder
from deckproof.writers.renderer import Renderer

if TYPE_CHECKING:
    from deckproof.writers.finish import Finished
    from deckproof.writers.frame import Shell


@dataclass
class Draft:
    course: Course
    catalog: Catalog
    cache: Cache
    sources: dict[str, Source]
    results: dict[str, Result]
    topics: list[Topic]
    plans: list[Plan]
    decks: list[Deck]
    bibliography: str
    shell: "Shell"
    slides: dict[str, list["Finished"]]  # by deck
    plots: dict[str, bytes]  # by file name
    typed_numbers: list[Problem]

    @cached_property
    def values(self) -> dict[str, Any]:
        return {name: value for topic in self.topics for name, value in topic.values.items()}

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self.course.root, self.plots)

    def finished(self, topic: Topic) -> list[tuple[Slide, "Finished"]]:
        """Each of a topic's own slides, with its finished form."""
        return list(zip(topic.slides, self.slides[topic.name][1:], strict=True))

    @property
    def remarks(self) -> list[str]:
        """What the instructor should know about a build that succeeded."""
        recorded = sum(result.recorded for result in self.results.values())
        remarks = [
            f"Used the record in data/results/ for {recorded} of {len(self.results)} experiments: "
            f"{source.shown} is absent and {source.absent}."
            for source in self.sources.values()
            if source.absent
        ]
        return remarks + [
            f"The meeting `{p.meeting.name}` {p.warning}" for p in self.plans if p.warning
        ]


def make_draft(
    root: Path, cache: Cache, say: Say, only: str | None = None, allow_typed: bool = False
) -> Draft:
    """Every deck, or `only` one with just the experiments that it needs."""
    course = Course(root)
    if only and only not in course.decks:
        raise Problem(f"no deck is called `{only}`. {nearest(only, course.decks)}")
    catalog, tools = Catalog(course, cache), find_tools(say)
    macros, bibliography = read_source(root, MACROS, ""), read_source(root, SOURCES, "")
    with Runner(course, catalog, cache, tools, say) as runner:
        names = [only] if only and only in course.topics else list(course.topics)
        topics = read_topics(
            names, course, catalog, runner, cache, [] if only else catalog.experiments
        )
        typed = [problem for topic in topics for problem in topic.typed_numbers] + _typed_in(macros)
        if not allow_typed:
            stop_on(typed)
        plans = [] if only in course.topics else plan_meetings(course, topics)
        decks = [topic_deck(course, t) for t in topics] + [meeting_deck(course, p) for p in plans]
        decks = [deck for deck in decks if only in (None, deck.name)]
        shell, slides = Renderer(tools, cache, macros, bibliography).render(decks, say)
        plots = _plots(topics, runner)
    return Draft(
        course=course,
        catalog=catalog,
        cache=cache,
        sources=runner.sources,
        results=runner.results,
        topics=topics,
        plans=plans,
        decks=decks,
        bibliography=bibliography,
        shell=shell,
        slides=slides,
        plots=plots,
        typed_numbers=typed,
    )


def _typed_in(macros: str) -> list[Problem]:
    return [
        numerals.complaint(line[start:end], Place(MACROS, number, start + 1))
        for number, line in enumerate(macros.split("\n"), 1)
        for start, end in numerals.in_math(line)
    ]


def _plots(topics: list[Topic], runner: Runner) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for topic in topics:
        for name, expected in topic.frame_counts.items():
            frames = runner.frames(name)
            if len(frames) != expected:
                raise Problem(
                    f"`{name}` draws {len(frames)} frames, but the topic `{topic.name}` shows "
                    f"{expected}. A figure takes one, and a slider one for each item of its list.",
                    runner.catalog.tasks[name].place,
                )
            files |= {plot_file(name, index): svg.encode() for index, svg in enumerate(frames)}
    return files
