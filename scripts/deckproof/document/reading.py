"""Read one topic: fill it, parse it, put in what its cells show, check it and split it."""

import re
from typing import Any, NamedTuple

from deckproof.cache import cache_key
from deckproof.compute.runner import Runner
from deckproof.course.topicfiles import TopicFile
from deckproof.document import (
    audience,
    diagrams,
    faults,
    formulas,
    keys,
    marks,
    markup,
    shortcodes,
    slips,
)
from deckproof.document.cellblocks import CellBlocks, as_one_line
from deckproof.document.cells import Cells
from deckproof.document.citations import with_citations_settled
from deckproof.document.conditions import with_conditions_settled
from deckproof.document.crossrefs import Numbering, with_equation_labels
from deckproof.document.headings import with_slide_headings
from deckproof.document.look import Look
from deckproof.document.pandocjson import from_pandoc
from deckproof.document.parse import loosened, parse
from deckproof.document.placing import placed
from deckproof.document.positions import Source
from deckproof.document.splitting import split
from deckproof.document.topic import Topic
from deckproof.document.tree import Node, changed, walk
from deckproof.document.typed import Typed, refusal, typed_in, typed_in_macros, typed_in_title
from deckproof.errors import Place, Problem
from deckproof.template.fill import Filler, Line, lines_of
from deckproof.template.helpers import Helpers
from deckproof.tools import pandoc

MOST_FORMULAS = 2000  # that the cache keeps for a topic


class Shared(NamedTuple):
    """What a topic draws on besides its own text."""

    macros: str
    citable: list[str]
    styled: list[str]  # the classes that its stylesheets know


