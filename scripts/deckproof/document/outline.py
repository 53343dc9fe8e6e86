"""All of a course's slides in one row, and the point in it that a name stands for.

A topic is read only when a point lies in it, so that one meeting can be built by itself.
"""

import re
import sys
from typing import NamedTuple

from deckproof.course.folder import Course
from deckproof.course.topicfiles import TopicFile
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
        self._ids = {name: likely_ids(file) for name, file in self._files.items()}
        self._drafts = {name for name, file in self._files.items() if file.is_draft}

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
        topic = name.removesuffix("/")
        return topic if topic in self._files and not self._typing(name) else None

    def _typing(self, name: str) -> list[str]:
        """The topics in which a heading says `{#name}`."""
        return [t for t, ids in self._ids.items() if ids.get(name) and t not in self._drafts]

    def is_named(self, slide: Slide, name: str) -> bool:
        if topic := self.topic_called(name):
            return slide.topic == topic
        return name in (slide.id, slide.name)

    def find(self, name: str, place: Place) -> Point:
        if topic := self.topic_called(name):
            return Point(self._names.index(topic), END)
        if name in self._files and self._typing(name)[0] in self._after(name):
            choices = f"`{name}/` for the topic, or `{self._typing(name)[0]}/{name}` for the slide"
            raise Problem(
                f"`{name}` is a topic, and a slide of a later one. Write {choices}.", place
            )
        likely = self._shelf.get(self._likely_topics(name))
        unread = {topic.name for topic in likely if topic.is_unread}
        if not (self._called(name) or unread or "/" in name):  # a loop or a cell may have made it
            self._shelf.get(self._names)
        slides = {slide.topic: slide for slide in self._called(name) if not slide.extra}
        first, *others = [topic for topic in self._names if topic in {*slides, *unread}] or [""]
        # A later draft, or a topic that merely seems to have it, is no rival.
        if rivals := [topic for topic in others if topic in slides and topic not in self._drafts]:
            raise Problem(several(name, [first, *rivals]), place)
        if first:
            is_read = first in slides
            return (
                self.point_of(slides[first]) if is_read else Point(self._names.index(first), BEFORE)
            )
        if (topic := name.partition("/")[0]) in self._drafts:  # it has yet to be written
            return Point(self._names.index(topic), END)
        raise Problem(self._why_not(name), place)

    def may_have(self, name: str) -> bool:
        return bool(self._likely_topics(name))

    def is_unfinished(self, point: Point) -> bool:
        """Two stops in such a topic cannot be told apart."""
        return point.slide == BEFORE or self._names[point.topic] in self._drafts

    def _after(self, topic: str) -> list[str]:
        return self._names[self._names.index(topic) + 1 :]

    def _likely_topics(self, name: str) -> list[str]:
        topic, _, own = name.rpartition("/")
        if topic:
            return [topic] if topic in self._files else []
        forms = {own, re.sub(r"-\d+$", "", own)}
        return [topic for topic, ids in self._ids.items() if forms & ids.keys()]

    @property
    def _slides(self) -> list[Slide]:
        read = self._shelf.topics
        return [slide for name in self._names if name in read for slide in read[name].slides]

    def _called(self, name: str) -> list[Slide]:
        return [slide for slide in self._slides if self.is_named(slide, name)]

    def _why_not(self, name: str) -> str:
        if self._called(name):
            return f"`{name}` is an extra slide, in no meeting. Name the slide before it."
        known = [s.name if "/" in name else s.id for s in self._slides if not s.extra]
        hint = nearest(name, [*known, *self._names])
        return f"no slide has the id `{name}`, and no topic that name. {hint}"


def several(name: str, topics: list[str]) -> str:
    choices = " or ".join(f"`{topic}/{name}`" for topic in topics)
    return f"several topics have a slide `{name}`. Write {choices}."


def likely_ids(file: TopicFile) -> dict[str, bool]:
    """From the source alone and in its order, each with whether it is typed or made of a title."""
    found: dict[str, bool] = {}
    for heading in re.findall(r"(?m)^#+ .*", "\n".join(file.texts.values())):
        if typed := re.search(r"\{(?:[^{}]*\s)?#([^\s{}]+)", heading):
            found[typed[1]] = True
        else:
            found.setdefault(id_from(re.sub(r"\{.*?\}|<<.*?>>", "", heading)), False)
    return found
