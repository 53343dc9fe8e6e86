"""Plan the meetings: which slides each one takes, and how its minutes add up."""

from dataclasses import dataclass
from itertools import accumulate

from deckproof.course.folder import Course
from deckproof.course.settings import Meeting
from deckproof.document.headings import Minutes
from deckproof.document.slides import Slide
from deckproof.document.topic import Topic, title_of
from deckproof.document.tree import Node
from deckproof.errors import Problem, nearest

FIRST_OPENING, LATER_OPENING = 1, 5
RECAP_ITEMS = 5


@dataclass(frozen=True)
class Block:
    name: str
    first: int  # slide numbers in the meeting's deck
    last: int
    minutes: Minutes
    elapsed: Minutes
    spare: bool

    @property
    def cells(self) -> tuple[str, str, str, str]:
        slides = str(self.first) if self.first == self.last else f"{self.first}–{self.last}"
        name = f"Runway: {self.name}" if self.spare else self.name
        return name, slides, str(self.minutes), str(self.elapsed)


@dataclass
class Plan:
    meeting: Meeting
    title: str
    topics: list[str]  # their titles
    opening: Minutes
    recap: list[tuple[Slide, Node]]
    repeated: Slide | None
    planned: list[Slide]
    runway: list[Slide]
    covered: list[Slide]  # up to where the class stopped, or else to the planned stop
    block_names: dict[Slide, str]

    @property
    def opening_slides(self) -> int:
        return 1 + bool(self.recap) + bool(self.repeated)

    @property
    def slides(self) -> list[Slide]:
        return self.planned + self.runway

    @property
    def elapsed(self) -> list[Minutes]:
        """After the opening, and then after each slide."""
        return list(accumulate((s.minutes for s in self.slides), initial=self.opening))

    @property
    def available(self) -> float:
        return self.meeting.minutes - self.meeting.reserve

    @property
    def blocks(self) -> list[Block]:
        blocks = [Block("Opening", 1, self.opening_slides, self.opening, self.opening, False)]
        for index, (slide, elapsed) in enumerate(zip(self.slides, self.elapsed[1:], strict=True)):
            last = self.opening_slides + index + 1
            first, minutes = last, slide.minutes
            if index not in (0, len(self.planned)) and not slide.block:
                before = blocks.pop()
                first, minutes = before.first, before.minutes + minutes
            spare = index >= len(self.planned)
            blocks.append(Block(self.block_names[slide], first, last, minutes, elapsed, spare))
        return blocks

    def _mention(self, index: int) -> str:
        number = self.opening_slides + index + 1
        return f"slide {number} (`{self.slides[index].id}`), at {self.elapsed[index + 1]} minutes"

    @property
    def fallback(self) -> int | None:
        """Its place among the planned slides, unless the last meeting already passed it."""
        return next(
            (i for i, s in enumerate(self.planned) if _is_named(s, self.meeting.fallback)), None
        )

    @property
    def summary(self) -> list[tuple[str, str]]:
        lines = [("Reserve", f"{self.meeting.reserve:g} of the {self.meeting.minutes:g} minutes")]
        if self.planned:
            lines.append(("Planned stop", f"after {self._mention(len(self.planned) - 1)}"))
        if self.fallback is not None:
            lines.append(("Fallback", f"after {self._mention(self.fallback)}"))
        if self.runway:
            lines.append(("Runway", f"spare slides run to {self._mention(len(self.slides) - 1)}"))
        if self.elapsed[-1].is_estimate:
            lines.append(("Estimates", "~ marks times with slides that give no `minutes=`"))
        return lines

    @property
    def warning(self) -> str:
        if not self.planned:
            return "has nothing left to cover: the meeting before it went past its planned stop."
        end = self.elapsed[len(self.planned)]
        if end.most <= self.available:
            return ""
        over = Minutes(
            max(0, end.least - self.available), end.most - self.available, end.is_estimate
        )
        fitting = [
            i for i in range(len(self.planned)) if self.elapsed[i + 1].most <= self.available
        ]
        last = (
            f"The last that fits is {self._mention(fitting[-1])}." if fitting else "No slide fits."
        )
        return f"runs over its {self.available:g} planned minutes by {over}. {last}"


