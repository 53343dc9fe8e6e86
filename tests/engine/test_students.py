"""The student folder can be uploaded as it is."""

import shutil

import pytest

from support import SCRATCH, SETTINGS, TOPIC


def student_files(course):
    return {p.name: p.read_text() for p in (course.root / "build/student").iterdir()}


def test_nothing_private_is_in_any_file(course):
    assert "SECRET note" in course.deck("monday").read_text()
    files = student_files(course)
    assert set(files) == {f"{n}.html" for n in ("index", "first", "second", "monday", "friday")}
    for marker in [
        "SECRET",
        "HIDDEN",
        "aim to leave",
        "Planned stop",
        "data-timing=",
        'class="correct"',
    ]:
        assert [name for name, text in files.items() if marker in text] == []
    assert "../" not in files["index.html"]


def test_answers_are_released_deck_by_deck_and_can_be_withdrawn(course):
    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_answers: [monday]")
    course.build()
    files = student_files(course)
    assert [name for name, text in files.items() if "HIDDEN" in text] == ["monday.html"]
    assert "SECRET" not in files["monday.html"]
    course.edit(SETTINGS, "[monday]", "[]")
    course.build()
    assert "HIDDEN" not in "".join(student_files(course).values())


def test_a_takeaway_inside_an_answer_stays_out_of_the_recap(course):
    course.edit(TOPIC, "HIDDEN answer", "::: takeaway\nHIDDEN answer\n:::")
    course.edit(TOPIC, "::: question", "::: {.takeaway .answer}\nHIDDEN\n:::\n::: question")
    course.build()
    assert "HIDDEN" not in "".join(student_files(course).values())


@pytest.mark.parametrize(
    "text",
    [
        "Shown\n::: notes\nSECRET\n:::",
        "- Shown\n::: {.notes}\nSECRET\n:::",
        "Shown\n\n:::notes\nSECRET\n:::  \n",
        "Shown\n\n:::: notes ::::\nSECRET\n::::",
        "Shown\n\n::: notes\n### SECRET heading\n\n---\n\nSECRET\n:::",
        "Shown [text^[SECRET]]{.answer}",
        "Shown\n\n::: {.answer .aside}\nSECRET\n:::",
        "Shown [SECRET]{.notes} [SECRET]{.answer}",
        "::: columns\n::: column\nShown\n\n::: notes\nSECRET\n:::\n:::\n:::",
    ],
)
def test_notes_are_private_however_they_are_written(course, text):
    assert "SECRET" in course.slide_with(text).text_content()
    student = course.deck("scratch", "student").read_text()
    assert "Shown" in student
    assert "SECRET" not in student


@pytest.mark.parametrize(
    "opening",
    [
        "::: note",
        "::: Notes",
        "::: {.speaker-notes}",
        "::: {notes}",
        "::: anwser",
        "::: notes SECRET",
    ],
)
def test_a_near_miss_stops_rather_than_leaks(course, opening):
    assert course.refusal_of(f"{opening}\nSECRET\n:::").startswith(f"{SCRATCH}:3: ")


@pytest.mark.parametrize(
    "text",
    [
        "::: {#notes}\nSECRET\n:::",
        "::: solutions\nSECRET\n:::",
        "::: hidden\nSECRET\n:::",
        "[SECRET]{.note}",
        "[Yes]{.corect}",
        "[Yes] {.correct}",
        "[Yes]{correct}",
        "{# SECRET #}",
        '<aside class="notes">SECRET</aside>',
        "$\\htmlClass{answer}{x}$",
        "## SECRET {#whole minutes=1 .answer}",
    ],
)
def test_other_ways_to_mean_private_stop_too(course, text):
    assert course.refusal_of(text).startswith(f"{SCRATCH}:3: ")


def test_a_ticked_option_stops(course):
    assert "would see this tick" in course.refusal_of("::: question\n- [x] Yes\n- [ ] No\n:::")


def test_footnote_labels_belong_to_their_slide(course):
    course.edit(TOPIC, "Only in the topic.", "Text.[^1]\n\n[^1]: Public.")
    course.scratch("::: notes\nText.[^1]\n\n[^1]: SECRET\n:::")
    course.build()
    assert "Public." in student_files(course)["first.html"]
    assert "SECRET" not in "".join(student_files(course).values())


def test_unbalanced_notes_stop(course):
    assert "never closed" in course.refusal_of("::: notes\nSECRET\n\n## Next {#next minutes=1}")
    assert "start of a line" in course.refusal_of("Shown\n\n  ::: notes\n  SECRET\n  :::")
    assert "closes nothing" in course.refusal_of(":: notes\nSECRET\n:::")


@pytest.mark.parametrize("only", [None, "tuesday"])
def test_a_renamed_deck_leaves_nothing_behind_and_other_files_stay(course, only):
    course.write("build/student/syllabus.html", "mine")
    course.edit(SETTINGS, "name: monday", "name: tuesday")
    course.build(only)
    assert [name for name in course.shipped() if "monday" in name] == []
    assert course.read("build/student/syllabus.html") == "mine"


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize("block", ["notes", "answer"])
def test_a_spare_closing_tag_stops_at_its_line(course, warm, block):
    if not warm:
        shutil.rmtree(course.root / "build")
    course.write("deck/topics/zebra.qmd.j2", "## Z {#z minutes=1}\n\n</div>\n\n::: notes\nA\n:::\n")
    assert course.refusal() == "deck/topics/zebra.qmd.j2:3: this `</div>` closes nothing."
    assert course.refusal_of(f"::: {block}\nOne </div> SECRET\n:::").startswith(f"{SCRATCH}:4: ")


@pytest.mark.parametrize(
    ("deck", "stop", "published"),
    [
        ("monday", "", {"ask"}),
        ("monday", "stopped_at: steps", {"ask", "steps"}),
        ("monday", "stopped_at: plot", set()),
        ("friday", "", {"steps"}),
    ],
)
def test_a_release_covers_only_what_the_meeting_covered(course, deck, stop, published):
    course.edit(
        TOPIC, "Squares expand.\n:::", "Squares expand.\n:::\n\n::: answer\nHIDDEN too\n:::"
    )
    course.edit(SETTINGS, "seed: 3", f"seed: 3\nrelease_answers: [{deck}]")
    course.edit(SETTINGS, "runway: steps", f"runway: steps\n    {stop}")
    course.build()
    slides = course.slides(deck, "student")
    assert {"ask", "steps"} <= set(slides)
    assert {name for name, slide in slides.items() if "HIDDEN" in slide.text_content()} == published
