"""Refuse a meeting whose stops are out of order, or that skips what it does not hold."""

from deckproof.document.meetings import RECAP, Planner
from deckproof.document.outline import START, several
from deckproof.errors import Problem


def check_meeting(planner: Planner, index: int) -> None:
    _check_order(planner, index)
    _check_skips(planner, index)


def _check_order(planner: Planner, index: int) -> None:
    meeting, is_after = planner.meetings[index], planner.outline.is_after
    is_unfinished = planner.outline.is_unfinished
    start, through = planner.reached(index - 1), planner.point(index, "through")
    earlier = planner.point(index - 1, "through") if index else START
    fallback = planner.point(index, "fallback")
    before = planner.meetings[index - 1].through
    last_plan = f"after `{before}`, where the meeting before is planned to stop"

    def out_of_order(key: str, where: str) -> Problem:
        message = f"`{key}: {getattr(meeting, key)}` is out of order. Name a slide {where}, or "
        return Problem(f"{message}reorder `topics:`.", planner.place(index, key))

    if through <= earlier and not (through.topic == earlier.topic and is_unfinished(through)):
        raise out_of_order("through", last_plan)
    if is_after(fallback, through):
        raise out_of_order("fallback", f"before `through: {meeting.through}`")
    if fallback <= min(start, earlier) and not is_unfinished(fallback):
        raise out_of_order("fallback", last_plan)
    if is_after(through, planner.point(index, "runway")):
        raise out_of_order("runway", f"after `through: {meeting.through}`")
    if meeting.stopped_at and is_after(start, planner.reached(index)):
        raise out_of_order("stopped_at", "that is not before the one where this meeting began")
    if meeting.reserve >= meeting.minutes:
        message = f"the reserve must be less than `minutes: {meeting.minutes:g}`."
        raise Problem(message, planner.place(index, "reserve"))


def _check_skips(planner: Planner, index: int) -> None:
    """A slide that the class before has since reached may stay on the list."""
    outline, meeting = planner.outline, planner.meetings[index]
    earlier = planner.point(index - 1, "through") if index else START
    first = min(planner.reached(index - 1), earlier)
    end = max(planner.point(index, "runway"), planner.reached(index - 1))
    repeated = planner.recalled(index)[-1:]
    in_reach = list(dict.fromkeys([*repeated, *outline.between(first, end)]))
    for at, name in enumerate(meeting.skip):
        place = planner.place(index, "skip", at)
        named = [slide for slide in in_reach if outline.is_named(slide, name)]
        if named[1:] and not outline.topic_called(name):
            raise Problem(several(name, [slide.topic for slide in named]), place)
        if named or name == RECAP:
            continue
        point = outline.find(name, place)
        if not outline.is_unfinished(point):
            raise Problem(f"`{name}` is not in this meeting, so it cannot be skipped.", place)
