"""The preview follows each save in place, settles on what a build gives, and never gets stuck."""

import re
import sys
import threading
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from deckproof.cache import FOLDER, Cache
from deckproof.document.making import Order, make_edition
from deckproof.preview.draft import Draft
from deckproof.preview.merge import merged
from support import SCRATCH, SETTINGS, TOPIC

expect.set_options(timeout=60_000)
SECOND = "deck/topics/second.qmd.j2"
# Each slide as the browser has it, less what reveal keeps of where the deck stands.
SLIDES = """() => [...document.querySelectorAll(".slides section")].map((slide) => {
  const copy = slide.cloneNode(true);
  copy.querySelectorAll(".ink").forEach((ink) => ink.remove());
  for (const each of [copy, ...copy.querySelectorAll(".fragment")]) {
    each.classList.remove("past", "present", "future", "visible", "current-fragment");
    ["data-opened", "data-fragment-index"].forEach((name) => each.removeAttribute(name));
  }
  return [copy.id, copy.className, copy.dataset.timing, copy.dataset.print, copy.innerHTML];
})"""


class Preview:
    def __init__(self, server, page):
        self.address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        self.page, self.lines = page, []
        self.slide, self.banner = page.locator("section.present"), page.get_by_role("alert")
        self.work = page.locator("#deckproof-work")
        threading.Thread(target=self.lines.extend, args=(server.stdout,), daemon=True).start()

    def open(self, path):
        self.page.goto(self.address + path)
        self.page.wait_for_selector(".reveal.ready", state="attached", timeout=60_000)
        self.page.evaluate("window.isSamePage = true")

    def wait_until_said(self, text, times=1):
        deadline = time.monotonic() + 60
        while sum(text in line for line in self.lines) < times:
            assert time.monotonic() < deadline, self.lines
            self.page.wait_for_timeout(50)


@contextmanager
def served(course, page, *arguments):
    with course.start("serve", *arguments, "--port", "0") as server:
        try:
            yield Preview(server, page)
        finally:
            page.goto("about:blank")
            server.terminate()


def test_it_follows_saves_of_every_kind_and_writes_nothing(page, course):
    before = course.shipped()
    with served(course, page, "first", "--no-open") as preview:
        preview.open("#/intro")
        slide, banner = preview.slide, preview.banner
        course.edit(TOPIC, "Only in the topic.", "About 12% here.")
        expect(slide).to_contain_text("About 12% here.")  # it has gone to that slide
        expect(banner).to_contain_text("the number 12% is typed")
        course.edit(TOPIC, "About 12% here.", "<< stats.gram >>")
        expect(banner).to_contain_text("Did you mean `grams`?")
        preview.wait_until_said("Did you mean `grams`?")
        course.edit(TOPIC, "stats.gram ", "stats.grams ")
        expect(slide).to_contain_text("40,000")
        expect(banner).to_be_hidden()
        course.edit("figures/units.py", "1000", "2000")
        expect(slide).to_contain_text("80,000")
        course.edit(TOPIC, "<< stats.grams >>\n", "Long.\n\n" * 30)
        expect(page.locator("#deckproof-overflow")).to_contain_text("under the footer")
        course.edit(TOPIC, "Long.\n\n" * 30, "Short.\n")
        expect(page.locator("#deckproof-overflow")).to_be_hidden()
        assert page.evaluate("window.isSamePage")
        course.edit("deck/theme.css", "--paper: #fbfaf7", "--paper: #ffff00")
        expect(slide.locator(".page")).to_have_css("background-color", "rgb(255, 255, 0)")
        course.edit(SECOND, "dice.draw", "dice.drew")  # which no page shows
        preview.wait_until_said("Did you mean `draw`?")
        for path in ["deck/course.yml", "%2e%2e%2fdata/pets.csv", ".made", "qmd/_support/a.lua"]:
            assert page.request.get(preview.address + path).status == 404
        assert page.request.get(preview.address, headers={"Host": "example.org"}).status == 403
    assert course.shipped() == before


