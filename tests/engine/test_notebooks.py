"""A released notebook runs without deckproof, and shows what the slides show."""

import gzip
import os
import shutil

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

from deckproof.compute.data.datasets import Source
from deckproof.compute.data.tables import read_table
from deckproof.compute.outline import statements
from deckproof.course.settings import Dataset
from deckproof.writers.notebooks.loading import loading_code
from deckproof.writers.notebooks.modules import given_names
from support import SETTINGS

LAB = "deck/topics/lab.qmd"
EXPERIMENTS = """
from dataclasses import dataclass
from . import scales

SECRET_TOO = 3
KEY, UNITS = {}, {}
KEY["final"] = "SECRET"
assert SECRET_TOO
self = "SECRET"
for unit in ["kg"]:
    UNITS[unit] = scales.GRAMS

@dataclass
class Heavy:
    grams: float

    def kilos(self):
        return self.grams / UNITS["kg"]

@experiment
def heavy(pets, rng):
    return Heavy(float(pets.select_dtypes("number").max().max() + rng.random() + np.random.rand()))

@experiment
def exam():
    return {"SECRET": SECRET_TOO}
"""


def cell(code, *options):
    return "```{python}\n" + "".join(f"#| {option}\n" for option in options) + f"{code}\n```\n\n"


def with_lab(course, text, released="lab"):
    course.write(LAB, text)
    course.edit(SETTINGS, "seed: 3", f"seed: 3\nrelease_notebooks: [{released}]")


def run(course, name, folder):
    """In a folder that has only the data file, by a Python that cannot import deckproof."""
    folder.mkdir()
    shutil.copy(course.root / "data/pets.csv", folder)
    notebook = nbformat.read(course.root / f"build/student/{name}.ipynb", 4)
    nbformat.validate(notebook)
    notebook.cells.insert(
        0, nbformat.v4.new_code_cell("import sys; sys.modules['deckproof'] = None")
    )
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}})
    client.execute(env=os.environ | {"IPYTHONDIR": str(folder / ".ipython")})
    outputs = (output for each in notebook.cells for output in each.get("outputs", []))
    return [output.text.strip() for output in outputs if output.get("name") == "stdout"]


def test_a_notebook_runs_and_prints_what_the_slides_print(course, tmp_path):
    course.experiments(EXPERIMENTS)
    course.write("figures/scales.py", "GRAMS = 1000\nSECRET = 2\n")
    course.write("deck/topics/helper.py", "def twice(x):\n    return 2 * x\n\ndef SECRET(): ...\n")
    with_lab(
        course,
        cell("import numpy as np, helper", "include: false")
        + "## Data <1>\n\n"
        + cell("print(len(pets), heavy.kilos())")
        + f"::: notes\n{cell('exam  # SECRET')}:::\n\n::: answer\n{cell('HIDDEN = 1')}:::\n\n"
        + f'## Secret {{visibility="hidden"}}\n\n{cell("SECRET = 1")}'
        + f"## Chance\n\n<!--\n{cell('SECRET = 2')}-->\n\n"
        + "A draw: `{python} rng.normal()`.\n\n"
        + cell("%precision 3\nprint(helper.twice(rng.random()), np.random.rand())")
        + cell("1 / 0", "error: true")
        + cell("not run", "eval: false", "echo: true"),
    )
    course.build()
    text = course.read("build/student/lab.ipynb")
    assert not any(word in text for word in ("SECRET", "HIDDEN", "deckproof"))
    assert "Get `pets.csv` from your instructor" in text
    assert course.read("data/pets.csv").split("\n")[1] not in text
    slides = course.slides("lab", "student").values()
    printed = [
        out.text_content().strip() for s in slides for out in s.find_class("cell-output-stdout")
    ]
    assert len(printed) == 2
    assert run(course, "lab", tmp_path / "student") == printed
    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_answers: [lab]")
    course.build()
    assert "HIDDEN" in course.read("build/student/lab.ipynb")


