"""`deckproof serve`: watch the course, and keep each open page as the last save would have it."""

import json
import os
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import watchfiles

from deckproof.course.folder import require_course
from deckproof.course.paths import FRONT, NUMBERS, RECORD, REVIEW_FOLDER, STUDENT_INDEX, DeckFiles
from deckproof.errors import Problem, Say
from deckproof.preview.draft import Shown
from deckproof.preview.news import ABSENT, news_since, state_of
from deckproof.preview.views import View, Views
from deckproof.writers.assets import asset, script
from deckproof.writers.pages import as_data, render_page

TYPES = {
    ".html": "text/html",
    ".json": "application/json",
    ".qmd": "text/plain",
    ".ipynb": "application/x-ipynb+json",
}
KEEP_ALIVE_SECONDS, PATIENCE_SECONDS = 15, 3


class _Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # there, it would share the port with another preview


def serve(root: Path, only: str | None, port: int, opens_browser: bool, say: Say) -> None:
    require_course(root)
    root = root.resolve()
    views, home = Views(root, only or "", say), DeckFiles.of(only).instructor if only else FRONT
    try:
        server = _Server(("127.0.0.1", port), partial(Handler, views, home))
    except OSError as error:
        raise Problem(f"cannot listen on port {port}: {error.strerror}. Try `--port 0`.") from None
    address = f"http://127.0.0.1:{server.server_port}/"
    say(f"Serving a draft at {address} until Ctrl-C")
    jobs = [server.serve_forever, views.keep_drafting]
    jobs += [partial(_open, address)] if opens_browser else []
    folders = [root / name for name in ("deck", "figures", "data") if (root / name).is_dir()]
    try:
        # The first, empty round comes once the watch has begun, so no save can slip past it.
        for changes in watchfiles.watch(*folders, step=5, rust_timeout=50, yield_on_timeout=True):
            while jobs:
                threading.Thread(target=jobs.pop(), daemon=True).start()
            paths = {Path(path) for change, path in changes if not _is_echo(change, path)}
            if saved := {path for path in paths if not _is_ours(path, root)}:
                views.saved(saved)
    finally:
        views.cancel()


def _is_echo(change: watchfiles.Change, path: str) -> bool:
    """Windows tells of a file's folder as well as of the file."""
    return change == watchfiles.Change.modified and os.path.isdir(path)


def _is_ours(path: Path, root: Path) -> bool:
    """A draft that tries a download must not call for the next draft."""
    return path.is_relative_to(root / RECORD) or any(p.startswith(".download-") for p in path.parts)


def _open(address: str) -> None:
    """With no screen, Python would start a browser in the terminal."""
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        webbrowser.open(address)


def _view_of(page: str) -> str | None:
    """The name of the view that a file of `build/` is made in, if the preview has such a file."""
    name, ending = Path(page).stem, Path(page).suffix
    if page in (FRONT, STUDENT_INDEX, NUMBERS) or (
        page.startswith(REVIEW_FOLDER) and ending == ".html"
    ):
        return ""
    own = DeckFiles.of(name)
    drafted = own.instructor, own.student, own.reading, own.source, own.notebook
    return name if page in drafted else None


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def __init__(self, views: Views, home: str, *arguments: Any) -> None:
        self.views, self.home = views, home
        with suppress(ConnectionError):
            super().__init__(*arguments)

    def log_message(self, format: str, *arguments: Any) -> None:
        """The terminal is for the build's messages."""

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        page, asked = "build" + unquote(address.path), dict(parse_qsl(address.query))
        # A web page could point a name of its own at this port, and so read the notes.
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            self.send_error(403)
        elif page == "build/":
            self._start(302, "text/plain", Location=quote(self.home.removeprefix("build")))
        elif (name := _view_of(page)) is None:
            self.send_error(404)
        elif "since" in asked:
            with self.views.watching(name) as view:
                self._follow(view, page, asked["since"])
        else:
            self._send(self.views.get(name), page)

    def _start(self, code: int, kind: str, **more: str) -> None:
        self.send_response(code)
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Cache-Control": "no-store", **more}
        for header, value in headers.items():
            self.send_header(header, value)
        self.end_headers()

    def _send(self, view: View, page: str) -> None:
        """A page that is not there is live too, and so comes back when it is."""
        with self.views.changed:
            self.views.changed.wait_for(lambda: view.draft or not view.work, PATIENCE_SECONDS)
        draft, content = view.draft, None
        shown = draft.settled.get(page, ABSENT) if draft else ABSENT
        if draft and page in draft.pages:
            with self.views.reporting(view):
                content = draft.pages[page].make()
        if page.endswith(".html"):
            is_missing = bool(draft) and not content
            content = content or render_page("absent", page=page, is_missing=is_missing, style="")
            content += as_data("deckproof-version", shown.version).encode()
            content += (
                f"<style>{asset('live.css')}</style><script>{script('live')}</script>".encode()
            )
        self._start(200 if content else 404, TYPES[Path(page).suffix])
        self.wfile.write(content or b"")

    def _follow(self, view: View, page: str, version: str) -> None:
        """A stream of what the page must do to keep up."""
        self._start(200, "text/event-stream")
        changed, had, state = self.views.changed, None, None

        def has_moved() -> bool:
            return state_of(view, page) != state

        while True:
            with changed:
                changed.wait_for(has_moved, KEEP_ALIVE_SECONDS)
                state = now, status = state_of(view, page)
                settled = view.draft.settled.get(page) if view.draft else None
            if now and not had:  # the page was made from one of these, or is out of date
                known = (
                    each for each in (now, settled, ABSENT) if each and each.version == version
                )
                had = next(known, Shown("older"))
            news = news_since(had, now) if had and now else {}
            self.wfile.write(f"data: {json.dumps(status | news)}\n\n".encode())
            had = now or had
