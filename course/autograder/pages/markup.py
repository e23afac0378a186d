"""Markdown as HTML that runs no script and loads nothing from the network."""

import contextlib
import html
import re
from collections.abc import Mapping
from typing import Any

import mistune
import nh3
from latex2mathml.converter import convert

LONGEST = 20_000  # characters: longer text is shown as typed, since parsing it can be slow
MATHML = """math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mstyle mover
    munder munderover mtable mtr mtd mpadded mphantom menclose"""
MATH_LAYOUT = "display mathvariant stretchy accent fence form displaystyle columnalign width"
FORMATTING = re.compile(r"</?(br|sub|sup|b|i|u|em|strong|code|details|summary) ?/?>")
PICTURE = re.compile(r"data:image/(png|jpeg|gif);base64,[A-Za-z0-9+/=\s]*")


class _Renderer(mistune.HTMLRenderer):
    """Shows HTML as it was typed, apart from plain formatting: `a<b and c>d` is not a tag."""

    def __init__(self, attachments: Mapping[str, Any]) -> None:
        super().__init__()
        self._attachments = attachments

    def inline_html(self, source: str) -> str:
        return source if FORMATTING.fullmatch(source) else html.escape(source)

    def block_html(self, source: str) -> str:
        parts = re.split(r"(<[^<>]*>)", source)
        return "".join(map(self.inline_html, parts))

    def image(self, text: str, url: str, title: str | None = None) -> str:
        for name, bundle in self._attachments.items():
            if url == mistune.util.escape_url(f"attachment:{name}") and isinstance(bundle, dict):
                for kind, content in bundle.items():
                    url = f"data:{kind};base64,{content}"
        if not PICTURE.fullmatch(url):
            return f"[picture not included: {html.escape(url[:200])}]"
        return f'<img src="{url}" alt="{html.escape(text)}">'

    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")

    def block_math(self, text: str) -> str:
        return _mathml(text, "block")


def _mathml(latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
    except Exception:  # the converter has no common type for its errors
        return f"<code>{html.escape(latex)}</code>"


def _checked(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if PICTURE.fullmatch(value) else None
    if attribute == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(MATHML.split()),
    attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}}
    | {tag: set(MATH_LAYOUT.split()) for tag in MATHML.split()},
    attribute_filter=_checked,
    url_schemes={"http", "https", "data"},
)


def safe_html(markdown: str, attachments: Mapping[str, Any] | None = None) -> str:
    """One line of HTML, which passes unchanged through the formgrader's Markdown renderer."""
    page = f"<pre>{html.escape(markdown)}</pre>"
    if len(markdown) <= LONGEST:
        renderer = _Renderer(attachments or {})
        parser = mistune.create_markdown(renderer=renderer, plugins=["math", "table"])
        with contextlib.suppress(RecursionError):
            page = str(parser(markdown))
    line = _CLEANER.clean(page).replace("\r", "").replace("\n", "&#10;")
    # MathJax would turn `\href` in whatever formula is left into a link of any kind.
    return f'<div class="tex2jax_ignore">{line}</div>'
