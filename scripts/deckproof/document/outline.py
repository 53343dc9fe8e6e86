"""All of a course's slides in one row, and the point in it that a name stands for.

A topic is read only when a point lies in it, so that one meeting can be built by itself.
"""

import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from deckproof.course.folder import Course
from deckproof.document.headings import id_from
from deckproof.document.shelf import Shelf
from deckproof.document.slides import Slide
from deckproof.document.topic import Topic
from deckproof.errors import Place, Problem, nearest

BEFORE, END = -1, sys.maxsize


class Point(NamedTuple):
    """Just after a slide. One in a topic that cannot be read counts as `BEFORE` its first."""

    topic: int
    slide: int


START = Point(0, BEFORE)


class Outline:
    def __init__(self, course: Course, shelf: Shelf) -> None:
        self._files, self._names, self._shelf = course.topics, list(course.topics), shelf
        self._ids = {name: _likely_ids(file.texts.values()) for name, file in self._files.items()}

    def topics(self, after: Point, through: Point) -> list[Topic]:
        first = after.topic + 1 if after.slide == END else after.topic
        return self._shelf.get(self._names[first : through.topic + 1])

    def between(self, after: Point, through: Point) -> list[Slide]:
        """Extra slides are in no meeting."""
        return [
            slide
            for topic in self.topics(after, through)
            for index, slide in enumerate(topic.slides)
            if after < (self._names.index(topic.name), index) <= through and not slide.extra
        ]

    def following(self, point: Point) -> list[Slide]:
        """As far as the topics have been read."""
        last = point.topic
        while last + 1 < len(self._names) and self._names[last + 1] in self._shelf.topics:
            last += 1
        return self.between(point, Point(last, END))

    def is_after(self, point: Point, other: Point) -> bool:
        """The end of a topic and its last slide are the same place."""
        return point > other and bool(self.between(other, point))

    def point_of(self, slide: Slide) -> Point:
        index = self._shelf.topics[slide.topic].slides.index(slide)
        return Point(self._names.index(slide.topic), index)

    def topic_called(self, name: str) -> str | None:
        """An id that was typed wins over a topic's name; `name/` is always the topic."""
        is_id = name in self._files and any(f"#{name}" in ids for ids in self._ids.values())
        topic = name.removesuffix("/")
        return topic if topic in self._files and not is_id else None

    def is_named(self, slide: Slide, name: str) -> bool:
        if topic := self.topic_called(name):
            return slide.topic == topic
        return name in (slide.id, f"{slide.topic}/{slide.id}")

    def find(self, name: str, place: Place) -> Point:
        if topic := self.topic_called(name):
            return Point(self._names.index(topic), END)
        likely = self._shelf.get(self._likely_topics(name))
        unread = [topic for topic in likely if topic.is_unread]
        if not self._called(name) and unread:
            return Point(self._names.index(unread[0].name), BEFORE)
        if not self._called(name):  # a loop or a cell may have made it
            self._shelf.get(self._names)
        return self.point_of(self._only_one(name, place))

    def _likely_topics(self, name: str) -> list[str]:
        topic, _, own = name.rpartition("/")
        if topic:
            return [topic] if topic in self._files else []
        forms = {f"#{own}", own, re.sub(r"-\d+$", "", own)}
        return [topic for topic, ids in self._ids.items() if forms & ids]

    @property
    def _slides(self) -> list[Slide]:
        read = self._shelf.topics
        return [slide for name in self._names if name in read for slide in read[name].slides]

    def _called(self, name: str) -> list[Slide]:
        return [slide for slide in self._slides if self.is_named(slide, name)]

    def _only_one(self, name: str, place: Place) -> Slide:
        called = self._called(name)
        meant = [slide for slide in called if not slide.extra]
        meant = [slide for slide in meant if not self._files[slide.topic].is_draft] or meant
        if meant[1:]:
            raise Problem(several(name, meant), place)
        if meant:
            return meant[0]
        if called:
            message = f"`{name}` is an extra slide, in no meeting. Name the slide before it."
            raise Problem(message, place)
        known = [f"{s.topic}/{s.id}" if "/" in name else s.id for s in self._slides if not s.extra]
        hint = nearest(name, [*known, *self._names])
        raise Problem(f"no slide has the id `{name}`, and no topic that name. {hint}", place)


def several(name: str, slides: list[Slide]) -> str:
    choices = " or ".join(f"`{slide.topic}/{name}`" for slide in slides)
    return f"several topics have a slide `{name}`. Write {choices}."


def _likely_ids(texts: Iterable[str]) -> set[str]:
    """From the source alone: `#id` where one is typed, or else the id that a title gives."""
    found = set()
    for heading in (each for text in texts for each in re.findall(r"(?m)^#+ .*", text)):
        typed = re.search(r"\{(?:[^{}]*\s)?(#[^\s{}]+)", heading)
        found.add(typed[1] if typed else id_from(re.sub(r"\{.*?\}|<<.*?>>", "", heading)))
    return found
