"""A plain Quarto deck builds as it is, and gains a student copy, meetings and `verify`."""

import re
import shutil
from urllib.parse import unquote

import pytest

from deckproof.commands.verify import verify
from deckproof.course.folder import Course as Folder
from deckproof.errors import Problem
from deckproof.writers.dom import words
from support import SETTINGS, Course

DECK = "deck/topics/week 1/Aula é.qmd"
NAME = "Aula-é"


@pytest.fixture
def plain(tmp_path):
    course = Course(tmp_path / "course")
    course.write(SETTINGS, "")
    return course


def topics(course):
    return {name: topic.file for name, topic in Folder(course.root).topics.items()}


def test_which_files_are_topics_and_what_they_are_called(plain):
    files = {
        "a/slides.qmd": "",
        "b/slides.qmd": "",
        "c/index.qmd": "",
        "_part.qmd": "",
        "page.qmd": "---\nformat: html\n---",
        "site/_quarto.yml": "project: {type: website, render: ['*.qmd', '!old/']}\nformat: html",
        "site/about.qmd": "",
        "site/old/checked.qmd.j2": "",
        "site/v1.2.qmd": "---\nformat: {html: default, clean-revealjs: default}\n---",
        "site/old/talk.qmd": "---\nformat: revealjs\n---",
    }
    for name, text in files.items():
        plain.write(f"deck/topics/{name}", text)
    assert list(topics(plain)) == ["a-slides", "b-slides", "c", "checked", "v1-2"]
    plain.write("deck/topics/a/slides.qmd.j2", "")
    with pytest.raises(Problem, match="would both be called `a-slides`"):
        topics(plain)


def test_options_add_up_and_a_profile_for_slides_is_found(plain):
    plain.write(SETTINGS, "format: {footer: Course, lang: no, smaller: true, css: all.css}")
    plain.write("deck/all.css", "")
    plain.write("deck/topics/_quarto.yml", "profile: {default: web}\nfooter: Project\nauthor: A")
    plain.write("deck/topics/_quarto-web.yml", "format: html\nauthor: Web")
    plain.write("deck/topics/_quarto-talk.yml", "format: {revealjs: {width: 900}}\nwidth: 1")
    plain.write("deck/topics/in/_metadata.yaml", "execute: {echo: True}\nsmaller: false")
    plain.write("deck/topics/in/one.qmd", "\ufeff---\r\ntitle: 1.10\r\ncss: [own.css]\r\n---\r\n")
    assert Folder(plain.root).topics["one"].options.values == {
        "footer": "Project",
        "lang": "no",
        "smaller": False,
        "css": ["../../all.css", "own.css"],
        "author": "A",
        "width": 900,
        "echo": True,
        "title": "1.10",
    }


def test_typed_numerals_are_counted_and_listed_until_the_topic_is_renamed(plain):
    text = (
        "---\ntitle: T\nformat: revealjs\n---\n\n## One\n\nWe saw 37% of 120.\n\n## Two\n\n$k=45$\n"
    )
    plain.write("deck/topics/other.qmd", "## A\n\n[Back](<week 1/Aula é.qmd#two>)")
    plain.write(DECK, text + "\n<!-- 99 -->\n\nOn Jan 15, `{python} 6 * 7` came.")
    plain.build()
    said = verify(plain.root, print)
    assert said.startswith("Verified: 1 number,")
    assert "Unchecked: 3 typed numerals in 2 plain topics" in said
    assert unquote(plain.slides("other")["a"].find(".//a").get("href")) == f"{NAME}.html#two"
    review = plain.read(f"build/review/{NAME}.html")
    assert (
        review.index("We saw 37% of 120.") < review.index('id="slide-two"') < review.index("k=45")
    )
    assert not (plain.root / "data/results").exists()
    (plain.root / DECK).rename(plain.root / f"{DECK}.j2")
    assert plain.refusal().count("the number") == 3
    plain.write(
        f"{DECK}.j2", text.replace("## One", '## One {literal="made up"}').replace("45", "n")
    )
    plain.build()
    assert list(plain.slides(NAME)) == ["title-slide", "one", "two"]
    assert not plain.slides(NAME)["one"].find_class("page")


def test_nothing_private_reaches_students(plain):
    plain.write("deck/topics/week 1/SECRET.svg", "<svg/>")
    plain.write(
        DECK,
        "---\ntitle: T\ntoc: true\ntitle-slide-attributes: {data-notes: SECRET}\n---\n\n"
        '## One [SECRET]{.answer} {data-notes="SECRET"}\nText\n'
        "::: notes\nSECRET ![](SECRET.svg)\n:::\n\n"
        '</div></section><b>\n\n<aside class="notes">SECRET</aside>\n\n<!-- SECRET -->\n\n'
        "<style>/* SECRET */ b { color: red }</style>\n\n"
        '## SECRET {visibility="hidden"}\n\nSECRET\n\n## Two\n\n::: content-hidden\nSECRET\n:::\n\n'
        "::: answer\n```{python}\nprint('SEC' + 'RET')\n```\n:::\n",
    )
    plain.build()
    assert plain.read(f"build/instructor/{NAME}.html").count("SECRET") >= 6
    for name, content in plain.shipped().items():
        assert b"secret" not in content.lower() or not name.startswith("build/student")
    assert not plain.slides(NAME, "student")["two"].findall(".//b")


