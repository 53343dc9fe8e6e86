"""Where a topic's Jinja differs from the usual: in how it is read, and how it is compiled."""

import re
from collections.abc import Iterable, Iterator

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from deckproof.errors import Place
from deckproof.template import tags
from deckproof.template.placeholders import Placeholders


class Tracing(Extension):
    """Starts each line, and each tag that prints, with a placeholder for where it was typed."""

    held: Placeholders

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        def mark(line: int) -> str:
            return self.held.hold_place(Place(str(stream.name), line))

        for token in stream:
            if token.type == "data":
                lines = enumerate(token.value.split("\n"), token.lineno)
                marked = (re.sub(r"(?=\S)", mark(n), text, count=1) for n, text in lines)
                yield token._replace(value="\n".join(marked))
            elif token.type == "string" and "<<" in token.value:
                yield from self._interpolated(token)
            else:
                is_call = token.type == "block_begin" and stream.current.test("name:call")
                if token.type == "variable_begin" or is_call:
                    yield Token(token.lineno, "data", mark(token.lineno))
                yield token

    def _interpolated(self, string: Token) -> Iterable[Token]:
        """Read "a << b >> c" as ("a " ~ (b) ~ " c"), so that a reference works in alt text."""
        line = string.lineno
        kinds = {"data": "string", "variable_begin": "lparen", "variable_end": "rparen"}
        tokens = [Token(line, "lparen", "("), Token(line, "string", "")]
        for part in self.environment.lexer.tokenize(tags.with_tex_kept(string.value)):
            if part.type in ("data", "variable_begin"):
                tokens.append(Token(line, "tilde", "~"))
            tokens.append(Token(line, kinds.get(part.type, part.type), part.value))
        return [*tokens, Token(line, "rparen", ")")]


class Compiler(CodeGenerator):
    """Python's `and` keeps only its last part, and a claim must show every part of its test."""

    def visit_And(self, node: nodes.BinExpr, frame: Frame) -> None:
        self.write("environment.both(")
        self.visit(node.left, frame)
        self.write(", lambda: ")
        self.visit(node.right, frame)
        self.write(")")

    def visit_Compare(self, node: nodes.Compare, frame: Frame) -> None:
        first, *rest = node.ops
        if rest:
            sides = nodes.Compare(node.expr, [first]), nodes.Compare(first.expr, rest)
            self.visit(nodes.And(*sides).set_environment(self.environment), frame)
        else:
            super().visit_Compare(node, frame)
