"""Each deck in tests/parity has the slides, the words and the images that Quarto gives it."""

import os
import shutil
import subprocess
import sys
from functools import partial

import pytest

from deckproof.tools.install import find_tools
from deckproof.writers.dom import parsed
from support import REPOSITORY, SETTINGS, Course
from windows import eventually

DECKS = {
    path.stem: path.relative_to(REPOSITORY / "tests/parity").with_suffix(".html")
    for path in sorted((REPOSITORY / "tests/parity").rglob("[!_]*.qmd"))
}


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("ours"))
    shutil.copytree(REPOSITORY / "tests/parity", course.root / "deck/topics")
    course.write(SETTINGS, "")
    course.said = course.build()
    return course


@pytest.fixture(scope="module")
def quartos(tmp_path_factory):
    folder = shutil.copytree(REPOSITORY / "tests/parity", tmp_path_factory.mktemp("bare") / "site")
    tools = find_tools(print)
    variables = os.environ | tools.environment | {"QUARTO_PYTHON": sys.executable}
    done = subprocess.run([tools.quarto, "render"], cwd=folder, env=variables, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return folder


def slides(file):
    """Quarto leaves math as TeX, so formulas are counted and not read."""
    found = []
    for slide in parsed(file.read_bytes()).xpath("//div[@class='slides']//section[@id or @class]"):
        for unseen in slide.xpath(".//aside[@class='notes'] | .//style | .//script"):
            unseen.drop_tree()
        formulas = slide.find_class("math")
        for formula in formulas:
            formula.drop_tree()
        found.append(
            {
                "title": slide.xpath("normalize-space((.//h1 | .//h2)[1])"),
                "words": "".join(slide.text_content().split()),
                "images": len(slide.findall(".//img")),
                "formulas": len(formulas),
                "steps": len(slide.find_class("fragment")),
                "ground": slide.get("data-background-color"),
                "is below another": slide.getparent().tag == "section" and "levels" in file.name,
            }
        )
    return found


@pytest.mark.parametrize("name", DECKS)
def test_the_slides_are_quartos(ours, quartos, name):
    expected = slides(quartos / DECKS[name])
    assert len(expected) > 1
    assert slides(ours.deck(name, "student")) == expected
    assert slides(ours.deck(name)) == expected


def test_only_missing_alt_text_is_found(ours):
    assert "Plain topics have 2 faults" in ours.said


@pytest.mark.parametrize("name", ["blocks", "images", "options"])
def test_the_look_is_quartos_to_the_pixel(browser, ours, quartos, name):
    def opened(file):
        page = context.new_page()
        page.goto(file.as_uri())
        page.wait_for_selector(".reveal.ready", state="attached")
        page.add_style_tag(content="* { transition: none !important } .progress { opacity: 0 }")
        page.add_style_tag(content=".ways { display: none !important }")
        return page

    def screenshot(page, index):
        page.evaluate("(index) => Reveal.slide(index, 0, 99)", index)
        page.evaluate("Promise.allSettled([...document.images].map((i) => i.decode()))")
        page.evaluate("document.fonts.ready.then(() => Reveal.layout())")
        return page.screenshot()

    def look_alike(index):
        return screenshot(one, index) == screenshot(other, index)

    with browser.new_context(viewport={"width": 960, "height": 540}) as context:
        one, other = opened(ours.deck(name, "student")), opened(quartos / DECKS[name])
        (count,) = {page.evaluate("Reveal.getTotalSlides()") for page in (one, other)}
        for index in range(count):  # nothing tells when a background has loaded
            eventually(partial(look_alike, index), f"slide {index} looks the same")
