"""Parse a filled topic, once, with Pandoc."""

import re
from collections import Counter

from deckproof.document.positions import Source
from deckproof.document.tree import Node, from_pandoc, walk
from deckproof.errors import Problem
from deckproof.template.fill import Line
from deckproof.tools import pandoc
from deckproof.tools.install import Tools

_OPENS = r"[ \t]*(?::{3,}[ \t]*[^\s:]|## )"
_SLIDE_HEADING = re.compile(r" {0,3}(## .*)(\{(?:#|[^{}]*minutes=)[^{}]*\})(?:\s*<!--.*-->)?\s*")
_AS_TYPED = str.maketrans("“”\u00a0", '"" ')  # undoes a word processor
_FOOTNOTE = re.compile(r"\[\^([^\]\s]+)\](:?)")
_WARNINGS = {
    "UnclosedDiv": "this block is never closed. End it with its `:::` or `</div>`.",
    "DuplicateNoteReference": "this footnote's label is defined twice. Choose another.",
    "DuplicateLinkReference": "this link's label is defined twice. Choose another.",
}
CELL = "\ufdd6"  # starts the language of a code cell, in place of its braces
_SLIDE_TALLY = "\ufdd5"


def loosened(lines: list[Line]) -> list[Line]:
    """Allow what Pandoc would misread: a code cell, a block or a slide with no blank line above,
    and a footnote's label that several slides use. `parse` restores any code that this touches."""
    defined = Counter(m[1] for line in lines for m in _FOOTNOTE.finditer(line.text) if m[2])
    loose, tally = [], ""

    def for_this_slide(note: re.Match[str]) -> str:
        return f"[^{note[1]}{tally}]{note[2]}" if defined[note[1]] > 1 else note[0]

    for text, place in lines:
        if heading := _SLIDE_HEADING.fullmatch(text):
            text = heading[1] + heading[2].translate(_AS_TYPED)
        if text.startswith("## "):
            tally += _SLIDE_TALLY
        text = re.sub(r"^([ \t>]*```+)\{(\w+)\}", rf"\1{CELL}\2", text)
        if re.match(_OPENS, text):
            loose.append(Line("", place))
        loose.append(Line(_FOOTNOTE.sub(for_this_slide, text), place))
    return loose


def parse(source: Source, tools: Tools) -> tuple[list[Node], list[Problem]]:
    problems = []
    blocks, warnings = pandoc.read_markdown(tools, source.text)
    for warning in (warning for warning in warnings if warning["type"] in _WARNINGS):
        number = warning.get("openpos", warning)["line"]
        problems.append(Problem(_WARNINGS[warning["type"]], source.lines[:number][-1].place))
    nodes = from_pandoc(blocks)
    source.locate(nodes)
    for node in walk(nodes):
        node.text = re.sub(rf"{CELL}(\w+)", r"{\1}", node.text.replace(_SLIDE_TALLY, ""))
        if node.kind in ("CodeBlock", "RawBlock"):
            node.text = re.sub(rf"(?m)^\n(?={_OPENS})", "", node.text)
    return nodes, problems
