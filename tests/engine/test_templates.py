"""Text, math and values arrive on the slide as they were meant."""

import base64
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from deckproof import formats
from deckproof.compute.results.stored import Stored
from deckproof.template import filters, values
from deckproof.template.placeholders import Placeholders
from deckproof.writers.dom import words
from support import SCRATCH

AWKWARD = "<b>*x*</b> $5 & $6"


def body(slide):
    return slide.find_class("body")[0]


def formatted(raw, function, *arguments):
    held, function = Placeholders(), filters.FILTERS.get(function.__name__, function)
    return held.as_text(function(values.Value("a.b", Stored(raw), held), *arguments))


@pytest.mark.parametrize(
    ("raw", "function", "arguments", "text"),
    [
        (41188, str, (), "41,188"),
        (0.112654, formats.pct, (), "11.3%"),
        (0.0143, formats.points, (), "1.4"),
        (-0.001, formats.fixed, (2,), "0.00"),
        (-0.0, formats.plain, (), "0"),
        (-1.5, formats.fixed, (2,), "−1.50"),
        (0.125, formats.fixed, (2,), "0.13"),
        (2.675, formats.fixed, (2,), "2.68"),
        (0.285, formats.pct, (0,), "29%"),
        (671900.4, formats.sig, (2,), "670,000"),
        (0.0999, formats.sig, (2,), "0.10"),
        (0.000012, formats.sci, (2,), "1.2 × 10⁻⁵"),
        (9.99e7, formats.sci, (2,), "1.0 × 10⁸"),
        (2014, formats.plain, (), "2014"),
        (10**30 + 1, formats.plain, (), "1" + "0" * 29 + "1"),
    ],
)
def test_formats(raw, function, arguments, text):
    assert formatted(raw, function, *arguments) == text
    assert function is str or function(raw, *arguments) == text


@given(st.floats(-1e12, 1e12), st.integers(0, 6))
def test_fixed_is_within_half_a_digit_and_never_minus_zero(raw, places):
    text = formatted(raw, formats.fixed, places)
    shown = Decimal(text.replace(",", "").replace("−", "-"))
    assert abs(shown - Decimal(repr(raw))) <= Decimal(1).scaleb(-places) / 2
    assert shown or not text.startswith("−")


def test_braces_reach_quarto_and_slides_survive_a_later_comment(course):
    course.write(
        SCRATCH,
        '## A {#a minutes=1}\n\n$\\frac{{n}}{2}$ {{< meta title >}} `df[["age"]]`\n\n'
        "## B {#b minutes=1}\n\nKept\n\n## C {#c minutes=1}\n\n<# gone #>\n",
    )
    course.build("scratch")
    assert '$\\frac{{n}}{2}$ {{< meta title >}} `df[["age"]]`' in course.read(
        "build/qmd/scratch.qmd"
    )
    slides = course.slides("scratch")
    assert list(slides) == ["title", "a", "b", "c"]
    assert words(body(slides["a"])) == 'n2 Scratch df[["age"]]'


def test_percent_and_commas_inside_math(course):
    slide = course.slide_with("$p = << stats.happy_share | pct >> + << stats.grams >> + q$")
    assert words(body(slide)) == "p=75.0%+40,000+q"
    assert [n.text_content() for n in slide.xpath(".//*[@data-number]")] == ["75.0%", "40,000"]
    commas = slide.xpath(".//span[text()=',']/following-sibling::*[contains(@class, 'mspace')]")
    assert commas == []


def test_a_line_that_starts_with_a_computed_number_is_no_list(course):
    slide = course.slide_with("<< stats.count >>. That is how many.")
    assert words(body(slide).find("p")) == "4. That is how many."


def test_text_from_data_stays_text_everywhere(course):
    kind = "<< stats.kinds[3] >>"
    slide = course.slide_with(
        f"{kind}\n\n| {kind} |\n|--|\n| a |\n\n${kind}$\n\n"
        f'<< figure("kinds", alt="{kind}") >>\n\n<< literal("{{{{< env HOME >}}}} -- 1", "why") >>'
    )
    assert [words(e) for e in body(slide).xpath("./p | .//th")] == [
        *[AWKWARD] * 3,
        "{{< env HOME >}} -- 1",
    ]
    assert slide.xpath(".//b | .//em") == []
    image = slide.find(".//img")
    assert image.get("alt") == AWKWARD
    svg = base64.b64decode(image.get("src").partition(",")[2]).decode()
    label = svg.partition("<!-- &lt;b&gt;*x*&lt;/b&gt; $5 &amp; $6 -->")[2].partition("</g>")[0]
    assert label.count("<use") == len(AWKWARD)  # a glyph for each character, so none became math


