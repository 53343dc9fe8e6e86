"""The stages that make an edition. They write only to the cache."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path

from deckproof.cache import Cache
from deckproof.compute.catalog import Catalog
from deckproof.compute.runner import Runner
from deckproof.course import addresses
from deckproof.course.folder import Course
from deckproof.course.media import Media, Reference, tokens_for
from deckproof.course.paths import THEME
from deckproof.document.decks import meeting_deck, topic_deck
from deckproof.document.edition import Edition
from deckproof.document.meetings import Planner
from deckproof.document.order import check_meeting
from deckproof.document.plans import Plan
from deckproof.document.publication import Holding, Publication
from deckproof.document.shelf import Shelf
from deckproof.document.topic import Topic
from deckproof.document.topics import TopicReader
from deckproof.document.tree import marks
from deckproof.errors import NoSuchDeck, Place, Problem, Say, nearest, noting, stop_on
from deckproof.template.helpers import plot_file
from deckproof.tools.install import find_tools


@dataclass(frozen=True)
class Order:
    """What a command asks of an edition."""

    only: list[str] | None = None  # these decks, with just the topics and tasks that they need
    allows_typed: bool = False
    trusts_record: bool = False  # run no experiment that it holds for the same code
    # Gets the edition as soon as its decks are cut, while the plots are still being drawn.
    meanwhile: Callable[[Edition], object] = lambda _: None
    may_fetch: Callable[[str], bool] = lambda _: False  # a remote file that the course lacks
    holdings: dict[str, Holding] = field(default_factory=dict)  # of the students' files
    cancel: "Future[None] | None" = None  # once it is done, the work stops
    stays_warm: bool = False  # further editions will follow, of any deck


def make_edition(root: Path, cache: Cache, say: Say, order: Order = Order()) -> Edition:
    course = Course(root)
    if unknown := [name for name in order.only or [] if name not in course.decks]:
        raise NoSuchDeck(f"no deck is called `{unknown[0]}`. {nearest(unknown[0], course.decks)}")
    catalog, tools = Catalog(course, cache), find_tools(say)
    with Runner(
        course,
        catalog,
        cache,
        tools,
        say,
        trusts_record=order.trusts_record,
        cancel=order.cancel,
        preloads_all=order.stays_warm,
    ) as runner:
        edition = _Making(runner, order).edition()
        if order.stays_warm:
            runner.warm_up()
        return edition


class _Making:
    def __init__(self, runner: Runner, order: Order) -> None:
        self._runner, self._order, self._course = runner, order, runner.course
        self._reader = TopicReader(runner)
        self._media = Media(runner.course.seen, order.may_fetch, runner.say)
        self._shelf = Shelf(runner.course, self._reader, order.only, self._try_out)
        self._planner = Planner(runner.course, self._shelf)

    def edition(self) -> Edition:
        course, shelf, only = self._course, self._shelf, self._order.only
        wanted, problems = only or course.decks, list[Problem]()
        also = [] if only else self._runner.catalog.experiments
        whole = shelf.get([name for name in course.topics if name in wanted], also)
        whole = [topic for topic in whole if topic not in shelf.set_aside]
        plans = [] if any(t.is_unread for t in whole) else self._plans(wanted, problems)
        used = {topic.name: topic for topic in whole}
        used |= {name: topic for plan in plans for name, topic in plan.used.items()}
        topics = [used[name] for name in course.files if name in used]
        sound = [topic for topic in topics if topic not in shelf.set_aside]
        edition = self._checked(sound, problems, self._reader.typed_numbers)
        edition.set_aside = [topic for topic in shelf.set_aside if not only or topic in topics]
        edition.plans = plans
        edition.decks = [topic_deck(course, topic, topic.slides) for topic in whole]
        edition.decks += [meeting_deck(course, plan) for plan in plans]
        self._publish(edition, whole)
        self._complete(edition)
        return edition

    def _plans(self, wanted: list[str], problems: list[Problem]) -> list[Plan]:
        plans = []
        for index in (i for i, name in enumerate(self._course.meetings) if name in wanted):
            with noting(problems):
                plan = self._planner.plan(index)
                check_meeting(self._planner, index)
                plans.append(plan)
        return plans

    def _checked(
        self, topics: list[Topic], problems: list[Problem], typed: list[Problem]
    ) -> Edition:
        edition = Edition(self._runner, topics, self._media)
        edition.typed_numbers += typed
        problems = [*problems, *(p for t in topics for p in t.problems), *_find_media(edition)]
        stop_on(problems if self._order.allows_typed else edition.typed_numbers + problems)
        return edition

    def _publish(self, edition: Edition, whole: list[Topic]) -> None:
        publication = Publication(self._course, self._planner)
        copies = [*map(publication.of_topic, whole), *map(publication.of_meeting, edition.plans)]
        edition.published = {deck.name: deck for deck in copies if deck}
        holdings = self._order.holdings.items()
        edition.withdrawn = [file for file, held in holdings if not publication.permits(held)]

    def _complete(self, edition: Edition) -> None:
        made = (slide for deck in edition.decks for slide in deck.slides if not slide.topic)
        stop_on(edition.load({f: s.look.is_checked for s in made for f in s.with_answers.files}))
        self._order.meanwhile(edition)
        _collect_plots(edition, self._runner)

    def _try_out(self, draft: Topic) -> None:
        alone = self._checked([draft], [], [])
        alone.decks = [topic_deck(self._course, draft, draft.slides)]
        self._complete(alone)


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
            frames, edition.figure_numbers[name] = runner.drawing(name)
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
