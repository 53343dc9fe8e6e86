"""Refuse what was meant to be private and is not: a mistyped mark, or an unknown class."""

import re
from collections.abc import Iterator

from deckproof.course.paths import THEME
from deckproof.document import markup
from deckproof.document.audience import MARKS, NOTE_KEYS, PRIVATE
from deckproof.document.faults import matches
from deckproof.document.parse import UNCLOSED
from deckproof.document.positions import Source
from deckproof.document.tree import Node, walk
from deckproof.errors import Problem, nearest

_BLOCKS = (*MARKS, "question", "derivation", "takeaway")
_OURS = (*_BLOCKS, "recap", "literal", "beside", "extra", "opener", "cards", "stat", "small")
_MADE = ("plot", "slider", "slider-label", "frame", "key", "readout", "untitled", "starts-block")
# `hidden` and `solution` are left out: Quarto publishes what they hold.
_QUARTOS = re.compile(
    "columns?|(non)?incremental|aside|footer|smaller|scrollable|center|absolute|(no)?stretch|"
    "callout(-(note|tip|warning|caution|important))?|panel-tabset|content-(visible|hidden)|"
    "r-([hv]?stack|fit-text|stretch|frame)|(items|justify)-[a-z]+|fragment|custom|grow|shrink|"
    "strike|zoom-in|current-visible|(semi-)?fade-(in|out|up|down|left|right|in-then-(semi-)?out)|"
    "highlight-(current-)?(red|green|blue)|smallcaps|underline|ul|mark|uri|email|unnumbered|"
    "numberLines|number-lines|code-[a-z-]+|emoji|theorem|sourceCode|preview-image|"
    "unlisted|proof|remark|lightbox|hanging-indent|visually-hidden|(light|dark)-content|"
    "list-table|striped|hover|border(ed|less)?|sm|responsive(-[a-z]+)?|(cell|column|quarto)(-.+)?"
)
_HIDING = (
    "(?i:speaker.*|instructor|teacher|private|hid(e|den)|secret|comment|solutions?|ans(wers?)?|"
    "notes?|cor+ect)"
)
_MARK = f"({'|'.join(MARKS)})"
_MARKUP = rf"""(::+\s*(\{{[^{{}}\n]*\.)?|\]\{{[^{{}}\n]*\.|class=["']){_MARK}\b"""
_LAPSED = r"(?m)(^[ \t]*::+[ \t]*(\{[^{}\n]*\.)?|:::+ *(\{ *\.)?|\{[^{}\n]*\.)(notes|answer)\b"
_SEEN = "Students would see this. Only `notes` and `answer` are private."
_REFUSED = [
    (
        "Str",
        r"(?m):::+(?!:*$)|(?<=[^:\n]):::|^(::|;;;|：：：) *[{\w]",
        "write `::: name` or `::: {.name}` alone, at the very start of a line.",
    ),
    (
        "Str",
        r"[<‹]![-–—]|< #",
        "this comment is never closed, or is mistyped. Write `<!-- text -->`.",
    ),
    (
        "Str",
        r"\{#(?!(fig|tbl|eq|thm|lst)-)|\{%|\{\{\s*\w.*?\}\}",
        "this would be printed. Attributes go in braces at the end of a heading, and templates "
        "here use `<< value >>`, `<% statement %>` and `<# comment #>`.",
    ),
    (
        "Str",
        rf"\{{\.[\w-]+[^{{}}]*\}}|\]\s?\{{\w+\}}|\{{[:\s]*\.{_MARK}\b|\]\.{_MARK}\b|\{{{_MARK}\}}",
        "this would be printed. Write `[text]{.name}`, with no space before the brace.",
    ),
    (
        "Math",
        rf"\\htmlClass\{{[^{{}}]*\b{_MARK}\b|{_MARKUP}|<!--",
        "this would be typeset. Keep comments, notes and answers outside math.",
    ),
    (
        "CodeBlock",
        rf"(?m)^[ \t]*(?={_MARKUP}|<aside|## .*\{{#.*minutes=)|\]\{{\.{_MARK}\}}",
        "this is inside code, where students would see it. Take out its indent, or close the code "
        "above it. To show it on purpose, name the language `markdown`.",
    ),
]


def styled_in(css: str) -> set[str]:
    """The classes that a stylesheet has a rule for. To hide text is not to keep it private."""
    rules = re.findall(r"([^{}]*)\{([^{}]*)", re.sub(r"/\*.*?\*/", "", css, flags=re.S))
    shown = [selector for selector, body in rules if not re.search(r"display:\s*none", body)]
    return set(re.findall(r"\.(-?[^\W\d][\w-]*)", " ".join(shown)))


