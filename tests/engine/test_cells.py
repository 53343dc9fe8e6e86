"""A topic's cells run as one task, and slides show what they really gave."""

import pytest

from deckproof.commands.verify import verify
from deckproof.errors import Problem
from deckproof.writers.dom import words
from support import SCRATCH


def cell(code, *options):
    return "\n".join(["```{python}", *(f"#| {option}" for option in options), code, "```\n\n"])


def body(slide):
    return slide.find_class("body")[0]


def test_cells_share_state_and_take_data_and_results_by_name(course):
    slide = course.slide_with(
        cell(
            "total = pets['weight'].sum()\n\n## a comment\nprint(total, stats.count)", "echo: true"
        )
        + cell("%%capture\nprint('gone')")
        + cell("hidden = 1 / 3\nhidden", "include: false")
        + cell("never()", "eval: false", "echo: true")
        + "It is `{python} f'{hidden:.0%}'`, or $w = `{python} total`$, of "
        + "`{python} stats.kinds[3]`."
    )
    assert [code.text_content() for code in slide.iter("code")] == [
        "total = pets['weight'].sum()\n\n## a comment\nprint(total, stats.count)",
        "40.0 4",
        "never()",
    ]
    assert words(body(slide)[-1]) == "It is 33%, or w=40.0, of <b>*x*</b> $5 & $6."
    assert 40.0 in [value for name, value in course.numbers().items() if "scratch-cells" in name]


def test_rich_output(course):
    slide = course.slide_with(
        cell("pets[['weight']].head(2)")
        + cell("%matplotlib inline\npets.plot()", "fig-alt: A line.", "fig-cap: In *kg*.")
        + cell("object()")
        + cell("from IPython.display import Markdown\nMarkdown('**Bold** $x$')")
        + cell("print('- item')", "output: asis", "output-location: fragment")
        + cell("import warnings\nwarnings.warn('unseen')\n1 / 0", "error: true")
    )
    assert [words(td) for td in slide.iter("td")] == ["4.5", "20.0"]
    (image,) = slide.iter("img")
    assert (image.get("alt"), image.get("src")[:18]) == ("A line.", "data:image/svg+xml")
    assert [words(e) for e in body(slide).xpath(".//em | .//strong | .//math")] == [
        "kg",
        "Bold",
        "x",
    ]
    assert words(slide.find_class("fragment")[0].find(".//li")) == "item"
    assert [words(e) for e in slide.iter("pre")] == [
        "<object>",
        "ZeroDivisionError: division by zero",
    ]


def test_cells_are_seeded_watched_and_verified_and_prose_runs_nothing(course):
    course.write("deck/topics/n.txt", "1")
    course.scratch(
        cell("import numpy as np\nprint(open('n.txt').read(), np.random.rand())") + "Words."
    )
    course.build()
    course.edit(SCRATCH, "```{python}", "More words.\n\n```{python}\n#| echo: true")
    assert "Running" not in course.build()
    course.write("deck/topics/n.txt", "2")
    assert "Running cells" in course.build()
    assert words(course.slides("scratch")["scratch"].findall(".//pre")[1]).startswith("2 0.")
    assert verify(course.root, print).startswith("Verified")
    course.edit("build/student/scratch.html", "<code>2 0.", "<code>99 0.")
    with pytest.raises(Problem, match=r"student/scratch\.html: slide scratch: has .*99 0"):
        verify(course.root, print)


def test_cells_in_notes_and_answers_are_private_with_them(course):
    secret = cell("print('SEC' + 'RET')\npets.plot()", "fig-alt: Lines.", "echo: true")
    slide = course.slide_with(
        f"::: notes\n{secret}:::\n\n::: answer\n{secret}`{{python}} 'SEC' + 'RET'`\n:::\n\n"
        + cell("print('SEC' + 'RET')", "classes: answer")
    )
    assert slide.text_content().count("SECRET") == 4
    student = course.slides("scratch", "student")["scratch"]
    assert (words(body(student)), student.findall(".//img")) == ("", [])


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (cell("x = 1") + cell("\ny = 2\nx.nosuch", "echo: true"), 11, "AttributeError"),
        (cell("x = 1\nx = = 2"), 5, "SyntaxError"),
        ("Text\nand `{python} nosuch`", 4, "NameError"),
        (cell("1", "echo: true", "ehco: true"), 5, "Did you mean `echo`?"),
        (cell("pets.plot()"), 3, "`#| fig-alt:`"),
        (cell("1", "fig-cap: All 45 of them"), 4, "the number 45 is typed"),
        (cell("<< stats.count >>"), 3, "not in code"),
    ],
)
def test_a_fault_names_its_line_in_the_topic(course, text, line, message):
    refusal = course.refusal_of(text)
    assert refusal.startswith(f"{SCRATCH}:{line}:")
    assert message in refusal
