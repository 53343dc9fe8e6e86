"""The results that differ from an earlier record, as Markdown."""

from typing import Any

from deckproof.compute.results.stored import ABSENT, differences
from deckproof.document.edition import Edition
from deckproof.document.tree import marks
from deckproof.writers.markdown import escaped


def moved_results(old: dict[str, Any], edition: Edition, ref: str, with_cells: bool) -> str:
    """Without `with_cells`, of a topic's cells only the values that its sentences quote."""
    shown, drawn = _slides_showing(edition)
    numbers = (number for slide in edition.slides for number in marks(slide.nodes, "number"))
    values = {name: value for number in numbers for name, value in number.trace.inputs.items()}
    values |= {n.name: n.value for own in edition.figure_numbers.values() for n in own}
    rows, unquoted = [], []
    for name in sorted({*old, *edition.recorded}):
        is_told = with_cells or name.isidentifier()
        if name not in edition.recorded:
            unquoted += [f"- `{name}` was removed."] if is_told else []
            continue
        moved = list(differences(old.get(name, {}), edition.results[name].value, name, floor=0))
        for field, before, after in moved:
            parts = [(field, before, after)]
            if isinstance(after, dict | list):  # a new group of values, some perhaps on slides
                inside = [n for n in shown if n.startswith(f"{field}.")]
                parts = [(n, ABSENT, values.get(n, True)) for n in inside]
            for part, was, now in parts:
                if part in shown:
                    rows.append(
                        f"| `{part}` | {' | '.join(_cells(was, now))} | {listed(shown[part])} |"
                    )
        if rest := [change for change in moved if is_told and change[0] not in shown]:
            field, before, after = rest[0]
            example = f"`{field}`: {' → '.join(_cells(before, after))}"
            news = (
                "is new"
                if name not in old
                else f"has {len(rest):,} that no slide quotes, such as {example}"
            )
            figures = f" It is drawn on {listed(drawn[name])}." if name in drawn else ""
            unquoted.append(f"- `{name}` {news}.{figures}")
    if not rows and not unquoted:
        return f"No result has moved since `{ref}`."
    table = ["| Number | Old | New | Slides |", "|:--|--:|--:|:--|", *rows, ""] if rows else []
    others = ["Other changed values:", "", *unquoted] if unquoted else []
    return "\n".join([f"### Results that moved since `{ref}`", "", *table, *others]).strip()


def _slides_showing(edition: Edition) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Slide ids by each number or claim that they quote, and by each experiment that they draw."""
    shown: dict[str, list[str]] = {}
    drawn: dict[str, list[str]] = {}
    for slide in edition.slides:
        for mark in marks(slide.nodes, "number") + marks(slide.nodes, "claim"):
            for name in mark.trace.inputs:
                shown.setdefault(name, []).append(slide.id)
        for plot in marks(slide.nodes, "plot"):
            for number in (each for each in edition.figure_numbers[plot.about] if each.name):
                shown.setdefault(number.name, []).append(slide.id)
            for name in edition.catalog.tasks[plot.about].inputs:
                drawn.setdefault(name, []).append(slide.id)
    return shown, drawn


def listed(slides: list[str]) -> str:
    return ", ".join(f"`{slide}`" for slide in dict.fromkeys(slides))


def _cells(old: Any, new: Any) -> list[str]:
    """Short, but with enough digits to tell the two apart."""
    for digits in range(6, 18):
        cells = [f"{v:.{digits}g}" if isinstance(v, float) else str(v)[:60] for v in (old, new)]
        if cells[0] != cells[1]:
            break
    return [escaped(cell) for cell in cells]
