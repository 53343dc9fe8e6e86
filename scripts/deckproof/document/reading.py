"""Read one topic: fill it, parse it, put in what its cells show, check it and split it."""

import re
from typing import Any, NamedTuple

from deckproof.compute.runner import Runner
from deckproof.course import yamlfile
from deckproof.course.settings import Strict
from deckproof.document import faults, formulas, marks, markup, numerals, slips
from deckproof.document.cells import Cells, Execute
from deckproof.document.headings import with_slide_headings
from deckproof.document.parse import loosened, parse
from deckproof.document.positions import Source
from deckproof.document.slides import Slide, split
from deckproof.document.tree import Node, changed, from_pandoc, plain
from deckproof.errors import Place, Problem, noting
from deckproof.template.fill import Filler, Line
from deckproof.template.helpers import Helpers
from deckproof.tools import pandoc


class FrontMatter(Strict):
    title: str = ""
    subtitle: str = ""
    execute: Execute = Execute()


class Shared(NamedTuple):
    """What all topics draw on."""

    macros: str
    citable: list[str]
    styled: list[str]  # the classes that the theme knows


class Topic:
    def __init__(self, name: str) -> None:
        self.name, self.key = name, ""
        self.front = {"title": [Node("Str", text=title_of(name))], "subtitle": []}
        self.slides: list[Slide] = []  # none, if a fault hides where they start
        self.pictures: dict[str, bytes] = {}  # that its cells drew
        self.problems: list[Problem] = []
        self.typed_numbers: list[Problem] = []

    @property
    def title(self) -> str:
        return plain(self.front["title"])

    @property
    def subtitle(self) -> str:
        return plain(self.front["subtitle"])

    @property
    def titles(self) -> list[Node]:
        return [Node("Para", nodes) for nodes in self.front.values()]


def title_of(name: str) -> str:
    return name.replace("-", " ").capitalize()


class Reading:
    """Making one takes the topic as far as its tree, and so finds its cells."""

    def __init__(
        self, topic: Topic, templates: dict[str, str], runner: Runner, shared: Shared
    ) -> None:
        self._topic, self._runner, self._shared = topic, runner, shared
        self._file, problems = runner.course.topics[topic.name], topic.problems
        self._helpers = Helpers(runner.course, runner.catalog, runner.results)
        self._held = self._helpers.held
        front, body = _front_matter(topic, templates[self._file], self._file)
        for key in topic.front:
            if text := getattr(front.value, key):
                topic.front[key] = self._title(text, front.place(key))
        templates = templates | {self._file: body}
        self._source = Source(loosened(self._filled(templates)), templates)
        nodes, self._misread = parse(self._source, runner.tools)
        problems += [
            *self._misread,
            *marks.lost(nodes, self._source),
            *markup.runaway_comments(nodes),
        ]
        nodes = markup.with_private_tags_as_nodes(changed(nodes, markup.without_comments))
        self._nodes = with_slide_headings(changed(nodes, formulas.bare_environment_as_math))
        self.cells = Cells(self._nodes, front.value.execute, problems)

    def _filled(self, templates: dict[str, str]) -> list[Line]:
        results = {name: result.stored for name, result in self._runner.results.items()}
        return Filler(templates, results, self._helpers, self._topic.problems).fill(self._file)

    def _title(self, text: str, place: Place) -> list[Node]:
        """It may hold values and literals, and is otherwise plain text."""
        lines = self._filled({self._file: "\n" * (place.line - 1) + text})
        text = " ".join(word for line in lines for word in line.text.split())
        advice = "Quote a result, or use `literal`."
        self._topic.typed_numbers += numerals.typed_in_title(text, place, advice)
        typed = [Node("Str", text=text, place=place)]
        return marks.with_marks(typed, self._held.marks, self._topic.problems)

    def finish(self, task: str, outputs: list[Any]) -> None:
        """`outputs` are those of the task that ran the cells."""
        topic, nodes, source, problems = (
            self._topic,
            self._nodes,
            self._source,
            self._topic.problems,
        )
        macros, citable, styled = self._shared
        tools, cache = self._runner.tools, self._runner.cache
        self.cells.hold_values(task, outputs, self._held)
        topic.typed_numbers += numerals.typed_in(nodes, source)
        problems += faults.misreadings(nodes, source, citable)
        problems += slips.slips(nodes, source, set(styled))
        nodes = marks.with_marks(nodes, self._held.marks, problems)
        nodes = self.cells.expanded(
            nodes, lambda text: from_pandoc(pandoc.read_markdown(tools, text)[0])
        )
        problems += formulas.lay_out_derivations(nodes)
        problems += formulas.typeset(nodes, source, macros, tools, cache)
        topic.pictures = self.cells.pictures
        if not self._misread:
            topic.slides = split(nodes, topic.name, source, problems)
        if not topic.slides and not problems:
            message = "this topic has no slides. Start one with `## Title`."
            problems.append(Problem(message, Place(self._file)))


def _front_matter(topic: Topic, text: str, file: str) -> tuple[yamlfile.Document[FrontMatter], str]:
    """With the rest of the text, on the lines where it was."""
    front = yamlfile.load("", file, FrontMatter)
    if not (found := re.match(r"(\s*---[ \t]*\n.*?\n)---[ \t]*$", text, re.S | re.M)):
        return front, text
    with noting(topic.problems):
        front = yamlfile.load(found[1], file, FrontMatter)
    return front, "\n" * found[0].count("\n") + text[found.end() :]
