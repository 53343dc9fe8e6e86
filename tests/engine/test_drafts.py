"""One deck needs only what it uses, and a draft stops nothing but itself."""

import shutil

import pytest

from deckproof.commands.verify import verify
from support import SETTINGS, TOPIC

LATE = "deck/topics/late.qmd.j2"
FAILING = """
@experiment
def unready():
    raise RuntimeError("not yet")

@experiment
def after(unready):
    return unready

@plot
def sketch():
    raise RuntimeError("no idea")
"""


def with_a_late_meeting(course, front, body):
    course.write(LATE, f"---\n{front}\n---\n## Late {{#late-end}}\n\nUNFINISHED\n\n{body}\n")
    course.edit(
        SETTINGS, "through: last", "through: last\n  - {name: exam, minutes: 9, through: late-end}"
    )


@pytest.mark.parametrize(
    ("front", "body"),
    [
        ("", "TODO depth 3"),
        ("", "<% if %>"),
        ("", "::: notes"),
        ("", "<< after >>"),
        ("", '<< figure("sketch", alt="A sketch") >>'),
        ("", "```{python}\nunready\n```"),
        ("", "```{python}\nlost.head()\n```"),
        ("", "![Gone](gone.png)"),
        ("", "```{dot}\ndigraph {\n```"),
        ("title: a: b", ""),
        ("slide-level: many", ""),
        ("bibliography: gone.bib", ""),
        ("logo: gone.png", ""),
        ("", "<< unfinished.a >>"),
        ("", "<< mistyped.a >>"),
    ],
)
def test_a_broken_draft_stops_only_a_build_of_itself(course, front, body):
    if "after" in body or "sketch" in body or "unready" in body:
        course.experiments(FAILING if "sketch" not in body else FAILING[FAILING.index("@plot") :])
    if "after" not in body and "unready" in body:
        course.edit("figures/more.py", "@experiment\ndef after", "def after")
    if "unfinished" in body:
        course.experiments("@experiment\ndef unfinished(undeclared):\n    return {'a': 1}")
    if "mistyped" in body:
        course.experiments("@experiment\ndef mistyped(:")
    if "lost" in body:
        course.write("data/datasets.yml", course.read("data/datasets.yml") + "lost: {file: no.csv}")
    with_a_late_meeting(course, f"draft: true\n{front}", body)
    # The rest is still built. A diagram fails in Quarto, so there the edit must need Quarto too.
    if "{dot}" in body:
        course.edit(TOPIC, "Only in the topic.", "Edited.")
    else:
        course.write("deck/theme.css", course.read("deck/theme.css") + '.a { content: "Edited." }')
    said = course.build()
    assert "Left out the draft `late`, which has faults." in said
    assert "`exam` lacks the slides of a draft" in said
    assert b"Edited." in course.shipped()["build/student/first.html"]
    assert [name for name, text in course.shipped().items() if b"UNFINISHED" in text] == []
    assert course.refusal("late")


def test_a_sound_draft_is_the_instructors_alone(course):
    with_a_late_meeting(
        course, "draft: true\nfooter: UNFINISHED too", "::: takeaway\nUNFINISHED\n:::"
    )
    course.edit(SETTINGS, "[first, second]", "[first, late, second]")
    course.edit(SETTINGS, "through: last\n", "through: late\n")
    course.edit(SETTINGS, "through: late-end", "through: second")
    course.build()
    assert "late-end" in course.slides("friday")
    assert "UNFINISHED" in course.slides("exam")["recap"].text_content()
    assert list(course.slides("friday", "student")) == ["title", "recap", "ask", "steps"]
    assert list(course.slides("exam", "student")) == ["title", "recap", "powers", "last"]
    files = {name: text for name, text in course.shipped().items() if "/student/" in name}
    assert [name for name in files if b"UNFINISHED" in files[name] or "late" in name] == []
    assert "Verified" in verify(course.root, print)


@pytest.mark.parametrize("line", ["draft: yes", 'draft: "true"', "Draft: true", "drafts: true"])
def test_a_near_miss_of_draft_stops_even_a_plain_topic(course, line):
    course.write("deck/topics/late.qmd", f"---\n{line}\n---\n## Late")
    assert course.refusal().startswith("deck/topics/late.qmd:2: ")


