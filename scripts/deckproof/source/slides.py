"""Split a topic into slides. Each must stand alone, since a meeting may cut between any two."""

import re
import shlex
from dataclasses import dataclass, field
from difflib import get_close_matches

from deckproof.errors import Place, Problem, nearest
from deckproof.files import MAX_SLIDES
from deckproof.source.weave import Line

RESERVED_IDS = ("title", "recap")
PRIVATE = ("notes", "answer")
LAYOUTS = (*PRIVATE, "question", "derivation", "takeaway")
_OTHER_NAMES = {"speaker": "notes", "solution": "answer"}
_AS_TYPED = str.maketrans("“”\u00a0", '"" ')  # undoes a word processor
_FENCE = re.compile(r"\s*:{3,}\s*(.*?)[\s:]*")
_HEADING = re.compile(r" {0,3}##\s+(.*?)\s*(?:\{([^{}]*)\})?[\s#]*")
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
    slides: list[Slide] = []
    open_divs: list[tuple[set[str], Place]] = []
    for index, line in enumerate(lines):
        if not open_divs and _HEADING.fullmatch(line.shape):
            slides.append(_start_slide(line))
            if len(slides) > MAX_SLIDES:
                raise Problem(f"a deck can have at most {MAX_SLIDES:,} slides.", line.place)
            continue
        # Dashes between rows of text are a table's rule; anywhere else they would start a slide.
        in_table = (
            " " in line.shape.strip()
            or "".join(n.shape for n in lines[index + 1 : index + 2]).strip()
        )
        if (
            not open_divs
            and _BREAK.fullmatch(line.shape)
            and not (line.shape[0] == "-" and in_table)
        ):
            raise Problem("start every slide with `## Title {#id minutes=…}`.", line.place)
        if not slides:
            if line.shape.strip():
                raise Problem("this comes before the first `## Title {#id minutes=…}`.", line.place)
            continue
        slide, fence = slides[-1], _FENCE.fullmatch(line.shape)
        if fence and not fence[1]:
            if not open_divs:
                raise Problem("this `:::` closes nothing.", line.place)
            open_divs.pop()
        if open_divs and open_divs[0][0] >= {"takeaway"}:
            slide.takeaways[-1] += line.text + "\n"
        if fence and fence[1]:
            open_divs.append((_classes(fence[1], line.place), line.place))
            if len(open_divs) == 1 and "takeaway" in open_divs[0][0]:
                slide.takeaways.append("")
                slide.recap_first |= "recap" in open_divs[0][0]
            # Pandoc takes a fence that follows a paragraph for text.
            slide.lines += ["", line.text]
            slide.places += [line.place] * 2
        else:
            slide.lines.append(line.text)
            slide.places.append(line.place)
    if open_divs:
        raise Problem("this block is never closed. End it with a line `:::`.", open_divs[-1][1])
    _check_links(lines, slides)
    return slides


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


def _classes(opening: str, place: Place) -> set[str]:
    """A misspelt `notes` or `answer` would be published to students, so near misses stop."""
    if not re.fullmatch(r"[\w-]+|\{.*\}", opening) or re.fullmatch(r"\{\s*[\w-]+\s*\}", opening):
        raise Problem("write `::: name` or `::: {.name}`, alone on its line.", place)
    classes = set(re.findall(r"(?:^|(?<=[\s{])\.)([\w-]+)", opening))
    for name in classes - set(LAYOUTS):
        words = re.split(r"[-_]", name.lower())
        meant = get_close_matches(name.lower(), LAYOUTS, n=1, cutoff=0.78)
        meant += [_OTHER_NAMES.get(w, w) for w in words if w in (*PRIVATE, *_OTHER_NAMES)]
        if meant:
            raise Problem(f"unknown block `{name}`. Did you mean `{meant[0]}`?", place)
    return classes


def _check_links(lines: list[Line], slides: list[Slide]) -> None:
    ids = [slide.id for slide in slides]
    for line in lines:
        for target in re.findall(r"\]\(#/?([^)\s]*)", line.shape):
            if target not in ids:
                message = f"this topic has no slide `{target}`. {nearest(target, ids)}"
                raise Problem(message, line.place)
        if defined := re.match(r" {0,3}(\[[^\]]+\]):", line.shape):
            users = [
                s for s in slides if defined[1].lower() in "".join([s.title, *s.lines]).lower()
            ]
            if len(users) > 1:
                message = f"`{defined[1]}` is used on several slides. Give each a label of its own."
                raise Problem(message, line.place)
