"""Refuse Markdown that would reach a slide with another meaning than its author gave it."""

import re
from collections.abc import Iterator

from deckproof.document import markup
from deckproof.document.pandocjson import table_rows
from deckproof.document.positions import Source
from deckproof.document.tree import Node, walk
from deckproof.errors import Problem
from deckproof.template.placeholders import CLOSE, OPEN

_TEX = "this TeX is outside math. Put it in `$…$`, with no space just inside either dollar sign."
_FORGED = "only the build may mark a number, a claim, a literal or a plot."
# In which kinds of node, what is refused, and why.
_REFUSED = [
    ("Str", r"(?m)^:::+$", "this `:::` closes nothing."),
    ("Str", r"```\{", "a cell opens with ```{python} alone. Its options follow, after `#|`."),
    (
        "Code",
        r"\A\{(r|julia|ojs)[\s}]",
        "only Python runs here, in cells that open with ```{python}.",
    ),
    ("Str", r"```(?!\{)|~~~|\$\$", "this code or math is never closed."),
    ("Str", r"\{#(fig|tbl|eq|thm|lst)-", "this label follows no image, table caption or formula."),
    ("Str", r"\[\^[^\]\s]+\]", "this footnote is not defined. Add `[^label]: text` to its slide."),
    ("Str", r"\{\{<", "this shortcode is not closed on its line. End it with `>}}`."),
    ("Math", rf"{CLOSE}%", r"in math, `%` starts a comment. Use `| pct`, or write `\%`."),
    ("Math", rf"\A\)|\A{OPEN}.*[-–/]\Z", r"two dollar signs make math. For money, write `\$`."),
]


def matches(
    nodes: list[Node], source: Source, rules: list[tuple[str, str, str]]
) -> Iterator[Problem]:
    """Each place where a rule's pattern is found. In prose, a backslash lets it through."""
    for node in (node for node in walk(nodes) if "markdown" not in node.classes):
        for _, pattern, message in (rule for rule in rules if node.kind in rule[0].split()):
            for found in re.finditer(pattern, node.text):
                rest = node.text[found.start() :].lstrip()
                at = source.find(node, rest, node.text[: found.start()])
                if node.kind != "Str" or source.text[at - 1] != "\\":
                    yield Problem(message, source.place(at))


def misreadings(nodes: list[Node], source: Source) -> Iterator[Problem]:
    yield from matches(nodes, source, _REFUSED)
    for node in walk(nodes):
        for message in _of_node(node, source):
            yield Problem(message, node.place)
        if node.kind == "Table":
            yield from _of_table(node, source)
    # `[HCl]: an acid` defines a link, and shows nothing.
    shown = "".join(node.text for node in walk(nodes))
    for found in re.finditer(r"(?m)^ {0,3}(\[[^\]^\n]+\]:)[ \t]*(\S*)", source.text):
        if found[1] not in shown and found[2] and not _is_address(found[2]):
            message = (
                "this defines a link, and would not be shown. For plain brackets, write `\\[`."
            )
            yield Problem(message, source.place(found.start()))


def _is_address(target: str) -> bool:
    return bool(re.search(r"[:/#]|\w\.[A-Za-z]", target))


def forgeries(nodes: list[Node], source: Source) -> Iterator[Problem]:
    yield from matches(nodes, source, [("Math", r"\\htmlData", _FORGED)])
    for node in walk(nodes):
        names = {
            name.removeprefix("data-") for each in markup.all_attributes(node) for name in each
        }
        if names & {"number", "claim", "literal", "plot"}:
            yield Problem(_FORGED, node.place)


def _of_node(node: Node, source: Source) -> Iterator[str]:
    if (
        node.detail == "tex"
        and node.kind.startswith("Raw")
        and re.match(r"\\[A-Za-z]{2}", node.text)
    ):
        yield _TEX
    if node.kind == "Str":
        for bracket in re.finditer(r"[(\[]", node.text):
            at = source.find(node, bracket[0], node.text[: bracket.start()])
            if re.match(r"\\\(.*\\\)|\\\[[^\]]*[=^_][^\]]*\\\]", source.text[at - 1 : at + 200]):
                yield _TEX
    if node.kind == "Link" and not _is_address(node.text):
        yield "`[…](…)` is a link, and this one leads nowhere. For plain brackets, write `\\[`."
    if "panel-tabset" in node.classes and node.children and node.children[0].kind != "Header":
        yield "Quarto drops what comes before a tabset's first heading. Move it above the tabset."


def _of_table(table: Node, source: Source) -> Iterator[Problem]:
    if not table.detail[3][1]:
        yield Problem("give this table a header row, which screen readers need.", table.place)
    above, header = source.text[: table.start].split("\n")[-2:-1], source.line(table.start)
    is_pipe_table = "|" in header.text and not re.search(r"\+[-=:]+\+", "".join(above))
    cells = iter(table.children)
    for row in table_rows(table.detail):
        own = [next(cells) for _ in row]
        line = source.line(max(cell.start for cell in own))
        if not is_pipe_table and any(OPEN in node.text for node in walk(own)):
            message = "a value would shift this table's columns. Write it with `|` between cells."
            yield Problem(message, line.place)
        bars = re.sub(r"\\.|`.*?`|\$\S.*?\$|<\w.*?>", "x", line.text).strip("> \t").strip("| ")
        if is_pipe_table and bars.count("|") >= len(row):
            message = "this row has more cells than the header, so its end was lost. Write `\\|`."
            yield Problem(message, line.place)
