"""A CSV file as people save it gives the clean file's table, or a message that says what to set."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckproof.compute.tables import fingerprint, read_table
from deckproof.course.settings import Dataset
from deckproof.errors import Problem

CLEAN = "name,size,count,ok\nNA,1.5,3,no\nJosé,2.25,1200,yes\n"
TABLE = pd.DataFrame(
    {"name": ["NA", "José"], "size": [1.5, 2.25], "count": [3, 1200], "ok": ["no", "yes"]}
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "t.csv"

    def read(content, **settings):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, Dataset(file="t.csv", **settings), "t.csv")

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "\n,,,\n" + CLEAN.replace("no\n", "no\n\n  \n") + ",,,\n\n",
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("1.5", '"1.50"').replace("name", '"name"'),
    ],
)
def test_harmless_forms(read, content):
    pd.testing.assert_frame_equal(read(content), TABLE)
    assert fingerprint(read(content)) == fingerprint(TABLE)


@pytest.mark.parametrize(
    ("content", "line", "advice", "settings"),
    [
        (CLEAN.replace(",", ";").replace(".", ","), 2, 'decimal: ","', {"decimal": ","}),
        (CLEAN.replace("1200", '"1,200"'), 3, 'thousands: ","', {"thousands": ","}),
        ("Sizes\n\n" + CLEAN, 1, "skip_rows: 2", {"skip_rows": 2}),
        ("Sizes,,,\n" + CLEAN, 1, "skip_rows: 1", {"skip_rows": 1}),
        (
            "Sizes, by name\nin May\n\n" + CLEAN.replace(",", ";"),
            1,
            "skip_rows: 3",
            {"skip_rows": 3},
        ),
        (CLEAN.encode("cp1252"), 0, "encoding:", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), 0, "encoding:", {"encoding": "utf-16"}),
    ],
)
def test_the_named_setting_resolves_it(read, content, line, advice, settings):
    with pytest.raises(Problem, match=advice) as caught:
        read(content)
    assert caught.value.place.line == line
    pd.testing.assert_frame_equal(read(content, **settings), TABLE)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "Cut,3", "t.csv:4: this row has 2 cells"),
        (CLEAN + 'Cut,3,4,"ye', "t.csv:4: a quotation mark"),
        (CLEAN + CLEAN, "t.csv:4: this row repeats the header"),
        (CLEAN + "Total,3.75,1203,\n", "t.csv:4: this row is a total"),
        (CLEAN.replace("2.25", "NA"), 't.csv:3: .*missing: \\["NA"\\]'),
        (CLEAN.replace("2.25", "12%"), "t.csv:3: .*not a plain number"),
        (CLEAN.replace("size", "name"), "t.csv:1: column 2 needs a name"),
        ("a;b\nx;1.200\ny;950\n", "t.csv:2: .*a fraction or thousands"),
        ("1,2\n3,4\n", "Add a row of column names"),
        ("mode,minutes\nbike,18\nbus,22\nTotal,40\n", "t.csv:4: this row is a total"),
        ("cat,4.5,yes\ndog,20,no\n", "Add a row of column names"),
        ("Pets, in spring\nkind,weight\ncat,4\ndog,9\n", "t.csv:2: .*skip_rows: 1"),
        ("Title\nregion,2019,2020\nnorth,1,2\n", "skip_rows: 1"),
        ("a\tb\nx\t1.234\n", "a fraction or thousands"),
        ("a,b\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(read, content, message):
    with pytest.raises(Problem, match=message):
        read(content)


def test_nothing_is_retyped_on_a_guess(read):
    table = read(
        "code,flag,day,gap,mark\n007,True,2020-01-02,,?\n12,None,2020-01-03,2,5\n", missing=["?"]
    )
    assert table.iloc[:, :3].to_numpy().tolist() == [
        ["007", "True", "2020-01-02"],
        ["12", "None", "2020-01-03"],
    ]
    assert table[["gap", "mark"]].fillna(-1).to_numpy().tolist() == [[-1, -1], [2, 5]]
    assert read("a,b\nNA,1\n", missing=["NA"], text=["a"])["a"].tolist() == ["NA"]
    assert read("a,b\n12345678901234567,1\n,2\n")["a"].tolist() == ["12345678901234567", ""]
    assert read("height\n170\n180\n")["height"].tolist() == [170, 180]
    assert read("a,b\n1,2\n", text=["a"]).iloc[0].tolist() == ["1", 2]


@given(
    st.lists(
        st.tuples(st.text('ab ,;"\n\t', max_size=6), st.integers(-999, 999)), min_size=1, max_size=6
    ),
    st.sampled_from(",;\t"),
)
def test_any_table_survives_any_separator(read, rows, separator):
    rows = [(f"x{text}x", number) for text, number in rows]
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("text", "number"), *rows])
    assert list(read(out.getvalue()).itertuples(index=False, name=None)) == rows
