"""A meeting's plan: its slides, and how its minutes add up."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, groupby, takewhile

from deckproof.course.settings import Meeting
from deckproof.document.headings import Minutes
from deckproof.document.slides import Slide, total
from deckproof.document.topic import Topic, title_of
from deckproof.document.tree import Node

NOTABLE_SHARE = 0.1  # of the planned minutes, left unfilled
BLOCK_HEADINGS = ("Block", "Slides", "Minutes", "Elapsed")


@dataclass(frozen=True)
class Block:
    name: str
    first: int  # slide numbers in the meeting's deck
    last: int
    minutes: Minutes
    elapsed: Minutes
    spare: bool
    seconds: float  # that it really took, where the class was recorded

    @property
    def cells(self) -> tuple[str, str, str, str]:
        slides = str(self.first) if self.first == self.last else f"{self.first}–{self.last}"
        name = f"Runway: {self.name}" if self.spare else self.name
        return name, slides, str(self.minutes), str(self.elapsed)


@dataclass
class Plan:
    meeting: Meeting
    used: dict[str, Topic]  # all that its slides and its recap depend on
    host: Topic  # whose look it opens with
    lead_in: Minutes  # for the title, the recap and the repeated slide
    own: list[Slide]
    recap: list[tuple[Slide, Node]]
    repeated: Slide | None
    planned: list[Slide]
    runway: list[Slide]
    fallback: Slide | None  # unless the last meeting already passed it
    seconds: dict[str, float]  # on each slide, by its name, where the class was recorded
    following: list[Slide]  # after the planned stop
    covered: list[Slide] = field(default_factory=list)  # up to its real stop, or else as planned

    @property
    def title(self) -> str:
        return self.meeting.title or title_of(self.meeting.name)

    @property
    def opening(self) -> Minutes:
        return self.lead_in + total(self.own)

    @property
    def slides(self) -> list[Slide]:
        return self.planned + self.runway

    @cached_property
    def numbers(self) -> list[int]:
        """As the footers give them: for the last slide of the opening, and each one after."""
        first = 1 + sum(s.is_counted for s in [*self.own, self.repeated] if s) + bool(self.recap)
        return list(accumulate((slide.is_counted for slide in self.slides), initial=first))

    @cached_property
    def elapsed(self) -> list[Minutes]:
        """After the opening, and then after each slide."""
        return list(accumulate((s.minutes for s in self.slides), initial=self.opening))

    @property
    def available(self) -> float:
        return self.meeting.minutes - self.meeting.reserve

    @property
    def blocks(self) -> list[Block]:
        def kind(index: int) -> tuple[str, str, bool]:
            slide = self.slides[index]
            return slide.topic, self.used[slide.topic].blocks[slide], index >= len(self.planned)

        numbers = self.numbers
        real = sum(self.seconds.values()) - self.seconds_on(self.slides)
        blocks = [Block("Opening", 1, numbers[0], self.opening, self.opening, False, real)]
        for (_, name, spare), group in groupby(range(len(self.slides)), kind):
            indices = list(group)
            slides, last = [self.slides[index] for index in indices], indices[-1] + 1
            span = numbers[indices[0] + 1], numbers[last]
            blocks.append(
                Block(
                    name, *span, total(slides), self.elapsed[last], spare, self.seconds_on(slides)
                )
            )
        return blocks

    def seconds_on(self, slides: list[Slide]) -> float:
        return sum(self.seconds.get(slide.name, 0) for slide in slides)

    def mention(self, slide: Slide) -> str:
        at = self.slides.index(slide) + 1
        return f"slide {self.numbers[at]} (`{slide.id}`), at {self.elapsed[at]} minutes"

    @property
    def _unfilled(self) -> float:
        return round(self.available - self.elapsed[len(self.planned)].most, 1)

    @property
    def summary(self) -> list[tuple[str, str]]:
        lines = [("Reserve", f"{self.meeting.reserve:g} of the {self.meeting.minutes:g} minutes")]
        if self.planned:
            lines.append(("Planned stop", f"after {self.mention(self.planned[-1])}"))
        if self.planned and self._unfilled >= 1:
            lines.append(("Unfilled", f"{self._unfilled:g} of the {self.available:g} minutes"))
        if self.fallback:
            lines.append(("Fallback", f"after {self.mention(self.fallback)}"))
        if self.runway:
            lines.append(("Runway", f"spare slides run to {self.mention(self.runway[-1])}"))
        if self.meeting.skip:
            lines.append(("Skipped", ", ".join(f"`{name}`" for name in self.meeting.skip)))
        if self.meeting.stopped_at:
            where = f"after {self.mention(self.covered[-1])}" if self.covered else "in the opening"
            lines.append(("Stopped", where))
        if self.elapsed[-1].is_estimate:
            lines.append(("Estimates", "~ marks times with slides that give no `minutes=`"))
        return lines

    @property
    def overrun(self) -> str:
        end = self.elapsed[len(self.planned)]
        if not self.planned or end.most <= self.available:
            return ""
        over = Minutes(
            max(0, end.least - self.available), end.most - self.available, end.is_estimate
        )
        times = zip(self.planned, self.elapsed[1:], strict=False)
        fitting = [slide for slide, time in times if time.most <= self.available]
        last = (
            f"The last that fits is {self.mention(fitting[-1])}." if fitting else "No slide fits."
        )
        return f"runs over its {self.available:g} planned minutes by {over}. {last}"

    @property
    def warning(self) -> str:
        if any(topic.is_unread for topic in self.used.values()):
            return "lacks the slides of a draft that has faults."
        if not self.planned:
            return "has nothing left to cover: its slides are skipped, or were shown before."
        return self.overrun or ("" if self.meeting.stopped_at else self._slack)

    @property
    def _slack(self) -> str:
        times = accumulate(
            (slide.minutes for slide in self.following), initial=self.elapsed[len(self.planned)]
        )
        fitting = list(takewhile(lambda time: time.most <= self.available, times))[1:]
        text = f"leaves {self._unfilled:g} of its {self.available:g} planned minutes unfilled."
        if fitting and self._unfilled >= 1:
            slide = self.following[len(fitting) - 1]
            return f"{text} `through: {slide.name}` would end at {fitting[-1]} minutes."
        return text if self._unfilled >= NOTABLE_SHARE * self.available else ""