@pytest.mark.parametrize(
    "text",
    [
        "- Item\n\n:: notes\nWords\n::",
        "    ::: notes\n    Words\n    :::",
        "::: notes\nWords\n\n## Next",
        "[Words] {.answer}",
        '<section data-visibility="hidden">Words</section>',
        '::: {.callout-tip title="[Words]{.answer}"}\nA\n:::',
        '---\nfooter: "[Words]{.notes}"\n---',
        '```{=html}\n<p>Public</p><aside class="notes">Words</aside>\n```',
    ],
)
def test_notes_that_would_show_stop_even_a_plain_topic(plain, text):
    plain.write(DECK, f"## One\n\n{text}\n")
    assert plain.refusal().startswith(f"{DECK}:")
    assert not plain.deck(NAME, "student").exists()


def test_what_quarto_lets_pass_is_left_to_check(has_browser, plain):
    faults = {
        "![](gone.png)": "there is no file",
        "$\\nosuch$": "bad TeX",
        "See @fig-none.": "nothing in this topic has the label",
        "{{< var none >}}": "no single value `none`",
        "<center>Open": "never closed in its block",
        "::: fragment\nOpen": "this block is never closed",
    }
    slides = (
        f"## Slide {letter}\n\n{text}\n\n" for letter, text in zip("abcdef", faults, strict=True)
    )
    plain.write(DECK, "".join(slides) + "## Last\n\nWords.\n")
    assert "faults that Quarto lets pass" in plain.build()
    assert len(plain.slides(NAME)) == 7
    lines = plain.run("check").stderr.split("\n")
    for index, message in enumerate(faults.values()):
        assert [n for n in lines if n.startswith(f"{DECK}:{4 * index + 3}:") and message in n]


def test_all_failing_cells_are_reported_and_each_cell_keeps_its_own_output(plain):
    plain.write("deck/topics/a.qmd", "## A\n\n```{python}\nx = 1\n1 / 0\n```\n")
    plain.write("deck/topics/b.qmd", "## B\n\n```{r}\n1\n```\n")
    first, second = plain.refusal().split("\n")
    assert first.startswith("deck/topics/a.qmd:5: ZeroDivisionError")
    assert second.startswith("deck/topics/b.qmd:3: R cells")
    (plain.root / "deck/topics/b.qmd").unlink()
    cells = "".join(f"## {n}\n\n```{{python}}\n{n}\n```\n\n" for n in ("'x'", "'y'", "'z'"))
    plain.write("deck/topics/a.qmd", f"::: {{.smaller #end}}\nFirst\n:::\n\n{cells}smaller end\n")
    plain.build()
    assert [words(s.find(".//pre")) for s in list(plain.slides("a").values())[1:]] == [
        "'x'",
        "'y'",
        "'z'",
    ]


def test_every_file_that_a_deck_draws_on_is_followed(plain):
    files = {
        "_quarto.yml": "format: {revealjs: {theme: [default, a.scss], css: a.css}}\nfooter: OLD",
        "_variables.yml": "room: OLD",
        "_environment": "PYTHONPATH=lib",
        "lib/helper.py": "WORD = 'OLD'",
        "a.scss": "/*-- scss:rules --*/\n.scss-OLD { color: red }",
        "a.css": ".css-OLD { color: red }",
        "_part.qmd": "Part OLD",
        "head.html": '<meta name="OLD">',
        "a.bib": "@book{one, title={OLD}, year={2000}}",
        "_extensions/own/_extension.yml": "title: Own\ncontributes: {shortcodes: [own.lua]}",
        "_extensions/own/own.lua": "return {own = function() return 'OLD' end}",
        "a.qmd": "---\ninclude-in-header: head.html\nbibliography: a.bib\n---\n\n## A\n\n"
        "{{< var room >}} {{< own >}} @one\n\n{{< include _part.qmd >}}\n\n"
        "```{python}\nfrom helper import WORD\nWORD\n```\n",
    }
    for name, text in files.items():
        plain.write(f"deck/topics/{name}", text)
    plain.build()
    assert plain.build().startswith("Nothing has changed")
    for name in (name for name, text in files.items() if "OLD" in text):
        before = plain.read("build/student/a.html").count("NEWER")
        plain.edit(f"deck/topics/{name}", "OLD", "NEWER")
        said = plain.build()
        assert plain.read("build/student/a.html").count("NEWER") > before, name
        assert ("Running cells" in said) == name.endswith(".py")
        assert "Rendering" not in said or not name.endswith("css")
    warm = plain.shipped()
    shutil.rmtree(plain.root / "build")
    plain.build()
    assert plain.shipped() == warm
    assert sorted(p.name for p in (plain.root / "deck/topics").iterdir()) == sorted(
        {name.partition("/")[0] for name in files}
    )


