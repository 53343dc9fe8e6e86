"""The bank file, saved again or swapped for a lookalike."""

import csv

import pytest

from deckproof.cache import Cache
from deckproof.compute.data import datasets
from deckproof.errors import Problem
from lab import BANK_FILE, SPEC, bank, need_data


def load(path):
    source = datasets.Source(SPEC, path, SPEC.file, SPEC.fingerprint, None)
    return datasets.load(source, Cache(path.parent))


@pytest.mark.parametrize(
    "options",
    [
        {"sep": ",", "encoding": "utf-8-sig", "lineterminator": "\r\n"},
        {"sep": "\t", "quoting": csv.QUOTE_NONE, "lineterminator": "\n"},
    ],
)
def test_a_harmless_resave_is_the_same_table(tmp_path, options):
    path = tmp_path / "resaved.csv"
    bank().to_csv(path, index=False, **options)
    path.write_bytes(path.read_bytes() + options["sep"].encode() * 20 + b"\n\n")
    assert load(path).equals(bank())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.sample(4119, random_state=0), "has 4,119 rows and 21 columns, not 41,188"),
        (lambda t: t.iloc[:4521, 4:], "has 4,521 rows and 17 columns"),
        (lambda t: t.sort_values("age"), "the right rows in another order"),
        (lambda t: t.assign(y=["yes", *t["y"][1:]]), "some values or column names differ"),
    ],
)
def test_another_table_is_refused(tmp_path, change, message):
    change(bank()).to_csv(tmp_path / "other.csv", index=False, sep=";")
    with pytest.raises(Problem, match=f"{message}.*The right file is {SPEC.file} from https"):
        load(tmp_path / "other.csv")


def test_a_file_cut_short_is_refused(tmp_path):
    need_data()
    (tmp_path / "cut.csv").write_bytes(BANK_FILE.read_bytes()[:3_000_000])
    with pytest.raises(Problem, match=r"cut short.*The right file is"):
        load(tmp_path / "cut.csv")
