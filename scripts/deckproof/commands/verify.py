"""`deckproof verify`: compute everything afresh, and hold the record and the built decks to it."""

import json
import re
import tempfile
from collections.abc import Iterator
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import Any

from lxml import html

from deckproof.cache import Cache
from deckproof.commands.draft import Draft, make_draft
from deckproof.compute import datasets, record
from deckproof.compute.results import differences
from deckproof.course.folder import Course
from deckproof.course.paths import NUMBERS, DeckFiles
from deckproof.errors import Problem, Say, counted
from deckproof.writers import folder as publish
from deckproof.writers import outputs
from deckproof.writers.dom import Element, outer, select, words
from deckproof.writers.finish import numbers_in

SHOWN_PER_RECORD = 20


def verify(root: Path, say: Say) -> str:
    course = Course(root)
    with tempfile.TemporaryDirectory(prefix="deckproof-") as folder:
        empty = Cache(Path(folder))
        for name in course.datasets:
            if (source := datasets.find(course, name, empty, say)).absent:
                raise Problem(f"verifying needs the raw data, and {source.absent}. {source.advice}")
        draft = make_draft(root, empty, say)
        fresh = outputs.deck_files(draft)
        pages = outputs.course_pages(draft, publish.present(root))
    mismatches = [*_in_record(draft), *_in_numbers(draft)]
    for deck in draft.decks:
        files = DeckFiles.of(deck.name)
        pages[files.source] = fresh[files.source]
        for name in (files.instructor, files.student):
            mismatches += (f"{name}: {text}" for text in _in_deck(root / name, fresh[name]))
    for name, content in pages.items():
        if not (root / name).is_file() or _steady((root / name).read_bytes()) != _steady(content):
            mismatches.append(f"{name}: missing or stale")
    current = {file for deck in draft.decks for file in DeckFiles.of(deck.name)}
    for name in sorted(publish.made(root) - current):
        if name == DeckFiles.of(Path(name).stem).instructor and (root / name).is_file():
            mismatches.append(f"{name}: the course has no such deck any more")
    if mismatches:
        count = counted(len(mismatches), "mismatch", "es")
        advice = "If they outlast a new build, look for randomness that does not come from `rng`."
        raise Problem("\n".join([f"not verified: {count}. {advice}", *mismatches]))
    return _counts(draft)


def _counts(draft: Draft) -> str:
    """Of the topics: a meeting repeats their slides, and was compared as well."""
    slides = [slide for topic in draft.topics for slide in draft.slides[topic.name]]
    passages = [passage for slide in slides for passage in slide["passages"]]
    counts = [
        counted(sum(len(slide["numbers"]) for slide in slides), "number"),
        counted(sum(len(passage["claims"]) for passage in passages), "claim"),
        counted(sum(len(slide["figures"]) for slide in slides), "figure"),
        counted(sum(len(passage["literals"]) for passage in passages), "literal"),
    ]
    return (
        f"Verified: {', '.join(counts)}. Recomputed {counted(len(draft.results), 'experiment')}; "
        f"the record and {counted(len(draft.decks), 'deck')} match."
    )


def _in_record(draft: Draft) -> Iterator[str]:
    root, shown = draft.course.root, outputs.numbers(draft)
    for name, result in draft.results.items():
        entry, file = record.read(root, name), record.file_of(name)
        if fault := record.fault(entry, result.origin):
            yield f"{file} {fault}"
        moved = list(differences(entry["result"], result.value, name)) if entry else []
        for field, old, new in moved[:SHOWN_PER_RECORD]:
            slides = ", ".join({n["slide"]: None for n in shown if n["name"] == field})
            yield f"{file}: {field} is {old}, recomputed {new}" + f" (slide {slides})" * bool(
                slides
            )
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
    for entry, right in zip_longest(
        listed if isinstance(listed, list) else [], outputs.numbers(draft)
    ):
        for field, was, now in differences(entry, right, right["name"] if right else "entry"):
            yield f"{NUMBERS}: lists {field} as {was}, recomputed {now}"
            return


def _in_deck(path: Path, fresh: bytes) -> Iterator[str]:
    if not path.is_file():
        yield "missing"
        return
    if (built := path.read_bytes()) == fresh:
        return
    (old, old_rest), (new, new_rest) = _slides(built), _slides(fresh)
    if list(old) != list(new):
        odd = sorted(set(old) ^ set(new))
        yield f"has other slides than the source gives: {', '.join(odd) or 'their order differs'}"
    found = [f"slide {n}: {text}" for n in new if n in old for text in _in_slide(old[n], new[n])]
    yield from found
    if old_rest != new_rest and not found:
        yield f"differs outside its slides: {_contrast(old_rest, new_rest)}"


def _slides(page: bytes) -> tuple[dict[str, Element], str]:
    """A deck's slides by id, and the rest of it."""
    tree = html.document_fromstring(
        page.strip() or b"<p>", html.HTMLParser(encoding="utf-8", huge_tree=True)
    )
    slides: dict[str, Element] = {}
    for section in select(tree, "//div[@class='slides']/section"):
        if slides.setdefault(section.get("id", ""), section) is section:
            section.drop_tree()
    return slides, _steady(outer(tree).encode()).decode()


def _steady(page: bytes) -> bytes:
    """Less what may differ from a build off the record: its marks, and noise in full values."""
    page = re.sub(rb'<p class="warning absent">.*\n', b"", page)
    return re.sub(rb"(?<= = |>= )-?\d+\.\d+(e-?\d+)?", lambda n: b"%.7g" % float(n[0]), page)


def _in_slide(old: Element, new: Element) -> Iterator[str]:
    found = []
    for was, right in zip_longest(numbers_in(old), numbers_in(new), fillvalue=("", "nothing")):
        if was != right:
            found.append(f"{right[0] or was[0]} shows {was[1]}, recomputed {right[1]}")
    for image, right_image in zip(old.iter("img"), new.iter("img"), strict=False):
        if image.get("src") != right_image.get("src"):
            name = "".join(right_image.xpath("ancestor::figure/@data-plot")) or "an image"
            found.append(f"the figure {name} is {_short(image)}, redrawn {_short(right_image)}")
    if not found and outer(old) != outer(new):
        same_words = words(old) == words(new)
        found.append(_contrast(*(outer(e) if same_words else words(e) for e in (old, new))))
    yield from found


def _short(image: Any) -> str:
    return sha256(image.get("src", "").encode()).hexdigest()[:12]


def _contrast(old: str, new: str) -> str:
    at = next(i for i, (a, b) in enumerate(zip_longest(old, new)) if a != b)
    around = slice(max(0, at - 30), at + 40)
    return " ".join(f"has “{old[around]}”, where the source gives “{new[around]}”".split())
