"""Markdown and code as HTML that runs no script and loads nothing from the network."""

import contextlib
import functools
import html
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import mistune
import nh3
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.pages import formulas
from autograder.pages.allowance import Allowance, OutOfTime

# Text past any of these limits is shown as typed.
LONGEST = 20_000  # characters of a cell, without its pictures
LONGEST_HTML = 1_000_000  # that it may grow to, with any repeats of its pictures
SECONDS = 2  # of processor time, for all the cells that share an allowance

FORMATTING = re.compile(r"</?(br|sub|sup|b|i|u|em|strong|code|details|summary) ?/?>")
WRAPPING = re.compile(r"</?(center|div|p|figure|figcaption)( [^<>]*=[^<>]*)?>")
IMAGE = re.compile(r"""<img\b[^<>]*?\bsrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))[^<>]*>""", re.I)
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
# Formulas are taken out of the text. A number between these marks holds the place of each.
_OPEN, _CLOSE = "\ue000", "\ue001"
_PLACE = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_FORMATTER, _LEXER = HtmlFormatter(style="default", nobackground=True), PythonLexer()
CODE_STYLE = "\n".join(_FORMATTER.get_token_style_defs(".highlight"))


class _Renderer(mistune.HTMLRenderer):
    """Shows HTML as it was typed, apart from plain formatting: `a<b and c>d` is not a tag."""

    def __init__(self, attachments: Mapping[str, Any]) -> None:
        super().__init__()
        self._pictures = {unquote(name): _address(bundle) for name, bundle in attachments.items()}
        self._shown: set[str] = set()
        self._repeated = 0  # characters
        self._held: list[tuple[str, str]] = []  # as typed, and as HTML

    def without_pictures(self, markdown: str) -> str:
        """Colab pastes a picture into the text itself. It becomes an attachment."""

        def attach(found: re.Match[str]) -> str:
            self._pictures[name := f"pasted-picture-{len(self._pictures)}"] = found[0]
            return f"attachment:{name}"

        return PICTURE.sub(attach, markdown.replace(_OPEN, ""))

    def page(self, markdown: str) -> str:
        parser = mistune.create_markdown(renderer=self, plugins=["table", "strikethrough"])
        page = str(parser(formulas.FORMULA.sub(self._hold_formula, markdown)))
        return _PLACE.sub(lambda place: self._held[int(place[1])][1], page)

    @property
    def picture_characters(self) -> int:
        return sum(map(len, self._shown))

    def _hold_formula(self, found: re.Match[str]) -> str:
        if (formula := formulas.formula_html(found)) is None:
            return found[0]
        self._held.append((found[0], formula))
        return f"{_OPEN}{len(self._held) - 1}{_CLOSE}"

    def _as_typed(self, text: str) -> str:
        return _PLACE.sub(lambda place: self._held[int(place[1])][0], text)

    def block_code(self, code: str, info: str | None = None) -> str:
        return super().block_code(self._as_typed(code))

    def inline_html(self, source: str) -> str:
        if image := IMAGE.fullmatch(source):
            return self.image("", html.unescape("".join(image.groups(""))))
        if WRAPPING.fullmatch(source):
            return " "
        return source if FORMATTING.fullmatch(source) else html.escape(source)

    def block_html(self, source: str) -> str:
        parts = re.split(r"(<[^<>]*>)", source)
        return f"<p>{''.join(map(self.inline_html, parts))}</p>"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        name = unquote(html.unescape(url))
        address = self._pictures.get(name.removeprefix("attachment:"), "")
        self._repeated += len(address) * (address in self._shown)
        if not address or address in self._shown and self._repeated > LONGEST_HTML / 2:
            return f"[picture not included: {html.escape(name[:200])}]"
        self._shown.add(address)
        return f'<img src="{address}" alt="{html.escape(self._as_typed(text))}">'


def _address(bundle: Any) -> str:
    """The data URL of an attachment, or "" unless it is a plain picture."""
    for kind, content in bundle.items() if isinstance(bundle, dict) else ():
        encoded = "".join(map(str, content)) if isinstance(content, list) else str(content)
        if PICTURE.fullmatch(address := f"data:{kind};base64,{''.join(encoded.split())}"):
            return address
    return ""


def _checked(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if PICTURE.fullmatch(value) else None
    if attribute == "href":
        return value if value.startswith(("https://", "http://")) else None
    if attribute == "style":
        return value if value in formulas.STYLES.values() else None
    return value


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(formulas.TAGS.split()),
    attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}}
    | {tag: set(formulas.LAYOUT.split()) for tag in formulas.TAGS.split()},
    attribute_filter=_checked,
    url_schemes={"http", "https", "data"},
)


def safe_html(
    markdown: str, attachments: Mapping[str, Any] | None = None, allowance: Allowance | None = None
) -> str:
    """One line of HTML, which passes unchanged through the formgrader's Markdown renderer."""
    renderer = _Renderer(attachments or {})
    text = renderer.without_pictures(markdown)
    page = f"<pre>{html.escape(text, quote=False)}</pre>"
    if len(text) <= LONGEST:
        allowance = allowance or Allowance(SECONDS)
        with contextlib.suppress(RecursionError, OutOfTime), allowance.spending():
            rendered = renderer.page(text)
            if len(rendered) - renderer.picture_characters <= LONGEST_HTML:
                page = _CLEANER.clean(rendered)
    line = page.replace("\r", "").replace("\n", "&#10;")
    # MathJax would turn `\href` in whatever formula is left into a link of any kind.
    return f'<div class="tex2jax_ignore">{line}</div>'


def code_html(source: str, allowance: Allowance) -> str:
    """Coloured by the classes of `CODE_STYLE`."""
    if len(source) <= LONGEST:
        with contextlib.suppress(OutOfTime), allowance.spending():
            return _coloured(source)
    return f"<pre>{html.escape(source)}</pre>"


@functools.lru_cache(maxsize=256)  # Many short answers are the same all over a class.
def _coloured(source: str) -> str:
    return highlight(source, _LEXER, _FORMATTER)
