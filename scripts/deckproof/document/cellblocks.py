"""Put what each cell shows in its place, in the blocks that Quarto's own filters lay out."""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from deckproof.course.options import as_list
from deckproof.course.paths import PLOTS
from deckproof.document.cells import Cells, Found
from deckproof.document.tree import Node, changed, walk
from deckproof.files import digest

ON_NEXT_SLIDE = "output-location-slide"
_PICTURES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif"}
_STREAMS = ("stdout", "stderr", "error")
_OF_THE_CELL = re.compile(
    "layout.*|tbl-(cap|subcap|colwidths)|output-location|html-table-processing"
)
_OF_THE_CODE = ("code-fold", "code-summary", "code-line-numbers", "filename", "lst-cap")


class CellBlocks:
    """`prose` parses Markdown. `files` gains the pictures and libraries that the blocks name."""

    def __init__(
        self, cells: Cells, prose: Callable[[str], list[Node]], files: dict[str, bytes]
    ) -> None:
        self._cells, self._prose, self._files = cells, prose, files

    def put_in(self, nodes: list[Node]) -> list[Node]:
        def expanded(node: Node) -> list[Node]:
            if node.kind != "CodeBlock" or node.detail is None:
                return [node]
            blocks = self._blocks(self._cells.found[node.detail], node.classes[1:])
            for part in walk(blocks):
                part.place, part.start = node.place, node.start
            return blocks

        return changed(nodes, expanded)

    def _blocks(self, found: Found, classes: list[str]) -> list[Node]:
        options = found.options
        outputs = self._cells.outputs.get(found.node, []) if options["output"] else []
        outputs = [output for output in outputs if output[0] != "stderr" or options["warning"]]
        if not options["include"] or not (outputs or options["echo"]):
            return []
        cell = Node("Div", [_code(found)] if options["echo"] else [], classes=["cell", *classes])
        cell.attributes = {k: _as_text(v) for k, v in options.items() if _OF_THE_CELL.fullmatch(k)}
        location = cell.attributes.pop("output-location")
        shown = self._shown(outputs, options, cell)
        if location == "slide" and options["echo"] and shown:
            code, cell.children, cell.classes = cell.children, shown, [*cell.classes, ON_NEXT_SLIDE]
            return [Node("Div", code, classes=["cell", *classes]), cell]
        if "fragment" in location and not options["echo"]:
            cell.classes.append("fragment")
        elif location != "default" and options["echo"]:
            cell.attributes["output-location"] = location
        cell.children += shown
        is_bare = (options["output"] == "asis" or _has_heading(shown)) and not (
            cell.classes[1:] or cell.id or cell.attributes
        )
        return cell.children if is_bare else [cell]

    def _shown(self, outputs: list[Any], options: dict[str, Any], cell: Node) -> list[Node]:
        """The label and `fig-cap` go to the figure or, if there are several, to the whole cell."""
        label, caption = str(options.get("label", "")), options.get("fig-cap")
        figures = [output for output in outputs if output[0] in _PICTURES]
        figures = figures or [output for output in outputs if output[0] == "text/html"]
        has_parts = "fig-subcap" in options or (len(figures) > 1 and label.startswith("fig-"))
        is_one_figure = has_parts and not isinstance(caption, list)
        captions = as_list(options.get("fig-subcap") if is_one_figure else caption)
        if is_one_figure or not label.startswith("fig-") or not figures:
            cell.id = label
        nodes: list[Node] = []
        for output in outputs:
            own: dict[str, Any] = {}
            if any(output is figure for figure in figures):
                index = next(i for i, figure in enumerate(figures) if figure is output)
                own = {key: _nth(options.get(key), index) for key in ("fig-alt", "fig-align")}
                own["caption"] = next(iter(captions[index:]), "")
                if label.startswith("fig-") and (own["caption"] or not is_one_figure):
                    own["id"] = f"{label}-{index + 1}" if has_parts else label
            nodes += self._output(output, own, options["output"] == "asis")
        if is_one_figure and caption:
            nodes.append(Node("Para", as_one_line(str(caption), self._prose)))
        return nodes

    def _output(self, output: list[Any], own: dict[str, Any], as_is: bool) -> Iterator[Node]:
        kind, content, *size = output
        caption = as_one_line(str(own.get("caption") or ""), self._prose)
        block = Node("Div", classes=["cell-output", f"cell-output-{_role(kind)}"])
        if kind in _PICTURES:
            name = f"{PLOTS}/{digest(content)[:16]}.{_PICTURES[kind]}"
            self._files[name] = content.encode() if "svg" in kind else b64decode(content)
            image = Node("Image", caption, name, detail="")
            given = {**own, **(size[0] if size else {})}
            named = ("fig-alt", "fig-align", "width", "height")
            image.id = own.get("id", "")
            image.attributes = {key: str(given[key]) for key in named if given.get(key)}
            image.classes = ["cell-picture"]
            block.children = [Node("Para", [image])]
        elif kind in ("text/markdown", "text/latex") or (kind == "stdout" and as_is):
            block.children = self._prose(content)
        elif kind == "text/html":
            block.id = own.get("id", "")
            block.children = [Node("RawBlock", text=content, detail="html")]
            block.children += [Node("Para", caption)] if caption else []
        elif kind == "library":
            yield Node(
                "RawBlock", text=f'<script src="{self._library(content)}"></script>', detail="html"
            )
            return
        else:
            block.children = [Node("CodeBlock", text=content.rstrip("\n"))]
        yield from block.children if as_is or _has_heading(block.children) else [block]

    def _library(self, path: str) -> str:
        """A script that comes with an installed package."""
        package, _, inside = path.partition("/")
        spec: Any = find_spec(package)
        name = f"{PLOTS}/{Path(path).name}"
        self._files[name] = Path(spec.origin).parent.joinpath(inside).read_bytes()
        return name


def as_one_line(text: str, prose: Callable[[str], list[Node]]) -> list[Node]:
    """The dot in front keeps "(a) Before" from being a list."""
    if not re.search(r"""[*_`<\[&\\$@^~'"]|--|\.\.\.""", text):
        return [Node("Str", text=" ".join(text.split()))] if text.strip() else []
    dot, *rest = prose(". " + " ".join(text.split()))[0].children
    return [Node("Str", text=dot.text[2:]), *rest]


def _has_heading(nodes: list[Node]) -> bool:
    """It can start a slide only if no block holds it."""
    return any(node.kind == "Header" and node.detail <= 2 for node in nodes)


def _role(kind: str) -> str:
    return kind if kind in _STREAMS else "display"


def _nth(value: Any, index: int) -> Any:
    return next(iter(value[index:]), None) if isinstance(value, list) else value


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _code(found: Found) -> Node:
    options = found.options
    code = Node("CodeBlock", text=found.cell.code.strip("\n"), classes=["python", "cell-code"])
    code.id = str(options.get("lst-label", ""))
    code.attributes = {key: _as_text(options[key]) for key in _OF_THE_CODE if key in options}
    if options.get("code-overflow") in ("wrap", "scroll"):
        code.classes.append(f"code-overflow-{options['code-overflow']}")
    if options["echo"] == "fenced":
        typed = re.sub(r"(?m)^# *\| *echo: fenced *\n", "", found.node.text).strip("\n")
        code.text, code.classes = f"```{{python}}\n{typed}\n```", code.classes[1:]
    return code
