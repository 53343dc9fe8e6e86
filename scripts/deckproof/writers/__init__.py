"""From Quarto source to self-contained HTML."""

from deckproof.files import ENGINE

ASSETS = ENGINE / "writers/assets"

# Characters that no text holds. They keep a place in cached HTML for what differs by deck.
EMBED, SLOT = "\ufdd3", "\ufdd4"


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