class Reading:
    """Making one takes the topic as far as its tree, and so finds its cells."""

    def __init__(self, topic: Topic, texts: dict[str, str], runner: Runner, shared: Shared) -> None:
        self._topic, self._runner, self._shared = topic, runner, shared
        self._file: TopicFile = runner.course.files[topic.name]
        self._look: Look = topic.look
        topic.texts = texts
        file, tools = self._file, runner.tools
        # What Quarto lets pass does not stop a plain topic.
        self._faults = topic.problems if file.is_checked else topic.findings
        lang = str(self._look.given.get("lang", "en"))
        self._helpers = Helpers(
            runner.course, runner.catalog, runner.results, lang, self._look.words
        )
        self._held = self._helpers.held
        own = {key: place for key, place in file.options.places.items() if place.file == file.file}
        self._faults += keys.misspelt(own, tools.share, "document")
        for key in (key for key in topic.front if self._look.given.get(key, "") != ""):
            topic.front[key] = self._title(str(self._look.given[key]), file.options.places[key])
        lines = self._filled(texts) if file.is_checked else lines_of(texts[file.file], file.file)
        lines = list(shortcodes.with_includes(lines, file, texts))
        lines = list(shortcodes.expanded(lines, file, self._held))
        self._source = Source(loosened(lines, file.is_checked), texts)
        extensions = "".join(re.findall(r"[+-]\w+", str(self._look.given.get("from", ""))))
        nodes, self._misread = parse(self._source, tools, file.is_checked, extensions)
        self._faults += [*self._misread, *markup.runaway_comments(nodes)]
        topic.problems += marks.lost(nodes, self._source, self._held.marks)
        self._nodes = changed(nodes, formulas.bare_environment_as_math)
        self.cells = Cells(self._nodes, file, texts, tools, topic.problems)

    def _filled(self, templates: dict[str, str]) -> list[Line]:
        results = {name: result.stored for name, result in self._runner.results.items()}
        return Filler(templates, results, self._helpers, self._topic.problems).fill(self._file.file)

    def _title(self, text: str, place: Place) -> list[Node]:
        """A checked topic's may hold values and literals, and is otherwise plain text."""
        if not self._file.is_checked:
            return as_one_line(text, self._prose)
        lines = self._filled({self._file.file: "\n" * (place.line - 1) + text})
        text = " ".join(word for line in lines for word in line.text.split())
        advice = "Quote a result, or use `literal`."
        self._topic.typed_numbers += typed_in_title(text, place, advice)
        typed = [Node("Str", text=text, place=place)]
        return marks.with_marks(typed, self._held.marks, self._topic.problems)

    def _prose(self, text: str) -> list[Node]:
        """Markdown that a cell printed, or that an option holds."""
        nodes = from_pandoc(pandoc.read_markdown(self._runner.tools, text)[0]) if text else []
        nodes = changed(changed(nodes, markup.without_comments), formulas.bare_environment_as_math)
        return markup.with_private_tags_as_nodes(with_equation_labels(nodes))

    def finish(self, task: str, outputs: list[Any]) -> None:
        """`outputs` are those of the task that ran the cells."""
        topic, look, source, tools = self._topic, self._look, self._source, self._runner.tools
        self.cells.hold_values(task, outputs, self._held)
        nodes, macros = self._shown()
        typed = self._check(nodes)
        with_code = changed(nodes, lambda node: [node]) if self.cells.found else []
        nodes = marks.with_marks(nodes, self._held.marks, topic.problems)
        self._faults += shortcodes.unresolved(nodes, self._file)
        nodes = CellBlocks(self.cells, self._prose, topic.files).put_in(nodes)
        nodes = changed(nodes, lambda node: diagrams.for_quarto(node, look, tools, topic.files))
        nodes = with_slide_headings(nodes, look)  # a cell may have printed some
        nodes = changed(nodes, audience.with_notes_as_nodes)
        self._link_to_decks(nodes)
        numbering = Numbering(nodes, look, self._faults)
        nodes = numbering.with_references(nodes)
        nodes = with_citations_settled(nodes, look, self._shared.citable, self._faults)
        self._faults += formulas.lay_out_derivations(nodes)
        self._typeset(nodes, macros)
        topic.problems += markup.private_tags(nodes, source)
        if not (self._misread and look.is_checked):
            labels = numbering.numbers
            topic.slides = split(
                nodes, topic.name, look, labels, source, topic.problems, self._faults
            )
        if not topic.slides and not topic.problems:
            message = "this topic has no slides. Start one with `## Title`."
            self._faults.append(Problem(message, Place(self._file.file)))
        topic.cells = placed(self.cells, with_code, look, topic.slides)
        topic.note_what_slides_share()
        if look.is_checked:
            topic.typed_numbers += (refusal(each, source) for each in typed)
        else:
            topic.list_as_unchecked(typed, source)

    def _typeset(self, nodes: list[Node], macros: str) -> None:
        """Only the formulas that are new to the topic."""
        cache, tools = self._runner.cache, self._runner.tools
        key = cache_key("math", self._topic.name, macros, tools.identity)
        known: formulas.Known = cache.get(key) or {}
        before, self._topic.macros = len(known), macros
        self._faults += formulas.typeset(nodes, self._source, macros, tools, known)
        if len(known) > before:
            cache.put(key, dict(list(known.items())[-MOST_FORMULAS:]))

    def _link_to_decks(self, nodes: list[Node]) -> None:
        """A link to another topic's file leads to its deck, which lies beside this one's."""
        topics = self._runner.course.topics.items()
        names = {each.file.removesuffix(".j2").removesuffix(".qmd"): n for n, each in topics}
        for link in (node for node in walk(nodes) if node.kind == "Link"):
            found = re.fullmatch(r"(.*?)\.(?:qmd|qmd\.j2|html)(#.*)?", link.text)
            if found and (name := names.get(self._file.path_of(found[1]))):
                link.text = f"{name}.html{found[2] or ''}"

    def _shown(self) -> tuple[list[Node], str]:
        """The tree less what no deck shows, and the macros for its math."""
        nodes = changed(self._nodes, markup.without_comments)
        macros = [self._shared.macros]
        for definition, place in formulas.take_definitions(nodes):
            macros.append(definition)
            if self._look.is_checked:
                self._topic.typed_numbers += typed_in_macros(definition, place)
        nodes = markup.with_private_tags_as_nodes(nodes)
        tidied = markup.unless_blank if self._look.is_checked else audience.without_telling_id
        nodes = with_conditions_settled(changed(nodes, tidied), self._file)
        self._topic.problems += [] if self._look.is_checked else slips.lapses(nodes, self._source)
        return with_slide_headings(with_equation_labels(nodes), self._look), "\n".join(macros)

    def _check(self, nodes: list[Node]) -> list[Typed]:
        typed = typed_in(nodes, self._source, self._faults)
        self._faults += faults.misreadings(nodes, self._source)
        self._topic.problems += faults.forgeries(nodes, self._source)
        if self._look.is_checked:
            self._faults += slips.slips(nodes, self._source, set(self._shared.styled))
        return typed