def plan_meetings(course: Course, topics: list[Topic]) -> list[Plan]:
    slides, blocks, topic_of = [], {}, {}
    for topic in topics:
        block = topic.title
        for slide in topic.slides:
            if not slide.extra:
                slides.append(slide)
                topic_of[slide] = topic
                block = slide.block or block
                blocks[slide] = block
    plans: list[Plan] = []
    start, earlier_stop = 0, -1
    covered: list[Slide] = []
    for index, meeting in enumerate(course.settings.meetings):
        stops = _stops(course, index, slides, topics, start, earlier_stop)
        earlier_stop = stops["through"]
        end = max(start, earlier_stop + 1)
        reached = stops.get("stopped_at", end - 1) + 1
        opening = meeting.opening
        if opening is None:
            opening = LATER_OPENING if index else FIRST_OPENING
        crossed = {s.topic: topic_of[s].title for s in slides[start:end]}
        plans.append(
            Plan(
                meeting,
                meeting.title or title_of(meeting.name),
                list(crossed.values()),
                Minutes(opening, opening),
                _recap(covered),
                slides[start - 1] if start else None,
                slides[start:end],
                slides[end : stops.get("runway", -1) + 1],
                slides[start:reached],
                blocks,
            )
        )
        covered, start = slides[start:reached] or covered, reached
    return plans


def _is_named(slide: Slide, name: str | None) -> bool:
    return name in (slide.id, f"{slide.topic}/{slide.id}")


def _recap(covered: list[Slide]) -> list[tuple[Slide, Node]]:
    """The latest takeaways, in their order. Those marked `.recap` get the places first."""
    takeaways = [(slide, takeaway) for slide in covered for takeaway in slide.takeaways]
    chosen = sorted(takeaways, key=lambda each: "recap" in each[1].classes)[-RECAP_ITEMS:]
    return [each for each in takeaways if each in chosen]


def _stops(
    course: Course, index: int, slides: list[Slide], topics: list[Topic], start: int, earlier: int
) -> dict[str, int]:
    """The position of each stop that a meeting names, once they are known to be in order."""
    meeting, ids = course.settings.meetings[index], [slide.id for slide in slides]

    def problem(key: str, message: str) -> Problem:
        return Problem(message, course.settings_file.place("meetings", index, key))

    stops = {}
    for key in ("through", "fallback", "runway", "stopped_at"):
        if name := getattr(meeting, key):
            meant = [place for place, slide in enumerate(slides) if _is_named(slide, name)]
            if len(meant) > 1:
                choices = " or ".join(f"`{slides[place].topic}/{name}`" for place in meant)
                raise problem(key, f"several topics have a slide `{name}`. Write {choices}.")
            if meant:
                stops[key] = meant[0]
            elif any(_is_named(slide, name) for topic in topics for slide in topic.slides):
                raise problem(
                    key, f"`{name}` is an extra slide, in no meeting. Name the slide before it."
                )
            else:
                known = [f"{s.topic}/{s.id}" for s in slides] if "/" in name else ids
                raise problem(key, f"no slide has the id `{name}`. {nearest(name, known)}")
    through = stops["through"]
    last_plan = f"`{ids[earlier]}`, where the meeting before is planned to stop"
    rules = [
        ("through", through > earlier, f"after {last_plan}"),
        (
            "fallback",
            stops.get("fallback", through) <= through,
            f"before `through: {meeting.through}`",
        ),
        (
            "fallback",
            stops.get("fallback", through) >= min(start, earlier + 1),
            f"after {last_plan}",
        ),
        ("runway", stops.get("runway", through) >= through, f"after `through: {meeting.through}`"),
        (
            "stopped_at",
            stops.get("stopped_at", start) >= start - 1,
            f"from `{ids[start - 1]}` on, where this meeting began",
        ),
    ]
    for key, holds, where in rules:
        if not holds:
            raise problem(
                key,
                f"`{key}: {getattr(meeting, key)}` is out of order. Name a slide {where}, or "
                "reorder `topics:`.",
            )
    if meeting.reserve >= meeting.minutes:
        raise problem("reserve", f"the reserve must be less than `minutes: {meeting.minutes:g}`.")
    return stops
