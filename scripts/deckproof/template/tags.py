"""A template's tags, before Jinja reads them.

Jinja stops at its first fault, and names the line where it gave up. Here a fault is found where it
opens, and the tag is taken out so that the rest of the topic can still be checked.
"""

import re

import jinja2

from deckproof.errors import Place, Problem, nearest, stop_on

_STRING = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_INSIDE = rf"""(?:{_STRING}|(?!<[<%])[^"'])*?"""
_TAG = re.compile(
    r"(?P<kept><%[-+]?\s*raw\s*[-+]?%>.*?endraw\s*[-+]?%>|<#(?:(?!<#).)*?#>)"
    rf"|<<{_INSIDE}>>|<%[-+]?\s*(?P<statement>\w+){_INSIDE}%>|(?P<open><[<%#])[^\n<>]*>?",
    re.S,
)
_LONE_TAG = re.compile(
    r"^[ \t]*(<%(?:(?!%>).)*[^-+]|<#(?:(?!#>).)*[^-+])([%#]>)[ \t]*\n", re.M | re.S
)
_ESCAPE = re.compile(r"""(\\[\\'"\n]|\\n(?![a-z])|\\u[0-9a-fA-F]{4})|\\""")
_CLOSERS = {"<<": ">>", "<%": "%>", "<#": "#>"}
BLOCKS = ("for", "if", "call", "macro", "filter", "with", "block", "raw")
_TO_SHOW = "To show `{}` itself, put it between `<% raw %>` and `<% endraw %>`."


def prepared(source: str, file: str, problems: list[Problem]) -> str:
    """The source as Jinja should read it, less any tag that is never closed."""

    def if_closed(tag: re.Match[str]) -> str:
        if opener := tag["open"]:
            message = f"this `{opener}` needs its `{_CLOSERS[opener]}`. {_TO_SHOW.format(opener)}"
            problems.append(Problem(message, _place(tag, file)))
        return "" if opener else tag[0]

    # A line with only a tag on it leaves no blank line, which would end a table or a list.
    return _LONE_TAG.sub(r"\1\n\2", with_tex_kept(_TAG.sub(if_closed, source)))


def with_tex_kept(source: str) -> str:
    r"""Jinja would read the string "\times" as a tab and then "imes"."""

    def kept(tag: re.Match[str]) -> str:
        return tag[0] if tag["kept"] else _ESCAPE.sub(lambda found: found[1] or r"\\", tag[0])

    return _TAG.sub(kept, source)


def guarded(source: str, file: str, problems: list[Problem], jinja: jinja2.Environment) -> str:
    """The source with each value, call and loop inside `attempt`, which outlives its failure."""
    blocks: list[tuple[str, Place]] = []

    def rewritten(tag: re.Match[str]) -> str:
        name, place = tag["statement"], _place(tag, file)
        before, after = "<% call attempt() %>", "<% endcall %>"
        if tag["kept"] or "caller(" in tag[0]:
            return tag[0]
        if not name:
            left_out = "<#" + "\n" * tag[0].count("\n") + "#>…"
            try:
                jinja.compile(tag[0])
            except jinja2.TemplateSyntaxError as error:
                problems.append(Problem(syntax_message(error, jinja), place))
                return left_out
            except SyntaxError:  # Jinja compiles `a[:, b]` to Python that is not valid
                problems.append(
                    Problem("a template cannot slice along two axes. Name the column.", place)
                )
                return left_out
            return before + tag[0] + after
        if name in BLOCKS:
            blocks.append((name, place))
        elif name.startswith("end") and name[3:] in BLOCKS:
            if name[3:] not in dict(blocks):
                raise Problem(f"this `<% {name} %>` closes nothing.", place)
            if blocks[-1][0] != name[3:]:
                raise _never_closed(*blocks[-1])
            blocks.pop()
        if name == "include":
            return before + tag[0] + after
        if name in ("for", "call"):
            return before + tag[0]
        return tag[0] + after if name in ("endfor", "endcall") else tag[0]

    source = _TAG.sub(rewritten, source)
    stop_on(_never_closed(*block) for block in blocks)
    return source


def syntax_message(error: jinja2.TemplateSyntaxError, jinja: jinja2.Environment) -> str:
    if found := re.match(r"No filter named '(\w+)'", str(error.message)):
        return f"there is no filter `{found[1]}`. {nearest(found[1], jinja.filters)}"
    return f"{str(error.message).rstrip('.')}. {_TO_SHOW.format('<<')}"


def _never_closed(name: str, place: Place) -> Problem:
    return Problem(f"this `{name}` is never closed. End it with `<% end{name} %>`.", place)


def _place(tag: re.Match[str], file: str) -> Place:
    return Place(file, tag.string.count("\n", 0, tag.start()) + 1)
