"""Fill a topic's template with Jinja, keeping track of the line that each line came from."""

import re
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, NamedTuple

import jinja2
from jinja2.debug import rewrite_traceback_stack

from deckproof.compute.results.stored import Stored
from deckproof.errors import Place, Problem, nearest
from deckproof.template import tags
from deckproof.template.dialect import Compiler, Tracing
from deckproof.template.filters import FILTERS, TEXT_FILTERS, on_text, series
from deckproof.template.helpers import Helpers
from deckproof.template.placeholders import PLACE, RESERVED
from deckproof.template.table import table
from deckproof.template.values import Value, both, raw

# Jinja's filters sort text without regard to case, if they can tell that it is text.
_ignore_case = jinja2.filters.ignore_case
jinja2.filters.ignore_case = lambda value: _ignore_case(raw(value))


class Line(NamedTuple):
    """A line of a filled topic, with placeholders where the values go."""

    text: str
    place: Place


def lines_of(text: str, file: str) -> list[Line]:
    """Of a file that is no template."""
    _refuse_reserved(text, file)
    return [Line(line, Place(file, number)) for number, line in enumerate(text.split("\n"), 1)]


def _refuse_reserved(text: str, file: str) -> None:
    if stray := RESERVED.search(text):
        line = text.count("\n", 0, stray.start()) + 1
        raise Problem("this line holds a character that is not text.", Place(file, line))


class Filler:
    """`templates` holds a topic and whatever it may include, by their paths in the course."""

    def __init__(
        self,
        templates: dict[str, str],
        results: dict[str, Stored],
        helpers: Helpers,
        problems: list[Problem],
    ) -> None:
        self.problems = problems
        self._templates, self._held, self._careful = templates, helpers.held, False
        self._jinja = jinja2.Environment(
            *("<%", "%>", "<<", ">>", "<#", "#>"),
            keep_trailing_newline=True,
            extensions=[type("Tracing", (Tracing,), {"held": self._held})],
            undefined=jinja2.StrictUndefined,
            # With a context argument, Jinja never runs this at compile time or on plain text.
            finalize=jinja2.pass_context(lambda _, value: _printed(value)),
            loader=jinja2.FunctionLoader(self._load),
            cache_size=0,
        )
        self._jinja.code_generator_class = Compiler
        self._jinja.extend(both=both)
        filters = self._jinja.filters
        filters |= FILTERS | {name: on_text(filters[name]) for name in TEXT_FILTERS}
        conjunction = helpers.words["deckproof-and"]
        filters["series"] = lambda items, last=conjunction: series(items, last)
        filters["items"] = lambda mapping: mapping.items()
        del filters["random"]
        self._jinja.tests = {
            name: _on_real_values(test) for name, test in self._jinja.tests.items()
        }
        offered: list[Any] = [range, zip, table, helpers.source]
        offered += [helpers.figure, helpers.slider, helpers.claim, helpers.literal]
        self._jinja.globals = {function.__name__: function for function in offered}
        self._jinja.globals |= {
            name: Value(name, stored, self._held) for name, stored in results.items()
        }
        self._known = [*self._jinja.globals, *helpers.catalog.experiments]

    def fill(self, file: str) -> list[Line]:
        """After a failure, a slower second pass goes on to add every fault to `problems`."""
        with suppress(Exception):
            return self._lines(self._jinja.get_template(file).render(), Place(file, 1))
        self._careful = True
        try:
            text = self._jinja.get_template(file).render(attempt=self._attempt)
        except Exception as error:
            raise self._located(error, file) from None
        return self._lines(text, Place(file, 1))

    def _load(self, file: str) -> tuple[str, str, None]:
        if file not in self._templates:
            raise Problem(f"there is no template `{file}`. {nearest(file, self._templates)}")
        source = self._templates[file]
        _refuse_reserved(source, file)
        source = tags.prepared(source, file, self.problems)
        if self._careful:
            source = tags.guarded(source, file, self.problems, self._jinja)
        return source, file, None

    def _attempt(self, caller: Callable[[], str]) -> str:
        try:
            return caller()
        except Exception:
            self.problems.append(self._located(rewrite_traceback_stack(), ""))
            return "…"

    def _lines(self, text: str, place: Place) -> list[Line]:
        lines = []
        for line in text.split("\n"):
            places = [self._held.places[name] for name in PLACE.findall(line)] or [place]
            lines.append(Line(PLACE.sub("", line), places[0]))
            place = places[-1]
        return lines

    def _located(self, error: BaseException, file: str) -> Problem:
        if isinstance(error, Problem) and error.place:
            return error
        stack = traceback.extract_tb(error.__traceback__)
        places = [Place(f.filename, f.lineno or 0) for f in stack if f.filename in self._templates]
        message = str(error).replace("Helpers.", "")
        if isinstance(error, jinja2.TemplateSyntaxError):
            message = tags.syntax_message(error, self._jinja)
        elif found := re.fullmatch(r"'(\w+)' is undefined", message):
            message = f"there is no experiment `{found[1]}`. {nearest(found[1], self._known)}"
        return Problem(message, places[-1] if places else Place(file))


def _on_real_values(test: Any) -> Any:
    return wraps(test)(lambda *given, **options: test(*map(raw, given), **options))


def _printed(value: object) -> str:
    if isinstance(value, Value | str | jinja2.Undefined):
        return str(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        raise Problem(
            f"`{value}` was typed or calculated in the template. Compute it in an experiment and "
            f'quote the field, or write `literal("{value}", "why it is typed")`.'
        )
    raise Problem(f"this is a {type(value).__name__}, which cannot be shown on a slide.")
