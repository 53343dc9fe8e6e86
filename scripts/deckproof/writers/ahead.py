"""Start Quarto as soon as the decks are cut, before any output asks for it."""

from concurrent.futures import ThreadPoolExecutor

from deckproof.document.edition import Edition
from deckproof.document.evidence import evidence
from deckproof.document.pieces import Piece
from deckproof.errors import Say, stop_on
from deckproof.writers.pages import compile_templates
from deckproof.writers.qmd import quarto_source
from deckproof.writers.renderer import Renderer


def render_ahead(edition: Edition, say: Say) -> None:
    """Put every deck's pieces in the cache, and use the wait for Quarto."""
    pieces = [piece for deck in edition.published.values() for piece in deck.student_pieces]
    pieces += (piece for deck in edition.decks for piece in deck.instructor_pieces)
    with ThreadPoolExecutor(1) as pool:
        # These only fill the cache. A fault shows when the output is made.
        pool.map(lambda deck: quarto_source(deck, edition).make(), edition.decks)
        pool.map(lambda topic: evidence(topic, edition), edition.topics)
        pool.submit(compile_templates)
        ready_renderer(edition, say, pieces)


def ready_renderer(edition: Edition, say: Say, pieces: list[Piece]) -> Renderer:
    """With the pieces and every deck's frame rendered, and the frames' files found."""
    renderer = Renderer(edition, say)
    looks = [look for deck in [*edition.decks, *edition.published.values()] for look in deck.looks]
    renderer.render(pieces, looks)
    files = {file: look.is_checked for look in looks for file in renderer.frame(look).files}
    stop_on(edition.load(files))
    return renderer
