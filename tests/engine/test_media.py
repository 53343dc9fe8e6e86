"""What a slide loads goes inside the deck, or else waits for its slide and is listed."""

import threading
from base64 import b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from deckproof.commands.verify import verify
from support import SCRATCH, Course

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}"/>'


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.delenv("DECKPROOF_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site = Course(tmp_path / "site")
    site.root.mkdir()
    site.asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            site.asked.append(self.path)

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.root))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site.url = f"http://127.0.0.1:{server.server_port}"
    yield site
    server.shutdown()


def test_a_remote_image_is_a_link_until_it_can_be_had_and_is_then_kept(course, site):
    course.scratch(f"![A square]({site.url}/a%20b.svg?v=1)")
    assert f"{SCRATCH}:3: could not fetch {site.url}/a%20b.svg?v=1" in course.build()
    (link,) = course.slides("scratch", "student")["scratch"].iter("a")
    assert (link.text, link.get("href")) == ("A square", f"{site.url}/a%20b.svg?v=1")
    site.write("a b.svg", SQUARE.format(9))
    assert verify(course.root, print).startswith("Verified")
    assert "could not" not in course.build()
    (image,) = course.slides("scratch", "student")["scratch"].iter("img")
    assert image.get("src").endswith(b64encode(SQUARE.format(9).encode()).decode())
    course.run("clean")
    course.build()
    assert len(site.asked) == 2


def test_a_page_in_place_of_an_image_is_not_kept(course, site):
    site.write("login.html", "<p>Sign in</p>")
    course.scratch(f'<img src="{site.url}/login.html" alt="A">')
    assert "answered with text/html" in course.build("scratch")
    assert not (course.root / "deck/fetched").exists()


def test_players_load_when_their_slide_opens_and_all_else_is_inside(course, site, page):
    site.write("live.html", '<link rel="icon" href="data:,">Live')
    site.write("fonts/own.css", "p.own { background: url(dot.svg) }")
    site.write("fonts/dot.svg", SQUARE.format(3))
    course.write("deck/topics/dot.svg", SQUARE.format(5))
    course.write("deck/topics/app/page.html", '<script src="run.js"></script>')
    course.write("deck/topics/app/run.js", "document.title = 'Ran'")
    course.scratch(
        f'<style>@import "{site.url}/fonts/own.css"; .own {{ margin: 0 }}</style>\n\n'
        '<p class="own">A</p>\n\n## B {background-image="dot.svg"}\n\n'
        f'<iframe src="{site.url}/live.html" title="Live"></iframe>\n'
        '<iframe src="app/page.html" title="Own"></iframe>'
    )
    said = course.build("scratch")
    assert f"{SCRATCH}:9: needs the network when its slide opens: {site.url}/live.html" in said
    site.asked.clear()
    page.goto(course.deck("scratch", "student").as_uri() + "#/scratch")
    page.wait_for_selector(".reveal.ready", state="attached")
    ground = "(path) => getComputedStyle(document.querySelector(path)).backgroundImage"
    assert page.evaluate(ground, "p.own").startswith('url("data:image/svg')
    assert site.asked == []
    assert page.locator(".slide-background.has-ground").is_hidden()
    page.evaluate("Reveal.next()")
    page.frame_locator("iframe[title=Live]").get_by_text("Live").wait_for()
    assert page.evaluate(ground, ".present > .slide-background-content").startswith('url("data:')
    page.wait_for_function("document.querySelector('iframe[title=Own]').src.startsWith('blob:')")
    own = page.query_selector("iframe[title=Own]").content_frame()
    own.wait_for_function("document.title === 'Ran'")


def test_diagrams_and_charts_are_drawn_with_no_network(course, page):
    mermaid = "```{mermaid}\nflowchart LR\n  Data --> Model\n```\n\n"
    chart = "```{python}\nimport plotly.express as px\npx.bar(y=[1, 2])\n```\n\n"
    course.scratch(f"{mermaid}## B\n\n{chart}## C\n\n{chart}## D\n\n## E\n\n{mermaid}")
    assert "every build" not in course.build("scratch")
    assert course.read("build/student/scratch.html").count('<script src="data:') == 3
    page.goto(course.deck("scratch", "student").as_uri() + "#/e")
    page.wait_for_function("document.querySelectorAll('svg.mermaid-js').length === 2")
    assert page.locator("#e svg").get_by_text("Model").bounding_box()["width"] > 30
    assert page.locator(".plotly .bars .point").count() == 4
    assert "the number 45 is typed" in course.refusal_of(mermaid.replace("Model", "M[45 rows]"))
