"""Find the totals and averages that people leave below a table."""

import re

import numpy as np
import pandas as pd

LAST_ROWS = 5
TOTAL = re.compile(r"((grand )?totals?|sum):?\s*", re.I)
SUMMARY = re.compile(r"((grand |sub-?)?totals?|sum|all|average|avg|mean|median)\b.{0,20}", re.I)


def first_summary_row(parsed: pd.DataFrame, texts: pd.DataFrame) -> int | None:
    """A label can be a case's own, so all but a plain "Total" up front must also look the part."""
    for index in range(max(1, len(parsed) - LAST_ROWS), len(parsed)):
        for name, label in texts.iloc[index].items():
            if SUMMARY.fullmatch(label) and (texts[name] == label).sum() == 1:
                is_plain = name == parsed.columns[0] and TOTAL.fullmatch(label)
                if is_plain or _looks_the_part(parsed.iloc[: index + 1]):
                    return index
    return len(parsed) - 1 if _is_sum_of_all(parsed) else None


def _is_sum_of_all(parsed: pd.DataFrame) -> bool:
    """Whatever its label, as a spreadsheet adds one. A single column could do so by chance."""
    numbers = parsed.select_dtypes("number")
    last, sums = numbers.iloc[-1].dropna(), numbers.iloc[:-1].sum()
    is_unlabelled = parsed.iloc[-1].isna().any()
    if len(parsed) < 4 or len(last) < (1 if is_unlabelled else 2) or not last.all():
        return False
    return bool(np.allclose(last, sums[last.index], rtol=1e-6))


def _looks_the_part(rows: pd.DataFrame) -> bool:
    """Whether the last row has gaps that no other has, or mostly sums up the others."""
    if (rows.iloc[-1].isna() & rows.iloc[:-1].notna().all()).any():
        return True
    numbers = rows.apply(pd.to_numeric, errors="coerce").astype(float)
    last = numbers.iloc[-1].dropna()
    summaries = numbers.iloc[:-1].agg(["sum", "mean", "median"])[last.index]
    return bool(len(last) and np.isclose(summaries, last, rtol=0.005).any(axis=0).mean() >= 0.5)
