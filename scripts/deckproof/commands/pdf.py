"""`deckproof pdf`: print student copies as handouts, and the instructor's decks as booklets."""

from pathlib import Path

from deckproof.commands.rebuild import building
from deckproof.course.paths import DeckFiles
from deckproof.errors import Say, counted
from deckproof.tools.browser import Tab, visit_all

# The page has the proportions of A4. Long notes are set smaller, to stay with their slide.
BOOKLET = """() => {
  document.documentElement.classList.add("booklet");
  const style = document.createElement("style");
  style.textContent = "@page { size: 1280px 1810px }";
  document.body.append(style);
  for (const notes of document.querySelectorAll("aside.notes")) {
    for (let size = 25; size > 1 && notes.offsetTop + notes.offsetHeight > 1750; size--) {
      notes.style.fontSize = `${size}px`;
    }
  }
}"""


def pdf(root: Path, say: Say) -> str:
    with building(root, say) as build:
        decks = [DeckFiles.of(deck.name) for deck in build.draft.decks]
        pages = {f.booklet: f.instructor for f in decks} | {f.handout: f.student for f in decks}
        missing = [
            name for name in pages if not build.folder.holds(name, build.outputs.extras[name])
        ]
        if not missing:
            return "The PDFs in build/student/ and build/instructor/ are up to date."
        say(f"Printing {counted(len(missing), 'PDF')}")
        printed = visit_all([root / pages[name] for name in missing], _print, say)
        build.add(dict(zip(missing, printed, strict=True)))
    return "Wrote the handouts in build/student/ and the booklets in build/instructor/."


def _print(tab: Tab, file: Path) -> bytes:
    tab.page.emulate_media(media="print")
    tab.page.evaluate(
        "Reveal.getSlides().forEach((s) => { s.hidden = false; s.ariaHidden = null })"
    )
    tab.page.evaluate("document.querySelectorAll('details').forEach((d) => { d.open = true })")
    if file.parent.name == "instructor":
        tab.page.evaluate(BOOKLET)
    return tab.page.pdf(prefer_css_page_size=True, print_background=True, tagged=True, outline=True)
