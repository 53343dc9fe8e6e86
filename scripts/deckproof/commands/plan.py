"""`deckproof plan`: each meeting's pacing, as its first slide's notes give it."""

from pathlib import Path

from deckproof.cache import FOLDER, Cache
from deckproof.commands.remarks import on_drafts
from deckproof.course.paths import SETTINGS
from deckproof.document.making import Order, make_edition
from deckproof.document.pace import in_minutes, outlook, pace
from deckproof.document.plans import BLOCK_HEADINGS, Plan
from deckproof.errors import Say


def plan(root: Path, say: Say) -> str:
    edition = make_edition(root, Cache(root / FOLDER), say, Order(allows_typed=True))
    for remark in on_drafts(edition):
        say(remark)
    tables = (_table(plan, pace(edition.plans)) for plan in edition.plans)
    return "\n\n".join(tables) or f"There are no meetings in {SETTINGS}."


def _table(plan: Plan, own_pace: float | None) -> str:
    rows: list[tuple[str, ...]] = [BLOCK_HEADINGS]
    rows += (block.cells for block in plan.blocks)
    if plan.seconds:
        real = ["Real", *(in_minutes(b.seconds) if b.seconds else "–" for b in plan.blocks)]
        rows = [(*row[:3], cell, row[3]) for row, cell in zip(rows, real, strict=True)]
    width = max(len(row[0]) for row in rows)
    lines = [f"{plan.meeting.name}: {plan.title} ({plan.numbers[-1]} slides)"]
    lines += [f"  {name:<{width}}" + "".join(f" {c:>10}" for c in cells) for name, *cells in rows]
    lines += [f"  {name}: {text}." for name, text in plan.summary]
    if plan.warning:
        lines.append(f"  This meeting {plan.warning}")
    if text := outlook(plan, own_pace):
        lines.append(f"  {text}")
    return "\n".join(lines)
