"""A course may use what the newest Python has, and keeps every guarantee."""

import sys

import pytest

from support import SETTINGS

pytestmark = pytest.mark.skipif(sys.version_info < (3, 15), reason="needs Python 3.15")

SOURCE = """
lazy import numpy as np
lazy import factor
lazy from deckproof import experiment

@experiment
def late():
    return {"n": factor.N, "draw": np.random.rand()}

@experiment
def merged():
    parts = [{"a": 1}, {"is_more": 2 > 1}]
    return {**part for part in parts}

@experiment
def spread():
    rows = [[1 > 0], [2 > 3]]
    return {"flags": [*row for row in rows]}
"""


def test_lazy_imports_are_watched_and_comprehensions_may_unpack(course):
    course.write("figures/new.py", SOURCE)
    course.write("factor.py", "N = 5")
    course.scratch(
        '<< late.n >> << claim(merged.is_more, "A") >> << claim(spread.flags[0], "B") >>'
    )
    course.build()
    draw = course.result("late")["draw"]
    assert course.result("merged") == {"a": 1, "is_more": True}
    assert "*row" not in course.read("build/review/scratch.html")  # which is no claim's test
    course.write("factor.py", "N = 6")
    course.build()
    assert course.result("late") == {"n": 6, "draw": draw}


def test_a_notebook_drops_a_lazy_import_of_deckproof(course):
    course.write("figures/new.py", SOURCE)
    course.write("deck/topics/lab.qmd", "## Lab\n\n```{python}\n#| echo: true\nmerged['a']\n```\n")
    course.write("factor.py", "N = 5")
    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_notebooks: [lab]")
    course.build()
    notebook = course.read("build/student/lab.ipynb")
    assert "def merged" in notebook and "import experiment" not in notebook
