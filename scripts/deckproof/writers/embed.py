"""Put images and fonts inside a page, so that it needs no other file."""

import os
import re
from base64 import b64encode
from html import unescape
from pathlib import Path

from deckproof.course.paths import THEME
from deckproof.document.slides import Slide
from deckproof.errors import Place, Problem
from deckproof.files import MAX_SOURCE_BYTES, check_size, read_source
from deckproof.writers import EMBED

IMAGES = {
    ".svg": "svg+xml",
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".webp": "webp",
}
TYPES = {suffix: f"image/{name}" for suffix, name in IMAGES.items()} | {
    f".{name}": f"font/{name}" for name in ("woff", "woff2", "ttf", "otf")
}


def data_uri(name: str, content: bytes) -> str:
    return f"data:{TYPES[Path(name).suffix.lower()]};base64,{b64encode(content).decode()}"


class Embedder:
    def __init__(self, root: Path, plots: dict[str, bytes]) -> None:
        self._root = root
        self.uris = {name: data_uri(name, svg) for name, svg in plots.items()}

    def images(self, html: str, slide: Slide) -> str:
        """An image's path starts from the folder of the topics."""

        def source(found: re.Match[str]) -> str:
            name = unescape(found[2])
            if name not in self.uris:
                self.uris[name] = self._file("deck/topics", name, slide.place(name))
            return f'src="{self.uris[name]}"'

        return re.sub(f"""data-embed=(["']){EMBED}(.*?)\\1""", source, html)

    def theme(self) -> str:
        css = read_source(self._root, THEME, "")

        def embedded(found: re.Match[str]) -> str:
            place = Place(THEME, css.count("\n", 0, found.start()) + 1)
            if found[0].startswith("/*"):
                return ""
            if found[1] is None:
                raise Problem(f"a theme is one file, without `{found[0]}`.", place)
            return f"url({self._file('deck', found[1], place)})"

        parts = r"""/\*.*?\*/|@import|</style|url\(\s*["']?(?!["']?(?:data:|#))(.*?)["']?\s*\)"""
        return re.sub(parts, embedded, css, flags=re.S)

    def _file(self, folder: str, name: str, place: Place) -> str:
        if re.match(r"\w+:|//", name):
            raise Problem("a deck is one offline file. Save this under deck/ and name it.", place)
        file = os.path.normpath(os.path.join(folder, name))
        path = self._root / file
        if not file.startswith("deck" + os.sep) or not path.is_file():
            raise Problem(f"there is no file {file} under deck/.", place)
        if path.suffix.lower() not in TYPES:
            raise Problem(f"{file} is not one of {', '.join(TYPES)}.", place)
        check_size(path, MAX_SOURCE_BYTES, file)
        return data_uri(name, path.read_bytes())
