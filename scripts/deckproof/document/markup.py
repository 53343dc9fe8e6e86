"""Raw HTML in a topic. It must close what it opens, so that it stays inside its own block."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from html.parser import HTMLParser
from typing import NamedTuple

from deckproof.document.audience import MARKS, PRIVATE
from deckproof.document.positions import Source
from deckproof.document.tree import BLOCK, Node, walk
from deckproof.errors import Place, Problem

_VOID = "area base br col embed hr img input link meta source track wbr".split()  # noqa: SIM905
_END_IS_OPTIONAL = "p li dt dd tr td th thead tbody tfoot colgroup caption option".split()  # noqa: SIM905
_NEVER_EMPTY = "div aside span table script style textarea iframe video center a b i".split()  # noqa: SIM905
# A browser opens these anew in all that follows, until it meets their end.
_CARRIED_ON = "a b big code em font i s small strike strong tt u".split()  # noqa: SIM905
_OF_A_PAGE = re.compile(r"(?i)(</?)(section|body|html|head)(?=[\s>])")
_BLOCKS = ("Div", "Group", "BlockQuote", "Note", "Header", "Image")
_COMMENT = re.compile(r"<!--.*?-->", re.S)


class Part(NamedTuple):
    """`kind` is start, end, empty (a tag with no content), text or code (a script or a style)."""

    kind: str
    text: str  # or the tag's name
    attributes: dict[str, str]

    @property
    def classes(self) -> list[str]:
        return self.attributes.get("class", "").split()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[Part] = []

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        self.parts.append(Part("empty" if tag in _VOID else "start", tag, _filled(attributes)))

    def handle_startendtag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        self.parts.append(Part("empty", tag, _filled(attributes)))

    def handle_endtag(self, tag: str) -> None:
        self.parts.append(Part("empty" if tag in _VOID else "end", tag, {}))

    def handle_data(self, text: str) -> None:
        self.parts.append(
            Part("code" if self.cdata_elem in ("script", "style") else "text", text, {})
        )


def _filled(attributes: list[tuple[str, str | None]]) -> dict[str, str]:
    return {name: value or "" for name, value in attributes}


def is_html(node: Node) -> bool:
    return node.kind.startswith("Raw") and node.detail in ("html", "html5", "revealjs")


def parts(node: Node) -> list[Part]:
    return _read(node.text) if is_html(node) else []


@lru_cache(maxsize=1024)
def _read(html: str) -> list[Part]:
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return reader.parts


def all_attributes(node: Node) -> list[dict[str, str]]:
    return [node.attributes, *(part.attributes for part in parts(node))]


def runaway_comments(nodes: list[Node]) -> Iterator[Problem]:
    """One that lacks its end runs on to the end of the next, over whatever lies between."""
    for node in filter(is_html, walk(nodes)):
        if any("<!--" in comment[4:] for comment in _COMMENT.findall(node.text)):
            yield Problem("this comment is never closed. End it with `-->`.", node.place)


def without_comments(node: Node) -> list[Node]:
    if is_html(node) and "<!--" in node.text:
        node.text = _COMMENT.sub("", node.text)
    return [node]


def unless_blank(node: Node) -> list[Node]:
    """Of what held only comments or definitions."""
    is_blank = node.kind in ("Para", "Plain") and not node.children
    return [] if is_blank or (node.kind.startswith("Raw") and not node.text.strip()) else [node]


def with_private_tags_as_nodes(nodes: list[Node]) -> list[Node]:
    """`<aside class="notes">`, which is reveal's own form, becomes the node `::: notes`."""
    done: list[Node] = []
    rest = iter(nodes)
    for node in rest:
        tag, *more = parts(node) or [Part("text", "", {})]
        if tag.kind == "start" and PRIVATE & set(tag.classes) and not more:
            inside, depth = [], 1
            for other in rest:
                kinds = [part.kind for part in parts(other) if part.text == tag.text]
                depth += kinds.count("start") - kinds.count("end")
                if not depth:
                    break
                inside.append(other)
            else:  # never closed, which `unbalanced` will say
                return [*done, node, *inside]
            kind = "Div" if node.kind == "RawBlock" else "Span"
            node = replace(
                node, kind=kind, text="", classes=tag.classes, children=inside, end=other.end
            )
        node.children = with_private_tags_as_nodes(node.children)
        done.append(node)
    return done


def private_tags(nodes: list[Node], source: Source) -> Iterator[Problem]:
    """Those that could not be made into nodes."""
    for node in walk(nodes):
        for tag in (part for part in parts(node) if set(MARKS) & set(part.classes)):
            message = "write private text as `::: notes`, `::: answer` or `[text]{.correct}`."
            yield Problem(message, _place(node, tag, source))


def balance(nodes: list[Node], source: Source) -> Iterator[Problem]:
    """Mend one block's content, and say what was amiss. A tag may open in one of its paragraphs
    and close in another."""
    opened: list[tuple[Part, Place]] = []
    left_open: list[tuple[Part, Place]] = []

    def visit(node: Node) -> Iterator[Problem]:
        if is_html(node) and (found := _OF_A_PAGE.search(node.text)):
            yield Problem(f"a slide cannot hold `<{found[2]}>`. Use `<div>`.", node.place)
            node.text = _OF_A_PAGE.sub(r"\1div", node.text)
        for tag in (part for part in parts(node) if part.kind in ("start", "end", "empty")):
            place = _place(node, tag, source)
            if tag.kind == "empty" and tag.text in _NEVER_EMPTY:
                advice = f"Write `<{tag.text}></{tag.text}>`."
                yield Problem(f"a browser leaves `<{tag.text}/>` open. {advice}", place)
                node.text = re.sub(rf"(?i)(<{tag.text}\b[^<>]*)/>", rf"\1></{tag.text}>", node.text)
            elif tag.kind == "start":
                opened.append((tag, place))
            elif tag.kind == "end" and tag.text not in [other.text for other, _ in opened]:
                yield Problem(f"this `</{tag.text}>` closes nothing.", place)
                node.text = re.sub(rf"(?is)(.*)</{tag.text}\b[^>]*>", r"\1", node.text)
            elif tag.kind == "end":
                while (last := opened.pop())[0].text != tag.text:
                    yield from _if_it_needs_an_end(*last)
                    left_open.extend([last] if last[0].text in _CARRIED_ON else [])
        if node.kind in _BLOCKS or PRIVATE & set(node.classes):
            yield from balance(node.children, source)
        else:
            for child in node.children:
                yield from visit(child)

    for node in nodes:
        yield from visit(node)
    for tag, place in opened:
        yield from _if_it_needs_an_end(tag, place)
    tags = [tag.text for tag, _ in reversed(opened + left_open) if tag.text not in _END_IS_OPTIONAL]
    if tags:
        kind = "RawBlock" if nodes[0].kind in BLOCK else "RawInline"
        nodes.append(Node(kind, text="".join(f"</{tag}>" for tag in tags), detail="html"))


def _place(node: Node, tag: Part, source: Source) -> Place:
    return source.place(source.find(node, tag.text)) if "\n" in node.text else node.place


def _if_it_needs_an_end(tag: Part, place: Place) -> Iterator[Problem]:
    # In "n<p and m>k", the words are attributes with no value.
    if tag.text not in _END_IS_OPTIONAL or "" in tag.attributes.values():
        yield Problem(
            f"this is read as the HTML tag `<{tag.text}>`, and it is never closed in its block. "
            "For a less-than sign, write `\\<` or use math.",
            place,
        )
