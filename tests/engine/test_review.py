"""The review pages set each thing beside its source, and `diff` says what a change did."""

import re
import subprocess
from urllib.parse import unquote

import pytest
from lxml import html

from deckproof.compute.catalog import Module, Task
from deckproof.compute.results.stored import Stored
from deckproof.compute.setters import Setters
from deckproof.errors import Place
from deckproof.writers.dom import words
from support import SCRATCH, TOPIC, Course

FITS = """
from dataclasses import dataclass

@dataclass
class Fit:
    error: float
    is_good: bool

def fitted(error):
    return Fit(error, error < 0.3)

@experiment
def fits():
    errors = np.array([0.5, 0.25, 0.125])
    falls = bool(np.all(np.diff(errors) < 0))
    found = {"sides": {"train": {"error": 0.1},
                       "test": {"error": 0.4}}}
    found["ends_low"] = falls and errors[-1] < errors[0] / 3
    found["steady"] = all(e > 0 for e in errors)
    found["each"] = [fitted(error) for error in errors]
    branching = errors[0] > 0
    if branching:
        branching = errors[1] > 0
    found["branching"] = branching
    return found
"""
TOPIC_OF_FITS = """
## Fits {#fits}

<< fits.sides.test.error | pct >>, which is twice too much. << fits.each[1].error | pct >>

<< claim(fits.ends_low, "It ends low.") >> << claim(fits.steady, "It stays up.") >>

<< claim(fits.each[2].is_good, "The last of three is good.") >>

<< claim(fits.branching, "It branches.") >>

<< claim(0 < fits.sides.train.error < fits.sides.test.error and fits.steady, "It overfits.") >>

## Cell {#cell}

```{python}
#| echo: true
print("<b>", 6 * 7)
```

So `{python} 5 + 8`.
"""


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    course = Course.tiny(tmp_path_factory.mktemp("reviewed"))
    course.experiments(FITS)
    course.write(SCRATCH, TOPIC_OF_FITS)
    course.write("deck/topics/plain.qmd", "---\ntitle: Plain\n---\n\n## Typed\n\nWe saw 37%.\n")
    course.build()
    return course


def tree(course, name):
    return html.fromstring(course.read(f"build/review/{name}.html"))


def said(course, name, id):
    return words(tree(course, name).get_element_by_id(id))


def test_each_thing_stands_beside_its_source(reviewed):
    intro = said(reviewed, "first", "slide-intro")
    for fact in ["stats.mean = 10.0", "stats.mostly_happy is true", "99 is typed: SECRET reason"]:
        assert fact in intro
    assert "default_rng([3, " in said(reviewed, "code/figures.dice.py", "task-dice")
    card = said(reviewed, "code/figures.weights.py", "task-stats")
    assert "fingerprint 4x3-" in card and "stats.grams = 40000" in card
    assert "kilograms * 1000" in said(reviewed, "code/figures.units.py", "line-2")
    cell = said(reviewed, "scratch", "slide-cell")
    assert 'cell on line 18 print("<b>", 6 * 7) <b> 42' in cell
    assert "13 5 + 8 on line 21 = 13" in cell


@pytest.mark.parametrize(
    "test",
    [
        "falls and errors[-1] < errors[0] / 3 falls, which is np.all(np.diff(errors) < 0) = True",
        "np.diff(errors) = [-0.25, -0.125]",
        "errors[-1] = 0.125errors[0] / 3 = 0.166667",
        "all((e > 0 for e in errors)) e = 0.5; 0.25; 0.125 in turnerrors = [0.5, 0.25, 0.125]",
        "fits.each.2.is_good is true error < 0.3 error = 0.5; 0.25; 0.125 in turn",
        "fits.sides.train.error = 0.1fits.sides.test.error = 0.4fits.steady = True",
    ],
)
def test_a_claim_shows_its_test_and_the_values_in_it(reviewed, test):
    assert test in said(reviewed, "scratch", "slide-fits")


def test_no_test_is_shown_where_the_source_leaves_doubt(reviewed):
    assert not re.search(r"errors\[[01]\] > 0", said(reviewed, "scratch", "slide-fits"))


@pytest.mark.parametrize(
    "body",
    [
        'out = {"ok": a > b}; out.update(ok=b > a); return out',
        'out = {"ok": a > b}; out["ok"] |= b > a; return out',
        'out = {"ok": a > b}; out["ok"] = b > a; return out',
        'out = {"ok": a > b}; out.update(more); return out',
        "out = Fit(a > b); out.ok = b > a; return out",
        "return replace(Fit(a > b), ok=b > a)",
        'return {"ok": a > b, **more}',
        "return other.twin()",
    ],
)
def test_a_field_that_is_set_twice_shows_no_test(body):
    own = Module("a.py", f"def made():\n    {body}\ndef twin(): return {{'ok': a > b}}", [])
    other = Module("other.py", "def twin(): return {'ok': b > a}", [])
    task = Task("made", "experiment", "a", [], Place("a.py", 1))
    stored = Stored({"ok": True}, {"type": "dataclass", "class": "a:Fit"})
    assert Setters(task, [own, other], stored, {}).of("made.ok").test is None


