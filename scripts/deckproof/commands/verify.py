"""`deckproof verify`: compute everything afresh, and hold the record and the built decks to it."""

import json
import tempfile
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from deckproof.cache import Cache
from deckproof.commands import causes
from deckproof.commands.contrast import contrast
from deckproof.commands.remarks import on_drafts
from deckproof.compute.data import datasets
from deckproof.compute.results import record
from deckproof.compute.results.stored import differences
from deckproof.course.folder import Course
from deckproof.course.paths import NUMBERS, REVIEW
from deckproof.document.edition import Edition
from deckproof.document.evidence import Tally, evidence, in_figures
from deckproof.document.making import Order, make_edition
from deckproof.errors import Problem, Say, counted
from deckproof.files import HARMLESS
from deckproof.writers.ahead import render_ahead
from deckproof.writers.folder import BuildFolder
from deckproof.writers.numbers import numbers
from deckproof.writers.outputs import Outputs

SHOWN_PER_RECORD = 20
ADVICE = 'Draw each from a result, or write `formats.literal("…", "why it is typed")`.'


def verify(root: Path, say: Say) -> str:
    course, folder = Course(root), BuildFolder(root)
    with tempfile.TemporaryDirectory(prefix="deckproof-") as scratch:
        empty = Cache(Path(scratch))
        for name in course.datasets:
            if (source := datasets.find(course, name, empty, say)).absent:
                raise Problem(f"verifying needs the raw data, and {source.absent}. {source.advice}")
        edition = make_edition(
            root, empty, say, Order(meanwhile=lambda edition: render_ahead(edition, say))
        )
        outputs = Outputs(edition, say)
        extras = outputs.current_extras(folder)
        fresh = outputs.of_decks | outputs.of_course(extras)
        mismatches = [*_in_record(edition), *_in_numbers(edition)]
        for name, output in fresh.items():
            mismatches += (f"{name}: {text}" for text in contrast(root, name, output.make()))
        counts = _counts(edition)
    others = dict.fromkeys(_student_files(root), "was not made by the build")
    others |= {
        name: "is left from an older build" for name in folder.made if (root / name).exists()
    }
    mismatches += (
        f"{name} {others[name]}" for name in sorted(set(others) - {*fresh, *extras, NUMBERS})
    )
    if mismatches:
        count = counted(len(mismatches), "mismatch", "es")
        raise Problem("\n".join([f"not verified: {count}. {causes.of_build(root)}", *mismatches]))
    return "\n".join([*on_drafts(edition), *counts])


def _student_files(root: Path) -> Iterator[str]:
    for path in (path.relative_to(root) for path in (root / "build/student").rglob("*")):
        if not HARMLESS & set(path.parts) and not (root / path).is_dir():
            yield path.as_posix()


def _counts(edition: Edition) -> list[str]:
    slides = [slide for topic in edition.topics for slide in evidence(topic, edition)]
    tally = Tally.of(slides, edition)
    counts = ", ".join(map(counted, tally, ("number", "claim", "figure", "literal")))
    tied = f" Traced {counted(tally.tied, 'number')} inside figures." if tally.tied else ""
    plain = sum(not topic.look.is_checked for topic in edition.topics)
    typed = f"{counted(tally.unchecked, 'typed numeral')} in {counted(plain, 'plain topic')}"
    verified = (
        f"Verified: {counts}.{tied} Recomputed {counted(len(edition.results), 'experiment')}; "
        f"the record and {counted(len(edition.decks), 'deck')} match."
    )
    untied = [
        f"{number.place}: {number.text} in the figure `{plot}` (slide {slide.id}) {number.fault}."
        for slide in slides
        for plot, number in in_figures(slide, edition)
        if number.fault
    ]
    if plain:
        verified += f" Unchecked: {typed}, listed in {REVIEW}."
    if untied:
        verified += f" Not traced: {counted(len(untied), 'numeral')} in figures, above. {ADVICE}"
    return [*untied, verified]


def _in_record(edition: Edition) -> Iterator[str]:
    root, shown = edition.course.root, list(numbers(edition))
    differing: set[str] = set()
    for name, result in edition.recorded.items():
        entry, file = record.read(root, name), record.file_of(name)
        moved = list(differences(entry["result"], result.value, name)) if entry else []
        fault = record.fault(entry, result.origin, result.used)
        if entry and moved and not fault:
            fault = causes.of_result(edition, name, entry, differing)
        if fault:
            yield f"{file} {fault}"
        differing |= {name} if moved else set()
        for field, old, new in moved[:SHOWN_PER_RECORD]:
            slides = ", ".join({n["slide"]: None for n in shown if n["name"] == field})
            where = f" (slide {slides})" if slides else ""
            yield f"{file}: {field} is {old}, recomputed {new}{where}"
        if moved[SHOWN_PER_RECORD:]:
            yield f"{file}: {len(moved) - SHOWN_PER_RECORD} more values differ"
    for file in record.orphans(root, edition.on_record):
        yield f"{file} belongs to no experiment"


def _in_numbers(edition: Edition) -> Iterator[str]:
    try:
        listed = json.loads((edition.course.root / NUMBERS).read_bytes())
    except (OSError, ValueError):
        yield f"{NUMBERS}: missing or unreadable"
        return
    for entry, right in zip_longest(listed if isinstance(listed, list) else [], numbers(edition)):
        for field, was, now in differences(entry, right, right["name"] if right else "entry"):
            yield f"{NUMBERS}: lists {field} as {was}, recomputed {now}"
            return
