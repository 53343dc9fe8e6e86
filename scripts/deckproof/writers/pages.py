"""The pages around the decks: the front page, the students' index, the review, contact sheets."""

import json
from functools import cache
from typing import Any

import jinja2


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("deckproof.writers"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def compile_templates() -> None:
    for name in _environment().list_templates():
        _environment().get_template(name)


def render_page(template: str, **values: Any) -> bytes:
    return _environment().get_template(f"{template}.html").render(values).encode()


def as_data(name: str, value: object) -> str:
    text = json.dumps(value).replace("<", r"\u003c")
    return f'<script type="application/json" id="{name}">{text}</script>'