def test_the_settled_preview_equals_the_build(page, course):
    with served(course, page, "--no-open") as preview:
        preview.open("instructor/friday.html#/powers")
        page.locator("#powers input").fill("2")
        course.edit(SECOND, "The power is", "Its $p^2$ power is")
        expect(page.locator("#powers .frame.shown")).to_contain_text("power is 3")
        expect(page.locator("#powers .frame.shown .katex")).to_be_visible()
        course.edit(TOPIC, "Expand.", "Multiply *out*.")
        course.edit("figures/pictures.py", "(0, 0.5, 1)", "(0, 0.4, 1)")
        course.edit(SECOND, "minutes=5", "minutes=6")
        course.edit(SECOND, "We drew", "::: callout-note\nMind.\n:::\n\nWe drew")
        expect(page.locator("#last .callout")).to_be_attached()
        expect(preview.work).to_be_hidden()
        assert page.evaluate("window.isSamePage")
        page.evaluate("Reveal.slide(0)")
        settled = page.evaluate(SLIDES)
        course.build()
        for path in ["instructor/friday.html", "student/first.html", "review/second.html"]:
            built = (course.root / "build" / path).read_bytes()
            page.goto(preview.address + path)
            page.wait_for_function("!document.querySelector('#deckproof-work').textContent")
            expect(page.get_by_text("There is no draft")).to_be_hidden()
            assert page.request.get(preview.address + path).body().startswith(built)
    page.goto(course.deck("friday").as_uri())
    page.wait_for_selector(".reveal.ready", state="attached")
    for was, built in zip(settled, page.evaluate(SLIDES), strict=True):
        unturned = (re.sub(r' (shown|aria-valuetext="[^"]*")', "", s[4]) for s in (was, built))
        assert was[:4] == built[:4] and len(set(unturned)) == 1


def test_a_new_save_cancels_an_endless_run(page, course):
    with served(course, page, "first", "--no-open") as preview:
        preview.open("#/intro")
        course.edit(
            "figures/units.py",
            "    return",
            "    print('Looping', flush=True)\n    while True: pass\n    return",
        )
        preview.wait_until_said("Looping")
        expect(preview.work).to_contain_text("Running experiments")
        course.write("figures/units.py", "def grams(kilograms): return kilograms * 3000")
        expect(preview.slide).to_contain_text("120,000")
        expect(preview.work).to_be_hidden()


def test_a_cell_that_writes_a_file_does_not_cancel_itself_and_comes_as_a_notebook(page, course):
    cell = "import time; open('made.py', 'w').write('#'); time.sleep(0.5); print('Done')"
    course.write("deck/topics/plain.qmd", f"## Cell\n\n```{{python}}\n{cell}\n```\n")
    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_notebooks: [plain]")
    with served(course, page, "plain", "--no-open") as preview:
        preview.open("")
        expect(preview.slide).to_contain_text("Done")
        expect(preview.work).to_be_hidden()
        assert "made.py" in page.request.get(f"{preview.address}student/plain.ipynb").text()


def test_a_deck_that_is_renamed_says_so_and_comes_back(page, course):
    with served(course, page, "--no-open") as preview:
        preview.open("instructor/monday.html#/plot")
        course.edit(SETTINGS, "name: monday", "name: mondays")
        expect(preview.banner).to_contain_text(
            "no deck is called `monday`. Did you mean `mondays`?"
        )
        expect(page.get_by_role("link", name="The front page")).to_be_visible()
        course.edit(SETTINGS, "name: mondays", "name: monday")
        expect(preview.slide).to_have_id("plot")
        expect(preview.banner).to_be_hidden()


def test_a_slide_that_is_renamed_or_deleted_gives_way_to_the_nearest(page, course):
    with served(course, page, "first", "--no-open") as preview:
        preview.open("#/aside")
        course.edit(TOPIC, "{#aside ", "{#beside ")
        expect(preview.slide).to_have_id("beside")
        course.edit(TOPIC, "## An aside {#beside minutes=9 .extra}\n\nOnly in the topic.\n", "")
        expect(preview.slide).to_have_id("steps")


def test_a_slide_that_needs_a_reload_gets_one_when_it_has_settled(page, course):
    file, loads = "deck/topics/plain.qmd", []
    tabs = "## Tabs\n\n::: panel-tabset\n### A\nIn the tab\n:::\n"
    course.write(file, f'## Red {{style="color: red"}}\n\nText\n\n{tabs}')
    with served(course, page, "plain", "--no-open") as preview:
        preview.open("#/red")
        page.on("request", lambda each: each.is_navigation_request() and loads.append(each))
        course.edit(file, ' {style="color: red"}', "")
        expect(preview.slide).not_to_have_css("color", "rgb(255, 0, 0)")
        course.edit(file, "In the tab", "On the tab")
        expect(preview.slide).to_contain_text("On the tab")
        expect(preview.work).to_be_hidden()
        assert len(loads) == 1


