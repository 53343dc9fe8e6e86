"""What a build writes, and what it reuses."""

import json
import shutil

import pytest

from deckproof.compute.results import record
from deckproof.compute.results.stored import Stored
from deckproof.tools.conda import cache_folder
from support import REPOSITORY, SETTINGS, TOPIC, Course, needs_unix


def test_every_number_is_marked_and_listed(course):
    listed = json.loads(course.read("build/numbers.json"))
    entry = {"deck": "first", "slide": "intro", "name": "stats.grams"}
    assert entry | {"value": 40000, "text": "40,000"} in listed
    marked = [
        (deck, slide, span.get("data-number"), span.text_content())
        for deck in ("first", "second", "monday", "friday")
        for slide, section in course.slides(deck).items()
        for span in section.xpath(".//*[@data-number]")
    ]
    assert marked == [(n["deck"], n["slide"], n["name"], n["text"]) for n in listed]
    assert ">40,000<" in course.read("build/qmd/first.qmd")


def test_figures_are_credited_from_what_their_experiments_read(course):
    def credit(deck, slide):
        return course.slides(deck)[slide].find(".//figcaption").text_content()

    assert credit("first", "plot") == "Pet data: A made-up survey"
    assert credit("second", "powers") == "Simulation"
    assert course.slides("first")["plot"].find(".//img").get("alt") == "Bars for 4 pets."


def test_nothing_is_redone_when_nothing_changed(course):
    assert course.build() == "Nothing has changed. Open build/index.html"


def test_an_edit_renders_one_slide_and_gives_the_bytes_of_a_cold_build(course):
    course.edit(TOPIC, "Only in the topic.", "Only here.[^n]\n\n[^n]: Noted.\n\n```python\nx\n```")
    assert course.build() == "Rendering 1 slide with Quarto\nBuilt. Open build/index.html"
    warm = course.shipped()
    shutil.rmtree(course.root / "build")
    course.build()
    assert course.shipped() == warm


def test_ids_that_quarto_numbers_are_the_same_warm_and_cold(course):
    rich = "::: panel-tabset\n### A\n\nOne\n\n### B\n\n```python\nx  # <1>\n```\n1. So\n:::"
    course.edit(TOPIC, "Only in the topic.", rich)
    course.build()
    course.scratch(rich)
    course.build()
    warm = course.shipped()
    shutil.rmtree(course.root / "build")
    course.build()
    assert course.shipped() == warm


@needs_unix
def test_no_run_of_quarto_shares_its_cache_of_stylesheets(course, tmp_path, monkeypatch):
    (tmp_path / "deckproof").symlink_to(cache_folder())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    course.edit(TOPIC, "Only in the topic.", "Only here.")
    assert "Rendering 1 slide" in course.build()
    assert not (tmp_path / "quarto").exists()


def test_folder_locale_time_zone_and_matplotlibrc_change_no_byte(built_once, tmp_path):
    other = Course.tiny(tmp_path / "Aulas de José" / "week 1")
    other.write("matplotlibrc", "lines.linewidth: 9\nfont.family: serif\nsavefig.bbox: tight\n")
    other.write(TOPIC, b"\xef\xbb\xbf" + other.read(TOPIC).replace("\n", "\r\n").encode())
    done = other.run("build", TZ="Asia/Tokyo", LC_ALL="C", OMP_NUM_THREADS="4")
    assert done.returncode == 0, done.stderr
    assert other.shipped() == built_once.shipped()


@pytest.mark.parametrize(
    ("file", "old", "new", "name", "value"),
    [
        ("figures/units.py", "1000", "2000", "stats.grams", 80000),
        ("figures/dice.py", "SIDES = 6", "SIDES = 8", "dice.sides", 8),
        ("data/pets.csv", "dog,20", "dog,60", "stats.mean", 20.0),
    ],
)
def test_edits_are_seen_by_content_not_by_time(course, file, old, new, name, value):
    course.edit(file, old, new)
    course.build()
    assert course.numbers()[name] == value


def test_restyling_a_plot_runs_no_experiment_and_no_quarto(course):
    before = course.shipped()
    course.edit("figures/pictures.py", "teal", "navy")
    assert course.build() == "Drawing plots\nBuilt. Open build/index.html"
    changed = {name for name, content in course.shipped().items() if content != before[name]}
    assert "build/instructor/first.html" in changed
    assert "build/instructor/second.html" not in changed


@pytest.mark.parametrize(
    ("file", "old", "new", "decks"),
    [
        (TOPIC, "minutes=3-4", "minutes=2", {"instructor/first", "instructor/monday"}),
        (SETTINGS, "    runway: steps\n", "", {"instructor/monday", "student/monday"}),
        ("deck/macros.tex", "\\newcommand", "\\newcommand{\\new}{n}\\newcommand", set()),
        (
            "deck/macros.tex",
            "{B}",
            "{C}",
            {f"{c}/{d}" for c in ("instructor", "student") for d in ("first", "monday")},
        ),
    ],
)
def test_pacing_links_and_macros_render_nothing_and_write_only_their_decks(
    course, file, old, new, decks
):
    def written():
        return {
            f"{p.parent.name}/{p.stem}": p.stat().st_ino
            for p in course.root.glob("build/[is]*/*.html")
            if p.stem != "index"
        }

    before = written()
    course.edit(file, old, new)
    assert "Rendering" not in course.build()
    assert {name for name, inode in written().items() if inode != before[name]} == decks
    warm = course.shipped()
    shutil.rmtree(course.root / "build")
    course.build()
    assert course.shipped() == warm


