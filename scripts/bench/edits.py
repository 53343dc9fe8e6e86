"""The edits that are timed. Each makes one that has not been made before."""

import re
from itertools import count
from pathlib import Path

PLOT_FILE = "figures/plots/subsets.py"
_edits = count(1)


def reword(file: Path) -> str:
    return _substitute(file, r"\w+(?= training sets,\\)", _new_word())


def reprint(file: Path) -> str:
    """Change what a cell prints."""
    return _substitute(file, r'(?<=print\(f")\w+(?=-out error)', _new_word())


def restyle(folder: Path) -> str:
    return _substitute(folder / PLOT_FILE, r"(?<=linewidth=0\.8)\d*", f"{next(_edits):02}1")


def add_macro(folder: Path) -> None:
    with (folder / "deck/macros.tex").open("a", encoding="utf-8") as macros:
        macros.write(f"\\newcommand{{\\{_new_word()}}}{{x}}\n")


def _new_word() -> str:
    return "parted" + f"{next(_edits):03}".translate(str.maketrans("0123456789", "abcdefghij"))


def _substitute(file: Path, pattern: str, text: str) -> str:
    edited, made = re.subn(pattern, text, file.read_text(encoding="utf-8"), count=1)
    if not made:
        raise SystemExit(f"{file} no longer holds what the benchmark edits: {pattern}")
    file.write_text(edited, encoding="utf-8")
    return text
