"""Lay out a tree's derivations, and typeset its math."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import pairwise

from deckproof.document.positions import Source
from deckproof.document.tree import Node, walk
from deckproof.errors import Place, Problem
from deckproof.template.placeholders import RESERVED
from deckproof.tools import katex, pandoc
from deckproof.tools.install import Tools

Known = dict[tuple[str, bool], katex.Typeset]  # by its TeX, and whether it is displayed
_DEFINITION = re.compile(
    r"\\(?:(?:(?:re)?new|provide)command|DeclareMathOperator|def)(?![A-Za-z])\*?\s*"
    r"(?:\{\s*\\\w+\s*\}|\\[A-Za-z]+)\s*(?:\[[^\]]*\]\s*|#\d)*(?=\{)"
)


def bare_environment_as_math(node: Node) -> list[Node]:
    r"""`\begin{align}` needs no dollar signs."""
    if node.detail != "tex" or not re.match(
        r"\\begin\{(align|alignat|equation|gather|eqnarray|multline|aligned|array|cases|[bpv]?matrix)\*?\}",
        node.text,
    ):
        return [node]
    math = replace(node, kind="Math", detail={"t": "DisplayMath"})
    return [
        math
        if node.kind == "RawInline"
        else replace(node, kind="Para", text="", detail=None, children=[math])
    ]


def take_definitions(nodes: list[Node]) -> Iterator[tuple[str, Place]]:
    """The macros that a topic defines for itself, which then hold on all of its slides."""
    for node in (node for node in walk(nodes) if node.kind == "Math" or node.detail == "tex"):
        text = pandoc.without_tex_comments(node.text)
        while (found := _DEFINITION.search(text)) and (end := _end_of_group(text, found.end())):
            if RESERVED.search(text, found.start(), end):
                break
            yield text[found.start() : end], node.place
            node.text = text = text[: found.start()] + text[end:]
            if not text.strip():
                node.kind = "RawBlock" if node.kind == "RawBlock" else "RawInline"
                node.detail = "html"


def _end_of_group(tex: str, start: int) -> int | None:
    depth = 0
    for token in re.finditer(r"\\.|[{}]", tex[start:]):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return start + token.end()
    return None


def lay_out_derivations(nodes: list[Node]) -> Iterator[Problem]:
    """Each step, a formula and then its reason, becomes a left side, a right side and a reason."""
    for block in [node for node in walk(nodes) if "derivation" in node.classes]:
        lists = [child for child in block.children if child.kind in ("OrderedList", "BulletList")]
        if not lists:
            yield Problem("a derivation is a numbered list of steps.", block.place)
        for step in (item for steps in lists for item in steps.children):
            line, *more = step.children or [step]
            formula, *reason = line.children or [line]
            if formula.kind != "Math":
                message = "write each step of a derivation as `$left &= right$ the reason`."
                yield Problem(message, step.place)
                continue
            left, right = _sides(formula.text)
            sides = [
                Node("Span", [_part(formula, left)] if left.strip() else [], classes=["left"]),
                Node("Span", [_part(formula, "{}" + tex) for tex in right], classes=["right"]),
                Node("Span", reason, classes=["reason"]),
            ]
            step.children = [Node("Plain", sides, place=step.place), *more]
            (sides[0].children or sides[1].children)[0].children = formula.children


def _part(formula: Node, tex: str) -> Node:
    return replace(
        formula, text=rf"\displaystyle {tex}".strip(), detail={"t": "InlineMath"}, children=[]
    )


def _sides(tex: str) -> tuple[str, list[str]]:
    """Split at the first `&` outside any group, or failing that before the first such `=`.
    The right side breaks into lines at each double backslash."""
    depth, found = 0, defaultdict[str, list[int]](list)
    for token in re.finditer(r"\\(?:begin|end|left|right)(?![a-zA-Z])|\\.|[{}()\[\]&=]", tex):
        depth += token[0] in ("{", "(", "[", r"\begin", r"\left")
        depth -= token[0] in ("}", ")", "]", r"\end", r"\right")
        if not depth:
            found[token[0]].append(token.start())
    at = (found["&"] or found["="] or [0])[0]
    cuts = [at, *(cut for cut in found["\\\\"] if cut > at), len(tex)]
    return tex[:at], [re.sub(r"^(\\\\)?\s*&?", "", tex[a:b]) for a, b in pairwise(cuts)]


def typeset(
    nodes: list[Node], source: Source, macros: str, tools: Tools, known: Known
) -> Iterator[Problem]:
    """`known` has what has been typeset with these macros, and gains the rest."""
    maths = [node for node in walk(nodes) if node.kind == "Math"]
    formulas = {(math.text, is_displayed(math)): None for math in maths}
    if new := [formula for formula in formulas if formula not in known]:
        texts = [pandoc.without_tex_comments(tex) for tex, _ in new]
        expanded = zip(pandoc.expand_macros(tools, macros, texts), new, strict=True)
        done = katex.typeset(tools, [(tex, is_apart) for tex, (_, is_apart) in expanded])
        known |= zip(new, done, strict=True)
    for math in maths:
        math.typeset = known[math.text, is_displayed(math)]
        if error := math.typeset.error:
            near, typed = math.typeset.near.strip(), escape(math.text)
            math.typeset = math.typeset._replace(html=f'<code class="absent">{typed}</code>')
            at = source.text.find(near, math.start) if near in math.text else math.start
            yield Problem(f"bad TeX: {error}", source.place(max(at, math.start)))


def is_displayed(math: Node) -> bool:
    return bool(math.detail["t"] == "DisplayMath")
