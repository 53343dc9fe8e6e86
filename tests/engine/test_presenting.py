"""The decks, driven in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect


@pytest.fixture
def show(page, built_once, tmp_path):
    """Opens a deck that lies alone in an empty folder."""

    def show(deck, slide, copy="instructor"):
        alone = shutil.copy(built_once.deck(deck, copy), tmp_path / "alone.html")
        page.goto(f"{alone.as_uri()}#/{slide}")
        page.wait_for_selector(".reveal.ready", state="attached")
        return page.locator(f"section#{slide}")

    return show


@pytest.mark.parametrize("copy", ["instructor", "student"])
def test_math_and_figures_show_offline(page, show, copy):
    slide = show("first", "intro", copy)
    expect(slide.locator(".page .katex-html").first).to_be_visible()
    assert slide.locator(".page math").count() == 2
    page.wait_for_function(
        "[...document.fonts].some(f => f.family == 'KaTeX_Math' && f.status == 'loaded')"
    )
    assert page.evaluate("document.images[0].naturalWidth") == 720
    assert "user-scalable" not in page.locator("meta[name=viewport]").get_attribute("content")


def test_the_speaker_window_has_notes_math_and_a_pacing_clock(page, show):
    show("monday", "intro")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    notes = speaker.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("aim to leave this slide at 3 min", timeout=30_000)
    expect(notes.locator(".katex-html")).to_have_text("k=6")
    expect(notes.locator(".katex-mathml")).to_have_css("width", "1px")  # heard, not seen twice
    expect(notes.locator(".katex")).to_have_css("font-family", re.compile("KaTeX_Main"))
    expect(speaker.locator(".clocks .left")).to_contain_text("2:")
    speaker.keyboard.press("ArrowRight")
    expect(page.locator("section#plot")).to_have_class(re.compile("present"))


def test_an_answer_waits_for_a_click(page, show):
    slide = show("first", "ask")
    right = slide.locator("li").nth(1)
    mark = "item => getComputedStyle(item, '::after').content"
    expect(slide.locator(".answer")).to_be_hidden()
    assert right.evaluate(mark) == "none"
    page.keyboard.press("PageDown")
    expect(slide.locator(".answer")).to_be_visible()
    assert right.evaluate(mark) == '"Correct"'


def test_a_derivation_steps_both_ways_and_its_equals_signs_stay_put(page, show):
    slide = show("first", "steps")
    signs = (
        "s => [...s.querySelectorAll('.right .mrel')].map(e => e.getBoundingClientRect().toJSON())"
    )
    start = slide.evaluate(signs)
    assert len(start) == 3
    assert len({sign["x"] for sign in start}) == 1
    for key, lines in [("ArrowRight", 2), ("ArrowRight", 3), ("ArrowLeft", 2), ("ArrowLeft", 1)]:
        page.keyboard.press(key)
        expect(slide.locator(".step:visible")).to_have_count(lines)
        assert slide.evaluate(signs) == start


def test_a_slider_follows_mouse_touch_and_keys_without_turning_the_slide(page, show):
    slide = show("second", "powers")
    control, readout = page.get_by_role("slider", name="Power"), slide.locator(".readout:visible")
    box = control.bounding_box()
    left, right, y = box["x"] + 4, box["x"] + box["width"] - 4, box["y"] + box["height"] / 2
    page.mouse.move(left, y)
    page.mouse.down()
    page.mouse.move(right, y, steps=4)
    page.mouse.up()
    expect(readout).to_have_text("The power is 4.")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    expect(control).to_have_attribute("aria-valuetext", "The power is 3.")
    touch = page.context.new_cdp_session(page)
    for kind, x in [("Start", left + (right - left) * 2 / 3), ("Move", left + 99), ("Move", left)]:
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(readout).to_have_text("The power is 1.")
    assert page.evaluate("Reveal.getCurrentSlide().id") == "powers"


def test_a_clicker_steps_through_the_key_frames(page, show):
    readout = show("second", "powers").locator(".readout:visible")
    page.get_by_role("slider").focus()
    for key, power in [("PageDown", 3), ("PageDown", 4), ("PageUp", 3), ("PageDown", 4)]:
        page.keyboard.press(key)
        expect(readout).to_have_text(f"The power is {power}.")
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getCurrentSlide().id") == "last"


def test_one_key_traces_the_numbers(page, show):
    number = show("first", "intro").locator(".page [data-number='stats.mean']")
    number.hover()
    expect(page.locator("#origin")).to_be_hidden()
    page.keyboard.press("t")
    expect(number).to_have_css("outline-style", "solid")
    page.mouse.move(0, 0)
    number.hover()
    expect(page.locator("#origin")).to_have_text(
        "stats.mean = 10.0 Computed by stats at figures/weights.py:21, from pets"
    )
