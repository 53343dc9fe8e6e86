"""A topic's code cells and inline expressions: finding them, and their options."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from deckproof.compute.catalog import Cell
from deckproof.course import yamlfile
from deckproof.course.topicfiles import TopicFile
from deckproof.document import diagrams, keys, markup
from deckproof.document.parse import language_of
from deckproof.document.tree import Node, walk
from deckproof.errors import Problem, noting, stop_on
from deckproof.template.placeholders import RESERVED, Mark, Placeholders, Trace
from deckproof.tools.install import Tools

_INLINE = re.compile(r"`\{python\}\s+([^`]+)`")
_IN_COMMENT = re.compile(r"(?ms)^``` *\{python\} *\n(.*?)\n``` *$")
_CLASSES = re.compile(r"(?m)^(?:#|%%|//) *\| *class(?:es|-output|-source):(.*(?:\n#\| +- .*)*)")
_OTHER_ENGINES = {"r": "R", "julia": "Julia", "ojs": "Observable"}
# These are Quarto's for slides.
_DEFAULTS: dict[str, Any] = {"echo": False, "warning": False, "error": False}
_DEFAULTS |= {"eval": True, "include": True, "output": True, "output-location": "default"}


class Found(NamedTuple):
    node: Node
    cell: Cell
    options: dict[str, Any]


class Cells:
    def __init__(
        self,
        nodes: list[Node],
        topic: TopicFile,
        texts: dict[str, str],
        tools: Tools,
        problems: list[Problem],
    ) -> None:
        self._topic, self._texts, self._share = topic, texts, tools.share
        self._defaults = {key: topic.options.values.get(key, v) for key, v in _DEFAULTS.items()}
        self.found: list[Found] = []
        for node in walk(nodes):
            with noting(problems):
                self.found += self._in(node)
        self.to_run = [found.cell for found in self.found if found.options["eval"]]
        self.outputs: dict[Node, Any] = {}
        self.placeholders: dict[int, str] = {}  # of the inline ones, by their place in `to_run`

    def _in(self, node: Node) -> Iterator[Found]:
        if node.kind in ("Code", "Math"):
            for found in _INLINE.finditer(f"`{node.text}`" if node.kind == "Code" else node.text):
                yield Found(node, Cell(found[1].strip(), node.place, True), _DEFAULTS)
        elif markup.is_html(node) and node.text.startswith("<!--") and not self._topic.is_checked:
            for found in _IN_COMMENT.finditer(
                node.text
            ):  # Quarto runs them, so others may need them
                line = node.place.line + node.text.count("\n", 0, found.start())
                place = node.place._replace(line=line)
                yield self._cell(Node("CodeBlock", text=found[1], place=place))
        elif language := language_of(node):
            # Classes come from its fence, or from an option.
            given = [node.classes[0].partition(" ")[2], *_CLASSES.findall(node.text)]
            node.classes = [language, *re.findall(r"(?<![\w=-])\.([\w-]+)", given[0])]
            node.classes += re.findall(r"\w[\w-]*", " ".join(given[1:]))
            if RESERVED.search(node.text):
                message = (
                    "a value can stand in prose, not in code. A cell takes a result by its name."
                )
                raise Problem(message, node.place)
            if language == "python":
                yield self._cell(node)
            elif language in diagrams.LANGUAGES:
                diagrams.prepare(node, language, self._topic, self._texts)
            elif language in _OTHER_ENGINES or self._topic.is_checked:
                name = _OTHER_ENGINES.get(language, f"`{language}`")
                raise Problem(f"{name} cells are not supported: only Python runs here.", node.place)

    def _cell(self, node: Node) -> Found:
        head = re.match(r"\s*?(# *\|.*\n?)+", node.text)
        settings = head[0] if head else ""
        # The blank lines above put each option's faults on its own line.
        text = "\n" * node.place.line + re.sub(r"(?m)^# *\| ?", "", settings)
        own = yamlfile.load_any(text, node.place.file)
        places = {key: own.place(key) for key in own.value}
        misspelt = keys.misspelt(places, self._share, "cell") if self._topic.is_checked else []
        stop_on([*keys.unusable(own.value, places), *misspelt])
        options = self._defaults | own.value
        place = node.place._replace(line=node.place.line + 1 + settings.count("\n"))
        cell = Cell(node.text.removeprefix(settings), place, may_fail=options["error"])
        return Found(node, cell, options)

    def hold_values(self, task: str, outputs: list[Any], held: Placeholders) -> None:
        """Each inline expression becomes a placeholder, and each caption a checked attribute."""
        ran = (found for found in self.found if found.options["eval"])
        for index, ((node, cell, _), output) in enumerate(zip(ran, outputs, strict=True)):
            self.outputs[node] = output
            if RESERVED.search(output[0] if cell.is_inline else "".join(o[1] for o in output)):
                raise Problem("this shows a character that is not text.", cell.place)
            if cell.is_inline:
                (text, value), name = output, f"{task}.{index}"
                kind: Any = "number" if any(map(str.isnumeric, text)) else "text"
                placeholder = held.hold(Mark(kind, text, name, value, Trace({name: value})))
                self.placeholders[index] = placeholder
                if node.kind == "Code":
                    node.kind, node.text = "Str", placeholder
                else:
                    node.text = _INLINE.sub(placeholder, node.text, count=1)
        for index, (node, cell, options) in enumerate(self.found):
            if not cell.is_inline:
                node.detail = index  # by which its copies are known
                captions = (str(v) for k, v in options.items() if k.endswith(("cap", "alt")))
                node.attributes = {"fig-cap": " ".join(captions)}
