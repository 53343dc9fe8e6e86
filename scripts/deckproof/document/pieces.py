"""A piece is what Quarto renders and the cache keeps: a slide for one audience, or its notes.

Whatever could change without it, such as a typeset formula or the deck's title, is left as a slot.
"""

import json
import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

from deckproof.course import addresses
from deckproof.course.media import Reference, tokens_for
from deckproof.document import markup
from deckproof.document.formulas import is_displayed
from deckproof.document.look import Look
from deckproof.document.pandocjson import to_pandoc
from deckproof.document.shortcodes import DECK_TITLE
from deckproof.document.tree import Node, changed, cited, marks, plain, walk
from deckproof.files import digest
from deckproof.template.placeholders import Mark
from deckproof.tools.quarto import SOURCE

SLOT = "\ufdd4"  # no text holds this character
_PLAYED = re.compile(r"(?i)\.(mp4|webm|mov|mp3|m4a|wav|ogg|pdf|html)([?#].*)?$")


def slot(name: str) -> str:
    return SLOT + name + SLOT


@dataclass(frozen=True)
class Piece:
    blocks: str  # Pandoc's JSON; none for a title slide that Quarto makes from the options
    private: bool
    heading: Node  # of its slide
    look: Look
    formulas: dict[str, str]  # the HTML for each of their slots
    labels: dict[str, str]  # the number of each figure, table or theorem
    files: list[Reference]
    numbers: list[Mark]
    links: set[str]  # to slides or to what they hold, by id
    decks: set[str]  # that it may link to
    citations: list[str]
    blocks_digest: str
    digest: str

    @classmethod
    def of(
        cls, heading: Node, nodes: list[Node], look: Look, labels: dict[str, str], private: bool
    ) -> "Piece":
        every, files = list(walk(nodes)), list[Reference]()

        def with_tokens(node: Node) -> list[Node]:
            return [readdressed(node, tokens_for(files, node.place, look.base, look.project))]

        tokened = changed(nodes, with_tokens)
        blocks = json.dumps(to_pandoc(changed(tokened, lambda node: _for_quarto(node, look))))
        formulas = {_name(node): node.typeset.html for node in every if node.kind == "Math"}
        own = {node.id: labels[node.id] for node in every if node.id in labels}
        return cls(
            blocks,
            private,
            heading,
            look,
            formulas,
            own,
            files,
            numbers=marks(nodes, "number"),
            links={target for node in every if (target := linked_slide(node))},
            decks={name for node in every for name in _linked_decks(node)},
            citations=[key for node in every for key in cited(node)],
            blocks_digest=digest(blocks),
            digest=digest(blocks, formulas, own),
        )


def linked_slide(node: Node) -> str | None:
    """Reveal also takes a slide's number, which is left to it."""
    found = re.fullmatch(r"#/?(?![\d/]*$)(.*)", node.text) if node.kind == "Link" else None
    return found[1] if found else None


def _linked_decks(node: Node) -> list[str]:
    text = node.text if node.kind == "Link" or markup.is_html(node) else ""
    return re.findall(r"""(?:^|href=["'])(?:\./)?([\w-]+)\.html""", unquote(text))


def alt_text(image: Node) -> str:
    return image.attributes.get("fig-alt") or image.attributes.get("alt") or plain(image.children)


def _name(math: Node) -> str:
    return digest(math.text, is_displayed(math))[:16]


def readdressed(node: Node, change: addresses.Change) -> Node:
    """With a new address for each file that the node loads."""
    if node.kind == "Image" and node.text:
        name = node.text if "." in node.text or ":" in node.text else f"{node.text}.png"
        node.text = addresses.of_one(name, bool(_PLAYED.search(name)), change)
    elif markup.is_html(node):
        node.text = addresses.in_html(node.text, change)
    elif node.mark and (node.mark.kind, node.mark.about) == ("shortcode", "video"):
        source = r"""(video\s+(?:src=)?)(?:"([^"]+)"|(\S+))"""
        node.text = re.sub(source, lambda m: f'{m[1]}"{change(m[2] or m[3], True)}"', node.text)
    node.attributes = {
        name: addresses.of_attribute("", name, value, change)
        for name, value in node.attributes.items()
    }
    return node


def _for_quarto(node: Node, look: Look) -> list[Node]:
    if node.detail != SOURCE:
        node = _with_shortcodes_off(node)
    if node.kind == "Math":
        mode = "display" if is_displayed(node) else "inline"
        text = f'<span class="math {mode}">{slot(_name(node))}</span>'
        return [replace(node, kind="RawInline", detail="html", text=text)]
    if node.kind == "Image":
        return _image(node, look)
    if node.kind == "Table" and (node.id or "tbl-colwidths" in node.attributes):
        return [_with_label_in_caption(node)]
    if node.kind == "Div" and node.id == "refs":
        classes = "references" if look.is_house else "references csl-bib-body hanging-indent"
        text = f'<div class="{classes}" role="list">{slot("sources")}</div>'
        return [Node("RawBlock", detail="html", text=text)]
    if node.kind == "RawInline" and node.text == DECK_TITLE:
        return [Node("Str", text=slot("title"))]
    if node.kind == "BlockQuote" and not node.children:  # it held only notes, and Quarto would fail
        return []
    is_tex = node.kind.startswith("Raw") and node.detail == "tex"
    if is_tex and (look.is_checked or "ref{" in node.text):  # such as `\n`; Quarto would drop it
        typed = [Node("Str", text=node.text)]
        return typed if node.kind == "RawInline" else [Node("Para", typed)]
    return [node]


def _with_shortcodes_off(node: Node) -> Node:
    """Quarto would run one in code or in an attribute, though it came from data."""
    attributes = {key: _defused(value) for key, value in node.attributes.items()}
    if node.kind in ("Code", "CodeBlock") and "{{<" in node.text:
        return replace(node, attributes=attributes | {"shortcodes": "false"})
    is_read = node.kind not in ("Str", "Math")
    return replace(node, text=_defused(node.text) if is_read else node.text, attributes=attributes)


def _defused(text: str) -> str:
    return text.replace("{{<", "{\u2060{<")


def _image(node: Node, look: Look) -> list[Node]:
    """In the house style the words in brackets are alt text, unless that is given apart."""
    node.classes = [name for name in node.classes if name != "lightbox"]
    is_figure = "fig-alt" in node.attributes or node.id or "cell-picture" in node.classes
    if not node.mark and (is_figure or not look.is_house):
        alt = {"fig-alt": _defused(alt_text(node))} if node.children else {}  # Quarto gives it none
        return [replace(node, attributes=node.attributes | alt)]
    # An attribute holds only text, so a hidden copy carries the marks on its numbers.
    copy = Node("Span", node.children, classes=["alt-text"], attributes={"hidden": "hidden"})
    image = replace(
        node, children=[], attributes=node.attributes | {"alt": _defused(alt_text(node))}
    )
    return [image, copy] if marks(node.children, "number") else [image]


def _with_label_in_caption(table: Node) -> Node:
    """That is where Quarto looks for it."""
    given = [f"#{table.id}"] if table.id else []
    given += (f'{key}="{value}"' for key, value in table.attributes.items())
    *cells, caption = table.children
    words = [node for block in caption.children for node in block.children]
    line = Node("Plain", [*words, Node("Str", text=f" {{{' '.join(given)}}}")])
    return replace(table, id="", attributes={}, children=[*cells, Node("Group", [line])])
