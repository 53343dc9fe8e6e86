"""A CSV file as people save it gives the clean file's table, or a message that says what to set."""

import csv
import gzip
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckproof.compute.data.fingerprint import fingerprint
from deckproof.compute.data.tables import read_table
from deckproof.course.settings import Dataset
from deckproof.errors import Problem

CLEAN = "name,size,count,ok\nNA,1.5,3,no\nJosé,2.25,1200,yes\n"
TABLE = pd.DataFrame(
    {"name": ["NA", "José"], "size": [1.5, 2.25], "count": [3, 1200], "ok": ["no", "yes"]}
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(content, file="t.csv", **settings):
        (folder / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        table, read.fingerprint = read_table(folder / file, Dataset(file=file, **settings), file)
        return table

    return read


def workbook(**sheets):
    out = io.BytesIO()
    with pd.ExcelWriter(out) as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False, startcol=2)
    return out.getvalue()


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
        TABLE.to_csv(quoting=csv.QUOTE_NONNUMERIC),
        TABLE.set_axis([1, 2]).to_csv(quoting=csv.QUOTE_NONNUMERIC),
        "\n,,,\n" + CLEAN.replace("no\n", "no\n\n  \n") + ",,,\n\n",
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("1.5", '"1.50"').replace("name", '"name"'),
    ],
)
def test_harmless_forms(read, content):
    pd.testing.assert_frame_equal(read(content), TABLE)
    assert read.fingerprint == fingerprint(TABLE)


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
        (CLEAN.replace(",3,", ",03,"), 2, r'numbers: \["count"\].*text: ', {"numbers": ["count"]}),
        (CLEAN.replace("1200", '"$1,200"'), 3, r'numbers: \["count"\]', {"numbers": ["count"]}),
        (
            CLEAN.replace("1.5", "150%").replace("2.25", "225 %"),
            2,
            "percent: ",
            {"percent": ["size"]},
        ),
        (CLEAN + "Total,3.75,1203,\nAverage,1.88,602,\n", 4, "skip_last: 2", {"skip_last": 2}),
        (CLEAN + "Source: made up\n", 4, "skip_last:", {"skip_last": 1}),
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
        (CLEAN.replace("2.25", "?"), 't.csv:3: .*missing: \\["\\?"\\]'),
        (CLEAN.replace("2.25", "12%"), "t.csv:3: .*not a plain number"),
        (CLEAN.replace("size", "name"), "t.csv:1: column 2 needs a name"),
        ("a;b\nx;1.200\ny;950\n", "t.csv:2: .*a fraction or thousands"),
        ("1,2\n3,4\n", "Add a row of column names"),
        ("mode,minutes\nbike,18\nbus,22\nTotal,40\n", "t.csv:4: this row is a total"),
        ("id,mode,minutes\n1,bike,18\n2,bus,22\n,Total,40\n", "t.csv:4: this row is a total"),
        ("id,mode,minutes\n1,bike,18\n2,bus,22\n3,Total,40\n", "t.csv:4: this row is a total"),
        ("mode,minutes\nbike,18\nbus,22\nAverage,20\n", "t.csv:4: this row is a total or an"),
        ("a,b\n" + "1.5,2.5\n" * 300 + "3.5\n", "t.csv:302: this row has 1 cells"),
        ("a,b\n" + "1.5,2.5\n" * 300 + "3.5,1,2\n", "t.csv:302: this row has 3 cells"),
        ("k,a,b\nA,1,5\nB,2,6\nC,3,7\n,6,18\n", "t.csv:5: this row is a total"),
        ("k;a;b\nA;1;5\nB;2;6\nC;3;7\nSumme;6;18\n", "t.csv:5: this row is a total"),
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


def test_columns_get_the_types_that_pandas_users_expect(read):
    table = read(
        "code,flag,maybe,day,gap,word\n007,TRUE,true,2020-01-02,NA,\n012,FALSE,,2020-01-03,2.5,None\n"
    )
    assert list(map(str, table.dtypes)) == ["str", "bool", "boolean", "str", "float64", "str"]
    assert table.astype(object).fillna("gap").to_numpy().tolist() == [
        ["007", True, True, "2020-01-02", "gap", "gap"],
        ["012", False, "gap", "2020-01-03", 2.5, "None"],
    ]
    assert read("a,b\n?,1\n5,2\n", missing=["?"])["a"].fillna(-1).tolist() == [-1, 5]
    assert read("a,b\nNA,1\n", missing=["NA"], text=["a"])["a"].tolist() == ["NA"]
    assert read("a,b\n12345678901234567,1\n,2\n")["a"].dropna().tolist() == ["12345678901234567"]
    assert read("height\n170\n180\n")["height"].tolist() == [170, 180]
    assert read("a,b\n05,1\n12,1\n9,1\n", text=["a"])["a"].tolist() == ["05", "12", "9"]
    assert read("rating,n\nGood,9\nPoor,2\nAverage,30\n")["n"].sum() == 41
    assert read('a,b\n"$1,200.00",7%\n(5),x\n', numbers=["a"], text=["b"])["a"].tolist() == [
        1200,
        -5,
    ]
    assert read("a\n7%\n", percent=["a"])["a"].tolist() == [0.07]


