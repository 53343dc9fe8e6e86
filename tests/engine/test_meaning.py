"""No text changes its meaning on the way to a slide, and each fault is named where it opens."""

import pytest

from deckproof.tools.pandoc import citation_keys
from deckproof.writers.dom import words
from support import SCRATCH, SETTINGS, TOPIC


def shown(course, text):
    return words(course.slide_with(text).find_class("body")[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("When n<k and m>k holds", "read as the HTML tag `<k>`"),
        ("When n<p and m>k holds", "read as the HTML tag `<p>`"),
        ("The mean E[y](x) of it", "leads nowhere"),
        ("On [a, b](45% of cases)", "leads nowhere"),
        ("$<< stats.count >>% + x$", "starts a comment"),
        ("$<< stats.count >>-$<< stats.count >>", "For money"),
        ("Price ($) against cost ($)", "For money"),
        (r"\[ a = b \]", "outside math"),
        ("$$ a = b", "never closed"),
        ("[HCl]: an acid", "defines a link"),
        ("::: panel-tabset\nLost\n\n### Tab\n:::", "before a tabset's first heading"),
        ("*<% call claim(stats.mostly_happy) %>Most* are<% endcall %>", "must end in the"),
    ],
)
def test_what_would_be_misread_stops(course, text, message):
    refusal = course.refusal_of(text)
    assert refusal.startswith(f"{SCRATCH}:3:")
    assert message in refusal


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("| a | b |\n|--|--|\n| $P(A|B)$ | `|` |\n| P(A|B) | lost |", 6, "more cells"),
        ("a" + " " * 20 + "b\n" + "-" * 20 + " --\n<< stats.count >>    cm", 5, "shift"),
        (
            "+-"
            + "-" * 18
            + "+\n| a"
            + " " * 17
            + "|\n+="
            + "=" * 18
            + "+\n| << stats.count >> |\n+-"
            + "-" * 18
            + "+",
            6,
            "",
        ),
    ],
)
def test_a_table_never_moves_or_drops_a_cell(course, text, line, message):
    refusal = course.refusal_of(text)
    assert refusal.startswith(f"{SCRATCH}:{line}:")
    assert message in refusal


def test_signs_that_are_escaped_or_stand_alone_stay_as_typed(course):
    text = r"When n\<k and m>k, n < k, \{#a} and \\alpha \n (x) hold on (a, b] and \[a, b](c)."
    assert (
        shown(course, text)
        == r"When n<k and m>k, n < k, {#a} and \alpha \n (x) hold on (a, b] and [a, b](c)."
    )


def test_macros_are_read_as_latex_reads_them(course):
    course.write(
        "deck/macros.tex",
        "\\newcommand{\\blue}{b}\n\\newcommand*{\\R}{\\mathbb{R}} % the reals\n\n"
        "    \\DeclareMathOperator{\\tr}{tr}\n\\newcommand{\\norm}[2][p]{\n  |#2|_{#1}\n}\n",
    )
    assert (
        shown(course, r"$\theta^* \in \R$, $\tr A$, $\norm{x} \norm[q]{y}$")
        == "θ∗∈R, trA, ∣x∣p∣y∣q"
    )


def test_tex_in_a_string_stays_tex(course):
    text = (
        r"""$<< literal("100 \times 4/5", "toy") >>$; $<< literal("10^{-3}", "toy") >>$; """
        r"""$<< literal("30 min", "toy") >>$; """
        r"""<< claim(stats.mostly_happy, "$\theta \ne \xi + \\beta$") >>"""
    )
    slide = course.slide_with(text)
    assert (
        words(slide.find_class("body")[0]).replace("\u0338", "").replace("≠", "=")
        == "100×4/5; 10−3; 30 min; θ=ξ+β"
    )
    assert len(slide.findall(".//msup")) == 1


def test_alt_text_works_in_a_link_and_with_any_brackets(course):
    course.write("deck/a.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    slide = course.slide_with(
        "[![A blank](../a.svg)](https://example.org)\n\n"
        '<< figure("kinds", alt="On (a, b], $\\theta$") >>'
    )
    assert [image.get("alt") for image in slide.iter("img")] == ["A blank", "On (a, b], θ"]
    assert slide.find(".//a/img") is not None


