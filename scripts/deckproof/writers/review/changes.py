"""The slides that differ between two editions, and a page that shows each before and after."""

from collections.abc import Iterator
from difflib import unified_diff
from typing import NamedTuple

from deckproof.compute.setters import Test
from deckproof.document.edition import Edition
from deckproof.document.evidence import Evidence, evidence, in_figures
from deckproof.document.slides import Slide
from deckproof.document.tree import Node, changed, plain
from deckproof.errors import Say, counted
from deckproof.writers.assets import asset, math_style, text_fonts
from deckproof.writers.pages import render_page
from deckproof.writers.renderer import Renderer
from deckproof.writers.review.links import Links
from deckproof.writers.review.pictures import Pictures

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
        if before and after and before[1:] == after[1:]:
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


def changes_page(found: list[Change], old: Edition, new: Edition, ref: str, say: Say) -> bytes:
    pictures = Pictures()

    def of(edition: Edition, slides: list[Slide | None]) -> list[str]:
        renderer, shown = Renderer(edition, say), [slide for slide in slides if slide]
        renderer.render([s.with_answers for s in shown], [s.look for s in shown])
        for look in {slide.look.key: slide.look for slide in shown}.values():
            edition.load(dict.fromkeys(renderer.frame(look).files, False))
        drawn = pictures.of(shown, edition, renderer)
        return [drawn[slide] if slide else "" for slide in slides]

    sides = of(old, [each.before for each in found]), of(new, [each.after for each in found])
    return render_page(
        "review/changes",
        style=text_fonts(new.tools) + math_style(new.tools),
        own=asset("review.css"),
        ref=ref,
        counted=counted,
        changes=list(zip(found, *sides, strict=True)),
        script=pictures.script(),
    )
