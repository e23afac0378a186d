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

from autograder.files import digest
from autograder.pages import formulas
from autograder.pages.allowance import Allowance, OutOfTime

# Text past any of these limits is shown as typed.
LONGEST = 20_000  # characters of a cell, without its pictures
LONGEST_HTML = 1_000_000  # characters of its HTML; a picture counts only when it is repeated
SECONDS = 2  # of processor time, for all the cells that share an allowance

FORMATTING = re.compile(r"</?(br|sub|sup|b|i|u|em|strong|code|details|summary) ?/?>")
WRAPPING = re.compile(r"</?(center|div|p|figure|figcaption)( [^<>]*=[^<>]*)?>")
IMAGE = re.compile(r"""<img\b[^<>]*?\bsrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))[^<>]*>""", re.I)
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_FORMATTER, _LEXER = HtmlFormatter(style="default", nobackground=True), PythonLexer()
CODE_STYLE = "\n".join(_FORMATTER.get_token_style_defs(".highlight"))


class _HeldFormulas:
    """The formulas of one text, which placeholders stand in for while its Markdown is parsed.

    Each placeholder includes a digest of the text. No text can hold its own digest, so a student
    cannot forge a placeholder, however the parser decodes what they typed.
    """

    def __init__(self, markdown: str) -> None:
        self._key = digest(markdown)[:16]
        self._placeholder = re.compile(rf"\ue000{self._key}(\d+)\ue001")
        self._typed: list[str] = []
        self._html: list[str] = []

    def hold(self, found: re.Match[str]) -> str:
        if (formula := formulas.formula_html(found)) is None:
            return found[0]
        self._typed.append(found[0])
        self._html.append(formula)
        return f"\ue000{self._key}{len(self._html) - 1}\ue001"

    def as_typed(self, text: str) -> str:
        return self._placeholder.sub(lambda found: self._typed[int(found[1])], text)

    def as_html(self, text: str) -> str:
        return self._placeholder.sub(lambda found: self._html[int(found[1])], text)


class _Renderer(mistune.HTMLRenderer):
    """Shows HTML as it was typed, apart from plain formatting: `a<b and c>d` is not a tag."""

    def __init__(self, markdown: str, attachments: Mapping[str, Any]) -> None:
        super().__init__()
        self._pictures = {unquote(name): _address(bundle) for name, bundle in attachments.items()}
        self._shown: set[str] = set()
        self._repeated = 0  # characters of pictures that were shown before
        self._formulas = _HeldFormulas(markdown)
        self.markdown = PICTURE.sub(self._attach, markdown)

    def _attach(self, picture: re.Match[str]) -> str:
        """Colab pastes a picture into the text itself. It becomes an attachment."""
        self._pictures[name := f"pasted-picture-{len(self._pictures)}"] = picture[0]
        return f"attachment:{name}"

    def page(self) -> str:
        parser = mistune.create_markdown(renderer=self, plugins=["table", "strikethrough"])
        page = parser(formulas.FORMULA.sub(self._formulas.hold, self.markdown))
        return self._formulas.as_html(str(page))

    @property
    def picture_characters(self) -> int:
        return sum(map(len, self._shown))

    def block_code(self, code: str, info: str | None = None) -> str:
        return super().block_code(self._formulas.as_typed(code))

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
        return f'<img src="{address}" alt="{html.escape(self._formulas.as_typed(text))}">'


def _address(bundle: Any) -> str:
    """The data URL of an attachment, or "" unless it is a plain picture."""
    for kind, content in bundle.items() if isinstance(bundle, dict) else ():
        encoded = "".join(map(str, content)) if isinstance(content, list) else str(content)
        if PICTURE.fullmatch(address := f"data:{kind};base64,{''.join(encoded.split())}"):
            return address
    return ""


def _allowed_value(tag: str, attribute: str, value: str) -> str | None:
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
    attribute_filter=_allowed_value,
    url_schemes={"http", "https", "data"},
)


def safe_html(
    markdown: str, attachments: Mapping[str, Any] | None = None, allowance: Allowance | None = None
) -> str:
    """One line of HTML, which passes unchanged through the formgrader's Markdown renderer.

    Text that is too long or too slow to parse, or that a parser fails on, is shown as typed.
    """
    renderer = _Renderer(markdown, attachments or {})
    text = renderer.markdown
    page = f"<pre>{html.escape(text, quote=False)}</pre>"
    if len(text) <= LONGEST:
        allowance = allowance or Allowance(SECONDS)
        with contextlib.suppress(Exception, OutOfTime), allowance.spending():
            rendered = renderer.page()
            if len(rendered) - renderer.picture_characters <= LONGEST_HTML:
                page = _CLEANER.clean(rendered)
    line = page.replace("\r", "").replace("\n", "&#10;")
    # The class keeps the formgrader's MathJax away, which would let `\href` link to anything.
    return f'<div class="tex2jax_ignore">{line}</div>'


def code_html(source: str, allowance: Allowance) -> str:
    """Code coloured by the classes of `CODE_STYLE`, or as typed if that fails."""
    if len(source) <= LONGEST:
        with contextlib.suppress(Exception, OutOfTime), allowance.spending():
            return _coloured(source)
    return f"<pre>{html.escape(source)}</pre>"


@functools.lru_cache(maxsize=256)  # Many short answers are the same all over a class.
def _coloured(source: str) -> str:
    return highlight(source, _LEXER, _FORMATTER)