def test_alt_text_from_data_is_never_run_as_a_shortcode(course):
    course.edit("data/pets.csv", "dog", "{{< env HOME >}}")
    image = course.slide_with('<< figure("kinds", alt="<< stats.kinds[1] >>") >>').find(".//img")
    assert image.get("alt").replace("\u2060", "") == "{{< env HOME >}}"


def test_a_link_may_be_defined_by_label(course):
    slide = course.slide_with("See [the site].\n\n[the site]: https://example.org/2024")
    assert slide.xpath(".//a/@href") == ["https://example.org/2024"]


def test_the_references_are_what_the_deck_cites(course):
    entries = "".join(f"@book{{{key}, title = {{On {key}}}}}\n" for key in ("cats", "dogs"))
    course.write("deck/sources.bib", course.read("deck/sources.bib") + entries)
    course.scratch(
        "[@cats]\n\n::: notes\n[@dogs]\n:::\n\n## Sources {#end minutes=1}\n\n::: {#refs}\n:::"
    )
    course.build()
    listed = {
        copy: [
            words(e).lower() for e in course.slides("scratch", copy)["end"].find_class("csl-entry")
        ]
        for copy in ("student", "instructor")
    }
    assert listed == {
        "student": ["on cats. n.d."],
        "instructor": ["on cats. n.d.", "on dogs. n.d."],
    }


def test_a_topic_as_people_type_it_reads_like_a_clean_one(course):
    course.write(
        SCRATCH,
        "## A {#a minutes=1\u00a0block=“The start”} <!-- later -->\n- One\n"
        "  ## B {#b minutes=1}\nText\n## C {#c minutes=1}\n```python\nx\n## a comment\n```",
    )
    course.build("scratch")
    slides = course.slides("scratch")
    assert list(slides) == ["title", "a", "b", "c"]
    assert slides["c"].find(".//code").text_content() == "x\n## a comment"


LATER = (
    "\n\nIt's << stats.count >>.\n\n<% call claim(stats.mostly_happy) %>So.<% endcall %>\n\n"
    "<# fine #>\n\n::: small\nA\n:::\n"
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<% call claim(stats.mostly_happy) %>Most are.", "End it with `<% endcall %>`"),
        ("<% for frame in dice.frames %>\n<% if frame.key %><% endif %>", "`<% endfor %>`"),
        ("<% if stats.mostly_happy %>", "`<% endif %>`"),
        ("<% endfor %>", "closes nothing"),
        ("<# open", "needs its `#>`"),
        ("<< stats.count >", "needs its `>>`"),
        ("<< stats.count > pets' weights", "`<<`"),
        ('<< figure("kinds", alt="Bars) >>', "`<<`"),
        ("<% set x = stats.count >", "needs its `%>`"),
        ("::: small", "never closed"),
        ("<div>", "never closed"),
    ],
)
def test_what_is_left_open_is_named_where_it_opens(course, text, message):
    first = course.refusal_of(text + LATER).split("\n")[0]
    assert first.startswith(f"{SCRATCH}:3:")
    assert message in first


FAULTS = [
    "About 12% did.",
    "<< stats.cuont >>",
    "<< stat.count >>",
    "<< stats.mean >>",
    "<< stats.mean | fixd(1) >>",
    "<< stats.count + >>",
    "<< stats.count >",
    '<< figure("knids", alt="Bars") >>',
    "<% call claim(stats.count) %>So.<% endcall %>",
    "<% for x in stats.count %>a<% endfor %>",
    r"$\nosuch$",
    r"\alpha",
    "![A cat](cat.png)",
    "[back](#nowhere)",
    "[@nobody]",
    "[SECRET]{.note}",
    "</div>",
]


def test_one_build_reports_every_fault(course):
    course.scratch("\n\n".join(FAULTS * 2))
    elsewhere = [
        f"{SETTINGS}:{course.edit(SETTINGS, 'through: ask', 'through: aks')}",
        f"{TOPIC}:{course.edit(TOPIC, 'minutes=3-4', 'minutes=soon')}",
    ]
    places = [":".join(line.split(":")[:2]) for line in course.refusal().split("\n")]
    assert places == elsewhere + [f"{SCRATCH}:{3 + 2 * n}" for n in range(34)]


def test_sources_in_yaml_may_be_in_either_style():
    text = "references:\n- id: a1\n- {id: 'b:2', type: book}\n- {type: book, id: c3}\n"
    assert citation_keys(None, text, "sources.yml") == ["a1", "b:2", "c3"]
