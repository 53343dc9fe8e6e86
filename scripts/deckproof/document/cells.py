"""A topic's code cells and inline expressions: finding them, and putting in what they show."""

import re
from base64 import b64decode
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from pydantic import Field

from deckproof.compute.catalog import Cell
from deckproof.course import yamlfile
from deckproof.course.settings import Strict
from deckproof.document.parse import CELL
from deckproof.document.tree import Node, changed, walk
from deckproof.errors import Problem, noting
from deckproof.files import digest
from deckproof.template.helpers import PLOTS
from deckproof.template.placeholders import RESERVED, Mark, Placeholders, Trace

_INLINE = re.compile(r"`\{python\}\s+([^`]+)`")
_PICTURES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg"}


class Execute(Strict):
    """What front matter can set for all cells. The defaults are Quarto's for slides."""

    echo: bool = False
    eval: bool = True
    include: bool = True
    output: bool | Literal["asis"] = True
    warning: bool = False
    error: bool = False


class Options(Execute):
    label: str = ""
    classes: str = ""
    fig_alt: str = Field(default="", alias="fig-alt")
    fig_cap: str = Field(default="", alias="fig-cap")
    tbl_cap: str = Field(default="", alias="tbl-cap")
    code_fold: Literal["true", "false", "show"] = Field(default="false", alias="code-fold")
    code_summary: str = Field(default="", alias="code-summary")
    code_line_numbers: str = Field(default="", alias="code-line-numbers")
    output_location: Literal["", "fragment", "column", "column-fragment"] = Field(
        default="", alias="output-location"
    )


class _Found(NamedTuple):
    node: Node
    cell: Cell
    options: Options


class Cells:
    def __init__(self, nodes: list[Node], execute: Execute, problems: list[Problem]) -> None:
        self._found: list[_Found] = []
        for node in walk(nodes):
            if node.kind == "CodeBlock" and node.classes and node.classes[0].startswith(CELL):
                language, node.classes = node.classes[0].removeprefix(CELL), ["python"]
                with noting(problems):
                    self._found.append(_cell(node, language, execute))
            elif node.kind in ("Code", "Math"):
                for found in _INLINE.finditer(
                    f"`{node.text}`" if node.kind == "Code" else node.text
                ):
                    self._found.append(
                        _Found(node, Cell(found[1].strip(), node.place, True), Options())
                    )
        self.to_run = [found.cell for found in self._found if found.options.eval]
        self._outputs: dict[Node, Any] = {}
        self.pictures: dict[str, bytes] = {}

    def hold_values(self, task: str, outputs: list[Any], held: Placeholders) -> None:
        """Each inline expression becomes a placeholder, and each caption a checked attribute."""
        ran = (found for found in self._found if found.options.eval)
        for index, ((node, cell, _), output) in enumerate(zip(ran, outputs, strict=True)):
            self._outputs[node] = output
            if RESERVED.search(str(output if cell.is_inline else "".join(c for _, c in output))):
                raise Problem("this shows a character that is not text.", cell.place)
            if cell.is_inline:
                (text, value), name = output, f"{task}.{index}"
                kind: Any = "number" if any(map(str.isnumeric, text)) else "text"
                placeholder = held.hold(Mark(kind, text, name, value, Trace({name: value})))
                if node.kind == "Code":
                    node.kind, node.text = "Str", placeholder
                else:
                    node.text = _INLINE.sub(placeholder, node.text, count=1)
        for node, cell, options in self._found:
            if not cell.is_inline:
                captions = {
                    "fig-alt": options.fig_alt,
                    "fig-cap": f"{options.fig_cap} {options.tbl_cap}",
                }
                node.text, node.classes, node.attributes = (
                    cell.code,
                    ["python", *options.classes.split()],
                    captions,
                )

    def expanded(self, nodes: list[Node], prose: Callable[[str], list[Node]]) -> list[Node]:
        """The tree with each cell's code and output in its place. `prose` parses Markdown."""
        cells = {found.node.start: found for found in self._found if not found.cell.is_inline}

        def expand(node: Node) -> list[Node]:
            if node.kind != "CodeBlock" or node.start not in cells:
                return [node]
            original, cell, options = cells[node.start]
            shown = (
                self._shown(self._outputs.get(original, []), options, prose)
                if options.output
                else []
            )
            if "fragment" in options.output_location:
                shown = [Node("Div", shown, classes=["cell-outputs", "fragment"])]
            parts = [_code(cell, options), *shown] if options.echo else shown
            if options.echo and "column" in options.output_location:
                columns = [Node("Div", side, classes=["column"]) for side in (parts[:1], parts[1:])]
                parts = [Node("Div", columns, classes=["columns"])]
            block = Node("Div", parts, classes=["cell", *node.classes[1:]])
            for part in walk([block]):
                part.place, part.start = node.place, node.start
            return [block] if options.include and parts else []

        return changed(nodes, expand)

    def _shown(
        self, outputs: list[list[str]], options: Options, prose: Callable[[str], list[Node]]
    ) -> list[Node]:
        nodes = prose(options.tbl_cap) if options.tbl_cap else []
        for kind, content in outputs:
            if kind in _PICTURES:
                name = f"{PLOTS}/{digest(content)[:16]}.{_PICTURES[kind]}"
                self.pictures[name] = content.encode() if "svg" in kind else b64decode(content)
                alt = {"alt": options.fig_alt or options.fig_cap}
                image = Node("Image", text=name, attributes=alt, detail="", mark=Mark("image"))
                nodes.append(Node("Div", [Node("Plain", [image])], classes=["cell-picture"]))
            elif kind in ("text/markdown", "text/latex") or (kind, options.output) == (
                "stdout",
                "asis",
            ):
                nodes += prose(content)
            elif kind == "text/html":
                nodes.append(Node("RawBlock", text=content, detail="html"))
            elif kind != "stderr" or options.warning:
                text = Node(
                    "CodeBlock", text=content.rstrip("\n"), attributes={"shortcodes": "false"}
                )
                nodes.append(Node("Div", [text], classes=["cell-text"]))
        if options.fig_cap:
            nodes.append(Node("Div", prose(options.fig_cap), classes=["cell-caption"]))
        return nodes


def _cell(node: Node, language: str, execute: Execute) -> _Found:
    if language != "python":
        raise Problem(f"`{language}` cells are not supported: only Python runs here.", node.place)
    if RESERVED.search(node.text):
        message = "a value can stand in prose, not in code. A cell takes a result by its name."
        raise Problem(message, node.place)
    head = re.match(r"(#\|.*\n?)*", node.text)
    settings = head[0] if head else ""
    # The blank lines above put each option's faults on its own line.
    text = "\n" * node.place.line + re.sub(r"(?m)^#\| ?", "", settings)
    own = yamlfile.load(text, node.place.file, Options).value
    options = own.model_copy(update={k: v for k, v in execute if k not in own.model_fields_set})
    place = node.place._replace(line=node.place.line + 1 + settings.count("\n"))
    return _Found(
        node, Cell(node.text.removeprefix(settings), place, may_fail=options.error), options
    )


def _code(cell: Cell, options: Options) -> Node:
    attributes = {
        "shortcodes": "false",
        "code-fold": options.code_fold,
        "code-summary": options.code_summary,
        "code-line-numbers": options.code_line_numbers,
    }
    given = {key: value for key, value in attributes.items() if value}
    return Node(
        "CodeBlock", text=cell.code.strip("\n"), classes=["python", "cell-code"], attributes=given
    )
