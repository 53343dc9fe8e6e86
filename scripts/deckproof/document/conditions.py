"""`content-visible` and `content-hidden`, settled on the tree, so they can hold whole slides."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from deckproof.course.options import looked_up
from deckproof.course.topicfiles import TopicFile
from deckproof.document.audience import MARKS
from deckproof.document.tree import Node, changed, headed_by

_HIDDEN = {"visibility": "hidden"}
_CLASSES = ("content-visible", "content-hidden")


def with_conditions_settled(nodes: list[Node], topic: TopicFile) -> list[Node]:
    tests: dict[str, Callable[[str], bool]] = {
        "format": lambda name: name in ("html", "html:js", "revealjs", topic.format),
        "profile": lambda name: name in topic.project.profiles,
        "meta": lambda name: looked_up(topic.options.values, name) is True,
    }

    def settled(node: Node) -> list[Node]:
        if not set(_CLASSES) & set(node.classes):
            return [node]
        holds, attributes = True, dict(node.attributes)
        for subject, test in tests.items():
            for word, wanted in (("when", True), ("unless", False)):
                if (name := attributes.pop(f"{word}-{subject}", None)) is not None:
                    holds &= test(name) == wanted
        if holds != ("content-visible" in node.classes):
            return [replace(node, attributes=_HIDDEN)] if node.kind == "Header" else []
        classes = [name for name in node.classes if name not in _CLASSES]
        if node.kind == "Div" and not {*MARKS, "literal"} & set(classes):  # as Quarto does
            return node.children
        return [replace(node, classes=classes, attributes=attributes)]

    return _without_hidden_sections(changed(nodes, settled))


def _without_hidden_sections(nodes: list[Node]) -> list[Node]:
    gone: set[Node] = set()
    for index, node in enumerate(nodes):
        node.children = _without_hidden_sections(node.children)
        if node.attributes is _HIDDEN:
            below = headed_by(node, nodes[index + 1 :])
            gone |= {node, *takewhile(lambda each: each.kind != "HorizontalRule", below)}
    return [node for node in nodes if node not in gone]
