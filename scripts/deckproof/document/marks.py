"""Turn a tree's placeholders into nodes: numbers, literals, claims, plots."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from deckproof.document import markup
from deckproof.document.positions import Source
from deckproof.document.tree import Node, marks, walk
from deckproof.errors import Problem
from deckproof.template.placeholders import PLACEHOLDER, Mark
from deckproof.tools.pandoc import without_tex_comments
from deckproof.tools.quarto import SOURCE

_MISPLACED = (
    "a value can stand in prose, math, tables, titles, notes and alt text, and a claim around "
    "them; not in code, a link's target or an attribute."
)
_WORDS = ("text", "number", "literal")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def lost(nodes: list[Node], source: Source, held: dict[str, Mark]) -> Iterator[Problem]:
    """Values that Pandoc dropped."""
    kept = " ".join(f"{n.text} {' '.join(n.attributes.values())}" for n in walk(nodes))
    found = set(PLACEHOLDER.findall(kept))
    for placeholder in PLACEHOLDER.finditer(source.text):
        if placeholder[0] not in found and held[placeholder[0]].kind != "shortcode":
            yield Problem(
                "a value here was lost on the way. Is it in a footnote that nothing cites, a "
                "link's title, or a cell beyond its table's last column?",
                source.place(placeholder.start()),
            )


def with_marks(nodes: list[Node], held: dict[str, Mark], problems: list[Problem]) -> list[Node]:
    """A formula or raw HTML takes its values into its text, and keeps their nodes as children."""
    nesting = [Node("Group")]  # and then the claims and images that are open
    for node in nodes:
        node.children = with_marks(node.children, held, problems)
        if node.kind == "Div" and {"plot", "slider"} & set(node.classes):
            for credit in marks(node.children[-1:], "plot"):
                node.attributes["data-plot"] = credit.about
        for part in _split(node, held) if node.kind == "Str" else [_filled(node, held, problems)]:
            if not part.mark or part.mark.kind != "end":
                nesting[-1].children.append(part)
            if part.mark and part.mark.kind in ("claim", "image"):
                nesting.append(part)
            elif part.mark and part.mark.kind == "end" and nesting[1:]:
                nesting.pop()
    for opened in nesting[1:]:
        message = "a claim or alt text must end in the paragraph, cell or emphasis where it starts."
        problems.append(Problem(message, opened.place))
    return nesting[0].children


def _split(text: Node, held: dict[str, Mark]) -> list[Node]:
    parts = filter(None, re.split(f"({PLACEHOLDER.pattern})", text.text))
    return [_node(held[part], text) if part in held else replace(text, text=part) for part in parts]


def _node(mark: Mark, at: Node) -> Node:
    if mark.kind == "image":
        return Node("Image", text=mark.about, detail="", mark=mark, place=at.place)
    if mark.kind == "shortcode":
        return Node("RawInline", text=mark.text, detail=SOURCE, mark=mark, place=at.place)
    words = [Node("Str", text=_on_one_line(mark.text))] if mark.text else []
    attributes = {"data-number": mark.about} if mark.kind == "number" else {}
    return Node("Span", words, attributes=attributes, mark=mark, place=at.place)


def _filled(node: Node, held: dict[str, Mark], problems: list[Problem]) -> Node:
    if node.kind == "Math":
        node.text = without_tex_comments(node.text)
    if node.kind == "CodeBlock" and node.text in held and held[node.text].kind == "code":
        return replace(node, text=held[node.text].text)
    parts = markup.parts(node)
    allowed = (
        node.text if node.kind == "Math" else " ".join(p.text for p in parts if p.kind == "text")
    )

    def written(found: re.Match[str]) -> str:
        mark = held[found[0]]
        if mark.kind == "shortcode":  # it stays as it was typed, less the braces that escape it
            return mark.text[1:-1] if mark.text.startswith("{{{") else mark.text
        if found[0] not in allowed or mark.kind not in _WORDS:
            problems.append(Problem(_MISPLACED, node.place))
            return ""
        node.children.append(_node(mark, node))
        if node.kind == "Math":
            return _in_math(mark, is_base=found.string[found.end() :].lstrip().startswith("^"))
        attribute = f' data-number="{escape(mark.about)}"' if mark.kind == "number" else ""
        return f"<span{attribute}>{escape(mark.text).replace('{', '&#123;')}</span>"

    node.attributes = {key: PLACEHOLDER.sub(written, v) for key, v in node.attributes.items()}
    node.text = PLACEHOLDER.sub(written, node.text)
    for tag in (part for part in parts if part.kind == "empty" and part.text == "img"):
        alt = {"alt": tag.attributes.get("alt", "")}
        node.children.append(Node("Image", attributes=alt, detail="", place=node.place))
    return node


def _on_one_line(text: str) -> str:
    return re.sub(r"[^\S\u00a0]+", " ", text).strip()


def _in_math(mark: Mark, is_base: bool) -> str:
    text = _on_one_line(mark.text)
    if number := re.fullmatch(r"(−?[\d,.\u00a0]+%?)(?: × 10([⁻⁰¹²³⁴-⁹]+))?", text):
        tex = number[1].replace(",", "{,}").replace("%", r"\%").replace("−", "-")
        tex = tex.replace("\u00a0", r"\,")
        if number[2]:
            tex += rf"\times10^{{{number[2].translate(_SUPERSCRIPTS)}}}"
    elif mark.kind == "literal" and re.search(r"[\\^_]", text):
        tex = re.sub(r"(?<!\\)([%$#])", r"\\\1", text)
    else:
        tex = (
            r"\text{" + re.sub(r"[!-+:-@\[-`{-~-]", lambda c: rf"\char{ord(c[0])}{{}}", text) + "}"
        )
    if mark.kind == "number":
        tex = rf"\htmlData{{number={mark.about}}}{{{tex}}}"
    # Bare, minus three squared would read as minus nine.
    return f"({{{tex}}})" if is_base and re.search("[−×]", text) else f"{{{tex}}}"
