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
        (SETTINGS, "reserve: 3", "stopped_at: last", "not in this meeting's deck"),
        (SETTINGS, "reserve: 3", "stopped_at: 6", "has no slide 6: it ends at 5"),
        (SETTINGS, "reserve: 3", "stopped_at: plot\n    skip: [plot]", "skips `plot`"),
        (SETTINGS, "reserve: 3", "skip: [last]", "is not in this meeting"),
        (SETTINGS, "reserve: 3", "skip: [plto]", "Did you mean `plot`?"),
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


def test_a_skipped_slide_leaves_the_deck_the_pacing_the_links_and_the_recap(course):
    course.edit(TOPIC, "[the last step](#steps)", "[the last step](#plot)")
    course.edit(SETTINGS, "runway: steps", "runway: steps\n    skip: [plot, ask]")
    course.edit(SETTINGS, "reserve: 4", "reserve: 4\n    skip: [recap, powers]")
    course.build()
    monday = course.slides("monday")
    assert list(monday) == ["title", "intro", "steps"]
    assert monday["intro"].xpath(".//a") == []
    assert "Planned stop: after slide 2 (intro), at 3 minutes" in notes(monday["title"])
    assert list(course.slides("friday")) == ["title", "intro", "steps", "last"]
    course.edit(SETTINGS, "[plot, ask]", "[intro]")
    course.edit(SETTINGS, "[recap, powers]", "[second]")
    course.build()
    assert list(course.slides("friday")) == ["title", "ask", "steps"]


def test_a_list_of_sources_follows_what_is_skipped(course):
    course.edit(TOPIC, "HIDDEN answer\n:::", "HIDDEN answer\n:::\n\n::: {#refs}\n:::")
    course.edit(SETTINGS, "runway: steps", "skip: [intro]")
    course.build()
    assert course.slides("first")["ask"].find_class("csl-entry")
    assert not course.slides("monday")["ask"].find_class("csl-entry")


def test_a_topics_name_is_its_end_unless_a_slide_was_given_that_id(course):
    course.edit(SETTINGS, "through: ask", "through: first")
    course.edit(TOPIC, "## A derivation {#steps", "## First\n\nText.\n\n## A derivation {#steps")
    course.build()
    assert list(course.slides("friday")) == ["title", "recap", "steps", "powers", "last"]
    course.edit(TOPIC, "## First", "## First {#first}")
    course.build()
    assert list(course.slides("friday")) == ["title", "recap", "first", "steps", "powers", "last"]


def test_a_meetings_own_slides_follow_its_title_and_are_checked_and_counted(course):
    own = "deck/meetings/friday.qmd.j2"
    course.write("deck/meetings/map.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    course.write(own, "## News {minutes=2}\n\n<< stats.count >> pets. ![A map](map.svg)\n")
    course.edit(SETTINGS, "reserve: 4", "reserve: 4\n    stopped_at: 5")
    course.build()
    friday = course.slides("friday", "student")
    assert list(friday) == ["title", "news", "recap", "ask", "steps", "powers", "last"]
    assert friday["news"].find(".//img").get("src").startswith("data:image/svg")
    assert "Stopped: after slide 5 (steps), at 9 minutes" in notes(course.slides("friday")["title"])
    assert "News" not in course.read("build/student/second.html")
    assert 'id="slide-news"' in course.read("build/review/friday.html")
    course.write(own, "## News\n\nIt weighs 17 grams.")
    assert course.refusal("friday").startswith(f"{own}:3:")
    (course.root / own).rename(course.root / "deck/meetings/fryday.qmd")
    assert course.refusal().endswith("no meeting is called `fryday`. Did you mean `friday`?")


def test_own_slides_take_the_look_of_their_meeting(course):
    course.write("deck/topics/second.qmd.j2", "---\ntheme: dark\n---\n## Last {#last}\n\nText")
    course.edit(SETTINGS, "through: ask", "through: first")
    for name in ("monday", "friday"):
        course.write(f"deck/meetings/{name}.qmd", "## News\n\nRoom 12")
    course.build()
    assert course.slides("monday")["news"].find_class("page")
    friday = course.slides("friday")
    assert (
        friday["news"].get("data-look")
        == friday["last"].get("data-look")
        != friday["steps"].get("data-look")
    )


@pytest.mark.parametrize(
    ("number", "opening"), [(1, ["intro"]), (3, ["recap", "plot"]), (5, ["recap", "steps"])]
)
def test_a_stop_can_be_the_number_in_the_footer(course, number, opening):
    course.edit(SETTINGS, "runway: steps", f"runway: steps\n    stopped_at: {number}")
    course.build()
    footers = [
        slide.find_class("page-foot")[0][-1].text for slide in course.slides("monday").values()
    ]
    assert footers == ["1", "2", "3", "4", "5"]
    assert list(course.slides("friday"))[1 : 1 + len(opening)] == opening


def test_the_plan_names_the_slide_that_would_fill_a_meeting(course):
    course.edit(SETTINGS, "minutes: 15", "minutes: 22")
    course.edit(SETTINGS, "minutes: 20", "minutes: 50")
    printed = course.run("plan").stdout
    assert (
        "leaves 8 of its 19 planned minutes unfilled. `through: second/powers` would end at 17–18"
        in printed
    )
    assert "leaves 31 of its 46 planned minutes unfilled.\n" in printed


@pytest.mark.parametrize("stop", ["plot", "news", "recap"])
def test_a_class_that_stops_in_its_opening_covers_nothing(course, stop):
    course.write("deck/meetings/friday.qmd", "## News")
    course.edit(SETTINGS, "runway: steps", "skip: [ask]")
    later = "  - {name: exam, minutes: 9, through: late, skip: [plot]}"
    course.edit(SETTINGS, "through: last", f"through: last\n    stopped_at: {stop}\n{later}")
    course.write("deck/topics/late.qmd", "## End")
    course.build()
    assert "Stopped: in the opening" in notes(course.slides("friday")["title"])
    assert list(course.slides("exam")) == ["title", "recap", "steps", "powers", "last", "end"]
