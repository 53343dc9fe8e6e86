"""Reading and fingerprinting files, within the limits that a course must keep to."""

import hashlib
import json
import os
from pathlib import Path

from deckproof.errors import Place, Problem

ENGINE = Path(__file__).resolve().parent
HARMLESS = {".git", ".nojekyll", ".DS_Store", "Thumbs.db", "desktop.ini"}  # in any folder
MEGABYTE = 1_000_000
MAX_DATA_BYTES = 500 * MEGABYTE
MAX_SOURCE_BYTES = 10 * MEGABYTE
MAX_MEDIA_BYTES = 100 * MEGABYTE
MAX_SLIDES = 1000
# Python's own table differs from one machine to the next.
MEDIA_TYPES = {
    ".svg": "image/svg+xml",
    ".jpg": "image/jpeg",
    ".ico": "image/x-icon",
    **{f".{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp", "avif", "bmp")},
    **{f".{name}": f"font/{name}" for name in ("woff", "woff2", "ttf", "otf")},
    ".mov": "video/mp4",
    **{f".{name}": f"video/{name}" for name in ("mp4", "webm")},
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    **{f".{name}": f"audio/{name}" for name in ("wav", "ogg")},
    ".pdf": "application/pdf",
    ".js": "text/javascript",
    **{f".{name}": f"text/{name}" for name in ("css", "html", "vtt")},
}


def digest(*parts: object) -> str:
    """A hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def file_digest(path: Path) -> str | None:
    """A hash of a file's bytes, or None where there is no file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_under(folder: Path) -> list[Path]:
    """The files below a folder, less the hidden ones and what editors and Python leave behind."""
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        found += [Path(parent, name) for name in names if name[0] not in ".#" and name[-1] != "~"]
    found = [path for path in found if path.name not in HARMLESS]
    return sorted(found, key=lambda path: path.parts)  # Windows would ignore case


def check_size(path: Path, limit: int, name: str) -> None:
    if (size := path.stat().st_size) > limit:
        raise Problem(
            f"this file has {size / MEGABYTE:,.0f} MB; the limit is {limit // MEGABYTE} MB.",
            Place(name),
        )


def read_source(root: Path, name: str, default: str | None = None) -> str:
    """One of the course's text files. Without a default, it must exist."""
    path = root / name
    if not path.is_file():
        if default is None:
            raise Problem("no such file.", Place(name))
        return default
    check_size(path, MAX_SOURCE_BYTES, name)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Problem(
            "this is not UTF-8 text. Save the file as UTF-8.", Place(name, line)
        ) from None
