"""`deckproof plan`: each meeting's pacing, as its first slide's notes give it."""

from pathlib import Path

from deckproof.cache import FOLDER, Cache
from deckproof.compute.catalog import Catalog
from deckproof.compute.runner import Runner
from deckproof.course.folder import Course
from deckproof.course.paths import SETTINGS
from deckproof.document.meetings import Plan, plan_meetings
from deckproof.document.topics import read_topics
from deckproof.errors import Say
from deckproof.tools.install import find_tools


def plan(root: Path, say: Say) -> str:
    course, cache = Course(root), Cache(root / FOLDER)
    catalog = Catalog(course, cache)
    with Runner(course, catalog, cache, find_tools(say), say) as runner:
        topics = read_topics(list(course.topics), course, catalog, runner, cache, [])
    tables = map(_table, plan_meetings(course, topics))
    return "\n\n".join(tables) or f"There are no meetings in {SETTINGS}."


def _table(plan: Plan) -> str:
    rows = [("Block", "Slides", "Minutes", "Elapsed"), *(block.cells for block in plan.blocks)]
    width = max(len(row[0]) for row in rows)
    lines = [f"{plan.meeting.name}: {plan.title} ({plan.opening_slides + len(plan.slides)} slides)"]
    lines += [f"  {name:<{width}}" + "".join(f"{c:>10}" for c in cells) for name, *cells in rows]
    lines += [f"  {name}: {text}." for name, text in plan.summary]
    return "\n".join(lines + [f"  This meeting {plan.warning}"] * bool(plan.warning))