def test_probes_leave_odd_values_alone(course):
    course.experiments("""
        @experiment
        def odd():
            gap, close = np.datetime64("2024-01-05") - np.datetime64("2024-01-01"), 2.0000001
            half = np.float32(0.5)
            return {"gap": gap, "half": half, "holds": close > 4 * float(half)}
        @plot
        def odd_title(odd):
            with np.errstate(all="raise"):
                title = f"{odd['gap']} {odd['half']:.1f}"
            return pd.Series([1]).plot(title=title)
    """)
    course.scratch('<< claim(odd.holds, "It does.") >>\n\n<< figure("odd_title", alt="A.") >>')
    course.build()
    assert course.numbers()["odd.half"] == 0.5
    assert "close = 2.00000014 * float(half) = 2" in said(course, "scratch", "slide-scratch")


@pytest.mark.parametrize(
    ("name", "code"),
    [("fits.sides.test.error", '"test": {"error": 0.4}'), ("fits.each.1.error", "return Fit(")],
)
def test_a_number_links_to_the_line_that_sets_it(reviewed, name, code):
    link = tree(reviewed, "scratch").xpath(f"//a[code='{name}']/@href")[0]
    assert code in said(reviewed, *link.split(".html#"))


def test_every_link_leads_somewhere(reviewed):
    pages = {p: html.parse(p) for p in (reviewed.root / "build/review").rglob("*.html")}
    for path, page in pages.items():
        for link in page.xpath("//a[not(ancestor::template)]/@href"):
            file, _, id = map(unquote, link.partition("#"))
            target = (path.parent / file).resolve() if file else path
            assert target.is_file()
            assert not id or target not in pages or id in pages[target].xpath("//@id")


def test_the_index_starts_with_the_verdict_and_what_needs_an_eye(reviewed):
    text = words(tree(reviewed, "index").find(".//main"))
    assert text.startswith("1 numeral cannot be traced")
    needs_an_eye = text.partition("Topics")[0]
    for fact in ["plain/typed37%", "99 is typed: SECRET reason", "which is twice too much"]:
        assert fact in needs_an_eye
    assert "of three" not in needs_an_eye  # a claim tests it


@pytest.mark.parametrize(("topic", "text"), [("first", "We weighed 4 pets"), ("plain", "Typed")])
def test_a_slides_picture_is_the_slide_made_small(reviewed, page, topic, text):
    page.goto((reviewed.root / f"build/review/{topic}.html").as_uri())
    picture = page.locator(".picture").first
    picture.scroll_into_view_if_needed()
    page.wait_for_function("document.querySelector('.picture').shadowRoot.firstChild.style.scale")
    frame, title = picture.bounding_box(), picture.locator("h2").bounding_box()
    assert picture.locator("h2").inner_text() == text
    assert frame["x"] < title["x"] < title["x"] + title["width"] < frame["x"] + frame["width"]
    assert 12 < title["height"] < 60


def test_a_pictures_slider_works(reviewed, page):
    page.goto((reviewed.root / "build/review/second.html").as_uri())
    page.locator("#slide-powers input").fill("2")
    assert page.locator("#slide-powers .frame.shown .readout").inner_text() == "The power is 3."


def commit(course, *paths):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init", "-q"], ["add", *paths], ["commit", "-qm", "Before"]):
        subprocess.run(["git", *identity, *arguments], cwd=course.root.parent, check=True)


def test_diff_lists_old_and_new_with_their_slides(course):
    commit(course, "course/data")
    assert course.run("diff").stdout == "No result has moved since `HEAD`.\n"
    course.edit("data/pets.csv", "dog,20", "pug,21")
    done = course.run("diff", "HEAD")
    assert "| `stats.mean` | 10 | 10.25 | `intro` |" in done.stdout
    assert "`stats.kinds.1`: dog → pug. It is drawn on `plot`." in done.stdout
    assert "cannot be built" in done.stderr
    refused = course.run("diff", "--", "--output=x")
    assert refused.returncode == 1
    assert "git cannot read `--output=x`" in refused.stderr


def test_diff_reports_claims_cells_and_figures_and_shows_the_slides(course, page):
    course.edit(
        "figures/pictures.py",
        "    return figure",
        "    figure.suptitle(f'{stats.mean:.1f}')\n    return figure",
    )
    course.write("deck/topics/plain.qmd", "## Sum\n\n```{python}\nprint(2 + 2)\n```\n")
    course.build()
    commit(
        course, "course/deck", "course/figures", "course/data/results", "course/data/datasets.yml"
    )
    assert course.run("diff").stdout == "No result has moved since `HEAD`.\n"
    course.edit("data/pets.csv", "dog,20", "dog,22")  # which git does not hold
    course.edit("figures/weights.py", "share > 0.6", "share > 0.1")
    course.edit("deck/topics/plain.qmd", "2 + 2", "2 + 3")
    course.edit(TOPIC, "{#aside ", "{#renamed ")
    course.edit(TOPIC, "First topic", "Topic one")
    assert course.run("diff", "--page", "build/student/a.html").returncode == 1
    report = course.run("diff", "--page", "changes.html").stdout
    for part in [
        "| `stats.mean` | 10 | 10.5 | `intro`, `plot` |",
        "- Changed: `first/intro`, `first/plot`, `plain/sum`.\n- New: `first/renamed`.",
        "- Retitled: `first`.",
        "- Most are happy.  [share > 0.6]\n+ Most are happy.  [share > 0.1]",
        "- 10.0  [stats.mean]\n+ 10.5  [stats.mean]",
        "Cell output on `plain/sum`:\n\n```diff\n- 4\n+ 5\n```",
    ]:
        assert part in report
    page.goto((course.root / "changes.html").as_uri())
    assert page.locator("[id='plain/sum'] .picture pre").all_text_contents() == ["4", "5"]
    figures = page.locator("[id='first/plot'] .picture img").all()
    assert len({figure.get_attribute("src") for figure in figures}) == 2
