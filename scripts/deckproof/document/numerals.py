"""Find the numerals that an author typed. Structure and names are exempt; see docs/slides.md."""

import re
import unicodedata
from collections.abc import Iterator

from deckproof.errors import Place, Problem
from deckproof.template.placeholders import CLOSE, OPEN

Span = tuple[int, int]

_OTHER_NUMERALS = "".join(
    c for c in map(chr, [*range(0xBC, 0xBF), *range(0x2150, 0x215F)]) if unicodedata.numeric(c)
)
_NUMERAL = rf"(?P<numeral>\d+(?:(?:\.|\{{,\}}|,(?=\d{{3}}))\d+)*(?:\\?%)?|[{_OTHER_NUMERALS}])"
_WHOLE = r"(?!\.?\d|,\d{3}|\s?\\?%)"
_YEAR = r"(?:1[89]\d|20[0-4])\d[a-z]?"
_SURNAME = r"\b[A-ZÀ-Þ][\w’'-]+"
_PAGES = r"\bpp?\.\s?\d+(?:[-–]+\d+)?"
_LABELS = (
    "(?i:lecture|chapter|section|slide|figure|equation|theorem|lemma|homework|exercise)|Week|"
    "Meeting|Part|Step|Option|Question|Problem|Example|Definition|Table|Type|Python"
)
_PROSE = re.compile(
    "|".join(
        [
            rf"\b[^\W\d_]\w*?\d\w*+{_WHOLE}",  # L2, euribor3m
            rf"\b[A-Z]{{2}}[A-Za-z]*-\d+{_WHOLE}",  # CIFAR-10
            rf"\b0(?:[-–/]|--)1\b{_WHOLE}",
            r"\b[123]-?D\b",
            rf"\b(?:{_LABELS})\s\d\d?(?:\.\d+)*{_WHOLE}",
            rf"\b[Cc]lass\s[01]{_WHOLE}",
            _PAGES,
            rf"{_SURNAME}\s\({_YEAR}\)|et al\.,?\s\(?{_YEAR}\b",
            rf"{_SURNAME}(?:,\s{_YEAR}(?=[);,])|\s{_YEAR}\))",
            r"(?<!\w)@\w[\w:-]*(?:,\s(?:ch\.\s?)?\d+(?=[\];]))?",  # a citation's key
            r"\[\^[^\]\s]+\]",  # a footnote's label
            r"\^[-−]?\d+\^|(?<!~)~\d+~(?!~)",
            r"&#(?!0*(?:4[89]|5[0-7]);|x0*3\d;)\w+;|&(?!frac)\w+;",
            _NUMERAL,
        ]
    )
)
_LENGTH = r"\s*-?[\d.]+\s*(?:em|ex|pt|mu|px|mm|cm|in)"
_MATH = re.compile(
    "|".join(
        [
            r"\\[%$#_^]",
            r"%[^\n]*",
            rf"\\(?:\\\[|(?:[hv]space\*?|rule|raisebox)\{{|m?kern\{{?|[hm]skip\{{?){_LENGTH}(?:\}}\{{{_LENGTH})?",
            r"\\(?:text)?color(?:box)?\{[^{}]*\}|\\htmlClass\{[^{}]*\}",
            r"\\(?:re)?newcommand\{?\\\w+\}?\[\d\]|#\d",
            r"\\[td]?frac\s*[012][012]|\\sqrt\[\d\]",
            r"[_^]\s*\d(?!\d)",
            r"[_^]\s*\{(?:(?!\\text|\\%|\d\.\d|\d{4})[^{}])*\}",
            rf"\b[A-Z]\d\b{_WHOLE}|\b0(?:[–/]|--?)1\b{_WHOLE}",
            rf"(?<![.{CLOSE}])[012]{_WHOLE}(?!\{{,\}}\d|\.?{OPEN}|\\,\\%)",
            _NUMERAL,
        ]
    )
)
_SHOWN_ATTRIBUTE = re.compile(
    r"""(?:\b(?:alt|title|fig-cap|block|aria-label|data-notes)=|\s(?=["'][^)]*\)$))("[^"]*"|'[^']*'|[^\s}>]*)"""
)


def _found(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    return (found.span() for found in pattern.finditer(text) if found["numeral"])


def in_prose(text: str) -> Iterator[Span]:
    return _found(_PROSE, text)


def in_math(tex: str) -> Iterator[Span]:
    return _found(_MATH, tex)


def in_structure(text: str) -> Iterator[Span]:
    """Attributes are exempt, but for those that a person reads or hears."""
    for found in _SHOWN_ATTRIBUTE.finditer(text):
        yield from ((found.start(1) + a, found.start(1) + b) for a, b in in_prose(found[1]))


def list_markers(text: str) -> set[int]:
    """The offsets of numbers that count a list's items: they start at one and go up by one."""
    offsets, expected = set(), {1}
    for found in re.finditer(r"^(?:## |[ \t>]*\(?(\d+)[.)][ \t])", text, re.M):
        if found[1] is None:
            expected = {1}
        elif int(found[1]) in expected:
            offsets.add(found.start(1))
            expected.add(int(found[1]) + 1)
    return offsets


def complaint(numeral: str, place: Place) -> Problem:
    shown = numeral.replace("\\", "").replace("{,}", ",")
    return Problem(
        f"the number {shown} is typed. Quote it from a result, as in `<< experiment.field >>`, or "
        f'give a reason: `<< literal("{shown}", "why it is typed") >>`.',
        place,
    )


def refuse_in_setting(text: str, place: Place) -> None:
    text = re.sub(r"\b[A-Z]{2,5} ?\d{2,5}[A-Z]?\b(?![%.,]\d|%)", "", text)  # a course's code
    for start, end in in_prose(text):
        raise Problem(
            f"the number {text[start:end]} is typed in a title. Put it on a slide.", place
        )
