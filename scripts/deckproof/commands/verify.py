"""`deckproof verify`: compute everything afresh, and hold the record and the built decks to it."""

import json
import tempfile
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from deckproof.cache import FOLDER, Cache
from deckproof.commands.contrast import contrast
from deckproof.commands.unchanged import Finished, sources_key
from deckproof.compute import datasets, record
from deckproof.compute.inputs import Input
from deckproof.compute.runner import Runner
from deckproof.compute.stored import differences
from deckproof.course.folder import Course
from deckproof.course.paths import NUMBERS, RECORD
from deckproof.document.draft import Draft, make_draft
from deckproof.document.passages import passages
from deckproof.errors import Problem, Say, counted
from deckproof.writers.folder import BuildFolder
from deckproof.writers.outputs import Outputs, numbers, render_ahead

SHOWN_PER_RECORD = 20
HARMLESS = {".git", ".nojekyll", ".DS_Store"}


def verify(root: Path, say: Say) -> str:
    course, folder = Course(root), BuildFolder(root)
    with tempfile.TemporaryDirectory(prefix="deckproof-") as scratch:
        empty = Cache(Path(scratch))
        for name in course.datasets:
            if (source := datasets.find(course, name, empty, say)).absent:
                raise Problem(f"verifying needs the raw data, and {source.absent}. {source.advice}")
        draft = make_draft(root, empty, say, meanwhile=lambda draft: render_ahead(draft, say))
        outputs = Outputs(draft, say)
        extras = outputs.current_extras(folder)
        fresh = outputs.of_decks | outputs.of_course(extras)
        mismatches = [*_in_record(draft), *_in_numbers(draft)]
        for name, output in fresh.items():
            if name != NUMBERS:
                mismatches += (f"{name}: {text}" for text in contrast(root / name, output.make()))
    for name in sorted({*folder.made, *_student_files(root)} - {*fresh, *extras}):
        if (root / name).exists():
            why = (
                "is left from an older build"
                if name in folder.made
                else "was not made by the build"
            )
            mismatches.append(f"{name} {why}")
    if mismatches:
        count = counted(len(mismatches), "mismatch", "es")
        raise Problem("\n".join([f"not verified: {count}. {_cause(root)}", *mismatches]))
    return _counts(draft)


def _cause(root: Path) -> str:
    done: Finished | None = Cache(root / FOLDER).get(sources_key(root, None))
    if not done:
        return "The course has not been built since its sources last changed."
    changed = [
        e for e in done.changed_inputs(root) if e.kind != "unseen" and not e.name.startswith(RECORD)
    ]
    return (
        f"Changed since the last build: {', '.join(map(str, changed))}."
        if changed
        else "Its sources are as they were at the last build."
    )


def _unexplained(draft: Draft, name: str, entry: dict[str, Any]) -> str:
    """Why an experiment gave other values from the same code and inputs."""
    result = draft.results[name]
    was = entry.get("packages", {})
    if moved := [
        f"{p} {was[p]}, not {now}" for p, now in result.packages.items() if was.get(p, now) != now
    ]:
        return f"came from another library version: {'; '.join(moved)}"
    with (
        tempfile.TemporaryDirectory(prefix="deckproof-") as scratch,
        Runner(
            draft.course, draft.catalog, Cache(Path(scratch)), draft.tools, lambda _: None
        ) as runner,
    ):
        runner.compute([name])
    if any(differences(result.value, runner.results[name].value, name)):
        return "cannot be repeated: look for randomness that no seed reaches, such as the clock"
    if unknown := [
        str(Input(kind, own)) for kind, own, was in result.used if was == record.UNKNOWN
    ]:
        return (
            f"may have come from another input, which the record cannot hold: {', '.join(unknown)}"
        )
    return "repeats here, so it came from another processor, or a library behind those it imports"


def _student_files(root: Path) -> Iterator[str]:
    for path in (path.relative_to(root) for path in (root / "build/student").rglob("*")):
        if not HARMLESS & set(path.parts) and not (root / path).is_dir():
            yield path.as_posix()


def _counts(draft: Draft) -> str:
    """Of the topics: a meeting repeats their slides, and was compared as well."""
    marked = [passage for slide in draft.slides for passage in passages(slide)]
    counts = [
        counted(
            sum(len(p.numbers) for slide in draft.slides for p in slide.for_instructor), "number"
        ),
        counted(sum(len(passage.claims) for passage in marked), "claim"),
        counted(sum(len(slide.plots) for slide in draft.slides), "figure"),
        counted(sum(len(passage.literals) for passage in marked), "literal"),
    ]
    return (
        f"Verified: {', '.join(counts)}. Recomputed {counted(len(draft.results), 'experiment')}; "
        f"the record and {counted(len(draft.decks), 'deck')} match."
    )


def _in_record(draft: Draft) -> Iterator[str]:
    root, shown = draft.course.root, numbers(draft)
    differing: set[str] = set()
    for name, result in draft.results.items():
        entry, file = record.read(root, name), record.file_of(name)
        moved = list(differences(entry["result"], result.value, name)) if entry else []
        fault = record.fault(entry, result.origin, result.used)
        if entry and moved and not fault:
            after = [
                f"`{given}`" for given in draft.catalog.tasks[name].inputs if given in differing
            ]
            fault = (
                f"follows from {', '.join(after)}" if after else _unexplained(draft, name, entry)
            )
        if fault:
            yield f"{file} {fault}"
        differing |= {name} if moved else set()
        for field, old, new in moved[:SHOWN_PER_RECORD]:
            slides = ", ".join({n["slide"]: None for n in shown if n["name"] == field})
            where = f" (slide {slides})" if slides else ""
            yield f"{file}: {field} is {old}, recomputed {new}{where}"
        if moved[SHOWN_PER_RECORD:]:
            yield f"{file}: {len(moved) - SHOWN_PER_RECORD} more values differ"
    for file in record.orphans(root, draft.catalog.experiments):
        yield f"{file} belongs to no experiment"


def _in_numbers(draft: Draft) -> Iterator[str]:
    try:
        listed = json.loads((draft.course.root / NUMBERS).read_bytes())
    except (OSError, ValueError):
        yield f"{NUMBERS}: missing or unreadable"
        return
    for entry, right in zip_longest(listed if isinstance(listed, list) else [], numbers(draft)):
        for field, was, now in differences(entry, right, right["name"] if right else "entry"):
            yield f"{NUMBERS}: lists {field} as {was}, recomputed {now}"
            return