def test_headings_in_code_and_notes_start_no_slide(course):
    course.scratch("```\n## not a slide\n:::\n```\n\n::: notes\n## nor this {#x minutes=9}\n:::")
    course.build("scratch")
    slides = course.slides("scratch")
    assert list(slides) == ["title", "scratch"]
    assert "takes 1 min" in words(slides["title"])
    assert "nor this" in words(slides["scratch"].find("aside"))


def test_loops_make_tables_and_claims_keep_their_line_break(course):
    slide = course.slide_with(
        "| Power |\n|--|\n<% for frame in dice.frames %>\n| << frame.power >> |\n<% endfor %>\n\n"
        "<% call claim(stats.mostly_happy) %>One.<% endcall %>\nTwo.\n\nThree."
    )
    assert [words(cell) for cell in slide.iter("td")] == ["1", "2", "3", "4"]
    assert [words(p) for p in body(slide).findall("p")] == ["One. Two.", "Three."]


def test_includes_images_citations_and_macros(course):
    course.write("deck/part.j2", "Shared << dice.sides >>.\n")
    course.write("deck/images/a b.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    slide = course.slide_with(
        '<% include "deck/part.j2" %>\n![A blank](<../images/a b.svg>)\n\n'
        "[@almanac] $\\blue \\begin{aligned}[t] x \\end{aligned}$"
    )
    assert "Shared 6." in words(slide)
    assert words(body(slide)).endswith("(Pet Society 2020) Bx")
    assert slide.find(".//img").get("src").startswith("data:image/svg+xml;base64,")
    assert "The Almanac" in course.read("build/student/index.html")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<< stats.cuont >>", "has no field `cuont`. Did you mean `count`?"),
        ("<< stat.count >>", "no experiment `stat`. Did you mean `stats`?"),
        ("<< stats.nothing >>", "`stats.nothing` is None"),
        ("<< stats.undefined | fixed(1) >>", "`stats.undefined` is nan"),
        ("<< stats.mean >>", "is a float, so say how to write it"),
        ("<< stats.mean | fixd(1) >>", "Did you mean `fixed`?"),
        ("<< stats.kinds[9] >>", "has 4 items"),
        ("<< stats.count + >>", "unexpected"),
        ("<< stats.count * 3 >>", "the number 3 is typed, in `stats.count * 3`"),
        ("<< (stats.count + 2 * 2) * 2 >>", "the number 4 is typed"),
        ("<< stats.count - stats.mean | fixed(1) >>", "a format goes last"),
        ("<< stats.kinds[0] + 'x' >>", "only numbers"),
        ("<< stats.count / (stats.count - stats.count) >>", "division by zero"),
        ("<< claim(stats.count < 2, 'Few.') >>", "as `stats.count < 2` is false"),
        ("<< stats.kinds[:, 0] >>", "along two axes"),
        ("$<< literal('\\htmlData{number=a.b}{7}', 'x') >>$", "only the build may mark"),
        ("<< table(stats.count) >>", "takes a DataFrame"),
        ("<< source('grms') >>", "Did you mean `grams`?"),
        ("<< stats.mean | round >>", "To round it"),
        ("<< stats.mean | int >>", "To round it"),
        ("<< '%.1f' | format(stats.mean) >>", "To round it"),
        ("$<< 1 + 1 >>$", "typed or calculated in the template"),
        ("<< stats.kinds | length >>", "typed or calculated in the template"),
        ("<< claim(true, 'Yes.') >>", "needs a true-or-false field"),
        ("<< claim(stats.count > 3, 'Yes.') >>", "the number 3 is typed"),
        ("<< claim(stats.mostly_hapy, 'Yes.') >>", "Did you mean `mostly_happy`?"),
        ("<< literal('7') >>", "say why this number is typed"),
        ("<< figure('knids', alt='Bars') >>", "Did you mean `kinds`?"),
        ("<< figure('kinds') >>", 'add `alt="…"`'),
        ("`<< stats.count >>`", "not in code"),
        ('[two]{data-number="stats.count"}', "only the build may mark"),
        ("$\\frac{1}$", "bad TeX"),
        ("$\\href{x}{y}$", "bad TeX"),
        ("$ \\alpha $", "TeX is outside math"),
        ("![A cat](cat.png)", "there is no file deck/topics/cat.png"),
        ("![A cat](../../outside.png)", "under deck/"),
        ("![](cat.png)", "needs alt text"),
        ("[back](#scrtach)", "Did you mean `scratch`?"),
        ("See @fig-one.", "nothing in this topic has the label `fig-one`"),
        ("See [@nobody].", "no source `nobody`"),
        ("## Again {#scratch minutes=1}", "already used at deck/topics/scratch.qmd.j2:1"),
        ("```{r}\nx\n```", "R cells are not supported"),
        ("```{r setup}\nx\n\ny\n```", "R cells are not supported"),
        ("{{< include other.qmd >}}", "no file deck/topics/other.qmd to include"),
        ("{{< env HOME >}}", "no single value `HOME` in _environment"),
        ("{{< fa star >}}", "there is no shortcode `fa`"),
        ("{{ stats.count }}", "templates here use `<< value >>`"),
        ("When n << m it's fine.", "<% raw %>"),
        ("<< stats.mean | fixed(1) | replace('.', ',') >>", "cannot change a number"),
        ("Text.[^far]", "this footnote is not defined"),
        ("\\(x\\)", "TeX is outside math"),
        ("<!-- open", "never closed"),
    ],
)
def test_a_fault_names_its_line_and_spares_the_last_build(course, text, message):
    before = course.shipped()
    refusal = course.refusal_of(text)
    assert refusal.startswith(f"{SCRATCH}:3:")
    assert message in refusal
    assert course.shipped() == before


