"""Cut the meetings from the outline. Each starts where the one before it stopped."""

from deckproof.course.folder import Course
from deckproof.course.paths import CLASSES, SETTINGS
from deckproof.document.headings import RESERVED_IDS, Minutes
from deckproof.document.outline import START, Outline, Point, likely_ids
from deckproof.document.plans import Plan
from deckproof.document.shelf import Shelf
from deckproof.document.slides import Slide
from deckproof.document.topic import Topic
from deckproof.document.tree import Node
from deckproof.errors import Place, Problem, stop_on

FIRST_OPENING, LATER_OPENING = 1, 5
RECAP, RECAP_ITEMS = "recap", 5


class Planner:
    """Meetings go by their index."""

    def __init__(self, course: Course, shelf: Shelf) -> None:
        self._course, self.meetings, self._shelf = course, course.settings.meetings, shelf
        self.outline = Outline(course, shelf)
        self._reached: dict[int, Point] = {-1: START}

    def plan(self, index: int) -> Plan:
        plan = self._cut(index)
        plan.covered = self._covered(index)
        return plan

    def reached(self, index: int) -> Point:
        """Where the class stopped, or else is planned to."""
        if index not in self._reached:
            if self.meetings[index].stopped_at:
                self._reached[index] = self._advised_stop(index)
            else:  # only a runway can have taken an earlier class past this one's stop
                ahead = [
                    i for i, m in enumerate(self.meetings[:index]) if m.stopped_at and m.runway
                ]
                earlier = self.reached(ahead[-1]) if ahead else START
                self._reached[index] = max(earlier, self.point(index, "through"))
        return self._reached[index]

    def place(self, index: int, *keys: str | int) -> Place:
        return self._course.place_in_meeting(index, *keys)

    def point(self, index: int, key: str) -> Point:
        """`through` stands in for a stop that is not given."""
        key = key if getattr(self.meetings[index], key) else "through"
        return self.outline.find(getattr(self.meetings[index], key), self.place(index, key))

    def _shown(self, index: int, slides: list[Slide]) -> list[Slide]:
        skip = self.meetings[index].skip
        return [s for s in slides if not any(self.outline.is_named(s, name) for name in skip)]

    def _covered(self, index: int) -> list[Slide]:
        slides = self.outline.between(self.reached(index - 1), self.reached(index))
        return self._shown(index, slides)

    def _last_held(self, index: int) -> int:
        """The latest meeting before this one that covered anything."""
        return next((i for i in reversed(range(index)) if self._covered(i)), 0)

    def recalled(self, index: int) -> list[Slide]:
        """The recap draws on these, and the last is shown again."""
        return self._covered(self._last_held(index)) if index else []

    def _cut(self, index: int) -> Plan:
        meeting, outline, start = self.meetings[index], self.outline, self.reached(index - 1)
        through = max(start, self.point(index, "through"))
        end = max(through, self.point(index, "runway"))
        skipped = {outline.topic_called(name) for name in meeting.skip}
        spanned = outline.topics(self.reached(self._last_held(index) - 1), end)
        before = self.recalled(index)
        recap = [] if RECAP in meeting.skip else _recap(before)
        repeated = self._shown(index, before[-1:])
        planned = self._shown(index, outline.between(start, through))
        runway = self._shown(index, outline.between(through, end))
        shown = {s.topic for s in [*(slide for slide, _ in recap), *repeated, *planned, *runway]}
        used = [t for t in spanned if t.name in shown or (t.is_unread and t.name not in skipped)]
        host, own = self._host(meeting.name, [*planned, *runway, *repeated], spanned)
        early = outline.between(start, self.point(index, "fallback")) if meeting.fallback else []
        classes = self._course.classes
        usual = LATER_OPENING if index else FIRST_OPENING
        opening = usual if meeting.opening is None else meeting.opening
        return Plan(
            meeting,
            used={topic.name: topic for topic in [*used, host, *own]},
            host=host,
            lead_in=Minutes(opening, opening),
            own=[slide for topic in own for slide in topic.slides if not slide.extra],
            recap=recap,
            repeated=next(iter(repeated), None),
            planned=planned,
            runway=runway,
            fallback=next(reversed(self._shown(index, early)), None),
            seconds=classes[meeting.name][1].seconds if meeting.name in classes else {},
            following=self._shown(index, outline.following(through)),
        )

    def _host(
        self, name: str, slides: list[Slide], spanned: list[Topic]
    ) -> tuple[Topic, list[Topic]]:
        """The topic whose look the meeting opens with, and its own slides if it has any. If that
        can be helped it is no draft, whose footer, for one, must not reach students."""
        files = self._course.files
        topics = [self._shelf.topics[slide.topic] for slide in slides] or spanned
        host = min(topics, key=lambda topic: files[topic.name].is_draft)
        if name not in files:
            return host, []
        is_draft = files[host.name].is_draft
        own = self._shelf.get([name], host=None if is_draft else host.look)
        return own[0] if is_draft else host, own

    def _advised_stop(self, index: int) -> Point:
        try:
            return self._stop(index)
        except Problem as problem:
            if not problem.place or not problem.place.file.startswith(CLASSES):
                raise
            advice = f"To overrule the record, give this meeting a `stopped_at` in {SETTINGS}."
            raise Problem(f"{problem.message} {advice}", problem.place) from None

    def _stop(self, index: int) -> Point:
        meeting, outline = self.meetings[index], self.outline
        name, place = str(meeting.stopped_at), self.place(index, "stopped_at")
        if name.isdecimal():
            return self._numbered_stop(index, name, place)
        own = self._course.files.get(meeting.name)
        if name in RESERVED_IDS or (own and name in likely_ids(own) and not outline.may_have(name)):
            return self.reached(index - 1)
        stop = self.point(index, "stopped_at")
        is_beyond = outline.is_after(stop, self.point(index, "runway"))
        if is_beyond and outline.is_after(stop, self.reached(index - 1)):
            raise Problem(
                f"`stopped_at: {name}` is not in this meeting's deck, which ends at "
                f"`{meeting.runway or meeting.through}`. If the class got that far, set "
                f"`runway: {name}`.",
                place,
            )
        slide = outline.between(Point(stop.topic, stop.slide - 1), stop)
        if slide and not self._shown(index, slide):
            message = f"this meeting skips `{name}`. Name the last slide that the class saw."
            raise Problem(message, place)
        # Skipped slides may lie between the one that is repeated and the meeting's start.
        if slide and index and self.meetings[index - 1].skip and slide == self.recalled(index)[-1:]:
            return self.reached(index - 1)
        return stop

    def _numbered_stop(self, index: int, name: str, place: Place) -> Point:
        if self.outline.topic_called(name):
            message = f"`{name}` could be a number or a topic. Write `{name}/`, or a slide's id."
            raise Problem(message, place)
        plan, number = self._cut(index), int(name)
        for topic in (topic for topic in plan.used.values() if topic.is_unread):
            message = f"this counts the slides of `{topic.name}`. Mend that, or name a slide's id."
            stop_on([Problem(message, place), *topic.problems])
        if not 1 <= number <= plan.numbers[-1]:
            message = f"this meeting's deck has no slide {number}: it ends at {plan.numbers[-1]}."
            raise Problem(message, place)
        if number <= plan.numbers[0]:
            return self.reached(index - 1)
        return self.outline.point_of(plan.slides[plan.numbers.index(number) - 1])


def _recap(covered: list[Slide]) -> list[tuple[Slide, Node]]:
    """The latest takeaways, in their order. Those marked `.recap` get the places first."""
    takeaways = [(slide, takeaway) for slide in covered for takeaway in slide.takeaways]
    chosen = sorted(takeaways, key=lambda each: "recap" in each[1].classes)[-RECAP_ITEMS:]
    return [each for each in takeaways if each in chosen]
