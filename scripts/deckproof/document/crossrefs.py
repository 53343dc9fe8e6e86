"""Number a topic's figures, equations and the like, and write the references to them.

A number is the topic's own, so it is the same in every meeting and handout that shows the slide.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from string import ascii_lowercase

from deckproof.course.options import as_list
from deckproof.document.headings import UNTITLED, rank
from deckproof.document.look import Look
from deckproof.document.tree import Node, changed, cited, walk
from deckproof.errors import Problem, nearest

_KINDS = "fig tbl lst eq sec thm lem cor prp cnj def exm exr".split()  # noqa: SIM905
_TAG = re.compile(r"\\tag\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_NAMED_ELSEWHERE = {
    "sol": "environment-solution-title",
    "rem": "environment-remark-title",
    "nte": "callout-note-title",
    "tip": "callout-tip-title",
    "wrn": "callout-warning-title",
    "imp": "callout-important-title",
    "cau": "callout-caution-title",
}


def with_equation_labels(nodes: list[Node]) -> list[Node]:
    """Pandoc leaves `{#eq-name}` as text after the formula. It becomes the formula's id."""
    for node in walk(nodes):
        for math, text in pairwise(node.children):
            label = re.match(r"\s*\{#(eq-[^\s{}]+)[^{}]*\}", text.text)
            if label and (math.kind, text.kind) == ("Math", "Str"):
                math.id, text.text = label[1], text.text[label.end() :]
    return nodes


class Numbering:
    def __init__(self, nodes: list[Node], look: Look, problems: list[Problem]) -> None:
        self._problems, self._prefixes = problems, _prefixes(look)
        self.numbers: dict[str, str] = {}  # by label
        self._counts = Counter[str]()
        self._number_sections(nodes, look)
        self._number(nodes, "")

    def _kind(self, label: str) -> str:
        kind, dash, _ = label.partition("-")
        return kind.lower() if dash and kind.lower() in self._prefixes else ""

    def _number(self, nodes: list[Node], parent: str) -> None:
        for node in nodes:
            is_numbered = node.kind != "Header" and "panel-tabset" not in node.classes
            kind = self._kind(node.id) if is_numbered else ""
            if kind and node.id in self.numbers:
                self._problems.append(Problem(f"the label `{node.id}` is used twice.", node.place))
            if kind and kind == self._kind(parent):
                letter = ascii_lowercase[self._counts[parent] % 26]
                self._counts[parent] += 1
                self.numbers[node.id] = f"{self.numbers[parent]} ({letter})"
            elif kind and node.kind == "Math" and (tag := _TAG.search(node.text)):
                self.numbers[node.id] = tag[1].strip()
            elif kind:
                self._counts[kind] += 1
                self.numbers[node.id] = str(self._counts[kind])
            if kind and node.kind == "Math" and r"\tag" not in node.text:
                node.text += rf" \tag{{{self.numbers[node.id]}}}"
            self._number(node.children, node.id if kind in ("fig", "tbl", "lst") else parent)

    def _number_sections(self, nodes: list[Node], look: Look) -> None:
        headings = [
            node
            for node in nodes
            if node.kind == "Header" and not {UNTITLED, "unnumbered"} & set(node.classes)
        ]
        top, counts = min(map(rank, headings), default=1), list[int]()
        for heading in headings:
            depth = rank(heading) - top + 1
            counts = (counts + [0] * depth)[:depth]
            counts[-1] += 1
            number = ".".join(map(str, counts))
            if heading.id.startswith("sec-"):
                self.numbers[heading.id] = number
            if look.given.get("number-sections") and depth <= look.given.get("number-depth", 6):
                shown = Node("Span", [Node("Str", text=number)], classes=["header-section-number"])
                heading.children = [shown, Node("Str", text=" "), *heading.children]

    def with_references(self, nodes: list[Node]) -> list[Node]:
        def resolved(node: Node) -> list[Node]:
            if node.kind == "Math" and node.id:
                return [Node("Span", [node], id=node.id, place=node.place, start=node.start)]
            if not any(map(self._kind, cited(node))):
                return [node]
            comma = Node("Str", text=", ")
            return [part for reference in self._references(node) for part in (comma, reference)][1:]

        return changed(nodes, resolved)

    def _references(self, cite: Node) -> Iterator[Node]:
        for citation, own_prefix in zip(cite.detail[0], cite.children[::2], strict=True):
            key = citation["citationId"]
            label = key[0].lower() + key[1:]
            if label not in self.numbers:
                message = f"nothing in this topic has the label `{label}`."
                self._problems.append(
                    Problem(f"{message} {nearest(label, self.numbers)}", cite.place)
                )
                yield Node("Strong", [Node("Str", text=f"?@{label}")])
                continue
            prefix = self._prefixes[self._kind(label)]
            prefix = prefix if key == label else prefix[:1].upper() + prefix[1:]
            is_bare = citation["citationMode"]["t"] == "SuppressAuthor" or not prefix
            words = own_prefix.children or ([] if is_bare else [Node("Str", text=prefix)])
            number = Node("Str", text=("\u00a0" if words else "") + self.numbers[label])
            link = Node("Link", [*words, number], f"#{label}", classes=["quarto-xref"], detail="")
            link.place, link.start = cite.place, cite.start
            yield link


def _prefixes(look: Look) -> dict[str, str]:
    """What a reference to each kind of thing starts with."""
    words, given = look.words, look.options["crossref"]
    found = {kind: words.get(key, "") for kind, key in _NAMED_ELSEWHERE.items()} | {
        "alg": "Algorithm"
    }
    for kind in _KINDS:
        found[kind] = words.get(f"crossref-{kind}-prefix") or words[f"crossref-{kind}-title"]
    for custom in (each for each in as_list(given.get("custom")) if isinstance(each, dict)):
        found[custom.get("key", "")] = custom.get("reference-prefix", "")
    return {kind: str(given.get(f"{kind}-prefix", prefix)) for kind, prefix in found.items()}
