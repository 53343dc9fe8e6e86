"""Read one topic: fill it, parse it, put in what its cells show, check it and split it."""

import re
from dataclasses import dataclass, field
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
from deckproof.document.tree import changed, from_pandoc
from deckproof.errors import Place, Problem, noting
from deckproof.template.fill import Filler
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


@dataclass
class Topic:
    name: str
    key: str
    title: str
    subtitle: str = ""
    slides: list[Slide] = field(default_factory=list)  # none, if a fault hides where they start
    pictures: dict[str, bytes] = field(default_factory=dict)  # that its cells drew
    problems: list[Problem] = field(default_factory=list)
    typed_numbers: list[Problem] = field(default_factory=list)


def title_of(name: str) -> str:
    return name.replace("-", " ").capitalize()


class Reading:
    """Making one takes the topic as far as its tree, and so finds its cells."""

    def __init__(
        self, topic: Topic, templates: dict[str, str], runner: Runner, shared: Shared
    ) -> None:
        self._topic, self._runner, self._shared = topic, runner, shared
        self._file, problems = runner.course.topics[topic.name], topic.problems
        front, body = _front_matter(topic, templates[self._file], self._file)
        templates = templates | {self._file: body}
        helpers = Helpers(runner.course, runner.catalog, runner.results)
        results = {name: result.stored for name, result in runner.results.items()}
        lines = Filler(templates, results, helpers, problems).fill(self._file)
        self._held, self._source = helpers.held, Source(loosened(lines), templates)
        nodes, self._misread = parse(self._source, runner.tools)
        problems += [
            *self._misread,
            *marks.lost(nodes, self._source),
            *markup.runaway_comments(nodes),
        ]
        nodes = markup.with_private_tags_as_nodes(changed(nodes, markup.without_comments))
        self._nodes = with_slide_headings(changed(nodes, formulas.bare_environment_as_math))
        self.cells = Cells(self._nodes, front.execute, problems)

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


def _front_matter(topic: Topic, text: str, file: str) -> tuple[FrontMatter, str]:
    """With the rest of the text, on the lines where it was."""
    found, front = re.match(r"(\s*---[ \t]*\n.*?\n)---[ \t]*$", text, re.S | re.M), FrontMatter()
    if not found:
        return front, text
    with noting(topic.problems):
        document = yamlfile.load(found[1], file, FrontMatter)
        front = document.value
        topic.title, topic.subtitle = front.title or topic.title, front.subtitle
        for key in ("title", "subtitle"):
            topic.typed_numbers += numerals.typed_in_title(getattr(front, key), document.place(key))
    return front, "\n" * found[0].count("\n") + text[found.end() :]
