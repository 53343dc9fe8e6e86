"""Parse a filled topic, once, with Pandoc."""

import re
from collections import Counter

from deckproof.document.pandocjson import from_pandoc
from deckproof.document.positions import Source
from deckproof.document.tree import Node, walk
from deckproof.errors import Problem
from deckproof.template.fill import Line
from deckproof.tools import pandoc
from deckproof.tools.install import Tools

UNCLOSED = "unclosed"  # the detail of a block that runs on to the end of the topic
_OPENS_BLOCK = r"[ \t]*:{3,}[ \t]*[^\s:]"
_OPENS_SLIDE = r"[ \t]*## "
_SLIDE_HEADING = re.compile(r" {0,3}(## .*)(\{(?:#|[^{}]*minutes=)[^{}]*\})(?:\s*<!--.*-->)?\s*")
_AS_TYPED = str.maketrans("“”\u00a0", '"" ')  # undoes a word processor
_FOOTNOTE = re.compile(r"\[\^([^\]\s]+)\](:?)")
_WARNINGS = {
    "UnclosedDiv": "this block is never closed. End it with its `:::` or `</div>`.",
    "DuplicateNoteReference": "this footnote's label is defined twice. Choose another.",
    "DuplicateLinkReference": "this link's label is defined twice. Choose another.",
}
_CELL_FENCE = re.compile(r"^([ \t>]*```+)( *\{+[A-Za-z][^\n`]*\})(?=\s*$)")
# Pandoc reads what follows a cell's fence as one word, once these stand for its braces and spaces.
_HIDDEN = str.maketrans("{} ", "\ufdd6\ufdd8\ufdd9")
_SHOWN = str.maketrans("\ufdd6\ufdd8\ufdd9", "{} ")
_SLIDE_TALLY = "\ufdd5"
_RULE = "_ _  _   _    _"  # for a `---` that Pandoc would take to open a table


def _opens(is_checked: bool) -> str:
    """A plain topic has the slides that Quarto finds in it, and no more."""
    return f"(?:{_OPENS_BLOCK}|{_OPENS_SLIDE})" if is_checked else _OPENS_BLOCK


def loosened(lines: list[Line], is_checked: bool) -> list[Line]:
    """Allow what Pandoc would misread: a code cell, a block or a slide with no blank line above,
    and a footnote's label that several slides use. `parse` restores any code that this touches."""
    defined = Counter(m[1] for line in lines for m in _FOOTNOTE.finditer(line.text) if m[2])
    loose, tally, opens = [], "", re.compile(_opens(is_checked))

    def for_this_slide(note: re.Match[str]) -> str:
        return f"[^{note[1]}{tally}]{note[2]}" if defined[note[1]] > 1 else note[0]

    texts = ["", *(line.text for line in lines), ""]
    for (text, place), above, below in zip(lines, texts, texts[2:], strict=False):
        if text.rstrip() == "---" and below.strip() and not above.strip():
            text = _RULE
        if is_checked and (heading := _SLIDE_HEADING.fullmatch(text)):
            text = heading[1] + heading[2].translate(_AS_TYPED)
        if text.startswith("## "):
            tally += _SLIDE_TALLY
        if (fence := _CELL_FENCE.match(text)) and not re.match(r" *\{[\w-]+=", fence[2]):
            text = fence[1] + fence[2].translate(_HIDDEN)
        if re.match(r"[ \t]*:::+ *\{", text):  # as Quarto allows `width = "50%"`
            text = re.sub(r"""("[^"]*"|'[^']*')| *(=) *""", r"\1\2", text)
        if opens.match(text):
            loose.append(Line("", place))
        loose.append(Line(_FOOTNOTE.sub(for_this_slide, text), place))
    return loose


def parse(
    source: Source, tools: Tools, is_checked: bool, extensions: str
) -> tuple[list[Node], list[Problem]]:
    problems = []
    dialect = (pandoc.STRICT if is_checked else pandoc.QUARTOS) + extensions
    blocks, warnings = pandoc.read_markdown(tools, source.text, dialect)
    for warning in (warning for warning in warnings if warning["type"] in _WARNINGS):
        number = warning.get("openpos", warning)["line"]
        problems.append(Problem(_WARNINGS[warning["type"]], source.lines[:number][-1].place))
    nodes = last = from_pandoc(blocks)
    for _ in (warning for warning in warnings if warning["type"] == "UnclosedDiv"):
        if last and last[-1].kind == "Div":
            last[-1].detail, last = UNCLOSED, last[-1].children
    source.locate(nodes)
    for node in walk(nodes):
        node.text = node.text.replace(_SLIDE_TALLY, "").replace(_RULE, "---").translate(_SHOWN)
        node.classes = [name.translate(_SHOWN).strip() for name in node.classes]
        if node.kind in ("CodeBlock", "RawBlock"):
            node.text = re.sub(rf"(?m)^\n(?={_opens(is_checked)})", "", node.text)
        if node.kind == "CodeBlock":  # doubled braces show a cell that does not run
            node.text = re.sub(r"(?m)^([ \t]*```+ *)\{(\{\w+\})\}", r"\1\2", node.text)
            if node.classes and node.classes[0].startswith("{{"):
                node.text, node.classes = (
                    f"```{node.classes[0][1:-1]}\n{node.text}\n```",
                    ["markdown"],
                )
    return nodes, problems


def language_of(node: Node) -> str:
    """If the node is a cell."""
    is_block = node.kind == "CodeBlock" and node.classes
    found = re.match(r"\{(\w+)", node.classes[0]) if is_block else None
    return found[1] if found else ""
