"""A value arrives as it was returned, or is refused by name."""
# ruff: noqa: E501 (one case a line)

import base64
import datetime as dt
import json
from collections import Counter, OrderedDict, defaultdict, namedtuple
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst
from scipy import stats

from deckproof.compute.results.decode import decode
from deckproof.compute.results.encode import encode
from deckproof.compute.results.stored import Stored, readable
from deckproof.errors import Problem
from deckproof.writers.dom import words


@dataclass(frozen=True, slots=True)
class Box:
    first: object
    second: object


class Pair(NamedTuple):
    left: object
    right: object


def through_the_record(value):
    plain, types = encode(value, "x")
    return decode(Stored(json.loads(readable(plain).encode()), json.loads(json.dumps(types))))


def assert_same(back, value):
    assert type(back) is type(value)
    if isinstance(value, pd.DataFrame | pd.Series):
        same = pd.testing.assert_frame_equal if value.ndim == 2 else pd.testing.assert_series_equal
        same(back, value, check_exact=True)
    elif isinstance(value, np.ndarray):
        np.testing.assert_array_equal(back, value, strict=True)
    elif isinstance(value, Box):
        assert_same([back.first, back.second], [value.first, value.second])
    elif isinstance(value, dict):
        assert_same(list(back.items()), list(value.items()))
    elif isinstance(value, list | tuple):
        for pair in zip(back, value, strict=True):
            assert_same(*pair)
    else:
        assert repr(back) == repr(value)


MOMENTS = st.datetimes(dt.datetime(1950, 1, 1), dt.datetime(2100, 1, 1)).map(
    lambda t: t.replace(fold=0)
)
ZONES = st.sampled_from([dt.UTC, ZoneInfo("Europe/Lisbon"), dt.timezone(dt.timedelta(hours=-3))])
ZONED = st.builds(lambda t, zone: t.replace(tzinfo=dt.UTC).astimezone(zone), MOMENTS, ZONES)
SPANS = st.timedeltas(dt.timedelta(-9999), dt.timedelta(9999))
DTYPES = st.sampled_from(
    ["bool", "int8", "int64", "uint64", "float32", "float64", "M8[D]", "m8[s]"]
).map(np.dtype)
KINDS = [
    st.booleans(),
    st.integers(-(2**63), 2**63 - 1),
    st.floats(),
    st.text(max_size=5),
    MOMENTS,
    st.dates(),
    SPANS,
]
KEYS = st.one_of(
    *KINDS, st.none(), st.integers(), ZONED, st.tuples(st.integers(), st.text(max_size=2))
)
SCALARS = (
    KEYS
    | (MOMENTS | ZONED).map(pd.Timestamp)
    | SPANS.map(pd.Timedelta)
    | st.just(pd.NaT)
    | st.just(pd.NA)
)
NUMERIC = DTYPES.filter(lambda dtype: dtype.kind not in "Mm")
ARRAYS = npst.arrays(
    NUMERIC, npst.array_shapes(min_dims=0, min_side=0, max_side=3)
) | NUMERIC.flatmap(npst.from_dtype)


@st.composite
def tables(draw):
    rows = draw(st.integers(0, 4))

    def column():
        kind = draw(st.sampled_from(KINDS))
        values = pd.Series(
            draw(
                st.lists(
                    kind | st.none() if draw(st.booleans()) else kind, min_size=rows, max_size=rows
                )
            )
        )
        return (
            values.astype("category") if values.dtype == "str" and draw(st.booleans()) else values
        )

    table = pd.DataFrame(
        {
            name: column()
            for name in draw(
                st.lists(st.text(max_size=3) | st.integers(0, 9), min_size=1, max_size=3)
            )
        }
    )
    table = (
        table.set_index([column() for _ in range(levels)])
        if (levels := draw(st.integers(0, 2)))
        else table
    )
    return table if draw(st.booleans()) else table.iloc[:, 0]


