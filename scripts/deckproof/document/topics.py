"""Read a topic: fill it, parse it, check it and split it into slides."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from deckproof.cache import cache_key
from deckproof.compute.runner import Runner
from deckproof.course import yamlfile
from deckproof.course.paths import MACROS, SOURCES, THEME
from deckproof.course.settings import Strict
from deckproof.document import faults, formulas, marks, markup, numerals, slips
from deckproof.document.parse import loosened, parse
from deckproof.document.positions import Source
from deckproof.document.slides import Slide, split
from deckproof.document.tree import changed
from deckproof.errors import Place, Problem, noting
from deckproof.files import files_under, read_source
from deckproof.template.fill import Filler
from deckproof.template.helpers import Helpers
from deckproof.tools import pandoc


class FrontMatter(Strict):
    title: str = ""
    subtitle: str = ""


@dataclass
class Topic:
    name: str
    key: str
    title: str
    subtitle: str = ""
    slides: list[Slide] = field(default_factory=list)  # none, if a fault hides where they start
    problems: list[Problem] = field(default_factory=list)
    typed_numbers: list[Problem] = field(default_factory=list)


def title_of(name: str) -> str:
    return name.replace("-", " ").capitalize()


class TopicReader:
    """`problems` holds the faults that belong to no one topic."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._course, self._tools = runner, runner.course, runner.tools
        root, keep = self._course.root, runner.cache.keep
        macros, bibliography = read_source(root, MACROS, ""), read_source(root, SOURCES, "")
        self._macros = keep(
            cache_key("macros", macros), partial(pandoc.check_macros, self._tools, macros)
        )
        self._citable = keep(
            cache_key("sources", bibliography),
            partial(pandoc.citation_keys, self._tools, bibliography),
        )
        self._styled = slips.styled_in(read_source(root, THEME, ""))
        self.typed_numbers = list(numerals.typed_in_macros(macros))
        for index, meeting in enumerate(self._course.settings.meetings):
            place = self._course.settings_file.place("meetings", index, "title")
            self.typed_numbers += numerals.typed_in_title(meeting.title, place)
        self.bibliography = bibliography
        self.problems: list[Problem] = []

    def read(self, names: list[str], also: Iterable[str] = ()) -> list[Topic]:
        """Compute what the topics mention, and `also`, then read them."""
        root, topic_files = self._course.root, self._course.topics
        files = (path.relative_to(root).as_posix() for path in files_under(root / "deck"))
        shared = {
            f: read_source(root, f)
            for f in files
            if f.endswith(".j2") and f not in topic_files.values()
        }
        templates = [
            {topic_files[name]: read_source(root, topic_files[name])} | shared for name in names
        ]
        words = [set(re.findall(r"\w+", " ".join(own.values()))) for own in templates]
        mentioned = set().union(*words)
        self._runner.compute([*also, *(t for t in self._runner.catalog.tasks if t in mentioned)])
        with ThreadPoolExecutor() as pool:  # most of the time goes to Pandoc and KaTeX
            topics = list(pool.map(self._topic, names, templates, words))
        seen: dict[str, Slide] = {}
        for slide in (slide for topic in topics for slide in topic.slides if slide.id):
            if (first := seen.setdefault(slide.id, slide)) is not slide:
                message = f"the id `{slide.id}` is already used at {first.place}. Choose another."
                self.problems.append(Problem(message, slide.place))
        return topics

    def _topic(self, name: str, templates: dict[str, str], words: set[str]) -> Topic:
        runner = self._runner
        used = [experiment for experiment in runner.catalog.experiments if experiment in words]
        key = cache_key(
            "topic",
            templates,
            [runner.digests[experiment] for experiment in used],
            [
                runner.results[n].used
                for n in runner.catalog.upstream(sorted(words))
                if n in runner.results
            ],
            {task.name: [task.kind, task.inputs] for task in runner.catalog.tasks.values()},
            {dataset: spec.model_dump() for dataset, spec in self._course.datasets.items()},
            runner.catalog.sources if "source(" in "".join(templates.values()) else None,
            [self._macros, self._citable, sorted(self._styled), self._tools.identity],
        )
        topic: Topic | None = runner.cache.get(key)
        if topic is None:
            topic = Topic(name, key, title_of(name))
            with noting(topic.problems):
                self._read(topic, templates, used)
            if not topic.problems:
                runner.cache.put(key, topic)
        return topic

    def _read(self, topic: Topic, templates: dict[str, str], experiments: list[str]) -> None:
        file, problems = self._course.topics[topic.name], topic.problems
        templates = templates | {file: _take_front_matter(topic, templates[file], file)}
        helpers = Helpers(self._course, self._runner.catalog, self._runner.results)
        results = {name: self._runner.results[name].stored for name in experiments}
        source = Source(
            loosened(Filler(templates, results, helpers, problems).fill(file)), templates
        )
        nodes, misread = parse(source, self._tools)
        problems += misread
        problems += marks.lost(nodes, source)
        problems += markup.runaway_comments(nodes)
        nodes = markup.with_private_tags_as_nodes(changed(nodes, markup.without_comments))
        topic.typed_numbers += numerals.typed_in(nodes, source)
        problems += faults.misreadings(nodes, source, self._citable)
        problems += slips.slips(nodes, source, self._styled)
        nodes = marks.with_marks(nodes, helpers.held.marks, problems)
        problems += formulas.lay_out_derivations(nodes)
        problems += formulas.typeset(nodes, source, self._macros, self._tools, self._runner.cache)
        if not misread:
            topic.slides = split(nodes, source, problems)
        if not topic.slides and not problems:
            message = "this topic has no slides. Start one: `## Title {#id minutes=3}`."
            problems.append(Problem(message, Place(file)))


def _take_front_matter(topic: Topic, text: str, file: str) -> str:
    """The rest of the text, on the lines where it was."""
    found = re.match(r"(\s*---[ \t]*\n.*?\n)---[ \t]*$", text, re.S | re.M)
    if not found:
        return text
    with noting(topic.problems):
        front = yamlfile.load(found[1], file, FrontMatter)
        topic.title, topic.subtitle = front.value.title or topic.title, front.value.subtitle
        for key, title in front.value:
            topic.typed_numbers += numerals.typed_in_title(title, front.place(key))
    return "\n" * found[0].count("\n") + text[found.end() :]
