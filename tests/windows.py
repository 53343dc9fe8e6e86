"""One way to drive a window, in Chromium through Playwright and in Firefox through Marionette.

Playwright can drive only a Firefox of its own making, not the one that people have.
"""

import socket
import time
from collections import deque
from contextlib import contextmanager

from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

PATIENCE = 30
READY = "Boolean(document.querySelector('.reveal.ready'))"


def eventually(find, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, f"never came true: {what}"
        time.sleep(0.05)
    return found


class Window:
    def until(self, expression):
        return eventually(lambda: self.js(expression), expression)

    def shows(self, expression, value):
        seen = deque(maxlen=1)
        eventually(
            lambda: seen.append(self.js(expression)) or seen[-1] == value, (expression, seen)
        )

    def spot(self, selector, across=0.5, down=0.5):
        box = self.js(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        return round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])

    def click(self, selector, across=0.5):
        self.drag([self.spot(selector, across)])

    def speaker_view(self):
        speaker = self.opening(lambda: self.press("s"))
        speaker.until(READY)
        return speaker


class ChromiumWindow(Window):
    def __init__(self, page, downloads):
        self.page, self._downloads = page, downloads
        page.on("download", lambda file: file.save_as(downloads / file.suggested_filename))

    def visit(self, address):
        self.page.goto(address)
        self.until(READY)

    def reload(self):
        self.page.reload()
        self.until(READY)

    def close(self):
        self.page.close()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def js(self, expression):
        return self.page.evaluate(expression)

    def in_frame(self, expression):
        return self.page.frames[1].evaluate(expression)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def drag(self, points, by="mouse"):
        send = self.page.context.new_cdp_session(self.page).send
        for kind, (x, y) in [
            ("Start", points[0]),
            *(("Move", p) for p in points),
            ("End", points[-1]),
        ]:
            if by == "touch":
                touches = [] if kind == "End" else [{"x": x, "y": y}]
                send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
            else:
                name = {"Start": "mousePressed", "Move": "mouseMoved", "End": "mouseReleased"}[kind]
                held = {"button": "left", "buttons": int(kind != "End"), "clickCount": 1}
                send(
                    "Input.dispatchMouseEvent",
                    {"type": name, "x": x, "y": y, "pointerType": by} | held,
                )

    def opening(self, act):
        with self.page.expect_popup() as opened:
            act()
        opened.value.wait_for_url(lambda address: "speaker" in address)
        return ChromiumWindow(opened.value, self._downloads)


class FirefoxWindow(Window):
    def __init__(self, driver, handle):
        self._driver, self._handle = driver, handle

    @property
    def driver(self):
        self._driver.switch_to_window(self._handle, focus=True)
        return self._driver

    def visit(self, address):
        self.driver.navigate(address)
        self.until(READY)

    def reload(self):
        self.driver.refresh()
        self.until(READY)

    def close(self):
        self.driver.close()

    def resize(self, width, height):
        self.driver.set_window_rect(width=width, height=height)

    def js(self, expression):
        return self._evaluated(self.driver, expression)

    def in_frame(self, expression):
        self.driver.switch_to_frame(0)
        try:
            return self._evaluated(self._driver, expression)
        finally:
            self._driver.switch_to_frame()

    def _evaluated(self, driver, expression):
        return driver.execute_script("return window.eval(arguments[0])", [expression], sandbox=None)

    def press(self, *keys):
        named = {"PageDown": Keys.PAGE_DOWN, "PageUp": Keys.PAGE_UP, "ArrowRight": Keys.RIGHT}
        actions = self.driver.actions.sequence("key", "keyboard")
        for key in keys:
            held = [named.get(part) or getattr(Keys, part.upper(), part) for part in key.split("+")]
            for each in held:
                actions.key_down(each)
            for each in reversed(held):
                actions.key_up(each)
        actions.perform()

    def drag(self, points, by="mouse"):
        by = "mouse" if by == "pen" else by  # Marionette has no stylus
        actions = self.driver.actions.sequence("pointer", by, {"pointerType": by})
        actions.pointer_move(*points[0], duration=0).pointer_down()
        for point in points[1:]:
            actions.pointer_move(*point, duration=0)
        actions.pointer_up().perform()

    def opening(self, act):
        before = set(self.driver.window_handles)
        act()
        (handle,) = eventually(lambda: set(self._driver.window_handles) - before, "a new window")
        return FirefoxWindow(self._driver, handle)


@contextmanager
def firefox(program, folder):
    """It is offline, and saves downloads in `folder`."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    prefs = {
        "network.dns.disabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    driver = Marionette(
        bin=program,
        headless=True,
        port=port,
        prefs=prefs,
        app_args=["--offline"],
        gecko_log=str(folder / "gecko.log"),
    )
    try:
        driver.start_session()
        yield driver
    finally:
        profile = driver.instance.profile
        driver.quit(in_app=False, clean=True)
        profile.restore = False  # it is gone, and would try to remove itself again as Python ends
        driver.cleanup()
