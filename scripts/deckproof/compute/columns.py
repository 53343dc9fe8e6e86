"""Decide which columns of a table hold numbers. Nothing is retyped on a guess."""

import re

import numpy as np
import pandas as pd

from deckproof.course.settings import Dataset

NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
INTEGER = re.compile(r"[+-]?[0-9]+")
CODE = re.compile(r"0[0-9]+|[0-9]{19,}")
# A number as people dress one up: grouped, with a decimal comma, a unit or brackets.
DRESSED = re.compile(r"['(]?[-+−]?[$€£]?\s?[-−]?[.,]?\d[\d.,'\s]*([eE][+-]?\d+)?[%$€£)-]?")
GROUPED_BY_DOTS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
NO_VALUE = re.compile(r"#?n/?a|nan|null|none|[-–.?]|#[a-z/0]+[!?]", re.I)


class Unclear(Exception):
    """A cell that could be read in two ways. The message ends with the setting that decides."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.message, self.row = message, row


def typed(cells: pd.DataFrame, spec: Dataset, separator: str) -> pd.DataFrame:
    """Numbers become int or float, empty cells in them NaN; any other column stays text."""
    columns = {}
    dotted: list[tuple[str, str, int]] = []
    for name in cells.columns:
        codes, distinct = pd.factorize(cells[name])
        texts = [text.strip() for text in distinct.tolist()]
        values = None if name in spec.text else _numbers(name, texts, codes, spec)
        if values is None:
            kept = [
                None if text in spec.missing and name not in spec.text else text for text in texts
            ]
            columns[name] = pd.Series(kept, dtype="str").take(codes).reset_index(drop=True)
            continue
        columns[name] = pd.Series(values[codes])
        # One value settles whether dots are decimal points, so one of each kind is enough.
        kinds = {bool(GROUPED_BY_DOTS.fullmatch(t)): i for i, t in enumerate(texts) if "." in t}
        dotted += [(name, texts[i], int(np.argmax(codes == i))) for i in kinds.values()]
    undecided = separator != "," and not (spec.decimal or spec.thousands)
    if undecided and dotted and all(GROUPED_BY_DOTS.fullmatch(text) for _, text, _ in dotted):
        name, text, row = dotted[0]
        raise Unclear(
            f'`{text}` in column `{name}` could be a fraction or thousands. Set `decimal: "."` or '
            '`thousands: "."`',
            row,
        )
    return pd.DataFrame(columns)


def _numbers(name: str, texts: list[str], codes: np.ndarray, spec: Dataset) -> np.ndarray | None:
    """The value of each distinct cell, or None for a column of text."""
    plain = {i: _plain(t, spec) for i, t in enumerate(texts) if t and t not in spec.missing}
    odd = [i for i, text in plain.items() if not NUMBER.fullmatch(text)]
    if not plain or any(CODE.fullmatch(text) for text in plain.values()):
        return None
    if not odd:
        if len(plain) == len(texts) and all(INTEGER.fullmatch(t) for t in plain.values()):
            return np.array([int(text) for text in plain.values()], dtype=np.int64)
        if any(INTEGER.fullmatch(text) and abs(int(text)) > 2**53 for text in plain.values()):
            return None  # as floats, these would lose digits
        return np.array([float(plain.get(i, "nan")) for i in range(len(texts))])
    counts = np.bincount(codes)
    words = [i for i in odd if not (DRESSED.fullmatch(texts[i]) or NO_VALUE.fullmatch(texts[i]))]
    numeric = [i for i in plain if DRESSED.fullmatch(texts[i])]
    dates = all(re.fullmatch(r"\d+\.\d\d?\.\d+", texts[i]) for i in numeric)
    if dates or counts[words].sum() > counts[numeric].sum():
        return None
    text = texts[odd[0]]
    if not DRESSED.fullmatch(text):
        fix = f'If it marks a missing value, set `missing: ["{text}"]`'
    elif re.fullmatch(r"[-+−]?[\d.,'\s]+", text):
        fix = 'Say how numbers are written, with `decimal: ","` or `thousands: ","` or the like'
    else:
        fix = "Write plain numbers in the file"
    raise Unclear(
        f"column `{name}` looks numeric, but `{text}` is not a plain number. {fix}. To keep the "
        f'column as text, set `text: ["{name}"]`',
        int(np.argmax(codes == odd[0])),
    )


def _plain(text: str, spec: Dataset) -> str:
    """A cell rewritten with a decimal point and no grouping, as far as the settings say how."""
    text = text.replace("−", "-")
    if spec.thousands:
        mark = r"\s" if spec.thousands == " " else re.escape(spec.thousands)
        if grouped := re.match(rf"[+-]?\d{{1,3}}({mark}\d{{3}})+(?!\d)", text):
            text = re.sub(mark, "", grouped[0]) + text[grouped.end() :]
    if spec.decimal == "," or spec.thousands == ".":
        return text.translate(str.maketrans(",.", ".,"))
    return text
