"""Catch an option that is misspelt, or whose value the build cannot use."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from deckproof.course import language
from deckproof.errors import Place, Problem

_FLAG = (True, False)
_CHOICES: dict[str, tuple[object, ...]] = {
    **dict.fromkeys(["eval", "include", "warning", "error", "draft"], _FLAG),
    "echo": (*_FLAG, "fenced"),
    "output": (*_FLAG, "asis"),
    "output-location": ("default", "fragment", "column", "column-fragment", "slide"),
    "slide-level": tuple(range(7)),
}
_KINDS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(
        ["fig-width", "fig-height", "fig-dpi", "toc-depth", "number-depth"],
        (int | float, "a number"),
    ),
    **dict.fromkeys(["title", "subtitle", "label"], (str | int | float, "text")),
    **dict.fromkeys(
        ["title-slide-attributes", "project", "crossref"], (dict, "`key: value` lines")
    ),
    "filters": (list, "a list"),
}


def unusable(values: dict[str, Any], places: dict[str, Place]) -> Iterator[Problem]:
    for key, value in values.items():
        if re.search(r"""(\]\{[^{}]*\.|<[^<>]*class=[^<>=]*\b)(notes|answer)\b""", str(value)):
            yield Problem(f"`{key}` cannot hold private text. Put it on a slide.", places[key])
        if key != "draft" and key.lower() in ("draft", "drafts", "draf", "darft", "draught"):
            yield Problem(f"unknown key `{key}`. Did you mean `draft`?", places[key])
        if key in _CHOICES and value not in _CHOICES[key]:
            choices = ", ".join(str(choice).lower() for choice in _CHOICES[key])
            typed = f'"{value}"' if value in ("true", "false") else value
            yield Problem(f"`{key}` should be one of {choices}; it is `{typed}`.", places[key])
        if key in _KINDS and not isinstance(value, _KINDS[key][0]):
            yield Problem(f"`{key}` should be {_KINDS[key][1]}; it is `{value}`.", places[key])
    try:
        language.number_style(str(values.get("lang", "en")))
    except ValueError:
        yield Problem(
            "`lang` should be a language's code, such as `de` or `pt-BR`.", places["lang"]
        )


def misspelt(places: dict[str, Place], share: Path, of: str) -> Iterator[Problem]:
    """`of` is `document` or `cell`. A key like none of Quarto's is the author's own."""
    known = _known(share, of)
    for key in (key for key in places if key not in known):
        close = get_close_matches(key, known, n=1, cutoff=0.85)
        for meant in close or [name for name in known if sorted(name) == sorted(key)][:1]:
            yield Problem(f"unknown key `{key}`. Did you mean `{meant}`?", places[key])


@cache
def _known(share: Path, of: str) -> list[str]:
    files = [*share.glob("schema/cell-*.yml"), *share.glob(f"schema/{of}-*.yml")]
    names = (re.findall(r"(?m)^- name: (\S+)", file.read_text("utf-8")) for file in files)
    return sorted({"project", "format", *(name for found in names for name in found)})
