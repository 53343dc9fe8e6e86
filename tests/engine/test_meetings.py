"""Meetings are cut from the topics, and their pacing is computed."""

import pytest

from deckproof.writers.dom import words
from support import SETTINGS, TOPIC


def notes(slide):
    return words(slide.find("aside"))


def test_a_meeting_opens_recaps_and_crosses_topics(course):
    assert list(course.slides("monday")) == ["title", "intro", "plot", "ask", "steps"]
    friday = course.slides("friday")
    assert list(friday) == ["title", "recap", "ask", "steps", "powers", "last"]
    assert words(friday["recap"].find_class("body")[0]) == "Pets have weights."
    assert "The instructor" in words(friday["title"])


def test_pacing_in_the_notes_on_the_clock_and_in_plan(course):
    slides = course.slides("monday")
    assert [slide.get("data-timing") for slide in slides.values()] == [
        "60",
        "120",
        "240",
        "240",
        "120",
    ]
    assert "3–4 min · aim to leave this slide at 6–7 min. Fallback stop" in notes(slides["plot"])
    assert "10–11 min. Planned stop." in notes(slides["ask"])
    printed = " ".join(course.run("plan").stdout.split()).replace("`", "")
    for fact in [
        "Opening 1 1 1 Pets 2–3 5–6 6–7 Questions 4 4 10–11 Runway: Questions 5 2 12–13",
        "Reserve: 3 of the 15 minutes.",
        "Planned stop: after slide 4 (ask), at 10–11 minutes.",
        "Fallback: after slide 3 (plot), at 6–7 minutes.",
    ]:
        assert fact in notes(slides["title"])
        assert fact in printed


def test_stopping_early_replans_and_says_what_fits(course):
    course.edit(SETTINGS, "runway: steps", "runway: steps\n    stopped_at: intro")
    warning = "runs over its 16 planned minutes by 6–7. The last that fits is slide 6 (`steps`)"
    assert warning in course.build()
    assert warning in course.build()
    friday = course.slides("friday")
    assert list(friday) == ["title", "recap", "intro", "plot", "ask", "steps", "powers", "last"]


def test_running_ahead_recaps_what_was_really_covered(course):
    course.edit(SETTINGS, "runway: steps", "runway: last\n    stopped_at: last")
    assert "has nothing left to cover" in course.build()
    friday = course.slides("friday")
    assert list(friday) == ["title", "recap", "last"]
    assert "Squares expand." in words(friday["recap"])


def test_a_link_to_a_slide_outside_the_meeting_becomes_text(course):
    assert course.slides("monday")["intro"].xpath(".//a/@href") == ["#/steps"]
    course.edit(SETTINGS, "    runway: steps\n", "")
    course.build()
    intro = course.slides("monday")["intro"]
    assert intro.xpath(".//a") == []
    assert "; the last step shows" in words(intro)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (SETTINGS, "through: ask", "through: aks", "Did you mean `ask`?"),
        (SETTINGS, "through: ask", "through: aside", "is an extra slide"),
        (SETTINGS, "fallback: plot", "fallback: last", "Name a slide before `through: ask`"),
        (SETTINGS, "runway: steps", "runway: intro", "Name a slide after `through: ask`"),
        (SETTINGS, "through: last", "through: plot", "Name a slide after `ask`"),
        (SETTINGS, "reserve: 4", "stopped_at: intro", "where this meeting began"),
        (SETTINGS, "through: ask", "thruogh: ask", "Did you mean `through`?"),
        (SETTINGS, "reserve: 3", "topic: first", "`topic`. Choose from: date, fallback,"),
        (SETTINGS, "seed: 3", "minute: 3", "`minute`. Choose from: course, date,"),
        (SETTINGS, "minutes: 15", "minutes: soon", "valid number"),
        (SETTINGS, "reserve: 3", "reserve: 30", "less than `minutes: 15`"),
        (SETTINGS, "reserve: 3", "minutes: 3", "already set on line 7"),
        (SETTINGS, "name: friday", "name: First", "already called"),
        (SETTINGS, "name: friday", "name: ../friday", "must be letters"),
        (SETTINGS, "course: Tiny course", "course: Tiny: a course", "not valid YAML"),
        (SETTINGS, "seed: 3", "release_answers: [mondy]", "Did you mean `monday`?"),
        (SETTINGS, "[first, second]", "[first, secnd]", "Did you mean `second`?"),
        (TOPIC, "minutes=3-4", "minutes=4-3", "Write `minutes=3` or `minutes=5-6`"),
        (TOPIC, "minutes=3-4", "minuets=3", "Did you mean `minutes`?"),
        (TOPIC, "title: First", "titel: First", "Did you mean `title`?"),
    ],
)
def test_a_bad_plan_names_the_line_and_the_fix(course, file, old, new, message):
    line = course.edit(file, old, new)
    refusal = course.refusal()
    assert refusal.startswith(f"{file}:{line}: ")
    assert message in refusal


def test_a_link_in_a_recap_leads_to_a_slide_that_the_meeting_has(course):
    course.edit(TOPIC, "Pets have weights.", "[Pets](#plot) have [weights](#steps).")
    course.build()
    assert course.slides("friday")["recap"].xpath(".//a/@href") == ["#/steps"]


def test_settings_text_stays_text(course):
    course.edit(SETTINGS, "The instructor", '"<i>*no*</i> $a$ {{< env HOME >}}"\ndate: 2031-01-02')
    course.build()
    assert "<i>*no*</i> $a$ {{< env HOME >}} · 2031-01-02" in words(
        course.slides("monday")["title"]
    )
    assert "<i>" not in course.read("build/index.html") + course.read("build/student/index.html")


def test_a_recap_takes_marked_takeaways_first_and_then_the_latest(course):
    later = "".join(f"::: takeaway\n{letter}\n:::\n" for letter in "ABCDEF")
    course.edit(TOPIC, "::: takeaway", "::: {.takeaway .recap}")
    course.edit(TOPIC, "::: question", later + "::: question")
    course.build()
    assert (
        words(course.slides("friday")["recap"].find_class("body")[0])
        == "Pets have weights. C D E F"
    )
