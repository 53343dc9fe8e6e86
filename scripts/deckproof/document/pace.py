"""How long the recorded classes really took, and what that means for the coming ones."""

from deckproof.document.plans import Plan
from deckproof.document.slides import Slide, total


def _planned(slides: list[Slide]) -> float:
    minutes = total(slides)
    return (minutes.least + minutes.most) / 2


def pace(plans: list[Plan]) -> float | None:
    """Real minutes for each planned one, over the slides that recorded classes covered and timed.
    Openings are left out, as a deck is often open before its class begins."""
    timed = [(plan, [s for s in plan.covered if plan.seconds.get(s.name)]) for plan in plans]
    planned = sum(_planned(slides) for _, slides in timed)
    return (
        sum(plan.seconds_on(slides) for plan, slides in timed) / 60 / planned if planned else None
    )


def in_minutes(seconds: float) -> str:
    return f"{round(seconds / 60, 1):g}"


def outlook(plan: Plan, pace: float | None) -> str:
    """What a meeting took, or else would take."""
    if plan.seconds:
        planned = plan.opening + total(plan.covered)
        real = in_minutes(sum(plan.seconds.values()))
        return f"It took {real} minutes; the slides that it covered were planned at {planned}."
    if not pace or plan.meeting.stopped_at or not plan.planned:
        return ""
    counts = range(1, len(plan.planned) + 1)
    ends = [plan.opening.most + pace * _planned(plan.planned[:count]) for count in counts]
    text = f"At your pace, {pace:.2f} times the plan, it would take {ends[-1]:.0f} minutes"
    fitting = sum(end <= plan.available for end in ends)
    if fitting in (0, len(ends)):
        return f"{text}."
    last = f"slide {plan.numbers[fitting]} (`{plan.planned[fitting - 1].id}`)"
    return f"{text}, and reach {last} within the planned {plan.available:g}."
