"""Mermaid and Graphviz cells. Quarto lays them out; a Mermaid one brings its library along."""

import re
from html import escape

from deckproof.course.parts import DIAGRAM_FILE
from deckproof.course.paths import PLOTS
from deckproof.course.topicfiles import TopicFile
from deckproof.document.look import Look
from deckproof.document.tree import Node, walk
from deckproof.errors import Problem
from deckproof.tools import quarto
from deckproof.tools.install import Tools

LANGUAGES = ("mermaid", "dot")
_MERMAID = ("mermaid.min.js", "mermaid-init.js", "mermaid.css")
_NOT_SHOWN = re.compile(
    r"(?m)^\s*(%%(?!\| *fig-(cap|alt))|//(?!\| *fig-(cap|alt))|style|classDef|linkStyle).*"
    r'|\b(?!\w*label\b)\w+\s*=\s*("[^"]*"|[\w.#]+)'
)


def is_diagram(node: Node) -> bool:
    return node.kind == "CodeBlock" and "diagram" in node.attributes


def prepare(node: Node, language: str, topic: TopicFile, texts: dict[str, str]) -> None:
    node.attributes = {"diagram": ""}
    if named := DIAGRAM_FILE.search(node.text):
        if (file := topic.path_of(named[2])) not in texts:
            raise Problem(f"there is no file {file}.", node.place)
        node.text = f"{node.text.replace(named[0], '').strip()}\n{texts[file]}".strip()
    if language == "mermaid":  # its source goes into the page
        node.text = re.sub(r"(?m)^[ \t]*%%(?![|{]).*\n?", "", node.text)
    node.text = re.sub(r"(?m)^(%%|//)\| *classes:.*\n?", "", node.text)  # they go around it


def words_of(diagram: Node) -> str:
    """Roughly what it shows, for the search for typed numbers."""
    return _NOT_SHOWN.sub("", diagram.text)


def for_quarto(node: Node, look: Look, tools: Tools, files: dict[str, bytes]) -> list[Node]:
    """`files` gains those that the slide then loads."""
    if not is_diagram(node):
        return [node]
    language, label = (
        node.classes[0],
        re.search(r"(?m)^(?:%%|//)\| *label: *[\"']?([\w-]+)", node.text),
    )
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", node.text))])
    text = f"{fence}{{{language}}}\n{node.text}\n{fence}"
    source = Node("RawBlock", text=text, detail=quarto.SOURCE, id=label[1] if label else "")
    nodes = [source]
    if language == "mermaid":
        folder = tools.share / "formats/html/mermaid"
        files |= {f"{PLOTS}/{name}": (folder / name).read_bytes() for name in _MERMAID}
        library, start, style = (f"{PLOTS}/{name}" for name in _MERMAID)
        html = f'<script src="{library}"></script><script src="{start}"></script>'
        html += f'<link rel="stylesheet" href="{style}">'
        if isinstance(given := look.given.get("mermaid"), dict):
            theme = escape(str(given.get("theme", "neutral")))
            html = f'<meta name="mermaid-theme" content="{theme}">{html}'
        nodes.append(Node("RawBlock", text=html, detail="html"))
    if node.classes[1:]:
        nodes = [Node("Div", nodes, classes=node.classes[1:])]
    for each in walk(nodes):
        each.place, each.start = node.place, node.start
    return nodes
