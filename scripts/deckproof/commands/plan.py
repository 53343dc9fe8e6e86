"""`deckproof plan`: each meeting's pacing, as its first slide's notes give it."""

from pathlib import Path

from deckproof.cache import FOLDER, Cache
from deckproof.commands.remarks import on_drafts
from deckproof.course.paths import SETTINGS
from deckproof.document.edition import make_edition
from deckproof.document.plans import Plan
from deckproof.errors import Say


def plan(root: Path, say: Say) -> str:
    edition = make_edition(root, Cache(root / FOLDER), say, allow_typed=True)
    for remark in on_drafts(edition):
        say(remark)
    return "\n\n".join(map(_table, edition.plans)) or f"There are no meetings in {SETTINGS}."


def _table(plan: Plan) -> str:
    rows = [("Block", "Slides", "Minutes", "Elapsed"), *(block.cells for block in plan.blocks)]
    width = max(len(row[0]) for row in rows)
    lines = [f"{plan.meeting.name}: {plan.title} ({plan.numbers[-1]} slides)"]
    lines += [f"  {name:<{width}}" + "".join(f" {c:>10}" for c in cells) for name, *cells in rows]
    lines += [f"  {name}: {text}." for name, text in plan.summary]
    if plan.warning:
        lines.append(f"  This meeting {plan.warning}")
    return "\n".join(lines)
