"""Who may see what. This is the one place that decides it, and it does so before rendering."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deckproof.document.tree import INLINE, Node, changed, headed_by, walk

NOTE_KEYS = ("notes", "data-notes")  # the attributes that hold notes
PRIVATE = {"notes", "answer"}
MARKS = ("notes", "answer", "correct")  # the classes that students must not get


def with_private_sections(nodes: list[Node]) -> list[Node]:
    """A subheading marked as private takes all that it heads with it."""
    done, rest = [], nodes[::-1]
    while rest:
        node = rest.pop()
        if node.kind == "Header" and (private := sorted(PRIVATE & set(node.classes))):
            below = headed_by(node, reversed(rest))
            del rest[len(rest) - len(below) :]
            heading = replace(node, classes=[name for name in node.classes if name not in private])
            node = Node("Div", [heading, *below], classes=private, place=node.place)
        node.children = with_private_sections(node.children)
        done.append(node)
    return done


def with_notes_as_nodes(node: Node) -> list[Node]:
    """Reveal also takes notes from an attribute."""
    given = node.attributes
    node.attributes = {k: v for k, v in given.items() if k not in NOTE_KEYS}
    texts = [Node("Str", text=given[key]) for key in given if key not in node.attributes]
    if node.kind in INLINE:
        return [node, *(Node("Span", [text], classes=["notes"]) for text in texts)]
    return [node, *(Node("Div", [Node("Para", [text])], classes=["notes"]) for text in texts)]


def without_telling_id(node: Node) -> list[Node]:
    """Pandoc makes a heading's id of all its words, the private ones too."""
    tells = node.kind == "Header" and any(PRIVATE & set(n.classes) for n in walk(node.children))
    return [replace(node, id="") if tells else node]


def for_students(nodes: list[Node]) -> list[Node]:
    def change(node: Node) -> list[Node]:
        if PRIVATE & set(node.classes):
            return []
        if "correct" in node.classes and node.kind == "Span":
            return node.children
        return [replace(node, classes=[name for name in node.classes if name != "correct"])]

    return changed(nodes, change)


def with_answers(nodes: list[Node]) -> list[Node]:
    """What the room sees, and students too once the answers are released."""

    def change(node: Node) -> list[Node]:
        if "notes" in node.classes:
            return []
        if "answer" not in node.classes:
            return [node]
        (node,) = changed([node], _kept_in_place)
        return [replace(node, classes=[*node.classes, "fragment"])]

    return changed(nodes, change)


def notes(nodes: list[Node]) -> list[Node]:
    """Each note as a block of its own."""
    found = []
    for node in nodes:
        if "notes" in node.classes:
            (note,) = changed(changed([node], _kept_in_place), _unmarked)
            blocks = [Node("Para", [note])] if node.kind in INLINE else [note]
            is_bare = note.kind == "Div" and not note.classes
            found.append(Node("Div", note.children if is_bare else blocks, classes=["notes"]))
        else:
            found += notes(node.children)
    return found


def texts(nodes: list[Node], hidden: set[str], private: bool = False) -> Iterator[tuple[bool, str]]:
    """Each run of text, and whether a class in `hidden` covers it. This is for the search for
    leaks, so it shares nothing with the functions above."""
    for node in nodes:
        covered = private or bool(hidden & set(node.classes))
        for text in [node.text, *node.attributes.values(), *node.classes]:
            yield covered, text
        yield from texts(node.children, hidden, covered)


def _unmarked(node: Node) -> list[Node]:
    return [replace(node, classes=[name for name in node.classes if name not in PRIVATE])]


def _kept_in_place(node: Node) -> list[Node]:
    """Quarto would lift footnotes, asides and footers out of their block."""
    if node.kind == "Note":
        paragraphs = [
            block.children for block in walk(node.children) if block.kind in ("Para", "Plain")
        ]
        words = [part for inlines in paragraphs for part in (Node("Str", text=" "), *inlines)]
        return [Node("Str", text=" ("), *words[1:], Node("Str", text=")")]
    if node.kind.startswith("Raw"):
        return [replace(node, text=re.sub(r"(?i)(</?)aside\b", r"\1div", node.text))]
    return [
        replace(node, classes=[name for name in node.classes if name not in ("aside", "footer")])
    ]
