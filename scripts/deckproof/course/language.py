"""The words that the build puts on a slide, and the way that it writes numbers, by `lang`."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml


class NumberStyle(NamedTuple):
    decimal: str = "."
    group: str = ","
    percent: str = "%"

    def applied(self, english: str) -> str:
        return english.translate({ord(old): new for old, new in zip(".,%", self, strict=True)})


def words(share: Path, options: dict[str, Any]) -> dict[str, str]:
    """Quarto's, from its folder `share`, and ours. The option `language` can replace any."""
    lang = str(options.get("lang", "en"))
    base, given = lang.partition("-")[0], options.get("language")
    ours = _read(Path(__file__).with_name("words.yml"))
    found = {f"deckproof-{key}": forms.get(base, forms["en"]) for key, forms in ours.items()}
    for ending in ("", f"-{base}", f"-{lang}"):
        found |= _read(share / f"language/_language{ending}.yml")
    if not isinstance(given, dict):
        return found
    for own in (given, given.get(base), given.get(lang)):
        if isinstance(own, dict):
            found |= {key: word for key, word in own.items() if isinstance(word, str)}
    return found


@cache
def _read(file: Path) -> dict[str, Any]:
    return yaml.load(file.read_bytes(), yaml.CBaseLoader) if file.is_file() else {}


def number_style(lang: str) -> NumberStyle:
    """Raises ValueError for a language that is not known."""
    if lang == "en":
        return NumberStyle()
    from babel import Locale, UnknownLocaleError, numbers

    try:
        locale = Locale.parse(lang.replace("-", "_"))
    except UnknownLocaleError as error:
        raise ValueError(lang) from error
    percent = "\u00a0%" if locale.percent_formats[None].suffix[0][:1].isspace() else "%"
    group = numbers.get_group_symbol(locale).replace("\u202f", "\u00a0")  # the typeface lacks it
    return NumberStyle(numbers.get_decimal_symbol(locale), group, percent)
