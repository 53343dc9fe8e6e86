"""How a topic looks: deckproof's house style, or what Quarto makes of the topic's options."""

import posixpath
import re
from copy import copy
from functools import cached_property
from typing import Any

from deckproof.course import addresses, language
from deckproof.course.folder import Course
from deckproof.course.options import as_list
from deckproof.course.paths import SOURCES, joined
from deckproof.course.topicfiles import TopicFile
from deckproof.document.audience import NOTE_KEYS
from deckproof.errors import Place
from deckproof.files import MEDIA_TYPES, digest
from deckproof.tools.install import Tools
from deckproof.tools.quarto import NO_TITLE_SLIDE

HOUSE = "deckproof"  # as a theme
ORDER = "\ufdd3"  # what Quarto writes for the number of a figure, a table or a theorem
_OF_THE_HOUSE = {
    "title": "Slides",
    "template-partials": [NO_TITLE_SLIDE],
    "width": 1280,
    "height": 720,
    "margin": 0,
    "min-scale": 0.1,
    "max-scale": 10,
    "slide-level": 2,
    "auto-stretch": False,
}
_HOUSE_DEFAULTS = {
    "lang": "en",
    "default-timing": 60,
    "history": False,
    "fragment-in-url": True,
    "code-copy": False,
    "code-line-numbers": False,
    "highlight-style": "a11y",
    "tbl-colwidths": False,
}
_FIXED = {"html-math-method": "plain", "link-citations": False, "lightbox": False}
# The build does what these ask for, or has no need of them.
_NOT_FOR_QUARTO = re.compile(
    "project|jupyter|engine|knitr|editor.*|echo|eval|include|output.*(?<!location)|warning|error|"
    "freeze|cache|daemon.*|keep-.*|embed-resources|self-contained.*|standalone|resources|toc.*|"
    "number-sections|from|mermaid-format|hash-type|(reference|citation)-location|code-tools|"
    "draft|multiplex|server|shift-heading-level-by|revealjs-url"
)
_OF_THE_TITLE = ("title", "subtitle", "author", "date", "institute", "title-slide-attributes")
_OF_THE_FRAME = (*_OF_THE_TITLE, "theme", "css", "footer", "logo", "bibliography", "nocite")
_OF_ONE_TOPIC = ("title", "subtitle", "nocite", "number-sections")
_WORDS = re.compile(r"[^\W_]+([,:]? [^\W_]+)*")
_UNSUPPORTED = ("multiplex", "server", "lightbox", "shift-heading-level-by")
_OF_THE_CLOCK = ("today", "now", "last-modified")