@pytest.mark.parametrize(
    ("content", "settings", "outcome"),
    [
        ("a;b\nx;1,250%\n", {"percent": ["b"]}, "decimal"),
        ("a;b\nx;1,250%\n", {"percent": ["b"], "decimal": ","}, [0.0125]),
        ("a;b\nx;€1.200\n", {"numbers": ["b"]}, "a fraction or thousands"),
        ("a;b\nx;$1,200.50\ny;5-\n", {"numbers": ["b"]}, [1200.5, -5]),
        ("a,b\nx,0.12\n", {"percent": ["b"]}, [0.12]),
        ("a,b\nx,-999.0\ny,1.5\n", {"missing": ["-999"]}, [1.5]),
        ("b\n1,5\n2,5\n", {"decimal": ","}, [1.5, 2.5]),
        ("a,b\nSmall,10\nLarge,30\nAverage,20\n", {"skip_last": 0}, [10, 30, 20]),
        ("a,b\n1,male\nNA,NA\n2,female\n", {}, ["male", "female"]),
        ('"a"\t"b"\n"1"\t"x"\t2\n"2"\t"y"\t3\n', {}, [2, 3]),
    ],
)
def test_a_setting_gives_the_right_values_or_asks_further(read, content, settings, outcome):
    if isinstance(outcome, str):
        with pytest.raises(Problem, match=outcome):
            read(content, **settings)
    else:
        assert read(content, **settings)["b"].dropna().tolist() == outcome


def test_files_written_by_r(read):
    table = read('"","kind","weight"\n"1","cat",4.5\n"2",NA,NA\n')
    assert (list(table), table.isna().to_numpy().tolist()) == (
        ["kind", "weight"],
        [[False] * 2, [True] * 2],
    )
    assert read('"","mpg"\n"Fiat",32.4\n"Volvo",21.4\n')["mpg"].to_dict() == {
        "Fiat": 32.4,
        "Volvo": 21.4,
    }


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("t.csv.gz", gzip.compress(CLEAN.encode())),
        ("t.parquet", TABLE.to_parquet()),
        ("t.xlsx", workbook(only=TABLE)),
    ],
    ids=["gz", "parquet", "xlsx"],
)
def test_other_formats_give_the_same_table_or_say_that_they_are_damaged(read, file, content):
    pd.testing.assert_frame_equal(read(content, file), TABLE)
    assert read.fingerprint == fingerprint(TABLE)
    with pytest.raises(Problem, match=f"{file}: this cannot be read as"):
        read(content[:30], file)


def test_a_workbook_keeps_its_dates_and_needs_one_sheet_named(read):
    days = pd.DataFrame({"day": pd.to_datetime(["2020-01-02", None]), "n": [1, 2]})
    content = workbook(pets=TABLE, days=days)
    with pytest.raises(Problem, match=r"`sheet:`.*days, pets"):
        read(content, "t.xlsx")
    pd.testing.assert_frame_equal(read(content, "t.xlsx", sheet="days"), days)


@pytest.mark.parametrize(
    ("content", "pinned"),
    [
        ("a,b,c\nTRUE,,1.5\nFALSE,x,\n", "2x3-57893caaa9981eaa-57893caaa9981eaa"),
        ('"a","b"\n"x",1\nNA,2\n', "2x2-b08f624d72e48051-b08f624d72e48051"),
    ],
)
def test_a_fingerprint_of_the_first_release_still_fits(read, content, pinned):
    read(content)
    assert read.fingerprint == pinned


def test_a_large_table_is_fingerprinted_quickly_unless_it_was_pinned_otherwise(monkeypatch):
    small = fingerprint(TABLE)
    monkeypatch.setattr("deckproof.compute.data.fingerprint.LARGE_CELLS", 1)
    assert fingerprint(TABLE, small) == small
    edited = [TABLE, TABLE.assign(size=[1.5, 2.5]), TABLE.assign(count=[3, 4]), TABLE[::-1]]
    assert len({small, *map(fingerprint, edited)}) == 5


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


@pytest.mark.parametrize("count", [2, 3])
def test_skipping_every_row_is_refused(read, count):
    with pytest.raises(Problem, match=f"`skip_last: {count}` .* leaves none"):
        read(CLEAN, skip_last=count)