def test_a_meeting_gets_the_earlier_cells_and_a_skipped_one_only_if_it_is_needed(course, tmp_path):
    slides = {
        "one": "x = 1",
        "two": "x += 1",
        "three": "AIDE = 0",
        "four": "print(x)",
        "five": "LATER = 0",
    }
    with_lab(course, "".join(f"## {name}\n\n{cell(code)}" for name, code in slides.items()), "exam")
    meeting = "  - {name: exam, minutes: 9, through: four, skip: [three]}"
    course.edit(SETTINGS, "through: last", f"through: one\n{meeting}")
    course.build("exam")
    text = course.read("build/student/exam.ipynb")
    assert "AIDE" not in text
    assert "LATER" not in text
    course.edit(SETTINGS, "[three]", "[two]")
    course.build("exam")
    assert run(course, "exam", tmp_path / "student") == ["2"]


@pytest.mark.parametrize(
    ("first", "says"), [("pass", "fails: NameError"), ("x = 1", "shows something else")]
)
def test_a_cell_that_needs_a_private_one_stops_the_release(course, first, says):
    with_lab(course, f"## A\n\n{cell(first)}::: answer\n{cell('x = 2')}:::\n\n{cell('print(x)')}")
    refusal = course.refusal("lab")
    assert refusal.startswith(f"{LAB}:15: the notebook of `lab` leaves out the private")
    assert "(line 9)" in refusal
    assert says in refusal


def test_a_deck_without_cells_gets_a_word_and_no_notebook(course):
    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_notebooks: [monday]")
    assert "`monday` gets no notebook" in course.build()
    assert "build/student/monday.ipynb" not in course.shipped()


@pytest.mark.parametrize(
    ("file", "text", "settings"),
    [
        ("a.csv", "a,b\n1,x\n2.5,y\n", {}),
        ("a.csv", '\ufeff"a";"b"\r\n1;"x"\r\n2;"None"\r\n', {}),
        ("a.csv.gz", "a\tb\n1\t007\n2\t012\n", {}),
        ("a.csv", " a , b \n 1 , x \n,\n 2 , y \n", {}),
        ("a.csv", '"","a","b"\n"1",1,TRUE\n"2",NA,NA\n"3",2,FALSE\n', {}),
        ("a.csv", ",a\nx,1\ny,2\n", {}),
        (
            "a.csv",
            "Title\na;b\n1.234,5;é\n2,5;?\nSum;\n",
            {
                "skip_rows": 1,
                "skip_last": 1,
                "decimal": ",",
                "thousands": ".",
                "missing": ["?"],
                "encoding": "cp1252",
            },
        ),
        (
            "a.csv",
            'a,b,c\n"$1,200.00",12.3%,05\n($3.00),7%,9\n',
            {"numbers": ["a", "c"], "percent": ["b"]},
        ),
        ("a.csv", "a,b\n1,-999\n2,3\n", {"missing": ["-999"], "text": ["a"]}),
        ("a.xlsx", "", {}),
        ("a.parquet", "", {}),
    ],
)
def test_a_notebook_reads_a_file_into_the_table_of_the_build(
    tmp_path, monkeypatch, file, text, settings
):
    spec, path = Dataset(file=file, **settings), tmp_path / file
    content = text.encode(settings.get("encoding", "utf-8"))
    path.write_bytes(gzip.compress(content) if file.endswith(".gz") else content)
    written = pd.DataFrame(
        {"a": [1.5, 2], "b": ["007", "012"], "c": pd.to_datetime(["2020-01-02"] * 2)}
    )
    if not text:
        (written.to_excel if file.endswith("xlsx") else written.to_parquet)(path, index=False)
    table, _ = read_table(path, spec, file)
    code, variables = loading_code("data", Source(spec, path, file, None, None), table), {"pd": pd}
    monkeypatch.chdir(tmp_path)
    exec(code, variables)
    pd.testing.assert_frame_equal(variables["data"], table)
    assert str(tmp_path) not in code


@pytest.mark.parametrize(
    "code",
    [
        "keep = (pets.kind\n    != 'cat')",
        "print('%d rows'\n  % len(pets))",
        "%matplotlib inline\n!echo it's\nkeep = (1\n  != 2, 7\n  % 4, pets)",
        "for n in [1]:\n    took = %timeit -o pets.sum()",
    ],
)
def test_a_line_that_only_starts_like_a_magic_hides_no_data_set(code):
    assert "pets" in given_names(statements(code))
