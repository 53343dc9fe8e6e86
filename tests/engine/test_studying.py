"""What a student does on a phone: search the index, read a page, work a slider, open an answer."""

import pytest

from support import SETTINGS, TOPIC

PHONE = {"width": 390, "height": 844}


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    return page


def visit(page, course, name):
    page.goto((course.root / "build/student" / name).as_uri())


def test_the_search_finds_a_slide_and_leads_to_it_on_the_reading_page(course, phone):
    course.edit(TOPIC, "Only in the topic.", "Café `</script><img src=x onerror=alert()>`")
    course.write("deck/topics/plain.qmd", "## Plain\n\n[Unseen]{.hidden}\n")
    course.edit(SETTINGS, "minutes: 15", "minutes: 15\n    date: Monday 4 May")
    course.build()
    visit(phone, course, "index.html")
    assert "Monday 4 May\nFirst topic: from “We weighed" in phone.inner_text("article")
    counts = dict.fromkeys(["secret", "hidden", "unseen"], "No slides") | {"CAFE img": "1 slide"}
    for query, count in counts.items():
        phone.fill("#query", query)
        assert phone.inner_text("#count") == count
    assert "</script><img src=x" in phone.inner_text("#found")
    phone.fill("#query", "squares")
    phone.tap("#found a")
    phone.wait_for_url("**/read/friday.html#steps")
    assert phone.locator("#steps .katex").first.is_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_slider_works_on_the_reading_page(course, phone):
    visit(phone, course, "read/second.html")
    first = phone.inner_text(".frame.shown .readout")
    control = phone.locator(".slider input")
    box = control.bounding_box()
    control.tap(position={"x": box["width"] - 4, "y": box["height"] / 2})
    assert phone.locator(".frame").last.locator("img").is_visible()
    assert phone.locator(".frame img:visible").count() == 1
    assert phone.inner_text(".frame.shown .readout") != first


def test_a_released_answer_opens_on_a_tap_and_another_is_absent(course, phone):
    course.edit(TOPIC, "Only in the topic.", "It is [so]{.answer}.")
    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_answers: [first]")
    course.build()
    visit(phone, course, "read/first.html")
    mark = "getComputedStyle(document.querySelector('.correct'), '::after').content"
    assert phone.evaluate(mark) == "none"
    for name in ("ask", "aside"):
        assert not phone.locator(f"#{name} .answer").is_visible()
        phone.tap(f"#{name} summary")
        assert phone.locator(f"#{name} .answer").is_visible()
    assert "Correct" in phone.evaluate(mark)
    phone.tap("#intro a[href='#steps']")
    visit(phone, course, "read/monday.html")
    assert phone.locator(".asked, .answer, .correct").count() == 0


def test_a_reading_page_keeps_a_themes_colours_and_what_it_hides_but_not_its_layout(course, phone):
    course.write(
        "deck/topics/own.css", ".reveal .hot { color: red; font-size: 90px } .off { display: none }"
    )
    course.write(
        "deck/topics/plain.qmd",
        "---\ntheme: dark\ncss: own.css\nlang: de\n---\n## One\n\n[Hot]{.hot} [Off]{.off}\n\n"
        '::: {.absolute left=900 style="font-size: 5px"}\nPlaced\n:::\n\n'
        "::: panel-tabset\n### A\n\nFirst\n\n### B\n\nSecond\n:::\n\n"
        "{{< video https://example.org/film.mp4 >}}\n",
    )
    course.build("plain")
    visit(phone, course, "read/plain.html")
    style = "([at, name]) => getComputedStyle(document.querySelector(at))[name]"
    assert phone.evaluate(style, [".hot", "color"]) == "rgb(255, 0, 0)"
    assert phone.evaluate(style, ["#one", "backgroundColor"]) == "rgb(25, 25, 25)"
    assert {phone.evaluate(style, [at, "fontSize"]) for at in (".hot", ".absolute")} == {"18px"}
    shown = "One Hot Placed A First B Second https://example.org/film.mp4"
    assert " ".join(phone.inner_text("#one").split()) == shown
    assert "Alle Vorlesungen" in phone.inner_text("header")


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 720}])
def test_a_students_deck_shows_the_way_on_and_back(course, page, size):
    page.set_viewport_size(size)
    visit(page, course, "monday.html")
    page.wait_for_selector(".reveal.ready", state="attached")
    page.get_by_role("button", name="Next").tap()
    page.wait_for_selector("#intro.present")
    page.get_by_role("link", name="Read as a page").tap()
    page.wait_for_url("**/read/monday.html#intro")
    page.tap("#plot .slide-number")
    page.wait_for_selector(".reveal.ready #plot.present")
    page.get_by_role("link", name="All lectures").tap()
    page.wait_for_url("**/student/index.html")
