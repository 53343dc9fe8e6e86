"""A class record sets the stop, brings its ink, and tells the instructor's pace."""

import json

import pytest
from pypdf import PdfReader

from deckproof.commands.pdf import pdf
from deckproof.commands.verify import verify
from support import SETTINGS, TOPIC

FILE = "deck/classes/monday.json"
STROKE = {"colour": "red", "step": -1, "view": [], "points": [1, 2, 30.5, 40]}


def record(course, inked=(), **changes):
    slides = course.slides("monday")
    sheets = [
        {"slide": slides[name].get("data-slide"), "print": slides[name].get("data-print")}
        | {"board": board, "size": [1280, 720], "strokes": [STROKE]}
        for name, board in inked
    ]
    whole = {"format": 1, "deck": "monday", "stopped_at": "first/ask", "seconds": {}, "ink": sheets}
    course.write(FILE, json.dumps(whole | changes))


def inked(course):
    return [
        n for n, slide in course.slides("monday", "student").items() if slide.xpath(".//polyline")
    ]


def test_a_record_sets_the_stop_unless_the_settings_do(course):
    record(course, stopped_at="first/intro")
    course.build()
    assert list(course.slides("friday"))[2:4] == ["intro", "plot"]
    (course.root / FILE).rename(course.root / "deck/classes/monday (1).json")
    course.edit(SETTINGS, "runway: steps", "runway: steps\n    stopped_at: steps")
    course.build()
    assert list(course.slides("friday"))[2:4] == ["steps", "powers"]
    record(course)
    assert "is of the same class. Keep one." in course.refusal()


def test_ink_waits_with_answers_and_goes_when_its_slide_changes(course):
    record(course, [("title", 0), ("intro", 0), ("intro", 1), ("plot", 0), ("ask", 0), ("ask", 1)])
    assert "has answers that are not released: `first/ask`." in course.build()
    assert inked(course) == ["title", "intro", "intro--board-1", "plot"]
    assert course.read("build/student/read/monday.html").count("<polyline") == 1
    assert "<polyline" not in course.read("build/student/first.html")
    assert "Verified" in verify(course.root, print)

    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_answers: [monday]")
    course.edit(TOPIC, "SECRET note", "Another note")
    course.edit(TOPIC, "minutes=2", "minutes=1")
    course.edit("deck/theme.css", "--ink: #1d2733;\n", "--ink: #000;\n")
    course.write("deck/theme.css", course.read("deck/theme.css") + ".unused { margin: 9px }")
    assert "do not get the ink" not in course.build()
    assert inked(course)[-2:] == ["ask", "ask--board-1"]

    course.edit(TOPIC, "Most are happy.", "Most of them are happy.")
    course.edit("data/pets.csv", "cat", "fish")
    assert "the slide has changed since: `first/intro`, `first/plot`." in course.build()
    assert inked(course) == ["title", "intro--board-1", "ask", "ask--board-1"]
    course.edit("deck/theme.css", "line-height: 1.28", "line-height: 1.5")
    course.edit(SETTINGS, "runway: steps", "skip: [intro]")
    assert "no longer in the deck: `first/intro`." in course.build()
    assert inked(course) == ["ask--board-1"]


def test_a_fingerprint_is_the_one_that_stored_records_hold(course):
    course.write(
        "deck/topics/kept.qmd", "## Kept\n\n- *Text*, $x^2$ and `code`\n\n::: answer\nYes\n:::"
    )
    course.build("kept")
    assert course.slides("kept")["kept"].get("data-print") == "7a362bcc9d6ca29d"


def test_the_plan_and_the_front_page_give_real_minutes_and_a_forecast(course):
    record(course, seconds={"title": 90, "first/intro": 240, "first/plot": 420, "first/ask": 480})
    printed = " ".join(course.run("plan").stdout.split())
    assert "Real Elapsed Opening 1 1 1.5 1 Pets 2–3 5–6 11 6–7 Questions 4 4 8 10–11" in printed
    course.build()
    for text in (printed.replace("`", ""), course.read("build/index.html")):
        assert "It took 20.5 minutes; the slides that it covered were planned at 10–11." in text
        assert "2.00 times the plan, it would take 25 minutes, and reach slide 4 (steps)" in text
    assert "took 11 of 5–6" in course.read("build/index.html")
    assert [
        name for name, text in course.shipped().items() if "student" in name and b"20.5 min" in text
    ] == []


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"ink": [', '\n"ink": ', ":2: this class record is damaged"),
        ('"format": 1', '"format": 2', ": this record has format 2. Upgrade"),
        ('"red"', '"\\"><script>"', ": this class record is damaged at `ink.0.strokes.0.colour`"),
        (
            "30.5",
            '"1\\" onload=\\"x"',
            ": this class record is damaged at `ink.0.strokes.0.points.2`",
        ),
        ("30.5", "NaN", ": this class record is damaged at `ink.0.strokes.0.points.2`"),
        ("30.5, ", "", ": this class record is damaged at `ink.0.strokes.0.points`"),
        ('"deck": "monday"', '"deck": "friday"', ": this is a class of `friday`"),
        ("first/ask", "first/gone", ": no slide has the id `first/gone`"),
        ("first/ask", "second/last", ": `stopped_at: second/last` is not in this meeting's deck"),
    ],
)
def test_a_damaged_record_gets_a_message(course, old, new, says):
    record(course, [("intro", 0)])
    course.edit(FILE, old, new)
    assert course.refusal().startswith(FILE + says)


def test_a_name_in_a_record_stays_text(course):
    name = "<img src=x onerror=alert()>"
    sheet = {"slide": name, "print": name, "board": 1, "size": [9, 9], "strokes": [STROKE]}
    record(course, seconds={name: 5}, ink=[sheet])
    assert name in course.build()
    assert [file for file, text in course.shipped().items() if b"onerror=alert" in text] == []


@pytest.mark.usefixtures("has_browser")
def test_a_handout_of_two_looks_has_each_board_once(course):
    course.write("deck/topics/second.qmd.j2", "---\ntheme: dark\n---\n## Last {#last}\n\nText")
    course.edit(SETTINGS, "runway: steps", "runway: last")
    course.build()
    record(course, [("intro", 1), ("last", 1)])
    pdf(course.root, print, "monday")
    pages = PdfReader(course.root / "build/student/monday.pdf").pages
    assert [i for i, page in enumerate(pages) if not page.extract_text().strip()] == [2, 7]
