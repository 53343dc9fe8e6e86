"""Fetch a remote image, font, stylesheet or script once, and keep it in the course."""

import os
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from deckproof.course.paths import FETCHED
from deckproof.errors import Problem, Say
from deckproof.files import MAX_MEDIA_BYTES, MEDIA_TYPES, digest

TIMEOUT_SECONDS = 8
_ENDINGS = {kind: ending for ending, kind in MEDIA_TYPES.items()} | {
    "application/javascript": ".js"
}


def is_offline() -> bool:
    return os.environ.get("DECKPROOF_OFFLINE", "0") not in ("", "0")


def kept(root: Path, url: str) -> str | None:
    found = sorted((root / FETCHED).glob(f"{digest(url)[:16]}.*"))
    return f"{FETCHED}/{found[0].name}" if found else None


def fetch(root: Path, url: str, say: Say) -> None:
    """A problem's message says why it cannot be had."""
    if is_offline():
        raise Problem("DECKPROOF_OFFLINE forbids a download")
    from deckproof.course import web

    with tempfile.TemporaryDirectory(dir=root / "deck", prefix=".download-") as folder:
        kind = web.save(url, part := Path(folder, "answer"), MAX_MEDIA_BYTES, TIMEOUT_SECONDS, say)
        ending = _ENDINGS.get(kind, Path(urlsplit(url).path).suffix.lower())
        if ending not in MEDIA_TYPES or ending == ".html":
            raise Problem(f"the server answered with {kind}")
        (root / FETCHED).mkdir(exist_ok=True)
        part.replace(root / FETCHED / f"{digest(url)[:16]}{ending}")
