"""Type the columns that pandas cannot be sure of. One that reads in two ways stops the build."""

import re

import numpy as np
import pandas as pd

from deckproof.course.settings import Dataset

NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|[+-]?[Ii]nf"
# A number as people dress one up: grouped, with a decimal comma, a unit or brackets.
DRESSED = r"['(]?[-+−]?[$€£¥]?\s?[-−]?[.,]?\d[\d.,'\s]*(?:[eE][+-]?\d+)?[%$€£¥)-]?"
GROUPED_BY_DOTS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
NO_VALUE = ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "<NA>", "#N/A", "#NA"]
MAYBE_NO_VALUE = r"[Nn]/?[Aa]|none|[-–.?]|#[A-Z/0]+[!?]"


class Unclear(Exception):
    """A cell that could be read in two ways. The message ends with the setting that decides."""

    def __init__(self, message: str, cells: "pd.Series[str]") -> None:
        self.message, self.row = message.replace("CELL", f"`{cells.iloc[0]}`"), int(cells.index[0])


def typed(
    parsed: pd.DataFrame, texts: pd.DataFrame, spec: Dataset, separator: str, is_from_r: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table, and the same with the file's own words, of which a fingerprint is taken."""
    table, written, numeric = parsed.copy(deep=False), parsed.copy(deep=False), []
    for name in map(str, texts):
        # Each distinct cell is looked at once, labelled with the first row that holds it.
        codes, distinct = pd.factorize(texts[name])
        first_rows = pd.Series(codes).drop_duplicates().index
        cells = pd.Series(distinct, first_rows, name=name).str.strip()
        given = cells[~cells.isin(["", *spec.missing, *NO_VALUE])]
        counts = pd.Series(np.bincount(codes), first_rows)
        if name in spec.text:
            forms = [cells.mask(cells == ""), cells]
        elif (numbers := _numbers(name, given, counts, spec, separator)) is not None:
            numeric.append(given.str.strip("%$€£¥ "))
            marks = pd.to_numeric(pd.Series(spec.missing, dtype="str"), errors="coerce").dropna()
            forms = [numbers.mask(numbers.isin(marks)), numbers]  # -999 may be written -999.0
        else:
            gaps = ["", *spec.missing, "NA"] if is_from_r else ["", *spec.missing]
            forms = [_words(cells, given, gaps), cells.mask(cells.isin(spec.missing))]
        table[name], written[name] = (form.array.take(codes) for form in forms)
    if separator != "," and not (spec.decimal or spec.thousands) and texts.shape == parsed.shape:
        _refuse_if_dots_may_group(numeric)
    return table, written


def _refuse_if_dots_may_group(numeric: list["pd.Series[str]"]) -> None:
    """One value such as 1.5, anywhere in the file, settles that dots are decimal points."""
    dotted = [found for cells in numeric if len(found := cells[cells.str.contains(r"\.")])]
    if dotted and all(cells.str.fullmatch(GROUPED_BY_DOTS.pattern).all() for cells in dotted):
        raise Unclear(
            f"CELL in column `{dotted[0].name}` could be a fraction or thousands. Set "
            '`decimal: "."` or `thousands: "."`',
            dotted[0],
        )


def _words(cells: "pd.Series[str]", given: "pd.Series[str]", gaps: list[str]) -> "pd.Series":
    if len(given) and given.isin(["TRUE", "True", "true", "FALSE", "False", "false"]).all():
        flags = given.str.lower() == "true"
        return flags if len(flags) == len(cells) else flags.astype("boolean").reindex(cells.index)
    return cells.mask(cells.isin(gaps))


def _numbers(
    name: str, cells: "pd.Series[str]", counts: "pd.Series[int]", spec: Dataset, separator: str
) -> "pd.Series | None":
    """The value of each cell, or None for a column of text."""
    is_declared = name in spec.numbers or name in spec.percent
    plain = _plain(cells, spec, is_declared, separator)
    odd = cells[~plain.str.fullmatch(NUMBER)]
    as_text = f'To keep the column as text, set `text: ["{name}"]`'
    padded = cells[plain.str.fullmatch("0[0-9]+")]
    if len(odd):
        is_dressed = cells.str.fullmatch(DRESSED)
        is_word = ~is_dressed & ~cells.str.fullmatch(MAYBE_NO_VALUE)
        words, numbers = (counts.loc[cells.index[kind]].sum() for kind in (is_word, is_dressed))
        are_dates = cells[is_dressed].str.fullmatch(r"\d+\.\d\d?\.\d+").all()
        if not is_declared and (are_dates or words > numbers or len(padded)):
            return None
        raise Unclear(
            f"column `{name}` looks numeric, but CELL is not a plain number. "
            f"{_fix(name, odd.iloc[0], is_declared)}. {as_text}",
            odd,
        )
    if not len(cells):
        return None
    is_whole = plain.str.fullmatch(r"[+-]?[0-9]+").all()
    longest = plain.str.len().max() if is_whole else 0
    if not is_declared and len(padded):
        if plain.str.len().nunique() == 1:  # codes, such as postcodes, have one length
            return None
        raise Unclear(
            f"CELL in column `{name}` could be a number or a code. For numbers, set "
            f'`numbers: ["{name}"]`. {as_text}',
            padded,
        )
    if longest > 18 or (
        longest > 15 and len(cells) < len(counts) and plain.astype("int64").abs().max() > 2**53
    ):
        return None  # as numbers, these would lose digits
    if name in spec.percent:
        plain = plain.mask(cells.str.contains("%"), plain + "e-2")
    values = plain.str.removeprefix("+").astype(
        "int64" if is_whole and name not in spec.percent else "float64"
    )
    return values.reindex(counts.index)


def _fix(name: str, cell: str, is_declared: bool) -> str:
    if not re.fullmatch(DRESSED, cell):
        return f'If it marks a missing value, set `missing: ["{cell}"]`'
    if cell.endswith("%") and not is_declared:
        return f'For 12% as 0.12, set `percent: ["{name}"]`; for 12, set `numbers: ["{name}"]`'
    if is_declared or re.fullmatch(r"[-+−]?[\d.,'\s]+", cell):
        return 'Say how numbers are written, with `decimal: ","` or `thousands: ","` or the like'
    return f'To read amounts, set `numbers: ["{name}"]`, and for a decimal comma `decimal: ","`'


def _plain(
    cells: "pd.Series[str]", spec: Dataset, is_declared: bool, separator: str
) -> "pd.Series[str]":
    """The cells with a decimal point and no grouping, as far as the settings say how."""
    has_comma = spec.decimal_mark == ","
    cells, mark = cells.str.replace("−", "-"), spec.thousands
    if is_declared:
        cells = cells.str.replace("^'|[ \u00a0]*[%$€£¥][ \u00a0]*", "", regex=True)
        cells = cells.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # as accountants write a loss
        cells = cells.str.replace(r"^(.*\d)-$", r"-\1", regex=True)
        commas_group = separator == "," or cells.str.contains(r",\d{3}[.,]").any()
        mark = mark or ("." if has_comma else "," if commas_group else None)
    if mark:
        pattern = "[ \u00a0\u202f]" if mark == " " else re.escape(mark)
        is_grouped = cells.str.fullmatch(rf"[+-]?\d{{1,3}}(?:{pattern}\d{{3}})+(?:[^\d].*)?")
        cells = cells.mask(is_grouped, cells.str.replace(pattern, "", regex=True))
    return cells.str.replace(".", ";").str.replace(",", ".") if has_comma else cells
