"""The stages from a course's folder to its decks in memory. They write only to the cache."""

from collections.abc import Callable
from pathlib import Path

from deckproof.cache import Cache
from deckproof.compute.catalog import Catalog
from deckproof.compute.runner import Runner
from deckproof.course import media
from deckproof.course.folder import Course
from deckproof.document.decks import Deck, meeting_deck, topic_deck
from deckproof.document.meetings import Plan, plan_meetings
from deckproof.document.reading import Topic
from deckproof.document.slides import Slide
from deckproof.document.topics import TopicReader
from deckproof.document.tree import marks
from deckproof.errors import Problem, Say, nearest, noting, stop_on
from deckproof.template.helpers import plot_file
from deckproof.tools.install import find_tools


class Draft:
    def __init__(self, runner: Runner, topics: list[Topic], bibliography: str) -> None:
        self.course, self.catalog = runner.course, runner.catalog
        self.cache, self.tools = runner.cache, runner.tools
        self.sources, self.results = runner.sources, runner.results
        self.provenance = runner.provenance
        self.topics, self.bibliography, self.theme = topics, bibliography, ""
        self.typed_numbers = [problem for topic in topics for problem in topic.typed_numbers]
        self.plans: list[Plan] = []
        self.decks: list[Deck] = []
        self.media: dict[str, str | None] = {}  # a hash of each file that is embedded
        self.images: dict[str, str] = {}  # their files, by the name that a slide gives
        self.plots = {name: drawn for topic in topics for name, drawn in topic.pictures.items()}

    @property
    def slides(self) -> list[Slide]:
        return [slide for topic in self.topics for slide in topic.slides]

    def picture(self, name: str) -> bytes:
        return self.plots.get(name) or (self.course.root / self.images[name]).read_bytes()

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
        remarks += self.provenance.remarks
        remarks += (f"The meeting `{p.meeting.name}` {p.warning}" for p in self.plans if p.warning)
        return remarks


def make_draft(
    root: Path,
    cache: Cache,
    say: Say,
    only: list[str] | None = None,
    allow_typed: bool = False,
    meanwhile: Callable[[Draft], object] | None = None,
) -> Draft:
    """Every deck, or `only` some with just the experiments that they need. `meanwhile` gets the
    draft as soon as its decks are cut, while the plots are still being drawn."""
    course = Course(root)
    for name in set(only or []) - set(course.decks):
        raise Problem(f"no deck is called `{name}`. {nearest(name, course.decks)}")
    catalog, tools, wanted = Catalog(course, cache), find_tools(say), only or course.decks
    has_meetings = not set(wanted) <= set(course.topics)
    with Runner(course, catalog, cache, tools, say) as runner:
        reader = TopicReader(runner)
        names = list(course.topics) if has_meetings else wanted
        topics = reader.read(names, also=[] if only else catalog.experiments)
        draft = Draft(runner, topics, reader.bibliography)
        draft.typed_numbers += reader.typed_numbers
        problems = [problem for topic in topics for problem in topic.problems]
        _find_media(draft, problems)
        if has_meetings and all(topic.slides for topic in topics):
            with noting(problems):
                draft.plans = plan_meetings(course, topics)
        stop_on(problems if allow_typed else draft.typed_numbers + problems)
        decks = [topic_deck(course, topic) for topic in topics]
        decks += [meeting_deck(course, plan) for plan in draft.plans]
        draft.decks = [deck for deck in decks if deck.name in wanted]
        if meanwhile:
            meanwhile(draft)
        _collect_plots(draft, runner)
    return draft


def _find_media(draft: Draft, problems: list[Problem]) -> None:
    root = draft.course.root
    with noting(problems):
        draft.theme = media.theme(root, draft.media)
    pieces = (piece for slide in draft.slides for piece in slide.for_instructor)
    for image in (image for piece in pieces for image in piece.images if not image.mark):
        with noting(problems):
            draft.images[image.text] = media.find(
                root, "deck/topics", image.text, image.place, draft.media
            )


def _collect_plots(draft: Draft, runner: Runner) -> None:
    problems: list[Problem] = []
    for figure in (figure for slide in draft.slides for figure in slide.plots):
        name, shown = figure.attributes["data-plot"], len(marks([figure], "image"))
        with noting(problems):
            frames = runner.frames(name)
            draft.plots |= {plot_file(name, i): svg.encode() for i, svg in enumerate(frames)}
            if len(frames) != shown:
                raise Problem(
                    f"`{name}` draws {len(frames)} frames, but {figure.place} shows {shown}. A "
                    "figure takes one, and a slider one for each item of its list.",
                    draft.catalog.tasks[name].place,
                )
    stop_on(problems)
