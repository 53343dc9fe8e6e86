"""An edition is a course's decks in memory. The stages that make one write only to the cache."""

from collections.abc import Callable
from pathlib import Path

from deckproof.cache import Cache
from deckproof.compute.catalog import Catalog, cells_of
from deckproof.compute.results.record import Result
from deckproof.compute.runner import Runner
from deckproof.course import addresses
from deckproof.course.folder import Course
from deckproof.course.media import Media, Reference, tokens_for
from deckproof.course.paths import THEME
from deckproof.document.decks import Deck, meeting_deck, topic_deck
from deckproof.document.meetings import Planner
from deckproof.document.plans import Plan
from deckproof.document.publication import Holding, Publication
from deckproof.document.shelf import Shelf
from deckproof.document.slides import Slide
from deckproof.document.topic import Topic
from deckproof.document.topics import TopicReader
from deckproof.document.tree import marks
from deckproof.errors import Place, Problem, Say, nearest, noting, stop_on
from deckproof.template.helpers import plot_file
from deckproof.tools.install import find_tools


class Edition:
    """`topics` are those that its decks draw on, and then the meetings' own slides."""

    def __init__(self, runner: Runner, topics: list[Topic], media: Media) -> None:
        self.course, self.catalog = runner.course, runner.catalog
        self.cache, self.tools = runner.cache, runner.tools
        self.sources, self.results = runner.sources, runner.results
        self.provenance, self.failures = runner.provenance, runner.failures
        self.topics, self.media = topics, media
        self.typed_numbers = [problem for topic in topics for problem in topic.typed_numbers]
        self.findings = [problem for topic in topics for problem in topic.findings]
        self.set_aside: list[Topic] = []  # drafts that have faults
        self.plans: list[Plan] = []
        self.decks: list[Deck] = []
        self.published: dict[str, Deck] = {}  # the students' copies
        self.withdrawn: list[str] = []  # see `make_edition`
        self.theme, self.theme_files = "", list[Reference]()

    @property
    def recorded(self) -> dict[str, Result]:
        return {name: r for name, r in self.results.items() if name in self.catalog.recorded}

    @property
    def on_record(self) -> list[str]:
        """The tasks whose record stays, though a draft's faults may keep them from running."""
        return [*self.catalog.recorded, *(cells_of(topic.name) for topic in self.set_aside)]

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
    meanwhile: Callable[[Edition], object] = lambda _: None,
    may_fetch: Callable[[str], bool] = lambda _: False,
    holdings: dict[str, Holding] | None = None,
) -> Edition:
    """Every deck, or `only` some with just the topics and experiments that they need. `meanwhile`
    gets the edition as soon as its decks are cut, while the plots are still being drawn.
    `may_fetch` says which remote files to ask for, of those that the course does not hold yet.
    Of the files in `holdings`, those that students may no longer have are named as `withdrawn`."""
    course = Course(root)
    for name in set(only or []) - set(course.decks):
        raise Problem(f"no deck is called `{name}`. {nearest(name, course.decks)}")
    catalog, tools, wanted = Catalog(course, cache), find_tools(say), only or course.decks
    with Runner(course, catalog, cache, tools, say) as runner:
        reader, media = TopicReader(runner), Media(course.seen, may_fetch)

        def checked(topics: list[Topic], problems: list[Problem], typed: list[Problem]) -> Edition:
            edition = Edition(runner, topics, media)
            edition.typed_numbers += typed
            problems = [*problems, *(p for t in topics for p in t.problems), *_find_media(edition)]
            stop_on(problems if allow_typed else edition.typed_numbers + problems)
            return edition

        def complete(edition: Edition) -> None:
            made = (slide for deck in edition.decks for slide in deck.slides if not slide.topic)
            files = {file: s.look.is_checked for s in made for file in s.with_answers.files}
            stop_on(edition.load(files))
            meanwhile(edition)
            _collect_plots(edition, runner)

        def try_out(draft: Topic) -> None:
            alone = checked([draft], [], [])
            alone.decks = [topic_deck(course, draft, draft.slides)]
            complete(alone)

        shelf = Shelf(course, reader, only, try_out)
        whole = shelf.get(
            [n for n in course.topics if n in wanted], [] if only else catalog.experiments
        )
        whole = [topic for topic in whole if topic not in shelf.set_aside]
        planner, plans, problems = Planner(course, shelf), [], list[Problem]()
        if not any(topic.is_unread for topic in whole):
            for index in (index for index, name in enumerate(course.meetings) if name in wanted):
                with noting(problems):
                    plans.append(planner.plan(index))
        used = {topic.name: topic for topic in whole}
        used |= {name: topic for plan in plans for name, topic in plan.used.items()}
        topics = [used[name] for name in course.files if name in used]
        sound = [topic for topic in topics if topic not in shelf.set_aside]
        edition = checked(sound, problems, reader.typed_numbers)
        edition.set_aside = [t for t in shelf.set_aside if not only or t in topics]
        edition.plans = plans
        edition.decks = [topic_deck(course, topic, topic.slides) for topic in whole]
        edition.decks += [meeting_deck(course, plan) for plan in plans]
        publication = Publication(course, planner)
        copies = [*map(publication.of_topic, whole), *map(publication.of_meeting, plans)]
        edition.published = {deck.name: deck for deck in copies if deck}
        edition.withdrawn = [
            file for file, holding in (holdings or {}).items() if not publication.permits(holding)
        ]
        complete(edition)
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
