"""What a page in the browser is told, so that it can keep up."""

from typing import Any

from deckproof.preview.draft import Shown
from deckproof.preview.views import View

ABSENT = Shown("")


def state_of(view: View, page: str) -> tuple[Shown | None, dict[str, Any]]:
    """With nothing to show while the first draft is awaited."""
    shown = (view.draft.shown(page) if view.draft else None) or ABSENT
    is_awaited = view.work and not view.draft
    return None if is_awaited else shown, {
        "work": view.work,
        "error": view.error,
        "warning": view.warning,
    }


def news_since(had: Shown, now: Shown) -> dict[str, Any]:
    if had.version == now.version:
        return {}
    old = had.sections
    moved = {own: s for own, s in now.sections.items() if own not in old or old[own].key != s.key}
    # Pacing moves many slides that nobody touched, and the way to a sketch has been gone already.
    edited = [
        own
        for own, section in (moved.items() if old else ())
        if own not in old
        or old[own].content not in (None, section.content)
        or section.content is None
    ]
    news: dict[str, Any] = {"version": now.version, "edited": edited}
    if had.frame != now.frame:
        return news | {"ids": list(now.sections)}
    news["isSketch"] = bool(moved) and all(section.content is None for section in moved.values())
    slides = {own: section.media.embedded(section.html) for own, section in moved.items()}
    return (
        news | {"slides": slides} | ({"origins": now.origins} if now.origins != had.origins else {})
    )
