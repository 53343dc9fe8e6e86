"""An edition is a course's decks in memory. The stages that make one write only to the cache."""

from collections.abc import Callable
from pathlib import Path

from deckproof.cache import Cache
from deckproof.compute.catalog import Catalog
from deckproof.compute.runner import Runner
from deckproof.course import addresses
from deckproof.course.folder import Course
from deckproof.course.media import Media, Reference, tokens_for
from deckproof.course.paths import THEME
from deckproof.document.decks import Deck, meeting_deck, topic_deck
from deckproof.document.meetings import Plan, plan_meetings
from deckproof.document.slides import Slide
from deckproof.document.topic import Topic
from deckproof.document.topics import TopicReader
from deckproof.document.tree import marks
from deckproof.errors import Place, Problem, Say, nearest, noting, stop_on
from deckproof.template.helpers import plot_file
from deckproof.tools.install import find_tools


class Edition:
    def __init__(self, runner: Runner, topics: list[Topic], media: Media) -> None:
        self.course, self.catalog = runner.course, runner.catalog
        self.cache, self.tools = runner.cache, runner.tools
        self.sources, self.results = runner.sources, runner.results
        self.provenance = runner.provenance
        self.topics, self.media = topics, media
        self.recorded = {n: r for n, r in self.results.items() if n in self.catalog.recorded}
        self.typed_numbers = [problem for topic in topics for problem in topic.typed_numbers]
        self.findings = [problem for topic in topics for problem in topic.findings]
        self.plans: list[Plan] = []
        self.decks: list[Deck] = []
        self.theme, self.theme_files = "", list[Reference]()

    @property
    def slides(self) -> list[Slide]:
        return [slide for topic in self.topics for slide in topic.slides]

    def load(self, files: dict[Reference, bool]) -> list[Problem]:
        """Each is given with whether its topic is checked. Returns what stops the build."""
        faults = self.media.add(files)
        self.findings += (problem for file, problem in faults.items() if not files[file])
        return [problem for file, problem in faults.items() if files[file]]


def make_edition(
    root: Path,
    cache: Cache,
    say: Say,
    only: list[str] | None = None,
    allow_typed: bool = False,
    meanwhile: Callable[[Edition], object] | None = None,
    may_fetch: Callable[[str], bool] = lambda _: False,
) -> Edition:
    """Every deck, or `only` some with just the experiments that they need. `meanwhile` gets the
    edition as soon as its decks are cut, while the plots are still being drawn. `may_fetch`
    says which remote files to ask for, of those that the course does not hold yet."""
    course = Course(root)
    for name in set(only or []) - set(course.decks):
        raise Problem(f"no deck is called `{name}`. {nearest(name, course.decks)}")
    catalog, tools, wanted = Catalog(course, cache), find_tools(say), only or course.decks
    has_meetings = not set(wanted) <= set(course.topics)
    with Runner(course, catalog, cache, tools, say) as runner:
        reader = TopicReader(runner)
        names = list(course.topics) if has_meetings else wanted
        topics = reader.read(names, also=[] if only else catalog.experiments)
        edition = Edition(runner, topics, Media(course.seen, may_fetch))
        edition.typed_numbers += reader.typed_numbers
        problems = [problem for topic in topics for problem in topic.problems]
        problems += _find_media(edition)
        if has_meetings and all(topic.slides or not topic.problems for topic in topics):
            with noting(problems):
                edition.plans = plan_meetings(course, topics)
        stop_on(problems if allow_typed else edition.typed_numbers + problems)
        decks = [topic_deck(course, topic) for topic in topics]
        decks += [meeting_deck(course, plan) for plan in edition.plans]
        edition.decks = [deck for deck in decks if deck.name in wanted]
        made = (slide for deck in edition.decks for slide in deck.slides if not slide.topic)
        stop_on(edition.load({f: s.look.is_checked for s in made for f in s.with_answers.files}))
        if meanwhile:
            meanwhile(edition)
        _collect_plots(edition, runner)
    return edition


def _find_media(edition: Edition) -> list[Problem]:
    files: dict[Reference, bool] = {}
    for topic in edition.topics:
        edition.media.drawn |= topic.files
        own = [f for slide in topic.slides for piece in slide.for_instructor for f in piece.files]
        files |= dict.fromkeys([*own, *topic.style_files], topic.look.is_checked)
    css, found = edition.course.seen.text(THEME), list[Reference]()
    edition.theme = addresses.in_css(css, tokens_for(found, Place(THEME), "deck", "deck"))
    edition.theme = edition.theme.replace("</", "<\\/")
    for file in found:
        line = css.count("\n", 0, max(0, css.find(Path(file.address).name))) + 1
        edition.theme_files.append(file._replace(place=Place(THEME, line)))
    return edition.load(files | dict.fromkeys(edition.theme_files, True))


def _collect_plots(edition: Edition, runner: Runner) -> None:
    problems: list[Problem] = []
    for figure in (figure for slide in edition.slides for figure in slide.plots):
        name, shown = figure.attributes["data-plot"], len(marks([figure], "image"))
        with noting(problems):
            frames = runner.frames(name)
            edition.media.drawn |= {
                plot_file(name, i): svg.encode() for i, svg in enumerate(frames)
            }
            if len(frames) != shown:
                raise Problem(
                    f"`{name}` draws {len(frames)} frames, but {figure.place} shows {shown}. A "
                    "figure takes one, and a slider one for each item of its list.",
                    edition.catalog.tasks[name].place,
                )
    stop_on(problems)
