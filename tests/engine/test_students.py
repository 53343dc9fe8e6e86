"""The student folder can be uploaded as it is."""

import shutil
from dataclasses import replace

import pytest

from deckproof.document import audience
from deckproof.document.tree import changed
from deckproof.tools import quarto
from support import SCRATCH, SETTINGS, TOPIC, Course

NOTES = [
    "Shown\n::: notes\nSECRET\n:::",
    "- Shown\n::: {.notes}\nSECRET\n:::",
    "Shown\n\n:::notes\nSECRET\n:::  \n",
    "Shown\n\n:::: notes ::::\nSECRET\n::::",
    "Shown\n\n::: notes\n### SECRET heading\n\n---\n\nSECRET\n:::",
    "Shown [text^[SECRET]]{.answer}",
    "Shown\n\n::: {.answer .aside}\nSECRET\n:::",
    "Shown [SECRET]{.notes} [SECRET]{.answer}",
    '<aside class="notes">\nSECRET *and* SECRET\n</aside>\n\nShown',
    'Shown <span class="answer">SECRET</span> <b class="notes">SECRET</b>',
    '<div class="answer">SECRET</div>\n\nShown',
    "Shown\n\n::: notes\n<aside>SECRET</aside>\n\nSECRET\n:::",
    "### SECRET {.answer}\n\nSECRET\n\n#### SECRET\n\nSECRET\n\n### Shown",
    'Shown\n\n::: {.answer .content-visible when-format="revealjs"}\nSECRET\n:::',
    "Shown `SECRET`{.answer}\n\n```{.python .notes}\nSECRET\n```",
    "::: columns\n::: column\nShown\n\n::: notes\nSECRET\n:::\n:::\n:::",
]


def student_files(course):
    files, top = course.shipped(), "build/student/"
    return {name.removeprefix(top): files[name].decode() for name in files if name.startswith(top)}


def test_nothing_private_is_in_any_file(course):
    assert "SECRET note" in course.deck("monday").read_text()
    files = student_files(course)
    decks = [f"{name}.html" for name in ("first", "second", "monday", "friday")]
    assert set(files) == {"index.html", *decks, *(f"read/{deck}" for deck in decks)}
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
    assert {name for name in files if "HIDDEN" in files[name]} == {
        "monday.html",
        "read/monday.html",
    }
    assert "SECRET" not in files["monday.html"]
    course.edit(SETTINGS, "[monday]", "[]")
    course.build()
    assert "HIDDEN" not in "".join(student_files(course).values())


def test_a_takeaway_inside_an_answer_stays_out_of_the_recap(course):
    course.edit(TOPIC, "HIDDEN answer", "::: takeaway\nHIDDEN answer\n:::")
    course.edit(TOPIC, "::: question", "::: {.takeaway .answer}\nHIDDEN\n:::\n::: question")
    course.build()
    assert "HIDDEN" not in "".join(student_files(course).values())


@pytest.fixture(scope="module")
def with_notes(built_once, tmp_path_factory):
    course = Course(shutil.copytree(built_once.root, tmp_path_factory.mktemp("notes") / "course"))
    course.write(SCRATCH, "".join(f"## Way {{#way-{n}}}\n\n{t}\n\n" for n, t in enumerate(NOTES)))
    course.build("scratch")
    return course


@pytest.mark.parametrize("text", NOTES)
def test_notes_are_private_however_they_are_written(with_notes, text):
    slide = f"way-{NOTES.index(text)}"
    assert "SECRET" in with_notes.slides("scratch")[slide].text_content()
    assert "Shown" in with_notes.slides("scratch", "student")[slide].text_content()
    assert "SECRET" not in with_notes.read("build/student/scratch.html")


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
        "{# SECRET with $x$ #}",
        "::: instructor\nSECRET\n:::",
        "    <!-- SECRET -->",
        "$$ x <!-- SECRET --> $$",
        "<!- SECRET -->",
        "<!-- SECRET\n\n## Next {#next minutes=1}\n\n<!-- fine -->",
        "```{.python .answers}\nSECRET\n```",
        "`SECRET`{.note}",
        "[Yes]{.correct",
        "Yes { .correct }",
        "[Yes](.correct)",
        "### Answer {answer}",
        "### Answer {#answer}",
        "<notes>SECRET</notes>",
        '::: {type="notes"}\nSECRET\n:::',
        "：：： notes\nSECRET\n：：：",
        '<div style="display: none">SECRET</div>',
        "::: private\nSECRET\n:::",
        "::: comment\nSECRET\n:::",
        "::: ans\nSECRET\n:::",
        "::: {.fragment .tutor}\nSECRET\n:::",
        '<p class="tutor">SECRET</p>',
        "### SECRET {.solution}",
        ":: notes\nSECRET\n::",
        "    ::: notes\n    SECRET\n    :::",
        "\t::: answer\n\tSECRET\n\t:::",
        '    <aside class="notes">SECRET</aside>',
        "    b. [Yes]{.correct}",
        '<aside class="notes">SECRET',
        '[Shown]{data-notes="SECRET"}',
        '`<p class="notes">SECRET</p>`{=html}',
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
    course.edit(TOPIC, "HIDDEN answer", "Text.[^1]\n\n[^1]: SECRET")
    course.scratch("::: notes\nText.[^1]\n\n[^1]: SECRET\n:::")
    course.build()
    assert "Public." in student_files(course)["first.html"]
    assert "SECRET" not in "".join(student_files(course).values())


