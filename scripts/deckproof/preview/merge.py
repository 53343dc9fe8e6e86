"""Carry an edit over to a slide that Quarto has rendered, without running Quarto.

Pandoc alone renders the slide as it was and as it is. What differs between those two is changed in
Quarto's slide too, so that callouts, citations and cells keep their form.
"""

import re
from difflib import SequenceMatcher

_TOKEN = re.compile(r"\s*(?:<[^<>]*>|[^\s<]+|<)|\s+")


def merged(before: str, after: str, settled: str) -> str | None:
    """Nothing, if the edit touches a part that Quarto has made differently."""
    old, new, result = (_TOKEN.findall(html) for html in (before, after, settled))
    blocks = _compared(old, result).get_matching_blocks()
    shifts = {i + step: j - i for i, j, size in blocks for step in range(size)}
    for kind, start, end, new_start, new_end in reversed(_compared(old, new).get_opcodes()):
        if kind == "equal":
            continue
        if (shift := _shift(start, end, shifts)) is None:
            return None
        result[start + shift : end + shift] = new[new_start:new_end]
    return "".join(result)


def _shift(start: int, end: int, shifts: dict[int, int]) -> int | None:
    """The tokens that go must be there in one run, with a neighbour to vouch for the place."""
    for run in (range(start - 1, end), range(start, end + 1)):
        if run[0] in shifts and all(shifts.get(token) == shifts[run[0]] for token in run):
            return shifts[run[0]]
    return None


def _compared(first: list[str], second: list[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [*map(_plain, first)], [*map(_plain, second)], autojunk=False)


def _plain(token: str) -> str:
    """Less what the two write differently: line breaks, and the attributes of a picture."""
    return re.sub(r"\s+", " ", re.sub(r"^\s*\n\s*(?=<)|(?<=<img)[^>]*", "", token))
