"""Refuse Markdown that would reach a slide with another meaning than its author gave it."""

import re
from collections.abc import Iterator

from deckproof.course.paths import SOURCES
from deckproof.document import markup
from deckproof.document.positions import Source
from deckproof.document.tree import Node, cited, walk
from deckproof.errors import Problem, nearest
from deckproof.template.placeholders import CLOSE

_TEX = "this TeX is outside math. Put it in `$…$`, with no space just inside either dollar sign."
_REFERENCE = "there are no numbered cross-references here. Link to a slide instead: `[text](#id)`."
_SHORTCODE = "only the `meta` shortcode for `title` works here. To share text, use `<% include %>`."
_FORGED = "only the build may mark a number, a claim, a literal or a plot."
_LABEL = r"(fig|tbl|eq|thm|lst)-"
_PRIVATE = r"""(::+\s*(\{[^{}\n]*\.)?|\]\{[^{}\n]*\.|class=["'])(notes|answer|correct)\b"""
# In which kinds of node, what is refused, and why. In prose, a backslash lets it through.
_REFUSED = [
    ("Str", r"(?m)^:::+$", "this `:::` closes nothing."),
    (
        "Str",
        r"(?m):::+(?!:*$)|(?<=[^:\n]):::|^:: *[{\w]",
        "write `::: name` or `::: {.name}` alone, at the very start of a line.",
    ),
    ("Str", "<!–|```|~~~", "this code block or comment is never closed."),
    ("Str", r"\{#" + _LABEL, _REFERENCE),
    (
        "Str",
        rf"\{{#(?!{_LABEL})|\{{%|\{{\{{\s*\w.*?\}}\}}",
        "this would be printed. Attributes go in braces at the end of a heading, and templates "
        "here use `<< value >>`, `<% statement %>` and `<# comment #>`.",
    ),
    (
        "Str",
        r"\{\.[\w-]+[^{}]*\}|\]\s?\{\w+\}",
        "this would be printed. Write `[text]{.name}`, with no space before the brace.",
    ),
    ("Str", r"\[\^[^\]\s]+\]", "this footnote is not defined. Add `[^label]: text` to its slide."),
    ("Str", r"\{\{<(?! meta title >\}\})", _SHORTCODE),
    ("Code CodeBlock RawInline RawBlock", r"(?<!\{)\{\{<", _SHORTCODE),
    ("Code", r"\A\{[A-Za-z]\w*\}\s", "code cells do not run here. Compute it in an experiment."),
    ("Math", r"\\htmlData", _FORGED),
    ("Math", rf"{CLOSE}%", r"in math, `%` starts a comment. Use `| pct`, or write `\%`."),
    (
        "Math",
        rf"\\htmlClass\{{[^{{}}]*\b(notes|answer)\b|{_PRIVATE}",
        "write private text as `::: notes` or `::: answer`, outside math.",
    ),
    (
        "CodeBlock",
        rf"(?m)^[ \t]*(?={_PRIVATE}|<aside)|\]\{{\.(notes|answer|correct)\}}",
        "this is inside code, where students would see it. Take out its indent, or close the code "
        "above it. To show it on purpose, name the language `markdown`.",
    ),
]


def faults(nodes: list[Node], source: Source, citable: list[str]) -> Iterator[Problem]:
    for node in walk(nodes):
        for kinds, pattern, message in _REFUSED:
            if node.kind in kinds.split() and not (
                "markdown" in node.classes and "inside" in message
            ):
                for found in re.finditer(pattern, node.text):
                    rest = node.text[found.start() :].lstrip()
                    at = source.find(node, rest, node.text[: found.start()])
                    if node.kind != "Str" or source.text[at - 1] != "\\":
                        yield Problem(message, source.place(at))
        for message in _of_node(node, source, citable):
            yield Problem(message, node.place)
        if "question" in node.classes:
            yield from _of_question(node, source)


def _of_node(node: Node, source: Source, citable: list[str]) -> Iterator[str]:
    attributes = node.attributes | {
        k: v for p in markup.parts(node) for k, v in p.attributes.items()
    }
    names = {name.removeprefix("data-") for name in attributes}
    if names & {"number", "claim", "literal", "plot"}:
        yield _FORGED
    if "notes" in names:
        yield "students would get this attribute. Write `::: notes`."
    if any("{{<" in value for value in attributes.values()):
        yield _SHORTCODE
    if re.match(_LABEL, node.id):
        yield _REFERENCE
    if (
        node.kind.startswith("Raw")
        and node.detail == "tex"
        and re.match(r"\\[A-Za-z]{2}", node.text)
    ):
        yield _TEX
    if node.kind == "Str" and (bracket := node.text.find("(")) >= 0:
        at = source.find(node, "(", node.text[:bracket])
        if re.match(r"\\\(.*\\\)", source.text[at - 1 : at + 200]):
            yield _TEX
    if node.kind == "CodeBlock" and node.classes and node.classes[0].startswith("{"):
        yield (
            "code cells do not run here. Compute it in an experiment; to show code, write the "
            "language without braces."
        )
    if node.kind == "Link" and not re.search(r"[:/#]|\.[A-Za-z]", node.text):
        yield "`[…](…)` is a link, and this one leads nowhere. For plain brackets, write `\\[`."
    if node.kind == "Table" and not node.detail[3][1]:
        yield "give this table a header row, which screen readers need."
    for key in cited(node):
        if re.match(f"sec-|{_LABEL}", key):
            yield _REFERENCE
        elif key not in citable:
            hint = nearest(key, citable)
            yield f"there is no source `{key}` in {SOURCES}. {hint} For a plain @, write `\\@`."


def _of_question(question: Node, source: Source) -> Iterator[Problem]:
    for node in walk(question.children):
        if node.kind == "Str" and node.text.startswith("☒"):
            yield Problem("students would see this tick. Write `[text]{.correct}`.", node.place)
        if node.kind == "Str" and (option := re.search(r"\n(?=a\. )", node.text)):
            at = source.find(node, "a", node.text[: option.start()])
            yield Problem("put a blank line before the first option.", source.place(at))
