"""Refuse near misses of the names that keep text private, since they would publish it."""

import re
from difflib import get_close_matches

from deckproof.errors import Place, Problem

PRIVATE = {"notes", "answer"}
KNOWN = (*sorted(PRIVATE), "correct", "question", "derivation", "takeaway")
_MEANT = {
    "notes": "notes",
    "speaker": "notes",
    "hidden": "notes",
    "answer": "answer",
    "solution": "answer",
}


def block_classes(opening: str, place: Place) -> set[str]:
    """The classes of a block, from what follows its `:::`."""
    if not re.fullmatch(r"[\w-]+|\{.*\}", opening) or re.fullmatch(r"\{\s*[\w-]+\s*\}", opening):
        raise Problem("write `::: name` or `::: {.name}`, alone on its line.", place)
    for name in re.findall(r"[\s{]#([\w-]+)", opening):
        if name in KNOWN:
            raise Problem(f"`#{name}` is only an id. Write `::: {name}`.", place)
    return classes_in(opening, place)


def check_spans(line: str, place: Place) -> None:
    for attributes in re.findall(r"\](\{[^{}]*\})", line):
        classes_in(attributes, place)


def classes_in(attributes: str, place: Place) -> set[str]:
    """From `name` or from `{.name .other}`."""
    names = re.findall(r"(?:^|(?<=[\s{])\.)([\w-]+)", attributes)
    for name in (name for name in names if name not in KNOWN):
        meant = get_close_matches(name.lower(), KNOWN, n=1, cutoff=0.78)
        meant += [right for part, right in _MEANT.items() if part in name.lower()]
        if meant:
            raise Problem(f"unknown name `{name}`. Did you mean `{meant[0]}`?", place)
    return set(names)
