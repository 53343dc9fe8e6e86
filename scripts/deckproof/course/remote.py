"""Fetch a remote image, font, stylesheet or script once, and keep it in the course."""

import os
from pathlib import Path
from urllib.parse import quote, urlsplit

from deckproof.course.paths import FETCHED
from deckproof.errors import Problem
from deckproof.files import MAX_MEDIA_BYTES, MEDIA_TYPES, MEGABYTE, digest

TIMEOUT_SECONDS = 8
_ENDINGS = {kind: ending for ending, kind in MEDIA_TYPES.items()} | {
    "application/javascript": ".js"
}


def is_offline() -> bool:
    return os.environ.get("DECKPROOF_OFFLINE", "0") not in ("", "0")


def kept(root: Path, url: str) -> str | None:
    found = sorted((root / FETCHED).glob(f"{digest(url)[:16]}.*"))
    return f"{FETCHED}/{found[0].name}" if found else None


def fetch(root: Path, url: str) -> None:
    """A problem's message says why it cannot be had."""
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    if is_offline():
        raise Problem("DECKPROOF_OFFLINE forbids a download")
    try:
        request = Request(
            quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "deckproof"}
        )
        with urlopen(request, timeout=TIMEOUT_SECONDS) as answer:
            content, headers = answer.read(MAX_MEDIA_BYTES + 1), answer.headers
    except (OSError, HTTPException, ValueError) as error:
        raise Problem(str(getattr(error, "reason", None) or error)) from None
    ending = _ENDINGS.get(headers.get_content_type(), Path(urlsplit(url).path).suffix.lower())
    if len(content) > MAX_MEDIA_BYTES:
        raise Problem(f"it is larger than {MAX_MEDIA_BYTES // MEGABYTE} MB")
    if len(content) < int(headers.get("Content-Length", 1)):
        raise Problem("it was cut off")
    if ending not in MEDIA_TYPES or ending == ".html":
        raise Problem(f"the server answered with {headers.get_content_type()}")
    file = root / FETCHED / f"{digest(url)[:16]}{ending}"
    file.parent.mkdir(exist_ok=True)
    part = file.with_name(f".{file.name}.part")
    part.write_bytes(content)
    part.replace(file)
