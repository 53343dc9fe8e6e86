"""`deckproof serve`: draft the course on every save, and make each page when it is looked at."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from time import monotonic
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import watchfiles

from deckproof.cache import FOLDER, Cache
from deckproof.commands.remarks import remarks
from deckproof.course.folder import require_course
from deckproof.course.paths import FRONT, RECORD, DeckFiles
from deckproof.document.making import Order, make_edition
from deckproof.errors import Problem, Say
from deckproof.files import ENGINE, digest
from deckproof.writers.folder import Output
from deckproof.writers.outputs import Outputs

TYPES = {".html": "text/html", ".json": "application/json", ".qmd": "text/plain"}
WAITING = (
    b'<!DOCTYPE html><html lang="en"><title>deckproof</title><body>No draft yet.</body></html>'
)
KEEP_ALIVE_SECONDS = 15


@dataclass
class Preview:
    """The last good draft, and what is wrong with the newest save."""

    home: str
    root: Path
    say: Say
    pages: dict[str, Output] = field(default_factory=dict)
    version: str = ""
    error: str = ""
    warning: str = ""
    unfetched: set[str] = field(default_factory=set)  # not asked for again at every save
    changed: threading.Condition = field(default_factory=threading.Condition)

    def status(self) -> str:
        return json.dumps({"version": self.version, "error": self.error, "warning": self.warning})

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show what goes wrong, and carry on: the next save may well mend it."""
        try:
            yield
        except Exception as error:
            self.error = error.report(self.root) if isinstance(error, Problem) else repr(error)
            self.say(f"error: {self.error}")
        with self.changed:
            self.changed.notify_all()


def serve(root: Path, only: str | None, port: int, say: Say) -> None:
    require_course(root)
    preview = Preview(DeckFiles.of(only).instructor if only else FRONT, root, say)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, preview))
    except OSError as error:
        raise Problem(f"cannot listen on port {port}: {error.strerror}. Try `--port 0`.") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    say(f"Serving a draft at http://127.0.0.1:{server.server_port}/ until Ctrl-C")
    folders = [root / name for name in ("deck", "figures", "data") if (root / name).is_dir()]
    # The first, empty round comes once the watch has begun, so no save can slip past it.
    saves = watchfiles.watch(*folders, step=15, rust_timeout=50, yield_on_timeout=True)
    for round_, changes in enumerate(saves):
        if not round_ or any(not Path(path).is_relative_to(root / RECORD) for _, path in changes):
            with preview.reporting():
                _redraft(root, only, preview, say)


def _redraft(root: Path, only: str | None, preview: Preview, say: Say) -> None:
    began = monotonic()
    decks, failed = [only] if only else None, preview.unfetched
    cache = Cache(root / FOLDER)
    edition = make_edition(
        root, cache, say, Order(decks, True, may_fetch=lambda url: url not in failed)
    )
    outputs = Outputs(edition, say)
    failed.update(edition.media.unfetched)
    preview.pages = outputs.of_decks | ({} if only else outputs.of_course(set()))
    preview.version = digest([page.key for page in preview.pages.values()])
    preview.error = ""
    warnings = [*edition.typed_numbers, *(draft.problems[0] for draft in edition.set_aside)]
    preview.warning = "\n".join(f"warning: {problem}" for problem in warnings)
    for line in filter(None, [*remarks(edition), preview.warning]):
        say(line)
    say(f"Draft ready in {monotonic() - began:.1f} s")


class Handler(BaseHTTPRequestHandler):
    def __init__(self, preview: Preview, *arguments: Any) -> None:
        self.preview = preview
        with suppress(ConnectionError):
            super().__init__(*arguments)

    def log_message(self, format: str, *arguments: Any) -> None:
        """The terminal is for the build's messages."""

    def do_GET(self) -> None:
        preview, name = self.preview, "build" + unquote(urlsplit(self.path).path)
        # A web page could point a name of its own at this port, and so read the notes.
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            self.send_error(403)
        elif name == "build/":
            self._start(302, "text/plain", Location=quote(preview.home.removeprefix("build")))
        elif name == "build/.status":
            self._stream_status()
        elif Path(name).suffix in TYPES and (name in preview.pages or not preview.pages):
            version, page = preview.version, WAITING
            if name in preview.pages:
                with preview.reporting():
                    page = preview.pages[name].make()
            if name.endswith(".html"):
                script = (ENGINE / "preview/live.js").read_text().replace("VERSION", version)
                page += f"<script>{script}</script>".encode()
            self._start(200, TYPES[Path(name).suffix])
            self.wfile.write(page)
        else:
            self.send_error(404)

    def _start(self, code: int, kind: str, **more: str) -> None:
        self.send_response(code)
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Cache-Control": "no-store", **more}
        for header, value in headers.items():
            self.send_header(header, value)
        self.end_headers()

    def _stream_status(self) -> None:
        self._start(200, "text/event-stream")
        while True:
            status = self.preview.status()
            self.wfile.write(f"data: {status}\n\n".encode())
            with self.preview.changed:
                if status == self.preview.status():
                    self.preview.changed.wait(KEEP_ALIVE_SECONDS)
