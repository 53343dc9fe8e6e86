"""A quick likeness of an edited slide, which is shown until Quarto has rendered the real one."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import lru_cache
from itertools import accumulate, pairwise

from deckproof.course.parts import split_yaml
from deckproof.document.edition import Edition
from deckproof.document.pieces import SLOT, Piece, slot
from deckproof.document.reading import Reading, Shared
from deckproof.document.slides import Slide
from deckproof.document.topic import Topic
from deckproof.errors import Problem
from deckproof.files import read_source
from deckproof.preview.merge import merged
from deckproof.template.tags import BLOCKS
from deckproof.tools import pandoc
from deckproof.tools.install import Tools
from deckproof.writers.assembly import filled

MOST_SLIDES = 4  # with more, Quarto is about as quick
_NOTES = '<aside class="notes">'
_TAG = re.compile(r"(?s)<%[-+]?\s*(\w+).*?%>")
Edit = tuple[Slide, Piece, Piece]  # a slide of the last draft, and a piece before and after


def sketched(section: str, edit: Edit, tools: Tools) -> str | None:
    """`section` is the slide's HTML in the last draft."""
    slide, old, new = edit
    with ThreadPoolExecutor() as pool:
        before, after = pool.map(lambda piece: _by_pandoc(piece.blocks, tools), (old, new))
    seen, opening, notes = section.partition(_NOTES)
    formulas = slide.with_answers.formulas
    for name in sorted(formulas, key=lambda name: -len(formulas[name])):
        seen = seen.replace(formulas[name], slot(name))
    if len(old.files) == len(new.files):
        for was, now in zip(old.files, new.files, strict=True):
            before, seen = (html.replace(was.token, now.token) for html in (before, seen))
    html, formulas = merged(before, after, seen), formulas | new.formulas
    if html is None or not set(html.split(SLOT)[1::2]) <= set(formulas):
        return None
    return filled(html, formulas) + opening + notes


@lru_cache(maxsize=32)
def _by_pandoc(blocks: str, tools: Tools) -> str:
    return pandoc.write_slide(tools, blocks)


def edits_in(topic: Topic, edition: Edition) -> Iterator[Edit]:
    """Those that the topic's file has had since the edition, found by reading only what changed."""
    file = topic.look.place.file
    text = split_yaml(read_source(edition.course.root, file), not topic.look.is_checked)[1]
    old, new = (re.split(r"(?m)^(?=## )", each) for each in (topic.texts[file], text))
    slides = [slide for slide in topic.slides if slide.place.file == file]
    lines = list(accumulate((part.count("\n") for part in old), initial=1))
    starts = {slide.place.line for slide in slides}  # such a line may also be a callout's title
    cuts = [0, *(at for at in range(1, len(old)) if lines[at] in starts), len(old)]
    moved = [(a, b) for a, b in pairwise(cuts) if old[a:b] != new[a:b]]
    if len(old) != len(new) or len(moved) > MOST_SLIDES:
        return
    for start, end in moved:
        own = [s for s in slides if lines[start] <= s.place.line < lines[end] + (end == len(old))]
        opening = _opening(new[:start]) if topic.look.is_checked else ""
        if opening is None:
            continue
        texts = [opening + "".join(parts[start:end]) for parts in (old, new)]
        with ThreadPoolExecutor() as pool:
            before, after = pool.map(lambda text: _read(text, topic, edition), texts)
        if before and after and len(before[0]) == len(after[0]) and before[1] == after[1]:
            yield from zip(own[::-1], before[0][::-1], after[0][::-1], strict=False)


def _opening(above: list[str]) -> str | None:
    """What a slide may need of the template above it: the top, and each name that is set since.
    Nothing, if a slide that is read alone might give a name another value."""
    parts, depth = above[:1], 0
    for tag in _TAG.finditer(re.sub(r"(?s)<#.*?#>", "", "".join(above[1:]))):
        depth += (tag[1] in BLOCKS) - tag[1].startswith("end")
        if tag[1] in ("set", "import", "from"):
            if depth or (tag[1] == "set" and "=" not in tag[0]):
                return None
            parts.append(f"{tag[0]}\n")
    return None if depth else "".join([*parts, "\n"])


def _read(text: str, topic: Topic, edition: Edition) -> tuple[list[Piece], list[str]] | None:
    """Its pieces, in which cells show nothing, and the code of those cells. The faults of a slide
    that is read alone mean little, so they are left for the draft to find."""
    look = copy(topic.look)
    look.citing, look.sample = [], []
    alone, texts = Topic(topic.name, look), topic.texts | {look.place.file: text}
    try:
        reading = Reading(alone, texts, edition.runner, Shared(topic.macros, [], []))
        if alone.problems:
            return None
        cells = reading.cells.to_run
        reading.finish("", [["", ""] if cell.is_inline else [] for cell in cells])
    except Problem:
        return None
    pieces = [slide.with_answers for slide in alone.slides]
    if any('class="absent"' in html for piece in pieces for html in piece.formulas.values()):
        return None  # TeX that is half typed
    return pieces, [cell.code for cell in cells]
