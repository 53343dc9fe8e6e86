"""The shipped course, built from a copy of its sources."""

import json
import re
import shutil

import pytest

from deckproof.commands.new import new
from deckproof.commands.plan import plan
from deckproof.writers.dom import words
from lab import BANK_FILE, COURSE, need_data
from support import REPOSITORY, Course


def build(course, data=None):
    done = course.run("build", DECKPROOF_DATA_DIR=str(data or course.root / "data/raw"))
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture(scope="module")
def offline(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("lectures") / "offline")
    new(course.root, blank=False)
    assert "Used the record" in build(course)
    return course


def test_the_data_give_the_same_decks_as_the_record_and_leave_it_alone(offline, tmp_path):
    need_data()
    course = Course(shutil.copytree(offline.root, tmp_path / "with data"))
    said = build(course, BANK_FILE.parent.resolve())
    assert "Running experiments" in said and "record" not in said
    ours, theirs = course.shipped(), offline.shipped()
    for name in ours:
        if name.startswith("data/"):
            committed = (REPOSITORY / name).read_bytes()
            assert ours[name] == theirs[name] == committed, f"{name} is stale: run make"
        elif name.startswith(("build/student", "build/qmd")):  # full values may hold float noise
            assert ours[name] == theirs[name], name


def test_every_deck_is_small_and_every_slide_has_notes(offline):
    for deck in COURSE.decks:
        assert offline.deck(deck).stat().st_size < 8_000_000
    for topic in COURSE.topics:
        _, *slides = offline.slides(topic).values()
        assert min(len(words(slide.find("aside")).split()) for slide in slides) > 30


def test_the_fields_own_words_are_on_the_slides(offline):
    slides = (s for topic in COURSE.topics for s in offline.slides(topic, "student").values())
    text = " ".join(map(words, slides)).lower()
    terms = "overfitting underfitting trade-off irreducible hyperparameter leakage shift roc recall"
    assert [term for term in [*terms.split(), "selection bias"] if term not in text] == []


def test_no_draw_or_setting_depends_on_a_librarys_release():
    files = [*(REPOSITORY / "figures").rglob("*.py"), *(REPOSITORY / "deck").rglob("*.j2")]
    unsteady = re.compile(r"\.(binomial|multinomial)\(|\bC ?=|`C`")
    assert [file.name for file in files if unsteady.search(file.read_text())] == []


def test_the_centrepiece_has_its_slides_and_times(offline):
    slides = offline.slides("bias-variance")
    assert len(slides) == 19
    elapsed = slides["title"].xpath(".//aside//tbody/tr/td[4]")
    assert [words(cell) for cell in elapsed[:6]] == ["5", "11", "22", "32–34", "36–38", "40–42"]


def test_every_meeting_fills_its_planned_minutes(offline, monkeypatch):
    monkeypatch.delenv("DECKPROOF_DATA_DIR", raising=False)
    stops = [line for line in plan(offline.root, print).split("\n") if "Planned stop" in line]
    assert [line.endswith("42 minutes.") for line in stops] == [True] * len(COURSE.meetings)


def test_offline_the_query_age_recomputes_but_raw_rows_are_missed(offline, tmp_path):
    course = Course(shutil.copytree(offline.root, tmp_path / "edited"))
    course.edit("figures/settings.py", "QUERY_AGE = 40", "QUERY_AGE = 31")
    build(course)
    assert course.numbers()["subsets.query.clients"] == 1947
    assert json.loads(course.read("data/results/subsets.json"))["result"]["query"]["age"] == 31
    course.edit("figures/experiments/leaks.py", "REPEATS = 80", "REPEATS = 90")
    done = course.run("build", DECKPROOF_DATA_DIR="data/raw")
    assert done.returncode == 1
    assert "put it at data/raw/bank-additional-full.csv" in done.stderr
