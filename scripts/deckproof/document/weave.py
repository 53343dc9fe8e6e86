"""Write the values into a filled topic, and refuse whatever would reach a slide unchecked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from deckproof.document import numerals
from deckproof.document.markdown import Segment, segments
from deckproof.errors import Place, Problem, stop_on
from deckproof.template.fill import Filled
from deckproof.template.placeholders import TOKEN, Ledger, Shown

# In which kinds of segment, what is refused, and why.
REFUSED = [
    ("unclosed", r"^", "this code block or comment is never closed."),
    (
        "prose",
        r"(?<!\\)\\([A-Za-z]{2,}|\(.*\\\))",
        "this TeX is outside math. Put it in `$…$`, with no space just inside either dollar sign.",
    ),
    (
        "prose structure",
        r"(?<!\w)(@sec|[@#](fig|tbl|eq|thm|lst))-",
        "there are no numbered cross-references here. Link to a slide instead: `[text](#id)`.",
    ),
    (
        "code",
        r"\A\s*`{3,}\s*\{[A-Za-z]\w*+(?![\w-]*=)",
        "code cells do not run here. Compute it in an experiment; to show code, write the "
        "language without braces.",
    ),
    (
        "shortcode",
        r"\A\{\{<\s*+(?!meta\b)",
        "only the `meta` shortcode works here. To share text, use `<% include %>`.",
    ),
    (
        "structure html math",
        r"[\s{](data-)?(number|claim|literal)=|\\htmlData",
        "only the build may mark a number, a claim or a literal.",
    ),
    (
        "prose",
        r"(?s)\{#.*?#\}|\{%.*?%\}|\{\{\s*\w.*?\}\}",
        "templates here use `<< value >>`, `<% statement %>` and `<# comment #>`.",
    ),
    (
        "prose",
        r"\{\.[\w-]+[^{}]*\}|\]\s?\{\w+\}",
        "this would be printed. Write `[text]{.name}`, with no space before the brace.",
    ),
    (
        "structure html math",
        r"""(class=["']?|\\htmlClass\{)[\w\s-]*\b(notes|answer)\b""",
        "write private text as `::: notes` or `::: answer`.",
    ),
]


@dataclass(frozen=True)
class Line:
    """`shape` is the line with its code, comments and math blanked out."""

    text: str
    shape: str
    place: Place


def weave(filled: Filled, ledger: Ledger) -> tuple[list[Line], list[Problem]]:
    """The finished lines, and a complaint for each typed numeral."""
    parts = list(segments(filled.text))
    stop_on(
        [
            Problem(message, filled.place(part.start + hit.start()))
            for part in parts
            for kinds, pattern, message in REFUSED
            if part.kind in kinds.split() and (hit := re.search(pattern, part.text))
        ]
    )
    text = "".join(_written(part, filled, ledger) for part in parts)
    shape = "".join(
        part.text if part.kind in ("prose", "structure") else _blanked(part) for part in parts
    )
    typed = filled.text.split("\n")
    starts = accumulate((len(line) + 1 for line in typed), initial=0)
    lines = [
        Line(line, outline, filled.place(start + len(source) - len(source.lstrip())))
        for line, outline, source, start in zip(
            text.split("\n"), shape.split("\n"), typed, starts, strict=False
        )
    ]
    markers = numerals.list_markers(shape)
    found = {
        filled.exact_place(start, end): filled.text[start:end]
        for start, end in _typed(parts)
        if start not in markers
    }
    return lines, [numerals.complaint(numeral, place) for place, numeral in found.items()]


def _blanked(part: Segment) -> str:
    return re.sub(r"[^\n]", " " if part.kind == "comment" else "x", part.text)


def _typed(parts: list[Segment]) -> Iterator[numerals.Span]:
    finders = {
        "prose": numerals.in_prose,
        "math": numerals.in_math,
        "structure": numerals.in_structure,
    }
    for part in parts:
        if part.kind == "html":
            yield from _typed(list(segments(part.text.replace("`", " "), part.start)))
        elif part.kind in finders:
            yield from ((part.start + a, part.start + b) for a, b in finders[part.kind](part.text))


def _written(part: Segment, filled: Filled, ledger: Ledger) -> str:
    if part.kind == "comment":
        return "<!-- " + "\n" * part.text.count("\n") + "-->"

    def write(token: re.Match[str]) -> str:
        piece = ledger.piece(token[0])
        if part.kind in ("prose", "html"):
            return piece.in_prose()
        if part.kind == "math" and isinstance(piece, Shown):
            # Bare, minus three squared would read as minus nine.
            is_base = re.match(r"\s*\^", part.text[token.end() :]) and re.search("[−×]", piece.text)
            return f"({piece.in_math()})" if is_base else piece.in_math()
        raise Problem(
            "a value can stand in prose, math, tables, titles, notes and alt text, and a claim "
            "around them; not in code, a link's target or an attribute.",
            filled.place(part.start + token.start()),
        )

    return TOKEN.sub(write, part.text)
