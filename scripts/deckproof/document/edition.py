"""An edition is a course's decks in memory."""

from deckproof.compute.catalog import cells_of
from deckproof.compute.job import FigureNumber
from deckproof.compute.results.record import Result
from deckproof.compute.runner import Runner
from deckproof.course.media import Media, Reference
from deckproof.document.decks import Deck
from deckproof.document.plans import Plan
from deckproof.document.slides import Slide
from deckproof.document.topic import Topic
from deckproof.errors import Problem


class Edition:
    """`topics` are those that its decks draw on, and then the meetings' own slides."""

    def __init__(self, runner: Runner, topics: list[Topic], media: Media) -> None:
        self.runner, self.course, self.catalog = runner, runner.course, runner.catalog
        self.cache, self.tools = runner.cache, runner.tools
        self.sources, self.results = runner.sources, runner.results
        self.provenance, self.failures = runner.provenance, runner.failures
        self.seen, self.digests = runner.seen, runner.digests
        self.figure_numbers: dict[str, list[FigureNumber]] = {}  # by plot
        self.topics, self.media = topics, media
        self.typed_numbers = [problem for topic in topics for problem in topic.typed_numbers]
        self.findings = [problem for topic in topics for problem in topic.findings]
        self.set_aside: list[Topic] = []  # drafts that have faults
        self.plans: list[Plan] = []
        self.decks: list[Deck] = []
        self.published: dict[str, Deck] = {}  # the students' copies
        self.withdrawn: list[str] = []  # files that students may no longer have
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