def test_lines_stay_true_after_loops_figures_and_comments(course):
    refusal = course.refusal_of(
        "<% for frame in dice.frames %>\n- << frame.power >>\n<% endfor %>\n<# a\nb #>\n"
        '<< figure("kinds",\n alt="Bars") >>\n\n$$\nx +\n\\nosuch\n$$'
    )
    assert refusal.startswith(f"{SCRATCH}:13: bad TeX")


def test_text_can_be_filtered_compared_and_zipped(course):
    slide = course.slide_with(
        "<% for kind, frame in zip(stats.kinds[:3] | sort, dice.frames) if kind != 'dog' %>"
        "<< kind | replace('c', 'b') | title >> << frame.power >>. <% endfor %>"
    )
    assert words(body(slide)) == "Bat 1. Bat 2."


def test_arithmetic_and_comparisons_are_traced_to_their_inputs(course):
    slide = course.slide_with(
        "<< (1 - stats.happy_share) | pct(0) >>, "
        "$<< (stats.grams / stats.count / 1000) | fixed(0) >>$, "
        "<< -(dice.sides - stats.count) ** 2 >>. "
        "<< claim(stats.happy_share > literal('60%', 'a clear majority'), 'Most are.') >>"
    )
    assert words(body(slide)) == "25%, 10, 4. Most are."
    names = [
        "1 - stats.happy_share",
        "(stats.grams / stats.count) / 1000",
        "(-(dice.sides - stats.count)) ** 2",
    ]
    assert slide.xpath(".//@data-number") == names
    course.build()
    assert [course.numbers()[name] for name in names] == [0.25, 10, 4]
    review = words(
        html.fromstring(course.read("build/review/scratch.html")).get_element_by_id("slide-scratch")
    )
    for fact in [
        "stats.grams = 40000",
        "stats.happy_share > 0.6",
        "60% is typed: a clear majority",
    ]:
        assert fact in review


