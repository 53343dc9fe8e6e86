"""Which slides students get: none of a draft, and none after the meeting in `publish_through`."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from deckproof.course.folder import Course
from deckproof.document.decks import Deck, meeting_deck, topic_deck
from deckproof.document.meetings import Planner
from deckproof.document.outline import BEFORE, END, Point, likely_ids
from deckproof.document.plans import Plan
from deckproof.document.topic import Topic
from deckproof.files import digest


class Holding(NamedTuple):
    """What a file for students holds. It is kept with the file, so that a build of one deck can
    tell which of the others hold something that has since been withdrawn."""

    deck: str
    slides: dict[str, str]  # the id of the last one, for each topic
    answers: str  # the terms on which it holds any
    is_notebook: bool = False

    @classmethod
    def of(cls, deck: Deck, course: Course) -> "Holding":
        recalled = [slide for slide, _ in deck.plan.recap] if deck.plan else []
        slides = {slide.topic: slide.id for slide in [*recalled, *deck.slides] if slide.topic}
        return cls(deck.name, slides, _terms(course, deck.name) if deck.released else "")


def _terms(course: Course, deck: str) -> str:
    """The settings that say which answers a deck holds."""
    settings = course.settings
    count = course.meetings.index(deck) + 1 if deck in course.meetings else 0
    stops = [(each.stopped_at or each.through, each.skip) for each in settings.meetings[:count]]
    return digest(deck in settings.release_answers, settings.topics, stops)[:8]


class Publication:
    def __init__(self, course: Course, planner: Planner) -> None:
        self._course, self._planner = course, planner
        self._last, names = course.settings.publish_through, course.meetings
        self._meetings = names[: names.index(self._last) + 1] if self._last else names

    @cached_property
    def _limit(self) -> tuple[int, list[str] | None]:
        """The topic that it ends in, and the ids that students get of that; None for all."""
        if not self._last:
            return len(self._course.topics), None
        point, outline = self._planner.reached(len(self._meetings) - 1), self._planner.outline
        if point.slide == END:
            return point.topic, None
        (topic,) = outline.topics(Point(point.topic, BEFORE), point)
        if topic.is_unread:  # its source must tell, or a typo would withdraw it
            meeting = self._course.settings.meetings[len(self._meetings) - 1]
            stop = (meeting.stopped_at or meeting.through).rpartition("/")[2]
            ids = list(likely_ids(self._course.topics[topic.name]))
            return point.topic, ids[: ids.index(stop) + 1] if stop in ids else []
        is_done = point.slide != BEFORE and not outline.between(point, Point(point.topic, END))
        return point.topic, None if is_done else [s.id for s in topic.slides[: point.slide + 1]]

    def allows(self, name: str, slide: str | None = None) -> bool:
        """Whether students get this slide of a topic, or else any of the topic or meeting."""
        course = self._course
        if name in course.meetings:
            is_own_draft = slide and name in course.files and course.files[name].is_draft
            return name in self._meetings and not is_own_draft
        if name not in course.topics or course.topics[name].is_draft:
            return False
        index, (last, ids) = list(course.topics).index(name), self._limit
        if index != last or ids is None:
            return index <= last
        return slide in ids if slide else bool(ids)

    def permits(self, holding: Holding) -> bool:
        course, name = self._course, holding.deck
        return (
            self.allows(name)
            and all(self.allows(topic, slide) for topic, slide in holding.slides.items())
            and holding.answers in ("", _terms(course, name))
            and (not holding.is_notebook or name in course.settings.release_notebooks)
        )

    def of_topic(self, topic: Topic) -> Deck | None:
        slides = [slide for slide in topic.slides if self.allows(topic.name, slide.id)]
        return (
            self._sealed(topic_deck(self._course, topic, slides))
            if self.allows(topic.name)
            else None
        )

    def of_meeting(self, plan: Plan) -> Deck | None:
        """Under `publish_through` it ends where the class did, so later weeks leave it as it is."""
        drafts = {name for name in plan.used if self._course.files[name].is_draft}
        taught = plan.covered if self._last else plan.slides
        public = replace(
            plan,
            own=[slide for slide in plan.own if slide.topic not in drafts],
            recap=[(slide, text) for slide, text in plan.recap if slide.topic not in drafts],
            repeated=plan.repeated if plan.repeated and plan.repeated.topic not in drafts else None,
            planned=[s for s in plan.planned if s in taught and s.topic not in drafts],
            runway=[s for s in plan.runway if s in taught and s.topic not in drafts],
            covered=[slide for slide in plan.covered if slide.topic not in drafts],
        )
        is_empty = (plan.slides or drafts) and not (public.slides or public.own)
        if is_empty or plan.meeting.name not in self._meetings or plan.host.name in drafts:
            return None
        return self._sealed(meeting_deck(self._course, public))

    def _sealed(self, deck: Deck) -> Deck:
        linked = {name for piece in deck.student_pieces for name in piece.decks}
        withheld = (name for name in linked if name in self._course.decks and not self.allows(name))
        return replace(deck, withheld=sorted(withheld))
