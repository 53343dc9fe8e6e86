"""`deckproof diff`: what has changed since a git revision, as Markdown for a pull request."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deckproof.cache import FOLDER, Cache
from deckproof.commands.revision import checked_out
from deckproof.compute.results import record
from deckproof.compute.results.stored import ABSENT, differences
from deckproof.course.paths import STUDENT_INDEX
from deckproof.document.edition import Edition
from deckproof.document.making import Order, make_edition
from deckproof.document.tree import marks
from deckproof.errors import Problem, Say
from deckproof.writers.review.changes import WORDS, Change, changes, changes_page

MOST_LINES = 30  # of one kind on one slide


def diff(root: Path, ref: str, page: Path | None, say: Say) -> str:
    cache = Cache(root / FOLDER)
    if page and page.resolve().is_relative_to((root / STUDENT_INDEX).resolve().parent):
        raise Problem("that page shows answers and notes. Write it outside the students' folder.")
    with checked_out(root, ref) as old_root:
        edition = make_edition(root, cache, say)
        names = (Path(file).stem for file in record.files(old_root))
        old = {name: entry["result"] for name in names if (entry := record.read(old_root, name))}
        if folder := os.environ.get("DECKPROOF_DATA_DIR"):  # it may be relative to the course
            os.environ["DECKPROOF_DATA_DIR"] = str(root / folder)
        try:
            before = make_edition(old_root, cache, say, Order(None, True, trusts_record=True))
        except Problem as problem:
            say(f"The course at `{ref}` cannot be built: {str(problem).splitlines()[0]}")
            say("Only the results are compared" + (", and no page is written." if page else "."))
            return _results(old, edition, ref, with_cells=True)
        for name in _other_data(before, old_root):
            say(f"git does not hold `{name}` as it was, so earlier figures draw today's rows.")
        found = list(changes(before, edition))
        if page:
            page.write_bytes(changes_page(found, before, edition, ref, say))
            say(f"Wrote {page}")
    return "\n".join(
        [
            _results(old, edition, ref, with_cells=False),
            *_slides(found, _of_topics(before, edition)),
        ]
    )


def _other_data(before: Edition, root: Path) -> list[str]:
    """The data sets that plots take, and that are not those which the record came from."""
    entries = filter(None, (record.read(root, name) for name in before.results))
    inputs = {name: was for entry in entries for name, was in entry["origin"]["inputs"].items()}
    drawn = {name for plot in before.figure_numbers for name in before.catalog.tasks[plot].inputs}
    sources = ((name, source.fingerprint) for name, source in before.sources.items())
    return [name for name, now in sources if name in drawn and inputs.get(name, now) != now]


def _of_topics(before: Edition, edition: Edition) -> dict[str, list[str]]:
    old = {topic.name: topic for topic in before.topics}
    found: dict[str, list[str]] = {"Retitled": [], "Reordered": []}
    for now in (topic for topic in edition.topics if topic.name in old):
        was = old[now.name]
        ids = [slide.id for slide in was.slides], [slide.id for slide in now.slides]
        if (was.title, was.subtitle) != (now.title, now.subtitle):
            found["Retitled"].append(now.name)
        if [id for id in ids[0] if id in ids[1]] != [id for id in ids[1] if id in ids[0]]:
            found["Reordered"].append(now.name)
    return found


def _slides(found: list[Change], topics: dict[str, list[str]]) -> Iterator[str]:
    kinds = {
        "Changed": [each.name for each in found if each.before and each.after],
        "New": [each.name for each in found if not each.before],
        "Removed": [each.name for each in found if not each.after],
        **topics,
    }
    yield from ["", "### Slides", ""] if any(kinds.values()) else []
    yield from (f"- {kind}: {_ids(names)}." for kind, names in kinds.items() if names)
    for change in found:
        for what, lines in (part for part in change.parts.items() if part[0] != WORDS):
            shown = [line[:200] for line in lines[:MOST_LINES]]
            shown += [f"  … and {len(lines) - MOST_LINES} more"] if lines[MOST_LINES:] else []
            yield from ["", f"{what} on `{change.name}`:", "", "```diff", *shown, "```"]


def _results(old: dict[str, Any], edition: Edition, ref: str, with_cells: bool) -> str:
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
                        f"| `{part}` | {' | '.join(_cells(was, now))} | {_ids(shown[part])} |"
                    )
        if rest := [change for change in moved if is_told and change[0] not in shown]:
            field, before, after = rest[0]
            example = f"`{field}`: {' → '.join(_cells(before, after))}"
            news = (
                "is new"
                if name not in old
                else f"has {len(rest):,} that no slide quotes, such as {example}"
            )
            figures = f" It is drawn on {_ids(drawn[name])}." if name in drawn else ""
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


def _ids(slides: list[str]) -> str:
    return ", ".join(f"`{slide}`" for slide in dict.fromkeys(slides))


def _cells(old: Any, new: Any) -> list[str]:
    """Short, but with enough digits to tell the two apart."""
    for digits in range(6, 18):
        cells = [f"{v:.{digits}g}" if isinstance(v, float) else str(v)[:60] for v in (old, new)]
        if cells[0] != cells[1]:
            break
    return [re.sub(r"([\\`*_<>|\[\]$&@#~])", r"\\\1", " ".join(cell.split())) for cell in cells]
