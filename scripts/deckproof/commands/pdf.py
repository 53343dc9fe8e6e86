"""`deckproof pdf`: print student copies as handouts, and the instructor's decks as booklets."""

from io import BytesIO
from pathlib import Path

from playwright.sync_api import Page

from deckproof.commands.rebuild import building
from deckproof.course.paths import DeckFiles
from deckproof.errors import Say, counted
from deckproof.tools.browser import Tab, chromium, new_window, opened


def pdf(root: Path, say: Say, only: str | None = None) -> str:
    with building(root, say, only) as build:
        decks = [
            DeckFiles.of(deck.name) for deck in build.edition.decks if only in (None, deck.name)
        ]
        pages = {f.booklet: f.instructor for f in decks}
        pages |= {f.handout: f.student for f in decks if f.handout in build.outputs.extras}
        missing = [
            name for name in pages if not build.folder.holds(name, build.outputs.extras[name])
        ]
        if not missing:
            return "The PDFs in build/student/ and build/instructor/ are up to date."
        say(f"Printing {counted(len(missing), 'PDF')}")
        printed = {}
        with chromium(say) as browser:
            window = new_window(browser)
            for name in missing:
                with opened(window, root / pages[name]) as tab:
                    printed[name] = _print(tab, root / pages[name])
        build.add(printed)
    if only:
        return f"Wrote {' and '.join(pages)}. The next whole build links to what is new."
    return "Wrote the handouts in build/student/ and the booklets in build/instructor/."


def _print(tab: Tab, file: Path) -> bytes:
    page, parts = tab.page, []
    _add_inked_views(page)
    page.add_style_tag(path=Path(__file__).with_suffix(".css"))
    page.add_script_tag(path=Path(__file__).with_suffix(".js"))
    for run in range(page.evaluate("printing.runs")):
        page.emulate_media(media="screen")
        size = page.evaluate("(run) => printing.open(run)", run)
        page.emulate_media(media="print")
        page.evaluate(
            "(all) => printing.layOut(all)", [run, size, file.parent.name == "instructor"]
        )
        parts.append(
            page.pdf(prefer_css_page_size=True, print_background=True, tagged=True, outline=True)
        )
    return _joined(parts) if parts[1:] else parts[0]


def _add_inked_views(page: Page) -> None:
    page.add_script_tag(path=Path(__file__).with_name("pdf-ink.js"))
    devtools, pictures = page.context.new_cdp_session(page), []
    for index in range(page.evaluate("inked.count")):
        clip = page.evaluate("(index) => inked.show(index)", index)
        shot = devtools.send("Page.captureScreenshot", {"clip": clip})
        pictures.append(f"data:image/png;base64,{shot['data']}")
    page.evaluate("(pictures) => inked.add(pictures)", pictures)


def _joined(parts: list[bytes]) -> bytes:
    from pypdf import PdfWriter

    writer, out = PdfWriter(), BytesIO()
    for part in parts:
        writer.append(BytesIO(part))
    writer.write(out)
    return out.getvalue()