RESULTS = st.recursive(
    SCALARS | ARRAYS | tables(),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.tuples(inner, inner),
        st.dictionaries(KEYS, inner, max_size=3),
        st.builds(Box, inner, inner),
        st.builds(Pair, inner, inner),
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(RESULTS)
def test_whatever_a_result_may_hold_comes_back_the_same(value):
    assert_same(through_the_record(value), value)


PETS = pd.DataFrame(
    {
        "kind": ["cat", "dog", "cat"],
        "kg": [4.5, 20, 3.5],
        "day": pd.date_range("2024-01-30", periods=3),
    }
)


@pytest.mark.parametrize(
    "value",
    [
        {5: "a", "5": "b", 5.5: "c"},
        Counter("banana"),
        OrderedDict(b=1, a=2),
        defaultdict(list, a=[1]),
        range(2, 9, 3),
        np.array(["a", "bc"]),
        np.array([["2024-01-02"], ["NaT"]], "M8[D]"),
        np.array([None, "a", 1], object),
        np.datetime64("2024-01-02T03"),
        dt.time(9, 30),
        PETS["kind"].unique(),
        stats.linregress([1, 2, 3], [2, 4, 7]),
        PETS.describe(),
        PETS["kind"].value_counts(normalize=True),
        PETS.groupby(pd.cut(PETS["kg"], [0, 5, 50]))["kg"].agg(["mean", "size"]),
        PETS.groupby("kind").agg({"kg": ["min", "max"]}),
        PETS.resample("ME", on="day")["kg"].sum(),
        PETS.groupby(PETS["day"].dt.to_period("M")).size(),
        pd.crosstab(PETS["kind"], PETS["kg"] > 4, margins=True),
        PETS.convert_dtypes().assign(day=PETS["day"].dt.tz_localize("Asia/Tokyo")),
        PETS.sample(5, replace=True, random_state=0),
        PETS.iloc[1:, :0],
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_people_return(value):
    assert_same(through_the_record(value), value)


def test_a_named_tuple_needs_no_home():
    back = through_the_record(namedtuple("Fit", "slope r2")(2, 0.5))
    assert (repr(back), back.slope) == ("Fit(slope=2, r2=0.5)", 2)


@pytest.mark.parametrize(
    "value",
    [
        {1, 2},
        Decimal(1),
        1j,
        b"a",
        len,
        "\ud800",
        np.ma.array([1]),
        np.longdouble(1),
        defaultdict(lambda: 0),
        pd.Series([{1}]),
        np.zeros(1_000_001),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_cannot_be_kept_is_refused_by_name(value):
    with pytest.raises(Problem, match=r"`fit\.parts\.1"):
        encode({"parts": [0, value]}, "fit")


SOURCE = """
    import datetime as dt
    from typing import NamedTuple

    class Fit(NamedTuple):
        slope: float
        gap: None
        flag: bool

    @experiment
    def early(pets, digits=2):
        return {
            "errors": {5: 0.4, 10: 0.3, 25: 0.2, 100: 0.1},
            "fit": Fit(0.5, None, np.True_),
            "names": ["b", "C", "a"],
            "day": dt.date(2024, 3, 9),
            "by_mood": pets.groupby("happy")["weight"].agg(["mean", "size"]),
            "counts": pets["happy"].value_counts(),
        }

    @experiment
    def late(early):
        errors = early["errors"]
        return pd.Series({"most": max(errors), "ten": errors.get(10, 0), "no": early["by_mood"].loc["no", "mean"]})
"""
SHOWN = {
    "<< late.most | fixed(0) >> << late.ten | fixed(1) >> << late['no'] | fixed(0) >>": "100 0.3 20",
    "<< early.errors | min >> << early.errors | max >> << early.errors | last >>": "5 100 100",
    "<% for k, e in early.errors.items() if k == 10 %><< e | fixed(1) >><% endfor %>": "0.3",
    "<< early.errors[25] | fixed(1) >> << early.errors.get(5) | fixed(1) >>": "0.2 0.4",
    "<< (early.errors | dictsort(by='value') | first)[0] >>": "100",
    "<< early.errors | select('gt', 9) | select('even') | series >>": "10 and 100",
    "<< 'yes' if early.fit.flag is true and early.fit.gap is none and 10 in early.errors >>": "yes",
    "<< 'yes' if early.fit.slope is float and early.names[0] is string and early.x is undefined >>": "yes",
    "<% set slope, gap, flag = early.fit %><< slope | pct(0) >> << early.fit[0] | pct(0) >>": "50% 50%",
    "<< early.names | sort | join >> << early.names | sort(case_sensitive=true) | join >>": "abC Cab",
    "<< early.day >>, << early.day.strftime('%B %Y') >>": "2024-03-09, March 2024",
    "<< early.by_mood.loc['no', 'size'] >> << early.by_mood['size'].yes >> << early.by_mood.iloc[1, 1] >>": "1 3 3",
    "<% for mood, row in early.by_mood.iterrows() %><< mood >> << row['size'] >>;<% endfor %>": "no 1;yes 3;",
    "<% for row in early.by_mood.itertuples() %><< row.Index >> << row.size >>;<% endfor %>": "no 1;yes 3;",
    "<< early.counts | series >>: << early.counts.index | series >>": "3 and 1: yes and no",
}


def test_later_experiments_and_templates_see_the_real_values(course):
    course.experiments(SOURCE)
    slide = course.slide_with("\n\n".join(SHOWN))
    assert [words(p) for p in slide.find_class("body")[0]] == list(SHOWN.values())
    assert course.numbers()["early.by_mood.size.yes"] == 3
    assert course.result("early")["by_mood"]["size"] == {"no": 1, "yes": 3}


def test_a_plot_takes_data_and_rng_and_draws_text_as_it_is(course):
    course.experiments("""
        @experiment
        def bands():
            return ["under $50k", "5$ or 6$", "under $50k"]

        @plot
        def scatter(pets, bands, rng):
            axes = pets.assign(x=rng.random(4)).plot.scatter("x", "weight")
            axes.set(xlabel=bands[1], ylabel=r"$\\theta$", title=f"{bands.count('under $50k')}: $1 to $2")
            axes.text(0, 0, pets["kind"][3])
            return axes
    """)
    slide = course.slide_with('<< figure("scatter", alt="Dots") >>')
    svg = base64.b64decode(slide.find(".//img").get("src").partition(",")[2]).decode()
    labels = ["5$ or 6$", "2: $1 to $2", "&lt;b&gt;*x*&lt;/b&gt; $5 &amp; $6", "$\\theta$"]
    glyphs = [
        svg.partition(f"<!-- {text} -->")[2].partition("</g>")[0].count("<use") for text in labels
    ]
    assert glyphs == [8, 11, 18, 1]
    assert slide.findtext(".//figcaption/span") == "Pet data: A made-up survey"


def test_a_large_result_gets_a_message(course):
    course.experiments("@experiment\ndef rows(rng): return {'x': rng.random(100_000)}")
    assert "`rows` returns 2.0 MB, which is too large to commit sensibly" in course.build()
