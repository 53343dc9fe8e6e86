"""Tie each numeral in a figure to the value among the plot's inputs that it shows."""

import linecache
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from deckproof.compute.job import FigureNumber
from deckproof.compute.results.stored import Stored, step
from deckproof.compute.worker.labels import Label, Numeral, numerals_in

SHORT = 25  # a longer row of numbers has one that rounds to nearly anything
SCALES = (1, 100, 1e3, 1e-3, 1e-6)  # as a share, in percent, in thousands
_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?")


class Candidate(NamedTuple):
    name: str
    value: Any
    size: float  # the number that it is, or that its text holds
    crowd: int  # how many numbers stand in a row with it


def tie(
    frames: list[list[Label]],
    results: dict[str, Stored],
    tables: dict[str, pd.DataFrame],
    source: str,
) -> list[FigureNumber]:
    """`source` is that of the plot's function."""
    found = [[(label, n) for label in labels for n in numerals_in(label)] for labels in frames]
    if not any(found):
        return []
    inputs = _Inputs(
        [each for name, stored in results.items() for each in _in_result(name, stored)]
        + [each for name, table in tables.items() for each in _in_table(name, table)]
    )
    numbers: dict[tuple[Any, ...], FigureNumber] = {}
    for frame, own in enumerate(found):
        taken: list[str] = []
        for label, numeral in own:
            shown = FigureNumber(numeral.text, label.text, label.place, [], numeral.reason)
            options = [] if numeral.reason else inputs.matching(numeral, label, len(own))
            if options:
                written = numeral.written.expression if numeral.written else ""
                line = linecache.getline(label.place.file, label.place.line)
                code = written, f"{line} {label.text}", source
                best = _likeliest(options, code, frame, taken)
                shown = shown._replace(name=best.name, value=best.value)
                taken.append(best.name)
            elif numeral.typed_at:
                shown = shown._replace(place=numeral.typed_at, is_typed=True)
            frames_of = numbers.setdefault((*shown[:3], shown.name), shown).frames
            frames_of += [] if frame in frames_of else [frame]
    return list(numbers.values())


class _Inputs:
    def __init__(self, candidates: list[Candidate]) -> None:
        self._all, self._sizes = candidates, np.array([each.size for each in candidates])

    def matching(self, numeral: Numeral, label: Label, drawn: int) -> list[Candidate]:
        """`drawn` counts the frame's numerals: a heat map writes out all of a long row."""
        longest = max(SHORT, 4 * drawn)
        digits = _DIGITS.search(numeral.text)
        shown = Decimal(digits[0].replace(",", "") if digits else "NaN")
        if quoted := [
            each
            for each in self._near(float(shown), 0)
            if isinstance(each.value, str) and not _DIGITS.fullmatch(each.value)
            if each.value in label.text
        ]:
            return quoted
        if numeral.typed_at:
            return []
        if numeral.text[0] in "-−":
            shown = -shown
        if written := numeral.written:
            size, is_whole = written.value, written.value.is_integer()
            for scale in SCALES:
                equal = self._near(size / scale, 1e-12 * abs(size) / scale)
                if found := [each for each in equal if not is_whole or each.crowd <= longest]:
                    return found
            if not written.may_be_rounded:
                return []
        half = 0.5000001 * 10.0 ** int(shown.as_tuple().exponent) if digits else 0
        for scale in (100, 1) if "%" in numeral.text else (1,):
            alike = self._near(float(shown) / scale, half / scale)
            if found := [each for each in alike if each.crowd <= longest]:
                return found
        return []

    def _near(self, size: float, within: float) -> list[Candidate]:
        return [self._all[i] for i in np.flatnonzero(abs(self._sizes - size) <= within)]


def _likeliest(
    options: list[Candidate], code: tuple[str, str, str], frame: int, taken: list[str]
) -> Candidate:
    """Of several values that fit, the one that its expression, its line or label, or its function
    names. Failing that, one beside those that the frame has shown, and then the plainest."""
    expression, line, function = (set(re.findall(r"[A-Za-z_]\w*", text)) for text in code)
    last = set(taken[-1].split(".") if taken else [])

    def rank(each: Candidate) -> tuple[Any, ...]:
        words = each.name.split(".")
        return (
            words[-1] not in expression,
            -len(expression.intersection(words)),
            -len(line.intersection(words[1:])),
            -len(function.intersection(words[1:])),
            each.name.endswith("| length"),
            taken.count(each.name),
            not (frame and str(frame) in words),
            -len(last.intersection(words)),
            each.crowd > 1,
            len(words),
        )

    return min(options, key=rank)


def _in_result(name: str, stored: Stored, crowd: int = 1) -> Iterator[Candidate]:
    plain = stored.plain
    if not isinstance(plain, dict | list):
        yield from _in_value(name, plain, crowd)
        return
    is_row = isinstance(plain, list) or stored.kind == "Series"
    if is_row:
        yield Candidate(f"{name} | length", len(plain), len(plain), crowd)
    has_keys = stored.kind in ("dict", "Series", "DataFrame")
    keys = stored.keys().plain if has_keys else [None] * len(plain)
    for (own, _, part), key in zip(stored.named_parts(name), keys, strict=True):
        is_record = isinstance(part.plain, dict) and part.kind != "Series"
        yield from _in_result(own, part, crowd * len(plain) if is_row and not is_record else crowd)
        yield from _in_value(f"{own}.key", key, crowd * len(plain))


def _in_table(name: str, table: pd.DataFrame) -> Iterator[Candidate]:
    """Its size, its headings, and the values of the columns that have few."""
    yield Candidate(f"{name} | length", len(table), len(table), 1)
    for position, (heading, column) in enumerate(table.items()):
        if column.dtype == object:  # a Parquet file may hold lists
            column = column.where(column.map(np.isscalar))
        own, values = step(name, str(heading), position), column.dropna().unique().tolist()
        yield from _in_value(f"{own}.key", heading, 1)
        if len(values) <= 4 * SHORT:
            for value in values:
                yield from _in_value(own, value, len(values))


def _in_value(name: str, value: Any, crowd: int) -> Iterator[Candidate]:
    if type(value) in (int, float) and abs(value) < 1e300:
        yield Candidate(name, value, value, crowd)
    elif isinstance(value, str):
        for digits in _DIGITS.findall(value):
            yield Candidate(name, value, float(digits.replace(",", "")), crowd)
