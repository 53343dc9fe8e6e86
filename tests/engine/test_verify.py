"""Each way for a deck to part from the code is caught."""

import re
import shutil

import pytest

from deckproof.commands.verify import verify
from deckproof.errors import Problem
from support import TOPIC, install_package

DECK = "build/instructor/first.html"


def mismatches(course):
    before = course.shipped()
    with pytest.raises(Problem) as caught:
        verify(course.root, print)
    assert course.shipped() == before
    return str(caught.value)


def test_a_true_build_ends_with_counts(course):
    before = course.shipped()
    done = course.run("verify")
    assert done.returncode == 0
    assert "Verified: 10 numbers, 1 claim, 2 figures, 1 literal." in done.stdout
    assert course.shipped() == before


def test_digits_changed_in_prose_a_formula_and_a_student_copy(course):
    course.edit(DECK, ">40,000<", ">40,001<")
    course.edit(DECK, '"mord">10.00<', '"mord">10.01<')
    course.edit("build/student/monday.html", "<mn>10.00<", "<mn>19.00<")
    course.edit("build/student/first.html", 'alt="Bars for 4', 'alt="Bars for 5')
    found = mismatches(course)
    assert f"{DECK}: slide intro: stats.grams shows 40,001, recomputed 40,000" in found
    assert f"{DECK}: slide intro: stats.mean shows 10.01, recomputed 10.00" in found
    assert re.search("student/monday.html: slide intro: has .*19.00.* gives .*10.00", found)
    assert re.search("student/first.html: slide plot: has .*for 5.* gives .*for 4", found)


def test_an_edited_record_list_and_review_page(course):
    course.edit("build/review/first.html", ">40,000<", ">40,001<")
    course.edit("data/results/stats.json", "40000", "40500")
    course.edit("build/numbers.json", '"value": 6,', '"value": 7,')
    found = mismatches(course)
    assert "stats.grams is 40500, recomputed 40000 (slide intro)" in found
    assert "build/numbers.json: lists" in found
    assert "build/review/first.html: stale" in found


def test_a_swapped_figure(course):
    own, other = (
        course.slides(d)[s].find(".//img").get("src")
        for d, s in [("first", "plot"), ("second", "powers")]
    )
    course.edit(DECK, own, other)
    assert "slide plot: the figure kinds is" in mismatches(course)


def test_a_changed_helper_whose_record_was_not_rebuilt(course):
    course.edit("figures/units.py", "1000", "2000")
    found = mismatches(course)
    assert "data/results/stats.json came from other code" in found
    assert "stats.grams shows 40,000, recomputed 80,000" in found


def test_randomness_is_named_as_the_cause(course):
    course.edit("figures/dice.py", "rng.random()", "__import__('time').time()")
    course.experiments("@experiment\ndef later(dice): return {'x': dice.draw * 2}")
    course.edit("figures/dice.py", ".time()", ".time() % 1")
    course.build()
    found = mismatches(course)
    assert "dice.json cannot be repeated: look for randomness" in found
    assert "later.json follows from `dice`" in found


def test_a_changed_input_or_library_is_named_as_the_cause(course, monkeypatch, tmp_path):
    def provide(n):
        course.write("n.txt", str(n))
        monkeypatch.setenv("FACTOR", str(n))
        install_package(tmp_path / "site", "scale", f"{n}.0", f"N = {n}")

    monkeypatch.syspath_prepend(tmp_path / "site")
    course.experiments("""
        @experiment
        def by_file(): return int(open("n.txt").read())
        @experiment
        def by_variable(): return int(os.environ["FACTOR"])
        @experiment
        def by_package(): return __import__("scale").N
    """)
    provide(1)
    course.build()
    provide(2)
    found = mismatches(course)
    assert "by_file.json came from another input: file n.txt" in found
    assert re.search("Changed since the last build: .*variable FACTOR", found)
    assert "by_package.json came from another library version: scale 1.0, not 2.0" in found
    assert "randomness" not in found and "other code" not in found


def test_a_stale_figure(course):
    course.edit("figures/pictures.py", "teal", "navy")
    assert f"{DECK}: slide plot: the figure kinds is not the one" in mismatches(course)


def test_an_edited_cell_output(course):
    course.scratch("```{python}\nprint(1234 + 1)\n```")
    course.build()
    course.edit("build/student/scratch.html", "<code>1235<", "<code>9999<")
    course.edit("data/results/scratch-cells.json", "1235", "9999")
    found = mismatches(course)
    assert re.search("student/scratch.html: slide scratch: has .*9999.* gives .*1235", found)
    assert "scratch-cells.json was edited by hand" in found


def test_student_files_that_the_build_did_not_make(course):
    files = [f"build/student/{name}" for name in ("first.pdf", "notes/first.html~", "old.html")]
    for file in [*files, "build/student/.DS_Store"]:
        course.write(file, "SECRET")
    assert mismatches(course).split("\n")[1:] == [f"{f} was not made by the build" for f in files]


def test_stale_and_missing_builds(course):
    course.edit(TOPIC, "They weigh", "They carry")
    assert "They carry" in mismatches(course)
    shutil.rmtree(course.root / "build")
    assert f"{DECK}: missing" in mismatches(course)