def slips(nodes: list[Node], source: Source, styled: set[str]) -> Iterator[Problem]:
    yield from matches(nodes, source, _REFUSED)
    styles = (
        part.text for node in walk(nodes) for part in markup.parts(node) if part.kind == "code"
    )
    known = styled.union(_OURS, _MADE, *map(styled_in, styles))
    for node in walk(nodes):
        for message in [*_of_classes(node, known), *_of_hiding(node, source)]:
            yield Problem(message, node.place)
        if "question" in node.classes:
            yield from _of_question(node, source)
    yield from _labels_defined_in_private(nodes, source)


def lapses(nodes: list[Node], source: Source) -> Iterator[Problem]:
    """What stops even a plain topic: text that is marked as private, and would not be."""
    shown = "students would see this. Start a line with `::: notes` or `::: answer` alone."
    yield from matches(nodes, source, [("Str", _LAPSED, shown)])
    for node in walk(nodes):
        if node.kind == "CodeBlock" and not node.classes and re.match(_LAPSED, node.text):
            yield Problem(shown, node.place)
        if PRIVATE & set(node.classes) and node.detail == UNCLOSED:
            yield Problem("this block is never closed. End it with its `:::`.", node.place)
        tags = (part.attributes for part in markup.parts(node))
        if any("data-notes" in tag or tag.get("data-visibility") == "hidden" for tag in tags):
            yield Problem(_SEEN, node.place)
    yield from _labels_defined_in_private(nodes, source)


def _of_classes(node: Node, known: set[str]) -> Iterator[str]:
    names = [*node.classes, *(name for part in markup.parts(node) for name in part.classes)]
    if node.kind.startswith("Code") and names and not re.fullmatch(_HIDING, names[0]):
        del names[0]  # the language
    for name in (name for name in names if name not in known and not _QUARTOS.fullmatch(name)):
        hint = nearest(name.strip("{}"), [*known, "columns", "column", "fragment", "incremental"])
        if not hint.startswith("Did"):
            hint = _SEEN if re.fullmatch(_HIDING, name) else f"Give it a rule in {THEME}."
        yield f"nothing knows the class `{name}`. {hint}"


def _hides(attributes: dict[str, str]) -> bool:
    if attributes.keys() & {"hidden", *NOTE_KEYS} or attributes.get("type") in PRIVATE:
        return True
    return bool(re.search(r"display:\s*none", attributes.get("style", "")))


def _of_hiding(node: Node, source: Source) -> Iterator[str]:
    if node.id in _BLOCKS and not (node.kind == "Header" and node.detail == 2):
        yield f"`#{node.id}` is only an id. Write `.{node.id}`."
    tags = [part.text for part in markup.parts(node) if part.kind == "start"]
    if any(re.fullmatch(_HIDING, tag) for tag in tags):
        yield _SEEN
    if "svg" not in tags:
        yield from (_SEEN for attributes in markup.all_attributes(node) if _hides(attributes))
    is_indented = (
        node.kind == "CodeBlock"
        and not node.classes
        and source.line(node.start).text.startswith(("    ", "\t"))
    )
    if is_indented and node.text.startswith("<"):
        yield "indented so far, this is shown as code, comments included. Take out its indent."


def _of_question(question: Node, source: Source) -> Iterator[Problem]:
    for node in walk(question.children):
        if node.kind == "Str" and node.text.startswith("☒"):
            yield Problem("students would see this tick. Write `[text]{.correct}`.", node.place)
        if node.kind == "Str" and (option := re.search(r"\n(?=a\. )", node.text)):
            at = source.find(node, "a", node.text[: option.start()])
            yield Problem("put a blank line before the first option.", source.place(at))


def _labels_defined_in_private(nodes: list[Node], source: Source) -> Iterator[Problem]:
    """Pandoc copies a footnote or a link's target to wherever its label is used."""
    private = [range(node.start, node.end) for node in walk(nodes) if PRIVATE & set(node.classes)]
    for found in re.finditer(r"(?m)^[ \t]*(\[[^\]\n]+\]):", source.text):
        uses = re.finditer(re.escape(found[1]), source.text, re.I)
        is_private = {use.start(): any(use.start() in span for span in private) for use in uses}
        if is_private[found.start(1)] and not all(is_private.values()):
            message = (
                "this is defined in private text and used outside it. Move it out, if it is public."
            )
            yield Problem(message, source.place(found.start(1)))
