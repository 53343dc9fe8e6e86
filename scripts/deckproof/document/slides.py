"""Split a topic into slides. Each must stand alone, since a meeting may cut between any two."""

import re
import shlex
from dataclasses import dataclass, field
from itertools import zip_longest

from deckproof.document.names import PRIVATE, block_classes, check_spans, classes_in
from deckproof.document.weave import Line
from deckproof.errors import Place, Problem, nearest
from deckproof.files import MAX_SLIDES

RESERVED_IDS = ("title", "recap")
_AS_TYPED = str.maketrans("“”\u00a0", '"" ')  # undoes a word processor
_FENCE = re.compile(r"\s*:{3,}\s*(.*?)[\s:]*")
_HEADING = re.compile(r" {0,3}##\s+(.*?)\s*(?:\{([^{}]*)\})?[\s#]*")
_FOOTNOTE = re.compile(r"\[\^([^\]\s]+)\]")
_BREAK = re.compile(r"#\s.*|(?:[-*_] *){3,}|=+\s*")


@dataclass
class Slide:
    """Made of plain values only, so that it can be cached as JSON."""

    id: str
    title: str
    minutes: list[float] = field(default_factory=lambda: [0, 0])
    attributes: list[str] = field(default_factory=list)
    block: str = ""
    lines: list[str] = field(default_factory=list)
    takeaways: list[str] = field(default_factory=list)
    recap_first: bool = False
    places: list[Place] = field(default_factory=list)  # of the heading, then of each line

    @property
    def extra(self) -> bool:
        return ".extra" in self.attributes

    def place(self, text: str = "") -> Place:
        """Where the text first stands on this slide, or else the slide's heading."""
        lines = zip([self.title, *self.lines], self.places, strict=True)
        return Place(*next((place for line, place in lines if text in line), self.places[0]))


def split(lines: list[Line]) -> list[Slide]:
    groups: list[list[Line]] = []
    open_blocks: list[Place] = []
    for line, following in zip_longest(lines, lines[1:]):
        check_spans(line.shape, line.place)
        if not open_blocks and _HEADING.fullmatch(line.shape):
            groups.append([])
            if len(groups) > MAX_SLIDES:
                raise Problem(f"a deck can have at most {MAX_SLIDES:,} slides.", line.place)
        elif not open_blocks and _is_break(line, following):
            raise Problem("start every slide with `## Title {#id minutes=…}`.", line.place)
        elif fence := _FENCE.fullmatch(line.shape):
            if not (fence[1] or open_blocks):
                raise Problem("this `:::` closes nothing.", line.place)
            open_blocks = [*open_blocks, line.place] if fence[1] else open_blocks[:-1]
        if groups:
            groups[-1].append(line)
        elif line.shape.strip():
            raise Problem("this comes before the first `## Title {#id minutes=…}`.", line.place)
    if open_blocks:
        raise Problem("this block is never closed. End it with a line `:::`.", open_blocks[-1])
    slides = [_slide(*group) for group in groups]
    _check_links(lines, [slide.id for slide in slides])
    return slides


def _is_break(line: Line, following: Line | None) -> bool:
    """Whether Pandoc would start a slide here. Dashes above a row of text are a table's rule."""
    in_table = " " in line.shape.strip() or (following and following.shape.strip())
    return bool(_BREAK.fullmatch(line.shape)) and not (line.shape[0] == "-" and in_table)


