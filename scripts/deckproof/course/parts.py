"""The files that a topic includes, and the YAML blocks in any of them."""

import re
from collections.abc import Callable
from pathlib import Path

from deckproof.course.seen import Seen

INCLUDE = re.compile(r"""([ \t]*)\{\{<\s*include\s+["']?(.+?)["']?\s*>\}\}[ \t]*""")
DIAGRAM_FILE = re.compile(r"""(?m)^(%%|//)\| *file: *["']?(.+?)["']? *$\n?""")
_FRONT_MATTER = re.compile(r"(\s*---[ \t]*\n.*?\n)(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_LATER_BLOCK = re.compile(
    r"^[ \t]*(```+|~~~+).*?^[ \t]*\1|<!--.*?-->|"  # an example of one is no such block
    r"(?<=\n\n)(?P<yaml>---[ \t]*\n[a-z][\w-]*:\s.*?\n)(?:---|\.\.\.)[ \t]*$",
    re.S | re.M,
)


def split_yaml(text: str, later_too: bool) -> tuple[list[str], str]:
    """The YAML blocks and the rest of the text, each on the lines where it was."""
    blocks = []
    if found := _FRONT_MATTER.match(text):
        blocks.append(found[1])
        text = "\n" * found[0].count("\n") + text[found.end() :]

    def taken(found: re.Match[str]) -> str:
        if not found["yaml"]:
            return found[0]
        blocks.append("\n" * text.count("\n", 0, found.start()) + found["yaml"])
        return "\n" * found[0].count("\n")

    return blocks, _LATER_BLOCK.sub(taken, text) if later_too else text


def draft_line(file: Path) -> int:
    """The line that says `draft: true`, if any does. The rest of the file may be unreadable."""
    text = file.read_text("utf-8-sig", "replace")
    text = re.sub(r"(?ms)^[ \t]*(```+|~~~+).*?^[ \t]*\1", lambda c: "\n" * c[0].count("\n"), text)
    found = re.search(r"(?m)^draft: *(true|True|TRUE)\b", text)
    return text.count("\n", 0, found.start()) + 1 if found else 0


def included(text: str, path_of: Callable[[str], str], seen: Seen) -> list[str]:
    """However indirectly."""
    found: list[str] = []
    waiting = [text]
    while waiting:
        for line in re.findall(r"(?m)^.*(?:include|file:).*", waiting.pop()):
            named = INCLUDE.fullmatch(line) or DIAGRAM_FILE.match(line)
            file = path_of(named[2]) if named else ""
            if file and file not in found and not file.startswith("..") and seen.digest(file):
                found.append(file)
                waiting.append(seen.text(file))
    return found