class Look:
    def __init__(self, course: Course, topic: TopicFile, tools: Tools) -> None:
        self.given, self.place = topic.options.values, Place(topic.file)
        self.folder, self.project = topic.folder, topic.project.folder
        self.base = topic.folder  # of the addresses on its slides; `folder` is that of its options
        self.is_checked, self.is_house = topic.is_checked, _is_house(topic)
        self.format = re.sub(r"(?<=revealjs)[+-].*", "", topic.format) or "revealjs"
        self.words = language.words(tools.share, self.given)
        self.slide_level = 2 if self.is_house else max(1, int(self.given.get("slide-level", 2)))
        own = [joined(self.folder, str(name)) for name in as_list(self.given.get("bibliography"))]
        self.bibliography = own or ([SOURCES] if course.seen.digest(SOURCES) else [])
        date = str(self.given.get("date", ""))
        # Two builds must give the same deck, so none reads the clock.
        self.date = course.settings.date if date in _OF_THE_CLOCK else date
        self.options = self._options()
        files = [*topic.options.files, *topic.project.implied_files, *self.bibliography]
        styles = {f: course.seen.text(f) for f in files if f.endswith((".css", ".scss"))}
        self.css = "\n".join(styles.values())
        files += (name for file, css in styles.items() for name in self._loaded_by(file, css))
        self._code = [file for file in files if file.endswith((".lua", ".py"))]
        self._code += [name for file in self._code for name in self._named_in(file, course)]
        files += self._code
        self.files = {file: course.seen.digest(file) for file in files}
        self.citing: list[str] = []  # the keys that the topic cites, where their order matters
        self.sample: list[str] = []  # the blocks that may make an extension add to the page

    def lent_to(self, own: TopicFile) -> "Look":
        """A meeting's own slides look like the topic that it opens with."""
        look = copy(self)
        for name in ("key", "citation_key"):  # these slides may add to what they cover
            vars(look).pop(name, None)
        look.given = {k: v for k, v in self.given.items() if k not in _OF_ONE_TOPIC}
        look.base, look.place, look.is_checked = own.folder, Place(own.file), own.is_checked
        look.citing, look.sample = list(self.citing), list(self.sample)
        return look

    def _options(self) -> dict[str, Any]:
        given: dict[str, Any] = self.given | {"date": self.date}
        options: dict[str, Any] = {
            k: v for k, v in given.items() if v != "" and not _NOT_FOR_QUARTO.fullmatch(k)
        }
        if attributes := options.get("title-slide-attributes"):
            public = {k: v for k, v in attributes.items() if k not in NOTE_KEYS}
            options["title-slide-attributes"] = public
        if self.is_house:
            own = {k: v for k, v in options.items() if k not in (*_OF_THE_TITLE, "theme")}
            options = _HOUSE_DEFAULTS | own | _OF_THE_HOUSE
        if self.bibliography == [SOURCES]:
            # Citing every source makes a citation read the same in every topic.
            options |= {"bibliography": posixpath.relpath(SOURCES, self.folder), "nocite": "@*"}
        numbering = {"labels": ORDER, "subref-labels": "alpha a", "chapters": False}
        given_crossref = (options.get("crossref") or {}).items()
        crossref = {k: v for k, v in given_crossref if not k.endswith("labels")} | numbering
        return options | _FIXED | {"slide-level": self.slide_level, "crossref": crossref}

    def _loaded_by(self, file: str, css: str) -> list[str]:
        """Quarto copies these beside a theme as it compiles it."""
        found = []

        def note(address: str, _: bool) -> str:
            for base in (posixpath.dirname(file), self.folder):
                found.append(addresses.resolved(address, base, self.project))
            return address

        addresses.in_css(css, note)
        return [name for name in found if not addresses.is_remote(name)]

    def _named_in(self, script: str, course: Course) -> list[str]:
        """A filter cannot be watched, so it is taken to read each file that it names."""
        names = re.findall(r"""["']([\w./ -]{1,200}\.\w+)["']""", course.seen.text(script))
        bases = (posixpath.dirname(script), self.folder, self.project)
        return [addresses.resolved(name, base, self.project) for name in names for base in bases]

    @cached_property
    def key(self) -> str:
        """Of the page around the slides. It is first asked for once the topic is read."""
        return digest(self.frame_key, self.options)

    @property
    def frame_key(self) -> str:
        """The same for decks that differ only in what has a stand-in."""
        where, options = [self.format, self.folder, self.project], self.options | self.stand_ins
        return digest(where, self.is_house, options, self.files, self.citing, self.sample)

    @property
    def stand_ins(self) -> dict[str, str]:
        """For titles that Quarto would only copy, so that it renders one page for many decks."""
        may_read_them = (
            self._code or self.format != "revealjs" or "template" in str([*self.options])
        )
        own = (
            key for key in ("title", "subtitle") if _WORDS.fullmatch(str(self.options.get(key, "")))
        )
        return {} if may_read_them else {key: f"deckproofs{key}here" for key in own}

    @cached_property
    def slide_key(self) -> str:
        """Of what bears on a slide's own HTML, so that a new theme renders no slide again."""
        left_out = () if self._code else _OF_THE_FRAME  # a filter may read any option
        options = {k: v for k, v in self.options.items() if k not in left_out}
        of_the_frame = (*MEDIA_TYPES, ".scss", ".csl", *self.bibliography)
        files = (file for file, was in self.files.items() if was)
        code = {f: self.files[f] for f in files if f in self._code or not f.endswith(of_the_frame)}
        return digest(self.format, self.is_house, options, code)

    @cached_property
    def citation_key(self) -> str:
        sources = [was for f, was in self.files.items() if f in self.bibliography or ".csl" in f]
        return digest(sources, self.citing, self.options.get("nocite"))

    @property
    def passed_over(self) -> list[str]:
        """The options that the build does not follow."""
        project = self.given.get("project", {})
        names = [f"`{name}`" for name in _UNSUPPORTED if self.given.get(name)]
        names += (f"`{name}`" for name in ("pre-render", "post-render") if name in project)
        crossref = self.given.get("crossref") or {}
        names += (f"`{name}`" for name in crossref if name.endswith(("labels", "chapters")))
        is_dated = self.given.get("date") in _OF_THE_CLOCK and not self.date
        return [*names, f"`date: {self.given['date']}`"] if is_dated else names


def _is_house(topic: TopicFile) -> bool:
    """A topic that was written for Quarto keeps its look when it is renamed to be checked."""
    given = topic.options.values
    if HOUSE in as_list(given.get("theme")):
        return True
    return topic.is_checked and not topic.format and not {"theme", "width", "height"} & set(given)
