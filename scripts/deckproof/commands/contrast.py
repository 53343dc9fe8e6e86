"""Say how a built file differs from a fresh one: in a deck, by slide, number and figure."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from deckproof.course.paths import REVIEW_FOLDER
from deckproof.writers.dom import Element, outer, parsed, select, words


def contrast(root: Path, name: str, fresh: bytes) -> Iterator[str]:
    path = root / name
    if not path.is_file():
        yield "missing"
    elif (built := path.read_bytes()) == fresh:
        return
    elif path.suffix == ".html" and path.stem != "index" and not name.startswith(REVIEW_FOLDER):
        yield from _in_deck(built, fresh)
    elif _steady(built, built) != _steady(fresh, built):
        yield "stale"


def _in_deck(built: bytes, fresh: bytes) -> Iterator[str]:
    (old, old_rest), (new, new_rest) = _slides(built), _slides(fresh)
    if list(old) != list(new):
        odd = sorted(set(old) ^ set(new))
        yield f"has other slides than the source gives: {', '.join(odd) or 'their order differs'}"
    found = [f"slide {n}: {text}" for n in new if n in old for text in _in_slide(old[n], new[n])]
    yield from found
    if old_rest != new_rest and not found:
        yield f"differs outside its slides: {_first_difference(old_rest, new_rest)}"


def _slides(page: bytes) -> tuple[dict[str, Element], str]:
    """A deck's slides by id, and the rest of it."""
    tree = parsed(page)
    slides: dict[str, Element] = {}
    for section in select(tree, "//div[@class='slides']//section[@id] | //main/section[@id]"):
        if slides.setdefault(section.get("id", ""), section) is section:
            section.drop_tree()
    return slides, _steady(outer(tree).encode()).decode()


def _steady(page: bytes, built: bytes = b"") -> bytes:
    """Less what may differ if `built` came off the record: its marks, and noise in full values."""
    if b'<p class="warning absent">' in built:
        page = re.sub(rb'<\w+ class="(warning absent|used|value used)">.*\n', b"", page)
    return re.sub(rb"(?<= = |>= )-?\d+\.\d+(e-?\d+)?", lambda n: b"%.7g" % float(n[0]), page)


def _in_slide(old: Element, new: Element) -> Iterator[str]:
    found = []
    for was, right in zip_longest(_numbers(old), _numbers(new), fillvalue=("", "nothing")):
        if was != right:
            found.append(f"{right[0] or was[0]} shows {was[1]}, recomputed {right[1]}")
    for image, right_image in zip(old.iter("img"), new.iter("img"), strict=False):
        if image.get("src") != right_image.get("src"):
            name = "".join(right_image.xpath("ancestor::figure/@data-plot")) or "an image"
            found.append(f"the figure {name} is not the one that its source gives")
    if not found and outer(old) != outer(new):
        same_words = words(old) == words(new)
        found.append(_first_difference(*(outer(e) if same_words else words(e) for e in (old, new))))
    yield from found


def _numbers(slide: Element) -> list[tuple[str, str]]:
    return [(e.get("data-number", ""), words(e)) for e in select(slide, ".//*[@data-number]")]


def _first_difference(old: str, new: str) -> str:
    at = next(i for i, (a, b) in enumerate(zip_longest(old, new)) if a != b)
    around = slice(max(0, at - 30), at + 40)
    return " ".join(f"has “{old[around]}”, where the source gives “{new[around]}”".split())
