"""What a topic can call: `figure`, `slider`, `claim`, `literal`, `table` and `source`."""

import ast
import re
from collections.abc import Callable

import jinja2

from deckproof.compute.catalog import RNG, Catalog
from deckproof.compute.results.record import Result
from deckproof.course.folder import Course
from deckproof.course.language import number_style
from deckproof.course.paths import PLOTS
from deckproof.errors import Problem, nearest
from deckproof.template.placeholders import RESERVED, Mark, Placeholders
from deckproof.template.values import Value


def plot_file(name: str, frame: int) -> str:
    return f"{PLOTS}/{name}-{frame}.svg"


class Helpers:
    def __init__(
        self,
        course: Course,
        catalog: Catalog,
        results: dict[str, Result],
        lang: str,
        words: dict[str, str],
    ) -> None:
        self._results, self.words = results, words
        self.course, self.catalog, self.held = course, catalog, Placeholders(number_style(lang))

    def figure(self, name: str, alt: str = "") -> str:
        return self._block("plot", name, [self._image(name, 0, alt)])

    def slider(
        self,
        name: str,
        frames: Value,
        label: str = "",
        alt: str = "",
        caller: Callable[[Value], str] | None = None,
    ) -> str:
        if not (caller and label and isinstance(frames, Value) and len(frames) > 1):
            raise Problem(
                'write a slider as `<% call(frame) slider("plot", result.frames, label="…", '
                'alt="…") %>`, then the text for a frame, then `<% endcall %>`. It needs two '
                "frames or more."
            )
        keys = [
            isinstance(f._stored.plain, dict) and f._stored.plain.get("key") is True for f in frames
        ]
        if not any(keys):
            keys[0] = keys[-1] = True
        parts = [f"::: slider-label\n{label}\n:::"]
        for index, (frame, key) in enumerate(zip(frames, keys, strict=True)):
            image, text = self._image(name, index, alt), caller(frame)
            classes = ".frame .key" if key else ".frame"
            parts.append(f"::: {{{classes}}}\n{image}\n\n::: readout\n{text}\n:::\n:::")
        return self._block("slider", name, parts)

    def claim(self, holds: Value, text: str = "", caller: Callable[[], str] | None = None) -> str:
        text = caller() if caller else text
        if isinstance(holds, jinja2.Undefined):
            str(holds)  # says what is misspelt
        if not isinstance(holds, Value) or not isinstance(holds._raw, bool):
            raise Problem(
                "a claim needs a true-or-false field of a result, such as `fit.improves`, or a "
                "comparison of results."
            )
        typed = self.held.as_text(text).strip()
        if not typed or re.search(r"\n\s*(\n|[-*] )", "\n" + typed):
            raise Problem("a claim holds a sentence or a few, within one paragraph.")
        if not holds._raw:
            sentence = " ".join(typed.split())
            raise Problem(f"this claim no longer holds, as `{holds._name}` is false: “{sentence}”")
        spacing = text[len(text.rstrip()) :]
        return self._around(text.strip(), holds._mark("claim")) + spacing

    def literal(self, text: str, reason: str = "") -> str:
        if not isinstance(text, str) or RESERVED.search(text):
            raise Problem(
                'give a literal in quotes, as it should appear: `literal("4.5%", "why")`.'
            )
        if r"\htmlData" in text:
            raise Problem("only the build may mark a number.")
        if not isinstance(reason, str) or not reason.strip():
            raise Problem(f'say why this number is typed: `literal("{text}", "the reason")`.')
        return self.held.hold(Mark("literal", text, self.held.as_text(reason)))

    def source(self, name: str) -> str:
        """A function or a class as it stands in its file, less its decorators."""
        found, own = {}, str(name).rpartition(".")[2]
        for path, module in self.catalog.modules.items():
            if module.fault and re.search(rf"(?m)^(def|class) {re.escape(own)}\b", module.source):
                raise module.fault
            if module.fault or not module.file.endswith(".py"):
                continue
            for node in ast.parse(module.source).body:
                if isinstance(node, ast.FunctionDef | ast.ClassDef):
                    lines = module.source.split("\n")[node.lineno - 1 : node.end_lineno]
                    found[f"{path}.{node.name}".removeprefix("figures.")] = "\n".join(lines)
        meant = [path for path in found if f".{path}".endswith(f".{name}")]
        if not meant:
            hint = nearest(str(name), (path.rpartition(".")[2] for path in found))
            raise Problem(f"there is no function `{name}` under figures/. {hint}")
        if len(meant) > 1:
            raise Problem(
                f"several functions are called `{name}`. Write one of: {', '.join(meant)}."
            )
        return f"\n\n```python\n{self.held.hold(Mark('code', found[meant[0]]))}\n```\n\n"

    def _around(self, text: str, opening: Mark) -> str:
        return self.held.hold(opening) + text + self.held.hold(Mark("end"))

    def _image(self, name: str, frame: int, alt: str) -> str:
        if not isinstance(name, str) or name not in self.catalog.plots:
            raise Problem(f"there is no plot `{name}`. {nearest(str(name), self.catalog.plots)}")
        if not str(alt).strip():
            raise Problem(f'add `alt="…"` to say what `{name}` shows, for those who cannot see it.')
        return self._around(" ".join(str(alt).split()), Mark("image", about=plot_file(name, frame)))

    def _block(self, kind: str, name: str, parts: list[str]) -> str:
        caption = self.held.hold(Mark("plot", self._basis(name), name))
        return "\n\n".join(["", f"::: {kind}", *parts, caption, ":::", ""])

    def _basis(self, name: str) -> str:
        """What a figure rests on, going by what its experiments read."""
        read, data_from = self.catalog.upstream([name]), self.words["deckproof-data-from"]
        credits = [
            ": ".join(filter(None, [spec.label or f"{data_from} {spec.file}", spec.citation]))
            for key, spec in self.course.datasets.items()
            if key in read
        ]
        used = [note for name in read if name in self._results for note in self._results[name].used]
        credits += {
            f"{data_from} {file}": None for kind, file, was in used if kind == "file" and was
        }
        is_random = RNG in read or any(kind == "seed" for kind, _, _ in used)
        return (
            "; ".join(credits)
            or self.words[f"deckproof-{'simulation' if is_random else 'illustration'}"]
        )