@pytest.mark.parametrize("value", ["", "fryday", "second"])
def test_publish_through_must_name_a_meeting(course, value):
    line = course.edit(SETTINGS, "seed: 3", f"publish_through: {value}")
    assert course.refusal().startswith(f"{SETTINGS}:{line}: ")


def test_a_meeting_is_built_from_its_own_topics_and_as_the_whole_build_makes_it(course):
    whole = {copy: course.deck("friday", copy).read_bytes() for copy in ("instructor", "student")}
    course.experiments("@experiment\ndef unready():\n    open('ran', 'w')\n    return {'a': 1}")
    with_a_late_meeting(course, "title: Late", "TODO depth 3, and << unready.a >>")
    shutil.rmtree(course.root / "build")
    course.build("friday")
    assert {copy: course.deck("friday", copy).read_bytes() for copy in whole} == whole
    assert not (course.root / "ran").exists()
    assert course.refusal("exam").startswith(f"{LATE}:8:")
    assert course.refusal().startswith(f"{LATE}:8:")


def test_a_fault_stops_the_meetings_that_show_or_recall_its_topic_and_no_others(course):
    with_a_late_meeting(course, "title: Late", "")
    course.edit(SETTINGS, "through: ask", "through: first")
    line = course.edit(TOPIC, "Only in the topic.", "<% if %>")
    course.build("exam")
    assert list(course.slides("exam")) == ["title", "last", "late-end"]
    assert course.refusal("friday").startswith(f"{TOPIC}:{line}")


@pytest.mark.parametrize(
    "start",
    [b"<!-- To do -->\n---\ndraft: true\n---", b"---\ndraft: true", b"---\ndraft: true\n---\n\xe9"],
)
def test_a_draft_stays_one_when_its_front_matter_cannot_be_read(course, start):
    course.write("deck/topics/late.qmd", start + b"\n## UNFINISHED")
    assert "Left out the draft `late`, which has faults. deck/topics/late.qmd:" in course.build()
    assert [name for name in course.shipped() if "late" in name] == []


def test_an_id_that_is_shared_never_moves_a_stop_later(course):
    course.write("deck/topics/late.qmd", "## Back {#first}\n\n## Last")
    course.edit(SETTINGS, "through: ask", "through: first")
    assert "Write `first/` for the topic, or `late/first`" in course.refusal()
    course.write("deck/topics/late.qmd", "---\ndraft: true\n---\n## Back {#first}\n\n## Last")
    course.edit(
        SETTINGS, "through: last", "through: last\n  - {name: exam, minutes: 9, through: late/soon}"
    )
    course.build()
    assert list(course.slides("friday"))[-1] == "last"
    course.edit(SETTINGS, "[first, second]", "[first, late, second]")
    assert "Write `late/last` or `second/last`" in course.refusal()


def test_a_typo_in_the_topic_being_taught_withdraws_nothing(course):
    course.edit(SETTINGS, "seed: 3", "seed: 3\npublish_through: monday")
    course.build()
    before = set(course.shipped())
    course.edit(TOPIC, "Only in the topic.", "<% if %>")
    course.build("second")
    assert set(course.shipped()) == before


def test_an_announcement_is_published_though_its_meeting_has_only_a_draft(course):
    course.edit(TOPIC, "title: First topic", "draft: true\nfooter: UNFINISHED")
    course.write("deck/meetings/monday.qmd", "## Quiz on Friday")
    course.build()
    assert list(course.slides("monday", "student")) == ["title-slide", "quiz-on-friday"]
    assert "UNFINISHED" not in course.read("build/student/monday.html")


def test_the_index_credits_only_the_data_behind_what_students_see(course):
    course.write(
        "data/datasets.yml",
        course.read("data/datasets.yml") + "more: {file: pets.csv, citation: LATER}",
    )
    course.edit(TOPIC, "Squares expand.\n:::", "Squares expand.\n:::\n\n`{python} len(more)`")
    course.edit(SETTINGS, "seed: 3", "seed: 3\npublish_through: monday")
    course.build()
    assert "LATER" not in course.read("build/student/index.html")
    course.edit(SETTINGS, "publish_through: monday", "publish_through: friday")
    course.build()
    assert "LATER" in course.read("build/student/index.html")
