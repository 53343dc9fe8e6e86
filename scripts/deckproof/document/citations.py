"""A topic's citations: those that lead nowhere, and where the list of sources goes."""

from collections.abc import Iterator

from deckproof.course.paths import SOURCES
from deckproof.document.look import Look
from deckproof.document.tree import Node, changed, cited, walk
from deckproof.errors import Problem, nearest


def with_citations_settled(
    nodes: list[Node], look: Look, citable: list[str], problems: list[Problem]
) -> list[Node]:
    """With no bibliography of its own, a plain topic means `@name` as text, as Quarto takes it."""
    has_own = "bibliography" in look.given
    where = ", ".join(look.bibliography) or SOURCES

    def settled(node: Node) -> list[Node]:
        unknown = [key for key in cited(node) if key not in citable]
        if has_own or look.is_checked:
            for key in unknown:
                message = f"there is no source `{key}` in {where}. {nearest(key, citable)}"
                problems.append(Problem(f"{message} For a plain @, write `\\@`.", node.place))
        return list(_as_typed(node)) if unknown and not has_own else [node]

    nodes = changed(nodes, settled)
    keys = list({key: None for node in walk(nodes) for key in cited(node)})
    look.citing += [key for key in keys if has_own and key not in look.citing]
    is_listed = any(node.id == "refs" for node in walk(nodes))
    is_wanted = (keys or look.given.get("nocite")) and not look.given.get("suppress-bibliography")
    if is_wanted and not is_listed and not look.is_house and nodes:  # on the last slide
        nodes.append(Node("Div", id="refs", place=nodes[-1].place, start=nodes[-1].start))
    return nodes


def _as_typed(cite: Node) -> Iterator[Node]:
    is_bracketed = cite.detail[0][0]["citationMode"]["t"] != "AuthorInText"
    sides = iter(cite.children)
    for index, key in enumerate(cited(cite)):
        prefix, suffix = next(sides).children, next(sides).children
        yield Node("Str", text="; " if index else "[" if is_bracketed else "")
        yield from [*prefix, Node("Str", text=f" @{key}" if prefix else f"@{key}"), *suffix]
    yield Node("Str", text="]" if is_bracketed else "")
