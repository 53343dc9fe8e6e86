"""A topic once it is read: its slides, and what was found on the way."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from deckproof.course import addresses
from deckproof.course.media import Reference, tokens_for
from deckproof.document import audience, markup
from deckproof.document.look import Look
from deckproof.document.placing import Placed
from deckproof.document.positions import Source
from deckproof.document.slides import Slide
from deckproof.document.tree import Node, marks, plain, walk
from deckproof.document.typed import Typed
from deckproof.errors import Place, Problem
from deckproof.template.placeholders import RESERVED


class Unchecked(NamedTuple):
    """A line of a plain topic, and the numerals that are typed on it."""

    place: Place
    text: str
    numerals: list[str]


class Topic:
    def __init__(self, name: str, look: Look) -> None:
        self.name, self.look, self.key = name, look, ""
        self.front = {"title": [Node("Str", text=title_of(name))], "subtitle": []}
        self.slides: list[Slide] = []  # none, if a fault hides where they start
        self.tasks: set[str] = set()  # that it names, and that of its cells
        self.texts: dict[str, str] = {}  # of its file, and of those that it may include
        self.macros = ""  # the course's and its own
        self.cells: list[Placed] = []
        self.files: dict[str, bytes] = {}  # that its cells drew, or that they need
        self.styles, self.style_files = "", list[Reference]()
        self.problems: list[Problem] = []
        self.typed_numbers: list[Problem] = []
        self.findings: list[Problem] = []  # the faults of a plain topic, which `check` reports
        self.unchecked: dict[str, list[Unchecked]] = {}  # by slide

    @property
    def title(self) -> str:
        return plain(self.front["title"])

    @property
    def subtitle(self) -> str:
        return plain(self.front["subtitle"])

    @property
    def css(self) -> str:
        return re.sub("</?style.*?>", "", self.styles)

    @cached_property
    def blocks(self) -> dict[Slide, str]:
        """The name of the block that each slide is in."""
        found, name = {}, self.title
        for slide in self.slides:
            name = name if slide.extra else slide.block or name
            found[slide] = name
        return found

    @property
    def is_unread(self) -> bool:
        return bool(self.problems) and not self.slides

    @property
    def titles(self) -> list[Node]:
        return [Node("Para", nodes) for nodes in self.front.values()]

    def note_what_slides_share(self) -> None:
        """One slide's `<style>` holds for the others, and so does what an extension adds to the
        page. A meeting needs both, though it may lack that slide."""
        look = self.look
        for slide in self.slides:
            public = audience.for_students(slide.nodes)
            for node in filter(markup.is_html, walk(public)):
                change = tokens_for(self.style_files, node.place, look.base, look.project)
                for style in re.findall(r"(?is)<style\b(?![^>]*scoped).*?</style>", node.text):
                    self.styles += addresses.in_html(style, change)
            names = {mark.about for mark in marks(public, "shortcode")} - {"", "video"}
            if names or look.given.get("filters") or look.format != "revealjs":
                look.sample.append(slide.for_students.blocks)

    def list_as_unchecked(self, typed: list[Typed], source: Source) -> None:
        starts = [slide.nodes[0].start for slide in self.slides]
        if not starts:
            return
        for each in sorted(typed, key=lambda each: each.start):
            slide = self.slides[max(0, bisect_right(starts, each.start) - 1)]
            lines = self.unchecked.setdefault(slide.id, [])
            place = each.place._replace(column=0)
            if not lines or lines[-1].place != place:
                text = re.sub(f"{RESERVED.pattern}+", "…", source.line(each.start).text.strip())
                lines.append(Unchecked(place, text, []))
            lines[-1].numerals.append(each.shown)


def title_of(name: str) -> str:
    return name.replace("-", " ").capitalize()