def test_tables_come_from_results_cell_by_cell(course):
    course.experiments("""
        @experiment
        def summary(pets):
            frame = pets.assign(year=[2019, 2020, 2020, 2021], share=[1 / 3, None, 0.5, 0.25])
            frame["big"] = pets.weight * 1000
            by_year = frame.groupby(["year", "happy"]).weight.mean()
            return {"rows": frame, "by_year": by_year, "ks": {5: 1e-7}}
    """)
    slide = course.slide_with(
        "<< table(summary.rows, {'year': 'plain', 'share': 'pct(0)'}, labels={'big': '*Grams*'}) >>"
        "<< table(summary.by_year) >><< table(summary.ks) >>"
    )
    rows, by_year, ks = (
        [[words(c) for c in row] for row in t.iter("tr")] for t in slide.iter("table")
    )
    assert rows[0] == ["kind", "weight", "happy", "year", "share", "Grams"]
    assert rows[2] == ["dog", "20.0", "no", "2020", "–", "20,000"]
    assert rows[4][0] == AWKWARD
    assert by_year[:2] == [["year", "happy", "weight"], ["2019", "yes", "4.5"]]
    assert ks == [["", "value"], ["5", "1.00 × 10⁻⁷"]]
    assert course.numbers()["summary.rows.share.0"] == 1 / 3
    assert "Did you mean `share`?" in course.refusal_of(
        "<< table(summary.rows, {'shar': 'pct'}) >>"
    )


def test_source_shows_the_function_as_it_now_is(course):
    for factor in ("1000", "1000  # {{< env HOME >}} ```"):
        course.write(
            "figures/units.py", f"def grams(kilograms):\n    return kilograms * {factor}\n"
        )
        code = course.slide_with('<< source("grams") >>').find(".//code")
        assert code.text_content() == course.read("figures/units.py").strip()


def test_a_negative_base_is_bracketed(course):
    course.edit("figures/dice.py", "SIDES = 6", "SIDES = -3")
    assert words(body(course.slide_with("$<< dice.sides >>^2$"))) == "(−3)2"


def test_options_run_into_the_prompt_are_noticed(course):
    refusal = course.refusal_of("::: question\nWhich?\na. One\nb. Other\n:::")
    assert refusal == f"{SCRATCH}:5: put a blank line before the first option."


def test_a_number_dropped_by_a_table_is_noticed(course):
    assert "was lost" in course.refusal_of("| a |\n|--|\n| b | << stats.count >> |")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("figures/units.py", "* 1000", "* nosuch", "NameError"),
        ("figures/units.py", "* 1000", "* * 1", "SyntaxError"),
        ("figures/weights.py", "def stats(pets)", "def stats(pet)", "Did you mean `pets`?"),
        ("figures/weights.py", "def stats(pets)", "def stats(stats)", "need each other"),
        ("figures/pictures.py", 'color="teal"', 'colour="teal"', "in the plot `kinds`"),
        ("figures/style.mplstyle", "font.size", "font.sise", "font.sise"),
        ("deck/macros.tex", "{B}}", "{B}}\\nosuch", "bad TeX"),
        ("deck/macros.tex", "{B}", "{12}", "the number 12 is typed"),
        ("deck/theme.css", "#fbfaf7", "url(paper.png)", "there is no file deck/paper.png"),
    ],
)
def test_a_fault_outside_a_topic_names_its_line(course, file, old, new, message):
    before, line = course.shipped(), course.edit(file, old, new)
    done = course.run("build")
    assert done.returncode == 1
    assert done.stderr.startswith(f"error: {file}:{line}:")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert course.shipped() == before


def test_a_sliders_frames_must_match_and_keep_their_axes(course):
    course.edit("figures/pictures.py", "in dice.frames", "in dice.frames[1:]")
    assert "draws 3 frames" in course.refusal()
    course.edit("figures/pictures.py", "ylim=(0, 1)", "ylim=(0, frame.power)")
    assert "the axes move in frame 2" in course.refusal()


def test_a_character_that_no_font_has_stops_and_names_the_setting(course):
    course.edit("data/pets.csv", "dog", "犬")
    assert "the character '犬'. Add an installed one that has to `font.family`" in course.refusal()


def test_a_broken_module_stops_only_the_source_that_it_holds(course):
    course.write("figures/later.py", "def unfinished():\n    return (\n")
    assert "def grams" in course.slide_with('<< source("grams") >>').text_content()
    assert course.refusal_of('<< source("unfinished") >>').startswith("figures/later.py:2: ")
