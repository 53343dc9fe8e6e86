"""Fill a topic's template with Jinja, keeping track of the line that each piece came from."""

import re
import traceback
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import jinja2
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from deckproof.errors import Place, Problem, nearest
from deckproof.template.helpers import Helpers
from deckproof.template.placeholders import PLACE_TOKEN, RESERVED, Ledger
from deckproof.template.values import FILTERS, TEXT_FILTERS, Value, on_text

LONE_TAG = re.compile(
    r"^[ \t]*(<%(?:(?!%>).)*[^-+]|<#(?:(?!#>).)*[^-+])([%#]>)[ \t]*\n", re.M | re.S
)


@dataclass
class Filled:
    """A topic's text, with tokens where the values go."""

    text: str
    offsets: list[int]
    places: list[Place]
    templates: dict[str, str]

    def place(self, offset: int) -> Place:
        return self.places[bisect_right(self.offsets, offset) - 1]

    def exact_place(self, start: int, end: int) -> Place:
        """Where this stretch of the text was typed, column included. A string constant may
        stand some lines from the tag that prints it."""
        place = self.place(start)
        lines = list(enumerate(self.templates[place.file].split("\n"), 1))
        own, others = lines[place.line - 1], lines[place.line :] + lines[: place.line - 1]
        for candidates in ([own], others):
            for before in range(min(start, 16), -1, -1):
                typed = re.escape(self.text[start - before : end])
                for number, line in candidates:
                    if found := re.search(rf"(?<!\d){typed}(?!\d)", line):
                        return Place(place.file, number, found.start() + before + 1)
        return place._replace(column=own[1].find("<<") + 1)


class _Tracing(Extension):
    ledger: Ledger

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        if stray := RESERVED.search(source):
            line = source.count("\n", 0, stray.start()) + 1
            raise Problem("this line holds a character that is not text.", Place(str(name), line))
        # A line with only a tag on it leaves no blank line, which would end a table or a list.
        return LONE_TAG.sub(r"\1\n\2", source)

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        def mark(line: int) -> str:
            return self.ledger.place_token(Place(str(stream.name), line))

        for token in stream:
            if token.type == "data":
                lines = enumerate(token.value.split("\n"), token.lineno)
                marked = (
                    re.sub(r"(?=\S)", mark(n), t, count=1) if t.strip() else t for n, t in lines
                )
                yield token._replace(value="\n".join(marked))
            elif token.type == "string" and "<<" in token.value:
                yield from self._interpolated(token, stream)
            else:
                is_call = token.type == "block_begin" and stream.current.test("name:call")
                if token.type == "variable_begin" or is_call:
                    yield Token(token.lineno, "data", mark(token.lineno))
                yield token

    def _interpolated(self, string: Token, stream: TokenStream) -> Iterable[Token]:
        """Read "a << b >> c" as ("a " ~ (b) ~ " c"), so that a reference works in alt text."""
        line = string.lineno
        tokens = [Token(line, "lparen", "("), Token(line, "string", "")]
        try:
            for part in self.environment.lexer.tokenize(string.value):
                if part.type in ("data", "variable_begin"):
                    tokens.append(Token(line, "tilde", "~"))
                kinds = {"data": "string", "variable_begin": "lparen", "variable_end": "rparen"}
                tokens.append(Token(line, kinds.get(part.type, part.type), part.value))
        except jinja2.TemplateSyntaxError as error:
            raise Problem(f"{error.message}.", Place(str(stream.name), line)) from None
        return [*tokens, Token(line, "rparen", ")")]


def _printed(value: object) -> str:
    if isinstance(value, Value | str | jinja2.Undefined):
        return str(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        raise Problem(
            f"`{value}` was typed or calculated in the template. Compute it in an experiment and "
            f'quote the field, or write `literal("{value}", "why it is typed")`.'
        )
    raise Problem(f"this is a {type(value).__name__}, which cannot be shown on a slide.")


def fill(
    file: str,
    templates: dict[str, str],
    results: dict[str, Any],
    experiments: list[str],
    helpers: Helpers,
    ledger: Ledger,
) -> Filled:
    """`templates` holds the topic and whatever it may include, by their paths in the course."""
    environment = jinja2.Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        "<#",
        "#>",
        keep_trailing_newline=True,
        extensions=[_Tracing],
        undefined=jinja2.StrictUndefined,
        # With a context argument, Jinja never runs this at compile time or on plain text.
        finalize=jinja2.pass_context(lambda _, value: _printed(value)),
        loader=jinja2.FunctionLoader(lambda n: (templates[n], n, None) if n in templates else None),
    )
    for extension in environment.extensions.values():
        setattr(extension, "ledger", ledger)  # noqa: B010
    environment.filters |= FILTERS | {n: on_text(environment.filters[n]) for n in TEXT_FILTERS}
    del environment.filters["random"]
    environment.globals = {"range": range, "zip": zip}
    environment.globals |= {name: Value(name, raw, ledger) for name, raw in results.items()}
    for helper in (helpers.figure, helpers.slider, helpers.claim, helpers.literal):
        environment.globals[helper.__name__] = helper
    try:
        marked = environment.get_template(file).render()
    except Exception as error:
        known = [*experiments, *environment.globals]
        raise _located(error, file, templates, known, environment) from None
    parts, offsets, places = PLACE_TOKEN.split(marked), [0], [Place(file, 1)]
    for before, token in zip(parts, PLACE_TOKEN.findall(marked), strict=False):
        offsets.append(offsets[-1] + len(before))
        places.append(ledger.place(token))
    return Filled("".join(parts), offsets, places, templates)


def _located(
    error: Exception,
    file: str,
    templates: dict[str, str],
    known: list[str],
    environment: jinja2.Environment,
) -> Problem:
    if isinstance(error, Problem) and error.place:
        return error
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in templates]
    place = Place(frames[-1].filename, frames[-1].lineno or 0) if frames else Place(file)
    message = str(getattr(error, "message", None) or error).replace("Helpers.", "")
    if isinstance(error, jinja2.TemplateNotFound):
        message = f"there is no template `{error.name}`. {nearest(str(error.name), templates)}"
    elif found := re.fullmatch(r"'(\w+)' is undefined", message):
        message = f"there is no experiment `{found[1]}`. {nearest(found[1], known)}"
    elif found := re.match(r"No filter named '(\w+)'", message):
        message = f"there is no filter `{found[1]}`. {nearest(found[1], environment.filters)}"
    elif isinstance(error, jinja2.TemplateSyntaxError) and "looking for" not in message:
        message += ". To show `<<` itself, put it between `<% raw %>` and `<% endraw %>`."
    return Problem(message, place)