def test_mending_the_data_cancels_a_run_too(page, course):
    wait = "print('Looping', flush=True); __import__('time').sleep(1)"
    loop = f"    while pets['weight'].min() < 0: {wait}"
    course.edit("figures/weights.py", "    share =", f"{loop}\n    share =")
    with served(course, page, "first", "--no-open") as preview:
        preview.open("#/intro")
        course.edit("data/pets.csv", "dog,20", "dog,-20")
        preview.wait_until_said("Looping")
        course.edit("data/pets.csv", "dog,-20", "dog,30")
        expect(preview.slide).to_contain_text("50,000")


def test_it_opens_the_browser(page, course, monkeypatch):
    course.write("browser.py", "import sys; print('Opened', sys.argv[1], flush=True)")
    monkeypatch.setenv("BROWSER", f"{sys.executable} {course.root / 'browser.py'} %s")
    with served(course, page, "first") as preview:
        preview.wait_until_said(f"Opened {preview.address}")


PLAIN = """---
title: Plain
---

## Start

- One *word*
- Two, see @fig-dot

::: callout-tip
## Its own title
Mind the gap.
:::

## Dot

```{python}
#| label: fig-dot
#| fig-cap: A dot
import matplotlib.pyplot as plt
plt.plot([1], "o")
print("Drawn")
```

Under the cell.
"""


@pytest.fixture
def drafted(course):
    course.write("deck/topics/plain.qmd", PLAIN)
    course.scratch(
        "<% set mean = stats.count %><% set mean = stats.mean %>\n\n## Later {#later}\n\nIt is so."
    )

    def edition(name):
        return make_edition(course.root, Cache(course.root / FOLDER), print, Order([name]))

    return lambda name: (Draft(name, edition(name), print), edition)


def words_of(draft, name):
    sections = draft.shown(f"build/instructor/{name}.html").sections.items()
    texts = {id: s.html.partition('<aside class="notes">')[0] for id, s in sections}
    return {
        id: " ".join(re.sub(r"<(?!img)[^>]*>|<img.*?src=|(?<=png).*?>", " ", t).split())
        for id, t in texts.items()
    }


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        (
            "first",
            [("They weigh", "All told, they **weigh**"), ("w = ", "w_i = "), ("A cat", "A rat")],
        ),
        ("first", [("Only in the topic.", "Only in the topic.\n\nAnd << stats.count >> more.")]),
        ("scratch", [("It is so.", "It is << mean | fixed(1) >>.")]),
        ("plain", [("the gap", "the step"), ("- Two", "- New\n- Two"), ("Under", "Below")]),
    ],
)
def test_a_sketch_reads_as_quartos_slide_will(course, drafted, name, edits):
    draft, edition = drafted(name)
    before, file = words_of(draft, name), edition(name).course.files[name].file
    for old, new in edits:
        course.edit(file, old, new)
    draft.sketch_files({file})
    assert before != words_of(draft, name) == words_of(drafted(name)[0], name)


def test_a_cells_new_output_is_sketched_and_a_slip_is_not(course, drafted):
    draft, edition = drafted("plain")
    before = words_of(draft, "plain")
    course.edit("deck/topics/plain.qmd", "*word*", "$\\frac{a$")
    course.edit("deck/topics/plain.qmd", '[1], "o")\nprint("Drawn', '[7, 9], "o")\nprint("Redrawn')
    draft.sketch_files({"deck/topics/plain.qmd"})
    assert words_of(draft, "plain") == before
    draft.sketch_edition(edition("plain"))
    assert (
        before["dot"]
        != words_of(draft, "plain")["dot"]
        == words_of(drafted("plain")[0], "plain")["dot"]
    )


def test_no_sketch_outlasts_its_edit_or_guesses_at_a_name(course, drafted):
    draft, _ = drafted("scratch")
    before = words_of(draft, "scratch")
    for old, new, is_sketched in [("It is so.", "It is not.", True), ("not", "so", False)]:
        course.edit(SCRATCH, old, new)
        draft.sketch_files({SCRATCH})
        assert (words_of(draft, "scratch") != before) == is_sketched
    course.edit(
        SCRATCH, "mean %>", "mean %>\n<% if true %><% set mean = stats.happy_share %><% endif %>"
    )
    draft = drafted("scratch")[0]
    course.edit(SCRATCH, "It is so.", "It is << mean | fixed(2) >>.")
    draft.sketch_files({SCRATCH})
    assert "10.00" not in words_of(draft, "scratch")["later"]


def test_an_edit_to_what_quarto_made_otherwise_is_not_guessed_at():
    assert (
        merged("<p>a b c</p>", "<p>a x c</p>", "<div><p>a b c</p></div>")
        == "<div><p>a x c</p></div>"
    )
    assert merged("<p>a [@b] c</p>", "<p>a [@x] c</p>", "<p>a (B 2001) c</p>") is None