def test_a_build_of_one_deck_says_what_it_left_only_while_that_is_true(course):
    assert "out of date" not in course.build("first")
    course.edit("figures/units.py", "1000", "2000")
    for _ in range(2):
        assert "out of date or with dead links: `friday`, `monday`, `second`" in course.build(
            "first"
        )
    course.build()
    assert "out of date" not in course.build("first")


def test_only_the_seed_moves_a_random_number(course):
    draw = course.numbers()["dice.draw"]
    course.write(
        "figures/added.py", course.read("figures/dice.py").replace("def dice", "def added")
    )
    course.build()
    assert course.numbers()["dice.draw"] == draw
    assert json.loads(course.read("data/results/added.json"))["result"]["draw"] != draw
    course.edit(SETTINGS, "seed: 3", "seed: 4")
    course.build()
    assert course.numbers()["dice.draw"] != draw


def test_building_one_deck_leaves_the_others(course):
    before = course.shipped()
    course.edit("deck/topics/second.qmd.j2", "We drew", "We got")
    assert course.build("second").endswith("Open build/instructor/second.html")
    after = course.shipped()
    changed = {name for name in before if after[name] != before[name]}
    assert changed == {
        f"build/{f}"
        for f in (
            "instructor/second.html",
            "student/second.html",
            "student/read/second.html",
            "qmd/second.qmd",
        )
    }
    assert "Did you mean `second`?" in course.refusal("secnod")


def test_the_record_drops_dead_experiments_and_keeps_other_files(course):
    course.write("data/results/gone.json", course.read("data/results/stats.json"))
    course.write("data/results/mine.json", "{}")
    course.build()
    assert {p.stem for p in (course.root / "data/results").iterdir()} == {"dice", "mine", "stats"}


def test_results_reach_later_experiments_as_they_were_returned(course):
    course.write(
        "figures/chain.py",
        """
from __future__ import annotations
from dataclasses import dataclass
import numpy as np
from numpy.typing import NDArray
from deckproof import experiment
from .dice import Frame

@dataclass
class Early:
    grid: NDArray[np.float64]
    pair: tuple[int, Frame]
    by_name: dict[str, Frame]
    maybe: Frame | None

@experiment
def early() -> Early:
    return Early(np.eye(2), (1, Frame(2, True)), {"a b": Frame(3, True)}, Frame(4, False))

@dataclass
class Late:
    total: float

@experiment
def late(early) -> Late:
    frames = [early.pair[1], early.by_name["a b"], early.maybe]
    return Late(early.grid.trace() + sum(frame.power for frame in frames))
""",
    )
    slide = course.slide_with(
        "<< late.total | fixed(0) >> "
        "<% for k, v in early.by_name.items() %><< k >>=<< v.power >><% endfor %>"
    )
    assert "11 a b=3" in slide.text_content()


@pytest.mark.parametrize(
    ("code", "value", "rewritten"),
    [
        ("same", {"a": 0.5 + 1e-13, "p": 3e-16}, False),
        ("same", {"a": 0.5001, "p": 3e-16}, True),
        ("same", {"p": 3e-16, "a": 0.5}, True),
        ("edited", {"a": 0.5, "p": 8e-40}, True),
    ],
)
def test_the_record_ignores_float_noise_and_nothing_else(tmp_path, code, value, rewritten):
    def updates(code, value):
        return record.updates(
            tmp_path, {"x": record.Result("x", {"code": code, "inputs": {}}, Stored(value))}
        )

    Course(tmp_path).write(*updates("same", {"a": 0.5, "p": 3e-16}).popitem())
    written = [json.loads(text)["result"] for text in updates(code, value).values()]
    assert written == ([value] if rewritten else [])


@needs_unix
def test_an_image_behind_a_linked_folder_is_watched(course, tmp_path):
    outside = Course(tmp_path / "images")
    (course.root / "deck/images").symlink_to(outside.root)
    course.scratch("![A blank](../images/a.svg)")
    sources = []
    for width in (1, 2):
        outside.write("a.svg", f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}"/>')
        course.build()
        sources.append(course.slides("scratch")["scratch"].find(".//img").get("src"))
    assert sources[0] != sources[1]


def test_an_edit_anywhere_in_the_engine_reuses_nothing(course, tmp_path):
    engine = Course(shutil.copytree(REPOSITORY / "scripts", tmp_path / "scripts"))
    engine.edit(
        "deckproof/compute/results/stored.py", 'return f"{name}.{word}"', 'return f"{name}._{word}"'
    )
    assert course.run("build", PYTHONPATH=str(engine.root)).returncode == 0
    assert "stats._grams" in course.numbers()
