"""The slides that differ between two editions."""

from collections.abc import Iterator
from difflib import unified_diff
from typing import NamedTuple

from deckproof.compute.setters import Test
from deckproof.document.edition import Edition
from deckproof.document.evidence import Evidence, evidence, in_figures
from deckproof.document.slides import Slide
from deckproof.document.tree import Node, changed, plain
from deckproof.writers.review.links import Links

WORDS = "Words and notes"


class Change(NamedTuple):
    name: str
    title: str
    before: Slide | None
    after: Slide | None
    parts: dict[str, list[str]]  # of each kind, the lines that went (`-`) and that came (`+`)


class _Version(NamedTuple):
    slide: Slide
    looks: list[str]  # digests of its text and its pictures
    parts: dict[str, list[str]]


def changes(old: Edition, new: Edition) -> Iterator[Change]:
    was, now = _versions(old), _versions(new)
    for name, either in (now | {n: v for n, v in was.items() if n not in now}).items():
        before, after = was.get(name), now.get(name)
        if before and after and (before.looks, before.parts) == (after.looks, after.parts):
            continue
        parts = {
            what: lines
            for what in either.parts
            if (lines := _moved(*(side.parts[what] if side else [] for side in (before, after))))
        }
        old_slide, new_slide = (side.slide if side else None for side in (before, after))
        yield Change(name, either.slide.title, old_slide, new_slide, parts)


def _versions(edition: Edition) -> dict[str, _Version]:
    found, links = {}, Links(edition)
    for topic in edition.topics:
        for slide, own in zip(topic.slides, evidence(topic, edition)[1:], strict=True):
            files = (file for piece in slide.for_instructor for file in piece.files)
            looks = [slide.digest, *(edition.media.digest(file.address) for file in files)]
            found[slide.name] = _Version(slide, looks, _parts(slide, own, edition, links))
    return found


def _parts(slide: Slide, own: Evidence, edition: Edition, links: Links) -> dict[str, list[str]]:
    def on_its_line(node: Node) -> list[Node]:
        return (
            [node, Node("Str", text="\0")] if node.kind in ("Para", "Plain", "Header") else [node]
        )

    tests = ((sentence, _written(links.test(mark)) or mark.about) for mark, sentence in own.claims)
    labels = ((n.label, n.name or n.reason or n.fault) for _, n in in_figures(own, edition))
    words = plain(changed(slide.nodes, on_its_line)).split("\0")
    return {
        "Claims": list(dict.fromkeys(f"{sentence}  [{test}]" for sentence, test in tests)),
        "Numbers in figures": [f"{text}  [{source}]" for text, source in labels],
        "Cell output": [line for ran in own.cells for line in ran.output.splitlines()],
        "Cell code": [line for ran in own.cells for line in ran.cell.code.splitlines()],
        WORDS: [line.strip() for line in words if line.strip()],
    }


def _written(test: Test) -> str:
    return ", with ".join(filter(None, [test.expression, test.constants]))


def _moved(old: list[str], new: list[str]) -> list[str]:
    lines = list(unified_diff(old, new, n=0))[2:]
    return [f"{line[0]} {line[1:]}" for line in lines if line[0] in "+-"]
