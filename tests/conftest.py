import os
import shutil
import signal

import pytest
from hypothesis import settings

from deckproof.compute.processes import Processes
from deckproof.errors import Problem
from support import Course

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the commands would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# No test may reach the data's real home. Download tests lift this for a server of their own.
os.environ["DECKPROOF_OFFLINE"] = "1"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("DECKPROOF_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skips are not allowed: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def preloaded():
    """Or else the first build in a process would decide what all later tasks find imported."""
    Processes(1, [f"deckproof.compute.worker.{name}" for name in ("run", "cells", "drawing")])


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    course = Course.tiny(tmp_path_factory.mktemp("tiny"))
    course.build()
    return course


@pytest.fixture
def course(built_once, tmp_path):
    """The tiny course, already built, in a folder of the test's own."""
    return Course(shutil.copytree(built_once.root, tmp_path / "course"))


@pytest.fixture(scope="module")
def browser():
    from deckproof.tools.browser import chromium

    browser_program()
    with chromium(print) as started:
        yield started


@pytest.fixture(scope="module")
def watched_window(browser):
    """With a list that gathers outside requests and console errors."""
    from deckproof.tools.browser import new_window

    window, trouble = new_window(browser, has_touch=True), []

    def watch(request):
        if not request.is_navigation_request() and not request.url.startswith("http://127.0.0.1"):
            trouble.append(request.url)

    window.on("request", watch)
    window.on("weberror", lambda error: trouble.append(error.error))
    window.on("console", lambda said: said.type == "error" and trouble.append(said.text))
    return window, trouble


@pytest.fixture
def page(watched_window):
    """A page on which any outside request or console error fails the test."""
    window, trouble = watched_window
    trouble.clear()
    yield window.new_page()
    for tab in window.pages[1:]:
        tab.close()
    assert trouble == []


@pytest.fixture(scope="session")
def has_browser():
    browser_program()


def browser_program():
    from playwright.sync_api import sync_playwright

    from deckproof.tools.browser import find_browser

    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    try:
        return find_browser(own, print)
    except Problem as problem:
        pytest.skip(str(problem))
