"""Text that stays text in Markdown."""

import re


def escaped(text: str) -> str:
    return re.sub(r"([\\`*_<>|\[\]$&@#~])", r"\\\1", " ".join(text.split()))


def quoted(name: str) -> str:
    return escaped(name) if "`" in name else f"`{name}`"