@pytest.mark.parametrize("label", ["^a", "the key"])
def test_a_label_defined_in_notes_cannot_be_used_outside(course, label):
    refusal = course.refusal_of(
        f"See [{label}]\n\n::: notes\n[{label}]: https://example.org/SECRET\n\n:::"
    )
    assert refusal.startswith(f"{SCRATCH}:6: this is defined in private text")


def test_unbalanced_notes_stop(course):
    assert "never closed" in course.refusal_of("::: notes\nSECRET\n\n## Next {#next minutes=1}")
    assert "start of a line" in course.refusal_of("Shown\n\n  ::: notes\n  SECRET\n  :::")
    assert course.refusal_of("::: small\nA\n:::\n:::") == f"{SCRATCH}:6: this `:::` closes nothing."


@pytest.mark.parametrize("indent", ["    ", "\t"])
def test_an_indented_answer_in_a_question_stops(course, indent):
    answer = "".join(f"{indent}{line}\n" for line in ("::: answer", "SECRET", ":::"))
    for prompt in ("Why?", "a. One\nb. Other"):
        line = 5 + prompt.count("\n")
        assert course.refusal_of(f"::: question\n{prompt}\n{answer}:::").startswith(
            f"{SCRATCH}:{line}: "
        )


def test_code_that_is_never_closed_cannot_swallow_notes(course):
    refusal = course.refusal_of("```python\nx\n\n::: notes\nSECRET\n:::\n\n```python\ny\n```")
    assert refusal.startswith(f"{SCRATCH}:6: this is inside code")
    shown = "Text\n::: notes\nLike so\n:::\n\n## Next"
    assert course.slide_with(f"```markdown\n{shown}\n```").find(".//code").text_content() == shown


def test_a_class_that_the_theme_styles_builds_unless_it_only_hides(course):
    course.write("deck/theme.css", ".page .nodes { color: navy }\n.tutor { display: none }")
    assert course.slide_with("::: {.nodes}\nA\n:::").find_class("nodes")
    assert "nothing knows the class `tutor`" in course.refusal_of("::: tutor\nSECRET\n:::")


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


@pytest.mark.parametrize(
    "change", [("[monday]", "[]"), ("runway: steps", "runway: steps\n    stopped_at: plot")]
)
def test_withdrawn_answers_go_even_when_another_deck_is_built(course, change):
    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_answers: [monday]")
    course.build()
    course.edit(SETTINGS, *change)
    said = course.build("first")
    assert "HIDDEN" not in "".join(student_files(course).values())
    assert "perhaps out of date or with dead links: `friday`, `second`, build/index.html" in said


def test_quarto_never_gets_private_and_public_text_in_one_document(course, monkeypatch):
    given, rendered = {}, quarto.rendered

    def watched(tools, setup, documents):
        given.update({name: str(blocks) for name, blocks in documents.items()})
        return rendered(tools, setup, documents)

    monkeypatch.setattr(quarto, "rendered", watched)
    shutil.rmtree(course.root / "build")
    course.build()
    holding = {
        word: [name for name in given if word in given[name]] for word in ("SECRET", "HIDDEN")
    }
    assert holding == {"SECRET": ["private-0"], "HIDDEN": ["private-0"]}
    assert "weigh" in given["public-0"]
    assert "weigh" not in given["frame"]


@pytest.mark.parametrize("text", ["::: notes\nTell them no\n:::", "It is [*so*]{.answer}."])
def test_a_build_stops_if_private_text_gets_past_the_rule(course, monkeypatch, text):
    def careless(nodes):
        return changed(nodes, lambda node: [replace(node, classes=[])])

    before = course.shipped()
    monkeypatch.setattr(audience, "for_students", careless)
    assert course.refusal_of(text).startswith(
        f"{SCRATCH}:1: private text of this slide would reach"
    )
    assert course.shipped() == before


def test_private_text_that_is_also_public_is_no_leak(course):
    course.slide_with(
        "Pets *have* weights [@almanac].^[Yes]\n\n::: callout-note\nYes\n:::\n\n"
        "::: notes\nPets have weights\n\n**Note**\n\nYes\n\nPet Society\n:::"
    )
    assert "Pets <em>have</em> weights" in course.deck("scratch", "student").read_text()
