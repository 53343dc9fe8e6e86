"""Open built pages in a Chromium that can reach nothing outside them."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Error, Page, Route, sync_playwright

from deckproof.errors import Problem, Say

INSTALLED = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
)
OFFLINE = [
    "--disable-quic",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Mermaid draws once the page has loaded, and gives up at the first diagram that it cannot read.
SETTLED = """async () => {
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  for (let tries = 50; tries && document.querySelector("pre.mermaid-js"); tries--) {
    await new Promise((resume) => setTimeout(resume, 100));
  }
}"""
EDGE = "msedge"  # Playwright's name for the Edge that comes with Windows
MOST_LINES = 15  # of what Playwright has to say
ADVICE = "Install Chrome, Chromium or Edge, or set DECKPROOF_BROWSER to its program."


@dataclass
class Tab:
    """`trouble` gathers outside requests and console errors as they happen."""

    page: Page
    trouble: list[str] = field(default_factory=list)

    def take_trouble(self) -> list[str]:
        taken, self.trouble = self.trouble, []
        return taken


def find_browser(playwrights_own: str, say: Say) -> str:
    if named := os.environ.get("DECKPROOF_BROWSER"):
        if not (program := shutil.which(named)):
            raise Problem(f"DECKPROOF_BROWSER names `{named}`, which cannot be run. {ADVICE}")
        return program
    if platform.system() == "Windows":
        return EDGE
    if program := next(filter(None, map(shutil.which, [*INSTALLED, playwrights_own])), None):
        return program
    say("No browser is installed; fetching Chromium with Playwright")
    install = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    done = subprocess.run(
        install, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if not shutil.which(playwrights_own):
        lines = (done.stdout + done.stderr).strip().splitlines()
        said = "\n".join(
            [line for line in lines if not line.lstrip().startswith("at ")][-MOST_LINES:]
        )
        raise Problem(f"there is no browser, and none could be fetched. {ADVICE}\n{said}")
    return playwrights_own


@contextmanager
def chromium(say: Say) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        program = find_browser(playwright.chromium.executable_path, say)
        which: dict[str, Any] = {"channel" if program == EDGE else "executable_path": program}
        with _failing_as(f"{program} did not start. {ADVICE}", MOST_LINES):
            browser = playwright.chromium.launch(args=OFFLINE, **which)
        yield browser


def new_window(browser: Browser, **options: Any) -> BrowserContext:
    """A window takes far longer to open than a tab, so an empty tab holds it open."""
    window = browser.new_context(viewport={"width": 1280, "height": 720}, **options)
    window.new_page()
    return window


@contextmanager
def opened(window: BrowserContext, file: Path) -> Iterator[Tab]:
    """Open one at a time, as a tab can take 600 MB."""
    with _failing_as(f"the browser failed on {file}.", 1):
        tab = _open(window, file)
        yield tab
        tab.page.close()


@contextmanager
def _failing_as(message: str, lines: int) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise Problem("\n".join([message, *error.message.splitlines()[:lines]])) from None


def _open(window: BrowserContext, file: Path) -> Tab:
    tab = Tab(window.new_page())

    def gate(route: Route) -> None:
        if route.request.is_navigation_request() and not route.request.frame.parent_frame:
            route.continue_()
        else:
            tab.trouble.append(f"outside request: {route.request.url[:200]}")
            route.abort()

    def logged(kind: str, text: str) -> None:
        if kind == "error" and "net::ERR_FAILED" not in text:  # that is the refusal above
            tab.trouble.append(f"console error: {text}")

    tab.page.route("**/*", gate)
    tab.page.on("console", lambda message: logged(message.type, message.text))
    tab.page.on("pageerror", lambda error: logged("error", error.message))
    tab.page.goto(file.as_uri(), timeout=120_000)
    tab.page.wait_for_function("!window.Reveal || document.querySelector('.reveal.ready')")
    tab.page.evaluate(SETTLED)
    return tab
