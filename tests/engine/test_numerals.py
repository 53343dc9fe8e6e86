"""Typed numbers and false claims stop the build; ordinary prose and math do not."""

import pytest

from support import SCRATCH, TOPIC


@pytest.mark.parametrize(
    ("text", "numeral"),
    [
        ("About 12% said yes.", "12%"),
        ("::: notes\nAbout 12% said yes.\n:::", "12%"),
        ("## The 3 terms {#more minutes=1}", "3"),
        ("| a |\n|--|\n| 0.25 |", "0.25"),
        ("$k = 15$", "15"),
        ("$p = 0.5$", "0.5"),
        ("$p = 1\\%$", "1\\%"),
        ("$n = 1{,}000$", "1{,}000"),
        ("$\\frac{3}{n}$", "3"),
        ("$\\underbrace{x}_{\\text{40 calls}}$", "40"),
        ("$<< stats.count >>0$", "0"),
        ("[It was 45% there, see @almanac]", "45%"),
        ("If n<p in 45 cases and n>p.", "45"),
        ("The training set, Train (1647).", "1647"),
        ("$\\underbrace{a}_{41188}$", "41188"),
        ("On (a, b](45% of cases)", "45%"),
        ("f(x){k=38}", "38"),
        ("|a|b|\n|-|-|\n|https://example.org|37%|", "37%"),
        ("1. One\n2014. That was the year.", "2014"),
        ("Seen.^[In 45 cases.]", "45"),
        ("+---+----+\n| a | b  |\n+===+====+\n| c | d  |\n| e | 45 |\n+---+----+", "45"),
        ("增长率为45。", "45"),
        ("It costs USD500.", "500"),
        ("```\nscore 99.9999\n```", "99.9999"),
        ("We use 10-fold validation.", "10"),
        ("An 80:20 split.", "80"),
        ("In May 12% did.", "12%"),
        ("$\\frac{1}{1647}$", "1647"),
        ("$3 \\times 10^{5}$", "3"),
        ('[A 7]{.literal reason="toy"} and 45', "45"),
        ("Only 1 was left.", "1"),
        ("With k=5 it works.", "5"),
        ("It is 10x faster.", "10"),
        ("It is ½ of that.", "½"),
        ("It costs $5 or $x.", "5"),
        ("41188. That is how many.", "41188"),
        ('<< figure("kinds", alt="Bars for 25 pets") >>', "25"),
        ('![A cat](cat.png){fig-alt="7 cats"}', "7"),
        ('<< "About 12%" >>', "12%"),
        ('<% set share = "12%" %>\n\nAbout << share >>.', "12%"),
        ("<< claim(stats.mostly_happy, 'All 40 are.') >>", "40"),
        ("```{=html}\n<p>About 12% did</p>\n```", "12%"),
        ("::: derivation\n1. $x = 7$ Given.\n:::", "7"),
    ],
)
def test_a_typed_numeral_is_located(course, text, numeral):
    refusal = course.refusal_of(text)
    at = text.index(numeral)
    line, column = 3 + text.count("\n", 0, at), at - text.rfind("\n", 0, at)
    assert refusal.startswith(f"{SCRATCH}:{line}:{column}: the number ")
    assert "<< experiment.field >>" in refusal
    assert "<< literal(" in refusal


def test_all_typed_numerals_are_reported_at_once(course):
    lines = course.refusal_of("First 10, then 10.\n\nAnd 30.").split("\n")
    assert [line.split(" ")[0] for line in lines] == [
        f"{SCRATCH}:{at}:" for at in ("3:7", "3:16", "5:5")
    ]


def test_structure_names_and_small_math_pass(course):
    slide = course.slide_with(
        r"""
1. L2 and L1 penalties, 0–1 loss, 0-1 error, F1, CIFAR-10, a 3D plot, `x[10]`, euribor3m.
2. As in Lecture 3, Breiman (2001), (Hastie et al., 2009) and [@almanac, p. 12].
   Section 2.2, Theorem 1, class 0, Hastie et al., 2009. $\{0,1\}$, $N(0,1)$, $\sqrt[3]{x}$.
3. [A link](https://example.org/2024/10) <https://example.org/7> H~2~O x^3^ m² &#8212;
   Ca^2+^, 用L2正则, [@almanac, pp. 3-4, ch. 2]

::: {.small style="width: 40%"}
$$\frac{1}{2}\sum_{i=1}^{10} x_3^4 + \tfrac12 - 1 \in [0, 1] \\[4pt]
\hspace{2.5em} \color{#2f6b8a} y$$
:::

```python
k = 25
```
<!-- 77 -->
"""
    )
    assert len(slide.findall(".//li")) == 3


def test_dates_times_and_formulas_are_no_results(course):
    text = (
        "HW 3 on §5.3 is due Jan 15 at 11:59 pm, or 3rd March 2027, 2027-03-04, 4/3/2027, 9:30 or "
        "5pm. Fall 2026, the 1970s. $\\frac{1}{3} + \\tfrac14 + 1/16 + 10^{-3}$"
    )
    assert "the 1970s" in course.slide_with(text).text_content()


def test_one_reason_covers_a_span_a_block_or_a_slide(course):
    course.scratch(
        '[Take **3** of $4^5$]{.literal reason="SECRET span"}\n\n'
        '::: {.literal reason="SECRET block"}\n7. $\\frac{6}{8} = 0.75$\n\n```\n9\n```\n\n'
        "::: takeaway\nSo 75%.\n:::\n:::\n\n"
        '## Room 101 {#room minutes=1 literal="SECRET slide"}\n\nBring 30 pens.\n\n'
        "## After {#after minutes=1}\n\nAnd 45."
    )
    (fault,) = course.refusal().split("\n")
    assert fault.startswith(f"{SCRATCH}:23:5: the number 45")
    course.edit(SCRATCH, "And 45", "And so")
    course.build()
    assert course.slides("scratch")["scratch"].xpath(".//div[@class='body']/div[@class='takeaway']")
    assert "SECRET" not in course.deck("scratch", "student").read_text()
    page = course.read("build/review/index.html")
    for numerals, reason in [
        ("3, 4", "span"),
        ("7, 6, 8, 0.75, 9, 75%", "block"),
        ("101, 30", "slide"),
    ]:
        assert f">{numerals}</b> is typed: SECRET {reason}" in page
    assert "say in plain words why" in course.refusal_of("[7]{.literal}")


def test_a_decks_title_may_hold_values_and_literals(course):
    course.edit(TOPIC, "First topic", "Top 5 of << stats.count >> pets")
    assert course.refusal().startswith(f"{TOPIC}:2: the number 5 is typed in a title")
    course.edit(TOPIC, "Top 5", 'Top << literal("5", "a name") >>')
    course.build()
    assert course.slides("first")["title"].xpath(".//h2//@data-number") == ["stats.count"]
    assert "<title>Top 5 of 4 pets</title>" in course.deck("first", "student").read_text()
    assert ">5</b> is typed: a name" in course.read("build/review/index.html")


def test_a_false_claim_is_quoted(course):
    course.edit("data/pets.csv", "4.5,yes", "4.5,no")
    line = course.edit(TOPIC, "Most are", "Most of the << stats.count >> are")
    assert course.refusal() == (
        f"{TOPIC}:{line}: this claim no longer holds, as `stats.mostly_happy` is false: "
        "“Most of the 4 are happy.”"
    )
