"""The course's images and fonts, as they go inside a page that needs no other file."""

import posixpath
import re
from base64 import b64encode
from pathlib import Path

from deckproof.course.paths import THEME
from deckproof.errors import Place, Problem
from deckproof.files import MAX_SOURCE_BYTES, check_size, file_digest, read_source

TYPES = {
    ".svg": "image/svg+xml",
    ".jpg": "image/jpeg",
    **{f".{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp")},
    **{f".{name}": f"font/{name}" for name in ("woff", "woff2", "ttf", "otf")},
}


def data_uri(name: str, content: bytes) -> str:
    return f"data:{TYPES[Path(name).suffix.lower()]};base64,{b64encode(content).decode()}"


def find(root: Path, folder: str, name: str, place: Place, found: dict[str, str | None]) -> str:
    """The file's path in the course. It is added to `found`, with a hash of its content."""
    if re.match(r"\w+:|//", name):
        raise Problem("a deck is one offline file. Save this under deck/ and name it.", place)
    file = posixpath.normpath(posixpath.join(folder, name))
    path = root / file
    if not file.startswith("deck/") or not path.is_file():
        raise Problem(f"there is no file {file} under deck/.", place)
    if path.suffix.lower() not in TYPES:
        raise Problem(f"{file} is not one of {', '.join(TYPES)}.", place)
    check_size(path, MAX_SOURCE_BYTES, file)
    if file not in found:
        found[file] = file_digest(path)
    return file


def theme(root: Path, files: dict[str, str | None]) -> str:
    """The course's stylesheet, with its files inside it and without its comments."""
    css = read_source(root, THEME, "")

    def embedded(found: re.Match[str]) -> str:
        place = Place(THEME, css.count("\n", 0, found.start()) + 1)
        if found[0].startswith("/*"):
            return ""
        if found[1] is None:
            raise Problem(f"a theme is one file, without `{found[0]}`.", place)
        file = find(root, "deck", found[1], place, files)
        return f"url({data_uri(file, (root / file).read_bytes())})"

    parts = r"""/\*.*?\*/|@import|</style|url\(\s*["']?(?!["']?(?:data:|#))(.*?)["']?\s*\)"""
    return re.sub(parts, embedded, css, flags=re.S)