def _slide(heading: Line, *body: Line) -> Slide:
    slide = _start_slide(heading)
    defined = {
        found[1] for line in body if (found := re.match(rf"\s*{_FOOTNOTE.pattern}:", line.shape))
    }
    _check_tags([heading, *body])
    depth, in_takeaway = 0, False
    for line in body:
        text = line.text
        for label in _FOOTNOTE.findall(line.shape):
            if label not in defined or in_takeaway:
                raise Problem(
                    f"define `[^{label}]` on this slide, and keep it out of takeaways.", line.place
                )
            # Slides are rendered together, and would otherwise share their labels.
            text = text.replace(f"[^{label}]", f"[^{slide.id}:{label}]")
        if fence := _FENCE.fullmatch(line.shape):
            depth += 1 if fence[1] else -1
        in_takeaway = in_takeaway and depth > 0
        if in_takeaway:
            slide.takeaways[-1] += text + "\n"
        if fence and fence[1]:
            classes = block_classes(fence[1], line.place)
            if depth == 1 and "takeaway" in classes and not classes & PRIVATE:
                in_takeaway = True
                slide.takeaways.append("")
                slide.recap_first |= "recap" in classes
            slide.lines.append("")  # Pandoc takes a fence that follows a paragraph for text
            slide.places.append(line.place)
        slide.lines.append(text)
        slide.places.append(line.place)
    return slide


def _check_tags(lines: list[Line]) -> None:
    """A spare closing tag would end the block of notes around it, or the deck itself."""
    blocks: list[list[str]] = [[]]
    for line in lines:
        if fence := _FENCE.fullmatch(line.shape):
            blocks = [*blocks, []] if fence[1] else blocks[:-1]
        for closing, name in re.findall(r"<(/?)(div|aside|section)\b", line.shape.lower()):
            if not closing:
                blocks[-1].append(name)
            elif not blocks[-1] or blocks[-1].pop() != name:
                raise Problem(f"this `</{name}>` closes nothing.", line.place)


def _start_slide(line: Line) -> Slide:
    heading = _HEADING.fullmatch(re.sub(r"<!-- -->", "", line.text))
    shaped = _HEADING.fullmatch(line.shape)
    if not (heading and shaped and shaped[2]):
        raise Problem("give this slide an id and its minutes: `{#id minutes=3}`.", line.place)
    try:
        words = shlex.split((heading[2] or "").translate(_AS_TYPED))
    except ValueError:
        raise Problem("a quotation mark in this heading is never closed.", line.place) from None
    slide, minutes = Slide("", heading[1], places=[line.place]), None
    for word in words:
        key, _, value = word.partition("=")
        if re.fullmatch(r"#[^\W\d_][\w-]*", word):
            slide.id = word[1:]
        elif key == "minutes":
            minutes = value
        elif key == "block":
            slide.block = value
        elif re.fullmatch(r"\.[\w-]+", word):
            if classes_in(word[1:], line.place) & PRIVATE:
                raise Problem(
                    f"a whole slide cannot be private. Use `::: {word[1:]}` on it.", line.place
                )
            slide.attributes.append(word)
        elif re.fullmatch(r"(data-)?(transition|auto-animate)", key):
            slide.attributes.append(f"{key}={shlex.quote(value or 'true')}")
        else:
            hint = (
                "An id starts with a letter."
                if key[:1] == "#"
                else nearest(key, ["minutes", "block"])
            )
            raise Problem(f"unknown key `{key}` in this heading. {hint}", line.place)
    if not slide.id or slide.id in RESERVED_IDS:
        raise Problem("give this slide an id, other than `title` or `recap`: `{#id}`.", line.place)
    slide.minutes = _minutes(minutes, slide.id, line.place)
    return slide


def _minutes(text: str | None, slide: str, place: Place) -> list[float]:
    if found := re.fullmatch(r"(\d*\.?\d+)(?:[-–](\d*\.?\d+))?", text or ""):
        least, most = float(found[1]), float(found[2] or found[1])
        if least <= most:
            return [least, most]
    fault = "has no minutes" if text is None else f"has `minutes={text}`"
    raise Problem(f"the slide `{slide}` {fault}. Write `minutes=3` or `minutes=5-6`.", place)


def _check_links(lines: list[Line], ids: list[str]) -> None:
    for line in lines:
        for target in re.findall(r"\]\(#/?([^)\s]*)", line.shape):
            if target not in ids:
                message = f"this topic has no slide `{target}`. {nearest(target, ids)}"
                raise Problem(message, line.place)
        if re.match(r" {0,3}\[[^\]^]+\]:\s+\S+\s*([\"'(].*)?$", line.shape):
            raise Problem("write each link in place, as `[text](address)`.", line.place)
