"""The licence notices of what a page embeds. Their texts come from the installed packages."""

from functools import cache

from deckproof.tools.install import Tools

# What shows that a page holds it, its name and its holder. All are under the MIT licence.
_UNDER_MIT = [
    ("Reveal.initialize", "Quarto", "2020-2024 Posit Software, PBC"),
    ("Reveal.initialize", "reveal.js", "2011-2024 Hakim El Hattab and reveal.js contributors"),
    ("KaTeX_Main", "KaTeX and its fonts", "2013-2020 Khan Academy and other contributors"),
    ("tippy-box", "Tippy.js", "2017-present atomiks"),
    ("@popperjs/core", "Popper", "2019 Federico Zivolo"),
    ("Tabby", "Tabby", "Go Make Things, LLC"),
    ("clipboard.js v", "clipboard.js", "Zeno Rocha"),
    ("RevealMenu", "reveal.js-menu", "2020 Greg Denehy"),
    ("zloirock", "core-js", "2014-2020 Denis Pushkarev"),
    ("var PdfExport", "reveal-pdfexport", "2018 Sören Weber"),
    ("RevealChalkboard", "the chalkboard plugin", "2021 Asvin Goel"),
    ("mermaid mermaid-js", "Mermaid", "Knut Sveidqvist"),
    ("Plotly.newPlot", "plotly.js", "Plotly Technologies Inc."),
]
_FONTS = "formats/revealjs/reveal/dist/theme/fonts"
# The same, with the file under Quarto's folder that has the terms.
_UNDER_OTHERS = [
    ("Source Sans Pro", "Source Sans Pro", f"{_FONTS}/source-sans-pro/LICENSE"),
    ("League Gothic", "League Gothic", f"{_FONTS}/league-gothic/LICENSE"),
    (
        "RevealChalkboard",
        "Font Awesome",
        "formats/revealjs/plugins/chalkboard/font-awesome/LICENSE.txt",
    ),
]


def with_notices(page: str, tools: Tools) -> str:
    """In a comment at its end."""
    holders = [f"{name}: Copyright (c) {by}" for sign, name, by in _UNDER_MIT if sign in page]
    parts = ["\n".join(holders), _mit_terms(tools)] if holders else []
    parts += (f"{n}:\n{_terms(tools, file)}" for sign, n, file in _UNDER_OTHERS if sign in page)
    text = "\n\n".join(["This page includes the following, under these licences.", *parts])
    return f"{page}<!--\n{text.replace('--', '- ')}\n-->\n"


@cache
def _mit_terms(tools: Tools) -> str:
    text = (tools.katex.parent / "LICENSE").read_text(encoding="utf-8")
    return f"The MIT License\n\n{text[text.index('Permission is') :].strip()}"


@cache
def _terms(tools: Tools, file: str) -> str:
    return (tools.share / file).read_text(encoding="utf-8").strip()
