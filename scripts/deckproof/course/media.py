"""Images, fonts and whatever else a slide loads, as they go inside a page that needs no other file.

Until a deck is assembled, a token stands where each of them goes.
"""

import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from deckproof.course import addresses, remote
from deckproof.course.paths import PLOTS
from deckproof.course.seen import Seen
from deckproof.errors import Place, Problem, Say
from deckproof.files import MAX_MEDIA_BYTES, MEDIA_TYPES, check_size, digest

TOKEN = re.compile(r"deckproof-file-[0-9a-f]{16}\.[a-z0-9]+")
_IMAGE = re.compile(rf'<(?P<link>a [^<>]*><)?img\b[^<>]*? src="(?P<token>{TOKEN.pattern})"[^<>]*>')
_NOTHING = "data:,"


class Reference(NamedTuple):
    address: str  # a path in the course, or a URL
    place: Place
    is_played: bool = False

    @property
    def is_live(self) -> bool:
        """Remote video and frames stay where they are."""
        return self.is_played and addresses.is_remote(self.address)

    @property
    def token(self) -> str:
        """Pandoc tells a video from an image by its ending."""
        ending = _ending(self.address) if _ending(self.address) in MEDIA_TYPES else ".png"
        return f"deckproof-file-{digest(self.address)[:16]}{ending}"


def tokens_for(found: list[Reference], place: Place, folder: str, project: str) -> addresses.Change:
    """A change that gives tokens for addresses, and adds what they stand for to `found`."""

    def change(address: str, is_played: bool) -> str:
        found.append(Reference(addresses.resolved(address, folder, project), place, is_played))
        return address if found[-1].is_live else found[-1].token

    return change


def data_uri(name: str, content: bytes) -> str:
    return f"data:{MEDIA_TYPES[_ending(name)]};base64,{b64encode(content).decode()}"


def _ending(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


class Media:
    def __init__(self, seen: Seen, may_fetch: Callable[[str], bool], say: Say) -> None:
        self._seen, self._may_fetch, self._say = seen, may_fetch, say
        self.drawn: dict[str, bytes] = {}  # by plots and cells
        self.unfetched: dict[str, Problem] = {}
        self._references: dict[str, Reference] = {}  # by token
        self._files: dict[str, str] = {}  # by address, for all that can be had
        self._nested: dict[str, tuple[str, list[Reference]]] = {}  # a stylesheet's or a page's
        self._digests: dict[str, str] = {}

    def add(self, references: Iterable[Reference]) -> dict[Reference, Problem]:
        """Find or fetch them, and all that they load. Returns the faults of the local ones."""
        references = [each for each in references if not each.is_live]
        new = {each.token: each for each in references if each.token not in self._references}
        self._references |= new
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(self._fetch, (r for r in new.values() if addresses.is_remote(r.address))))
        faults = {}
        for each in references:
            try:
                self._find(each)
            except Problem as problem:
                faults[each] = problem
        for each in (each for each in new.values() if each.address in self._nested):
            self.add(self._nested[each.address][1])
        return faults

    def digest(self, address: str) -> str:
        if address not in self._digests:
            self._digests[address] = ""  # for a stylesheet that leads back to itself
            if address in self.drawn:
                self._digests[address] = sha256(self.drawn[address]).hexdigest()
            elif file := self._files.get(address):
                inner = [self.digest(r.address) for r in self._nested.get(address, ("", []))[1]]
                self._digests[address] = digest(self._seen.digest(file), inner)
        return self._digests[address]

    def token_digest(self, token: str) -> str:
        return self.digest(self._references[token].address)

    def embedded(self, text: str, within: tuple[str, ...] = ()) -> str:
        """Each token becomes its file. An image that cannot be had becomes a link, or a name."""

        def unless_absent(image: re.Match[str]) -> str:
            address = self._references[image["token"]].address
            if address in self.drawn or address in self._files:
                return image[0]
            alt = re.search(r' alt="([^"]+)"', image[0])
            words = alt[1] if alt else escape(unquote(Path(address.partition("?")[0]).name))
            if addresses.is_remote(address) and not image["link"]:
                return f'<a class="absent" href="{escape(address)}">{words}</a>'
            return f'<{image["link"] or ""}span class="absent">{words}</span>'

        def uri(token: re.Match[str]) -> str:
            address = self._references[token[0]].address
            if address in self.drawn:
                return data_uri(address, self.drawn[address])
            if address not in self._files or address in within:
                return _NOTHING
            file = self._files[address]
            if address in self._nested:
                inner = self.embedded(self._nested[address][0], (*within, address))
                return data_uri(file, inner.encode()).replace(";", ";charset=utf-8;", 1)
            return data_uri(file, (self._seen.root / file).read_bytes())

        return TOKEN.sub(uri, _IMAGE.sub(unless_absent, text))

    def _fetch(self, reference: Reference) -> None:
        url, root = reference.address, self._seen.root
        if remote.kept(root, url):
            return
        try:
            if not self._may_fetch(url):
                raise Problem("no build has fetched it")
            remote.fetch(root, url, self._say)
        except Problem as problem:
            self.unfetched[url] = Problem(problem.message, reference.place)

    def _find(self, reference: Reference) -> None:
        address, place, root = reference.address, reference.place, self._seen.root
        if address in self._files or address in self.unfetched or address.startswith(f"{PLOTS}/"):
            return
        is_remote = addresses.is_remote(address)
        file = remote.kept(root, address) or "" if is_remote else address
        if (root / file).is_file():
            check_size(root / file, MAX_MEDIA_BYTES, file)
        if not file.startswith("deck/") or not self._seen.digest(file):
            raise Problem(f"there is no file {file} under deck/.", place)
        if _ending(file) not in MEDIA_TYPES:
            raise Problem(f"{file} is not one of {', '.join(MEDIA_TYPES)}.", place)
        self._files[address] = file
        if rewrite := {".css": addresses.in_css, ".html": addresses.in_html}.get(_ending(file)):
            inner: list[Reference] = []
            change = tokens_for(inner, place, posixpath.dirname(address), "deck")
            text = (root / file).read_text("utf-8-sig", "replace")
            self._nested[address] = rewrite(text, change), inner
