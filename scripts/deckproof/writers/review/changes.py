"""A page that shows each changed slide before and after."""

from deckproof.document.edition import Edition
from deckproof.document.slides import Slide
from deckproof.errors import Say, counted
from deckproof.writers.assets import asset, math_style, text_fonts
from deckproof.writers.pages import render_page
from deckproof.writers.renderer import Renderer
from deckproof.writers.review.comparing import Change
from deckproof.writers.review.pictures import Pictures


def changes_page(found: list[Change], old: Edition, new: Edition, ref: str, say: Say) -> bytes:
    pictures = Pictures()

    def of(edition: Edition, slides: list[Slide | None]) -> list[str]:
        renderer, shown = Renderer(edition, say), [slide for slide in slides if slide]
        renderer.render([s.with_answers for s in shown], [s.look for s in shown])
        for look in {slide.look.key: slide.look for slide in shown}.values():
            edition.load(dict.fromkeys(renderer.frame(look).files, False))
        drawn = pictures.of(shown, edition, renderer)
        return [drawn[slide] if slide else "" for slide in slides]

    sides = of(old, [each.before for each in found]), of(new, [each.after for each in found])
    return render_page(
        "review/changes",
        style=text_fonts(new.tools) + math_style(new.tools),
        own=asset("review.css"),
        ref=ref,
        counted=counted,
        changes=list(zip(found, *sides, strict=True)),
        script=pictures.script(),
    )
