"""What a topic can call: `figure`, `slider`, `claim` and `literal`."""

import re
from collections.abc import Callable

from deckproof.compute.catalog import RNG, Catalog
from deckproof.course.folder import Course
from deckproof.errors import Problem, nearest
from deckproof.files import digest
from deckproof.template.placeholders import PLACE_TOKEN, RESERVED, TOKEN, Ledger, Shown, Tag
from deckproof.template.values import Value

PLOTS = "_plots"


def plot_file(name: str, frame: int) -> str:
    return f"{PLOTS}/{name}-{frame}.svg"


class Helpers:
    def __init__(self, course: Course, catalog: Catalog, ledger: Ledger) -> None:
        self._course, self._catalog, self._ledger = course, catalog, ledger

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
        keys = [isinstance(raw, dict) and raw.get("key") is True for raw in frames._raw]
        if not any(keys):
            keys[0] = keys[-1] = True
        parts = [f"::: slider-label\n{label}\n:::"]
        for index, (frame, key) in enumerate(zip(frames, keys, strict=True)):
            image, text = self._image(name, index, alt), caller(frame)
            classes = ".frame .key" if key else ".frame"
            parts.append(f"::: {{{classes}}}\n{image}\n\n::: readout\n{text}\n:::\n:::")
        return self._block("slider", name, parts, len(keys))

    def claim(self, holds: Value, text: str = "", caller: Callable[[], str] | None = None) -> str:
        text = caller() if caller else text
        if not isinstance(holds, Value) or not isinstance(holds._raw, bool):
            raise Problem(
                "a claim needs a true-or-false field of a result, such as `fit.improves`."
            )
        sentence = " ".join(TOKEN.sub(self._text_of, PLACE_TOKEN.sub("", text)).split())
        if not sentence or re.search(r"\n\s*(\n|[-*] )", "\n" + PLACE_TOKEN.sub("", text).strip()):
            raise Problem("a claim holds a sentence or a few, within one paragraph.")
        if not holds._raw:
            raise Problem(f"this claim no longer holds, as `{holds._name}` is false: “{sentence}”")
        start, end = self._ledger.token(Tag(holds._name)), self._ledger.token(Tag())
        return start + text.strip() + end + text[len(text.rstrip()) :]

    def literal(self, text: str, reason: str = "") -> str:
        if not isinstance(text, str) or RESERVED.search(text):
            raise Problem(
                'give a literal in quotes, as it should appear: `literal("4.5%", "why")`.'
            )
        if not isinstance(reason, str) or not reason.strip():
            raise Problem(f'say why this number is typed: `literal("{text}", "the reason")`.')
        reason = TOKEN.sub(self._text_of, reason)
        key = digest(reason)[:8]
        self._ledger.reasons[key] = reason
        return self._ledger.token(Shown(text, "literal", key))

    def _text_of(self, token: re.Match[str]) -> str:
        piece = self._ledger.piece(token[0])
        return piece.text if isinstance(piece, Shown) else ""

    def _image(self, name: str, frame: int, alt: str) -> str:
        if not isinstance(name, str) or name not in self._catalog.plots:
            raise Problem(f"there is no plot `{name}`. {nearest(str(name), self._catalog.plots)}")
        if not str(alt).strip():
            raise Problem(f'add `alt="…"` to say what `{name}` shows, for those who cannot see it.')
        return f"![{' '.join(str(alt).split())}]({plot_file(name, frame)})"

    def _block(self, kind: str, name: str, parts: list[str], frames: int = 1) -> str:
        self._ledger.frame_counts[name] = frames
        caption = self._ledger.token(Shown(self._basis(name)))
        return (
            f'\n\n::: {{.{kind} data-plot="{name}"}}\n'
            + "\n\n".join([*parts, caption])
            + "\n:::\n\n"
        )

    def _basis(self, name: str) -> str:
        """What a figure rests on, going by what its experiments read."""
        read = self._catalog.upstream([name])
        credits = [
            ": ".join(filter(None, [spec.label or f"Data from {spec.file}", spec.citation]))
            for key, spec in self._course.datasets.items()
            if key in read
        ]
        return "; ".join(credits) or ("Simulation" if RNG in read else "Illustration")
