"""LaTeX formulas as MathML, which browsers show without a script."""

import html
import re
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

TAGS = """math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mstyle mover
    munder munderover mtable mtr mtd mpadded mphantom menclose"""
LAYOUT = """display mathvariant stretchy accent fence form displaystyle columnalign width style
    linethickness lspace rspace minsize maxsize movablelimits"""
# Chromium ignores these attributes, so each is repeated in CSS.
STYLES = {
    ("columnalign", "left"): "text-align:left;text-align:-webkit-left",
    ("columnalign", "right"): "text-align:right;text-align:-webkit-right;padding-right:0",
    ("mathvariant", "bold"): "font-weight:bold",
    ("mathvariant", "bold-italic"): "font-weight:bold",
    ("notation", "box"): "border:1px solid;padding:.2em",
}

_IN_PARAGRAPH = r"(?:[^\\$\n]|\\.|\n(?![ \t]*\n))"
# As in Jupyter, formulas are found before Markdown is read, which would take their `_` and `\\`.
FORMULA = re.compile(
    rf"""
      (?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`) | \\\$  # code, and a plain dollar sign
    | \$\$ (?P<display>.+?) \$\$
    | \\\\?\[ (?!\d+\\\]) (?P<brackets>.+?) \\\\?\]
    | (?P<environment> \\begin\{{(?P<name>\w+\*?)\}} .*? \\end\{{(?P=name)\}} )
    | \\\\?\( (?P<parentheses>.+?) \\\\?\)
    # Prices are no formula: "$5 or $6", "5$ or 6$", "$5 for each $x$".
    | (?<!\d)\$ (?P<inline> (?!\d){_IN_PARAGRAPH}++ | {_IN_PARAGRAPH}++(?<!\s) ) \$(?!\d)
    """,
    re.VERBOSE | re.DOTALL,
)
# The converter knows few environments. Each of the others is written as the nearest that it knows.
_REWRITTEN = {
    r"\\begin\{(aligned|flalign\*?|eqnarray\*?)\}": r"\\begin{align*}",
    r"\\begin\{(alignat\*?|alignedat)\}\{\d+\}": r"\\begin{align*}",
    r"\\end\{(aligned|(flalign|eqnarray|alignat)\*?|alignedat)\}": r"\\end{align*}",
    r"\\(begin|end)\{(gathered|gather|multline|equation|displaymath)\*?\}": r"\\\1{matrix}",
    r"\\(begin|end)\{dcases\}": r"\\\1{cases}",
    r"(?<=\\\\)\[-?[\d.]+ ?[a-z]{2}\]|\\label\{[^{}]*\}|\\(nonumber|notag)\b": "",
}
_MACRO = re.compile(r"\\(def|newcommand|newenvironment)(?![a-zA-Z])")


def formula_html(found: re.Match[str]) -> str | None:
    """The HTML for a match of `FORMULA`, or None if it matched code or a plain dollar sign."""
    inline = found["inline"] or found["parentheses"]
    latex = inline or found["display"] or found["brackets"] or found["environment"]
    if not latex:
        return None
    as_typed = f"<code>{html.escape(found[0])}</code>"
    if _MACRO.search(latex):  # A few lines of macros can expand to gigabytes.
        return as_typed
    try:
        return _mathml(latex, "inline" if inline else "block")
    except Exception:  # the converter has no common type for its errors
        return as_typed


def _mathml(latex: str, display: str) -> str:
    for pattern, known in _REWRITTEN.items():
        latex = re.sub(pattern, known, latex)
    if r"\\" in latex and r"\begin" not in latex:  # Browsers break lines only between rows.
        latex = rf"\begin{{matrix}}{latex}\end{{matrix}}"
    formula = convert_to_element(latex, display=display)
    for part in formula.iter():
        part.text = part.text and html.unescape(part.text)
        part.attrib.pop("style", None)
        if style := next(filter(None, map(STYLES.get, part.items())), None):
            part.set("style", style)
    return ElementTree.tostring(formula, encoding="unicode", method="html")
