"""`deckproof diff`: what has changed since a git revision, as Markdown for a pull request."""

import os
from collections.abc import Iterator
from pathlib import Path

from deckproof.cache import FOLDER, Cache
from deckproof.commands.moved import listed, moved_results
from deckproof.commands.revision import checked_out
from deckproof.compute.results import record
from deckproof.course.paths import STUDENT_INDEX
from deckproof.document.edition import Edition
from deckproof.document.making import Order, make_edition
from deckproof.errors import Problem, Say
from deckproof.writers.review.changes import changes_page
from deckproof.writers.review.comparing import WORDS, Change, changes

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
            before = make_edition(
                old_root, cache, say, Order(allows_typed=True, trusts_record=True)
            )
        except Problem as problem:
            say(f"The course at `{ref}` cannot be built: {str(problem).splitlines()[0]}")
            say("Only the results are compared" + (", and no page is written." if page else "."))
            return moved_results(old, edition, ref, with_cells=True)
        for name in _other_data(before, old_root):
            say(f"git does not hold `{name}` as it was, so earlier figures draw today's rows.")
        found = list(changes(before, edition))
        if page:
            page.write_bytes(changes_page(found, before, edition, ref, say))
            say(f"Wrote {page}")
    slides = _slides(found, _of_topics(before, edition))
    return "\n".join([moved_results(old, edition, ref, with_cells=False), *slides])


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
    yield from (f"- {kind}: {listed(names)}." for kind, names in kinds.items() if names)
    for change in found:
        for what, lines in (part for part in change.parts.items() if part[0] != WORDS):
            shown = [line[:200] for line in lines[:MOST_LINES]]
            shown += [f"  … and {len(lines) - MOST_LINES} more"] if lines[MOST_LINES:] else []
            yield from ["", f"{what} on `{change.name}`:", "", "```diff", *shown, "```"]
