"""What counts as a numeral in a text. Structure and names are exempt; see docs/slides.md."""

import re
import unicodedata
from collections.abc import Iterator

_HELD = "\ufdd0\ufdd1"  # the ends of a placeholder
_OTHER_NUMERALS = "".join(
    c for c in map(chr, [*range(0xBC, 0xBF), *range(0x2150, 0x215F)]) if unicodedata.numeric(c)
)
_NUMERAL = rf"(?P<numeral>\d+(?:(?:\.|\{{,\}}|,(?=\d{{3}}))\d+)*(?:\\?%)?|[{_OTHER_NUMERALS}])"
_WHOLE = r"(?!\.?\d|,\d{3}|\s?\\?%)"
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏΑ-ωА-я"  # not of scripts that write a number straight after a word
_UNIT = "(?:USD|EUR|GBP|CHF|JPY|CNY|INR|Rs|pH)"
_YEAR = r"(?:1[89]\d|20[0-4])\d[a-z]?"
_SURNAME = r"\b[A-ZÀ-Þ][\w’'-]+"
_PAGES = r"\bpp?\.\s?\d+(?:[-–]+\d+)?"
_LABELS = (
    "(?i:lecture|chapter|section|slide|figure|equation|theorem|lemma|homework|exercise)|Week|"
    "Meeting|Part|Step|Option|Question|Problem|Example|Definition|Table|Type|Python|HW|Lab|Quiz"
)
_MONTH = (
    r"\b(?:January|February|March|April|May|June|July|August|September|October|November|December|"
    r"(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.?)"
)
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_DATES_AND_TIMES = [
    rf"\b{_YEAR}-[01]\d-[0-3]\d\b|\b[0-3]?\d(?P<slash>[./])[0-3]?\d(?P=slash){_YEAR}\b",
    rf"(?:{_MONTH}\s{_DAY}|\b{_DAY}\s{_MONTH})(?:,?\s{_YEAR})?(?!\w){_WHOLE}",
    rf"(?:{_MONTH}|\b(?:Spring|Summer|Fall|Autumn|Winter))\s{_YEAR}\b{_WHOLE}",
    r"\b(?:1\d|20)\d0’?s\b",
    r"\b(?:[01]?\d|2[0-3]):[0-5]\d\b(?!\s?%)|\b1?\d(?::[0-5]\d)?\s?(?i:[ap]\.?m)\b",
]
PROSE = re.compile(
    "|".join(
        [
            rf"(?<![{_LETTER}\d_])(?!{_UNIT}\d)[{_LETTER}][{_LETTER}_]*+"
            rf"\d[{_LETTER}\d_]*+{_WHOLE}",  # L2, euribor3m
            rf"\b[A-Z]{{2}}[A-Za-z]*-\d+{_WHOLE}",  # CIFAR-10
            rf"\b0[-–/]1\b{_WHOLE}",
            r"\b[123]-?D\b",
            r"§+\s?\d+(?:\.\d+)*",
            *_DATES_AND_TIMES,
            rf"\b(?:{_LABELS})\s\d\d?(?:\.\d+)*{_WHOLE}",
            rf"\b[Cc]lass\s[01]{_WHOLE}",
            _PAGES,
            rf"{_SURNAME}\s\({_YEAR}\)|et al\.,?\s\(?{_YEAR}\b",
            rf"{_SURNAME}(?:,\s{_YEAR}(?=[);,])|\s{_YEAR}\))",
            r"https?://[^\s<>\]|]+",
            _NUMERAL,
        ]
    )
)
_LENGTH = r"\s*-?[\d.]+\s*(?:em|ex|pt|mu|px|mm|cm|in)"
MATH = re.compile(
    "|".join(
        [
            r"\\[%$#_^]",
            r"%[^\n]*",
            rf"\\(?:\\\[|(?:[hv]space\*?|rule|raisebox)\{{|m?kern\{{?|[hm]skip\{{?){_LENGTH}(?:\}}\{{{_LENGTH})?",
            r"\\(?:text)?color(?:box)?\{[^{}]*\}|\\htmlClass\{[^{}]*\}",
            r"\\(?:re)?newcommand\{?\\\w+\}?\[\d\]|#\d",
            r"\\begin\{alignat\*?\}\{\d\}|\\tag\{[\d.]+\}|\\[td]?frac\s*[012][012]|\\sqrt\[\d\]",
            r"\\[td]?frac\s*(?:\{1\}|1)\s*(?:\{\d\d?\}|\d)",  # unit fractions
            rf"(?<![\d.])(?:1\s*/\s*\d\d?{_WHOLE}|10(?=\s*\^))",
            r"[_^]\s*\d(?!\d)",
            r"[_^]\s*\{(?:(?!\\text|\\%|\d\.\d|\d{4})[^{}])*\}",
            rf"\b[A-Z]\d\b{_WHOLE}|\b0(?:[–/]|--?)1\b{_WHOLE}",
            rf"(?<![.{_HELD}])[012]{_WHOLE}(?!\{{,\}}\d|\.?[{_HELD}]|\\,\\%)",
            _NUMERAL,
        ]
    )
)


def numerals(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """`pattern` is `PROSE` or `MATH`."""
    return (found for found in pattern.finditer(text) if found["numeral"])