def test_private_text_from_filters_templates_and_cells_is_held_back(plain):
    files = {
        "speaker.lua": 'function Div(d) d.classes = d.classes:map(require("helper")) return d end',
        "helper.lua": 'return function(name) return name == "speaker" and "notes" or name end',
        "after.html": '<!-- SECRET --><aside class="notes">SECRET</aside>',
        "title-slide.html": '<section>$title$<aside class="notes">SECRET 1</aside></section>',
        "_set.qmd": "---\nhide-a: true\n---\n",
        "_extensions/own/_extension.yml": "title: Own\ncontributes:\n  formats:\n"
        "    revealjs: {hide-b: true, slide-level: 3}",
        "a.qmd": "---\ntitle: T\nformat: own-revealjs\nfilters: [speaker.lua]\n"
        "include-after-body: after.html\ntemplate-partials: [title-slide.html]\n---\n\n"
        "{{< include _set.qmd >}}\n\n### One\n\nShown\n\n::: speaker\nSECRET 2\n:::\n\n"
        "> ::: notes\n> SECRET 3\n> :::\n\n```{python .answer}\n!echo SECRET 4\n```\n\n"
        "```{mermaid}\n%%| classes: answer\nflowchart LR\n  A[SECRET 5]\n```\n\n"
        "```{mermaid}\nflowchart LR\n%% SECRET\n  A\n```\n\n"
        + "".join(f'::: {{.content-hidden when-meta="hide-{n}"}}\nSECRET\n:::\n\n' for n in "abc")
        + "### Gone {.content-hidden}\n\nSECRET\n\n### Two\n\n---\nhide-c: true\n---\n",
    }
    for name, text in files.items():
        plain.write(f"deck/topics/{name}", text)
    plain.build()
    assert list(plain.slides("a", "student")) == ["title-slide", "one", "two"]
    assert "Shown" in words(plain.slides("a", "student")["one"])
    assert "SECRET" not in plain.read("build/student/a.html")
    assert sorted(re.findall(r"SECRET ?(\d?)", plain.read("build/instructor/a.html"))) == [*"12345"]
    plain.edit("deck/topics/helper.lua", '"notes"', '"answer"')
    assert "cannot be held back" in plain.refusal()


def test_a_numbered_table_outlasts_the_image_beside_it(plain):
    plain.write("deck/topics/s.svg", "<svg/>")
    table = "| A |\n|---|\n| Cell |\n\n: Cap {#tbl-a}"
    plain.write("deck/topics/a.qmd", f"## A\n\n{table}\n\n![Pic](s.svg){{#fig-a}}")
    plain.build()
    assert "Table 1: Cap A Cell Figure 1: Pic" in words(plain.slides("a")["a"])


def test_parts_and_stubs_and_what_an_option_may_say(plain, monkeypatch):
    monkeypatch.setenv("OWN", "SECRET")
    files = {
        "_variables.yaml": "room: Hall A",
        "_parked/exam.qmd.j2": "## SECRET",
        "solution.qmd": "SECRET",
        "stub.qmd": "---\ntitle: To come\n---\n",
        "a.qmd": '---\nfooter: "{{< env OWN >}}"\nmargin: .1\n---\n\n'
        '::: {data-notes="SECRET"}\n## {{< var room >}}\n\n'
        '[A]{.fragment data-notes="SECRET"}\n:::\n\n'
        "::: answer\n{{< include solution.qmd >}}\n:::\n",
        "b.qmd.j2": "---\ntitle: \"<< 'b' | upper >><# SECRET #>\"\ntheme: simple\n---\n\n## B\n",
    }
    for name, text in files.items():
        plain.write(f"deck/topics/{name}", text)
    plain.build()
    assert list(topics(plain)) == ["a", "b", "stub"]
    for name, content in plain.shipped().items():
        assert b"SECRET" not in content or not name.startswith("build/student")
    plain.edit("deck/topics/_variables.yaml", "Hall A", "Hall 75%")
    plain.build()
    assert list(plain.slides("a")) == ["hall-75"]
    plain.edit("deck/topics/b.qmd.j2", "<# SECRET #>", " {{< var room >}}")
    assert "the number 75% is typed" in plain.refusal()


def test_a_recap_finds_its_picture_from_another_folder(plain):
    meetings = "- {name: mon, minutes: 9, through: a}\n- {name: wed, minutes: 9, through: b}"
    plain.write(SETTINGS, f"meetings:\n{meetings}")
    plain.write("deck/topics/one/a.qmd", "## A\n\n::: takeaway\nSee ![It](<a b.svg>).\n:::\n")
    plain.write("deck/topics/two/b.qmd", "## B\n")
    for folder in ("one", "two"):
        plain.write(f"deck/topics/{folder}/a b.svg", f'<svg id="{folder}"/>')
    plain.build()
    shown = [plain.slides("wed")[name].find(".//img").get("src") for name in ("recap", "a")]
    assert shown[0] == shown[1]
