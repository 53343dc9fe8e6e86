"""Notes and answers, nested at random among other things, are private or else refused."""

import random
import re
from textwrap import indent

import pytest

from deckproof.cache import FOLDER, Cache
from deckproof.document.making import make_edition
from deckproof.errors import Problem
from support import SCRATCH

PRIVATE = [
    "::: notes\n{}\n:::",
    "::: answer\n{}\n:::",
    ":::: {{.answer .fragment}}\n{}\n::::",
    '::: {{.notes .content-visible when-format="revealjs"}}\n{}\n:::',
    '<aside class="notes">\n{}\n</aside>',
    '<div class="answer">\n{}\n</div>',
]
PUBLIC = [
    "::: small\n{}\n:::",
    "::: question\n{}\n:::",
    "::: takeaway\n{}\n:::",
    "::: aside\n{}\n:::",
    "::: footer\n{}\n:::",
    "::: callout-tip\n{}\n:::",
    "::: columns\n::: column\n{}\n:::\n:::",
    "<div>\n{}\n</div>",
    "<aside>\n{}\n</aside>",
    "<center>\n{}\n</center>",
    "<table><tr><td>\n{}\n</td></tr></table>",
]
INDENTED = [("- ", "  "), ("1. ", "   "), ("> ", "> "), ("    ", "    "), ("\t", "\t")]
LEAVES = [
    "{0}",
    "{0}^[{0}]",
    "*{0}* $x$",
    "### {0}",
    "| {0} |\n|--|\n| {0} |",
    "{0} [SECRET]{{.answer}}",
]
STRAYS = [
    "</div>",
    "<div>",
    "</aside>",
    "<aside>",
    "</section>",
    "<table>",
    "</td>",
    "<b>",
    "<!--",
    "-->",
    "<script>",
    "<textarea>",
    ":::",
    "```",
    "$",
    "</p>",
]


def blocks(draw, word, depth):
    return draw.choice(["\n\n", "\n\n", "\n"]).join(
        block(draw, word, depth) for _ in range(draw.randint(1, 2))
    )


def block(draw, word, depth):
    kind = draw.choice(["private", "private", "public", "public", "indented"]) if depth else "leaf"
    if kind == "private":
        return draw.choice(PRIVATE).format(blocks(draw, "SECRET", depth - 1))
    if kind == "public":
        return draw.choice(PUBLIC).format(blocks(draw, word, depth - 1))
    if kind == "indented":
        first, rest = draw.choice(INDENTED)
        return first + indent(blocks(draw, word, depth - 1), rest, lambda _: True)[len(rest) :]
    return draw.choice(LEAVES).format(word)


def slide(seed):
    draw = random.Random(seed)
    lines = blocks(draw, "Shown", draw.randint(1, 3)).split("\n")
    if draw.random() < 0.4:
        lines.insert(draw.randint(0, len(lines)), draw.choice(STRAYS))
    return "\n".join([f"## Case {{#case-{seed} minutes=1}}\n", *lines, "\n"])


def test_each_is_private_or_refused(course):
    cases = {f"deck/topics/case-{seed}.qmd.j2": slide(seed) for seed in range(200)}
    for file, text in cases.items():
        course.write(file, text)
    with pytest.raises(Problem) as caught:
        make_edition(course.root, Cache(course.root / FOLDER), print)
    refused = set(re.findall(r"(?m)^([^:]+):\d+", str(caught.value)))
    for file in cases:
        (course.root / file).unlink()
    accepted = [text for file, text in cases.items() if file not in refused]
    assert min(len(accepted), len(refused)) > 50

    course.write(SCRATCH, "".join(accepted))
    course.build("scratch")
    assert "SECRET" not in course.deck("scratch", "student").read_text()
    shown = [section.text_content() for section in course.slides("scratch").values()][1:]
    pairs = zip(accepted, shown, strict=True)
    assert [text for text, kept in pairs if text.count("SECRET") != kept.count("SECRET")] == []
