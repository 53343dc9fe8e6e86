"""Read the text that a plot draws, and find the numerals in it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from traceback import walk_stack
from typing import Any, NamedTuple, SupportsFloat

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text

from deckproof import formats
from deckproof.compute.catalog import Task
from deckproof.compute.worker import probes, rewriting
from deckproof.compute.worker.asker import is_installed
from deckproof.compute.worker.probes import Written
from deckproof.course.language import NumberStyle
from deckproof.course.numerals import MATH, PROSE, numerals
from deckproof.errors import Place

# These count the parts of a figure, as "Step 2" does those of a slide.
_COUNTING = re.compile(
    r"(?i)\b(round|fold|split|set|sample|run|trial|group|cluster|component|class|model|panel|layer)"
    r"\s\d\d?(?![\d%]|[.,]\d)|^\(?\d[.)]\s"
)
_SCIENTIFIC = r"\d(?:\.\d+)?e[-+]?\d+"


class Label(NamedTuple):
    text: str
    place: Place  # of the line that draws it
    written: dict[str, Written]  # the numbers in it whose exact values are known, by their text


class Numeral(NamedTuple):
    text: str
    written: Written | None = None
    typed_at: Place | None = None
    reason: str = ""


class Labels:
    """Making one starts to listen. The hooks stay, as the process ends with its task."""

    def __init__(self, root: Path, task: Task, style: NumberStyle) -> None:
        self._root, self._task = root, task
        self._given: dict[Any, Label] = {}  # by its artist, or a legend's entry by its text
        self._drawn: dict[Text, None] = {}
        self.frames: list[list[Label]] = []
        set_text, set_label, draw = Text.set_text, Artist.set_label, Text.draw

        def noting_text(artist: Text, text: Any) -> None:
            set_text(artist, text)
            self._note(artist, str(text))

        def noting_label(artist: Artist, text: Any) -> None:
            set_label(artist, text)
            self._note(str(text), str(text))

        def noting_draw(artist: Text, renderer: Any) -> None:
            draw(artist, renderer)
            self._drawn[artist] = None

        def noting_number(english: str, number: SupportsFloat) -> str:
            probes.written[style.applied(english)].append(Written(float(number)))
            return style.applied(english)

        hooked: Any = Text, Artist
        hooked[0].set_text, hooked[0].draw = noting_text, noting_draw
        hooked[1].set_label, formats.finish = noting_label, noting_number

    def _note(self, key: object, text: str) -> None:
        if any(map(str.isdigit, text)) and not text.startswith("_child"):
            known = {part: all_[-1] for part, all_ in probes.written.items() if part in text}
            self._given[key] = Label(text, self._caller(), known)

    def _caller(self) -> Place:
        """The innermost line of the plot's own file, and not that of a helper for labels."""
        file = str(self._root / self._task.place.file)
        stack = [(f.f_code.co_filename, line) for f, line in walk_stack(sys._getframe())]
        ours = [each for each in stack if not is_installed(each[0])]
        for name, line in sorted(ours, key=lambda each: each[0] != file):
            if Path(name).is_relative_to(self._root):
                return Place(Path(name).relative_to(self._root).as_posix(), line)
        return self._task.place

    def end_frame(self, figure: Figure) -> None:
        """Keep what has just been drawn, ticks aside."""
        ticks: set[Text] = set()
        for axis in figure.findobj(Axis):
            own = [*axis.majorTicks, *axis.minorTicks]
            ticks.update([axis.offsetText], *((tick.label1, tick.label2) for tick in own))
        shown = (artist for artist in self._drawn if artist not in ticks and artist.get_visible())
        texts = {a: a.get_text() for a in shown if any(map(str.isdigit, a.get_text()))}
        self.frames.append(
            [
                self._given.get(text)
                or self._given.get(artist)
                or Label(text, self._task.place, {})
                for artist, text in texts.items()
            ]
        )
        self._drawn = {}


def numerals_in(label: Label) -> Iterator[Numeral]:
    text = _COUNTING.sub(_blank, label.text)
    for literal, reason in formats.reasons.items():
        for line in filter(None, literal.split("\n")):
            if found := re.search(_alone(line), text):
                text = re.sub(_alone(line), _blank, text)
                yield Numeral(found[0], reason=reason)
    typed = [
        (
            *found.span(),
            label.place if any(p.file == label.place.file for p in places) else places[0],
        )
        for string, places in rewriting.strings.items()
        if string in label.text and not (string in label.written or _is_bare(string, label))
        for found in re.finditer(_alone(string), label.text)
    ]
    for start, end in sorted(_spans(text, label)):
        shown = label.text[start:end]
        parts = [part for part in label.written if shown.strip("\\%") == part.strip("+-−%")]
        known = label.written.get(shown) or next((label.written[part] for part in parts), None)
        last = start + len(shown.rstrip("\\%"))
        typed_at = next((place for a, b, place in typed if a <= start and last <= b), None)
        sign = re.search(r"(?<![\w%)])[-−]$", label.text[:start])
        shown = (sign[0] if sign else "") + shown.replace("\\", "").replace("{,}", ",")
        yield Numeral(shown, known, typed_at)


def _spans(text: str, label: Label) -> Iterator[tuple[int, int]]:
    """First of what the slides' patterns would cut up or pass over: `1e-05`, `27,0 %`, `$k=1$`."""
    known = [
        f"(?<==){_alone(part)}(?!\\\\?%)" if part.isdigit() else rf"{_alone(part)}(?:\\?%)?"
        for part in sorted(label.written, key=len, reverse=True)
        if any(map(str.isdigit, part))
    ]
    first = re.compile("|".join([rf"(?<![\w.]){_SCIENTIFIC}", *known]))
    yield from (found.span() for found in first.finditer(text))
    start, stretches = 0, re.split(r"(?<!\\)\$", first.sub(_blank, text))
    has_math = len(stretches) % 2 and re.search(r"\$(?!\d)", label.text)  # or else prices
    for index, stretch in enumerate(stretches):
        for found in numerals(MATH if has_math and index % 2 else PROSE, stretch):
            yield start + found.start(), start + found.end()
        start += len(stretch) + 1


def _is_bare(string: str, label: Label) -> bool:
    """A string that is only a numeral may be a tick's or a key, unless it is the whole label."""
    return bool(re.fullmatch(r"[\d.]+", string)) and (string.isdigit() or string != label.text)


def _alone(part: str) -> str:
    """A pattern for the text, where it is no part of a longer numeral."""
    before = r"(?<![\d.])(?<!\d,)" if part[0].isdigit() else ""
    after = r"(?!\d|[.,]\d)" if part[-1].isdigit() else ""
    return before + re.escape(part) + after


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^$]", " ", found[0])
