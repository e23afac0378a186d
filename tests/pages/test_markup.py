"""Markdown as students write it in Jupyter."""

import re

import pytest

from autograder.pages import markup
from autograder.pages.allowance import Allowance, OutOfTime
from autograder.pages.markup import code_html, safe_html

ALIGNED = ["aligned", "align*", "split", "eqnarray", "cases", "dcases", "pmatrix", "bmatrix"]
PNG = {"image/png": "AAAABBBB"}


def text_of(markdown):
    return re.sub(r"<[^>]*>|&#10;", "", safe_html(markdown))


@pytest.mark.parametrize("around", ["$$\n{}\n$$", "So ${}$.", "So\n{}\nholds.", r"\[{}\]", "- {}"])
@pytest.mark.parametrize("name", ALIGNED)
def test_environments_keep_their_rows_and_columns(name, around):
    latex = f"\\begin{{{name}}}\na_1 &= b_1\n- c \\\\[2pt]\nd &= e\n\\end{{{name}}}"
    page = safe_html(around.format(latex))
    assert (page.count("<math"), page.count("<mtr"), page.count("<mtd")) == (1, 2, 4)
    assert not re.search(r"&amp;|\\|\$|2pt|<em>", page)


@pytest.mark.parametrize("typed", ["$x_1$", "$ x_1 $", r"\(x_1\)", r"\\(x_1\\)", "**$x_1$**"])
def test_ways_to_write_a_formula(typed):
    assert "<msub><mi>x</mi><mn>1</mn></msub>" in safe_html(f"So {typed}.")


@pytest.mark.parametrize("typed", ["$5 or $6", "5$ or 6$", "`$x$`", "```\n$x$\n```", "    $x$"])
def test_prices_and_code_are_no_formulas(typed):
    assert text_of(typed) == typed.strip("` \n")


def test_formulas_beside_other_things():
    assert text_of("$5 for each $x$") == "$5 for each x"
    assert text_of(r"$\text{a<b}$ holds") == "a&lt;b holds"
    assert safe_html("| a |\n|---|\n| $|x|$ |").count("<td") == 1
    assert safe_html(r"$$a \\ b$$").count("<mtr") == 2


@pytest.mark.parametrize(
    "typed, attachments",
    [
        ('<img src="attachment:a.png" width="300">', {"a.png": PNG}),
        ("See <center><IMG width=3 src='attachment:a.png'/></center>", {"a.png": PNG}),
        ('<div align="center">\n<img src="attachment:a.png">\n</div>', {"a.png": PNG}),
        ("![](attachment:a.png)", {"a.png": {"image/png": ["AAAA\n", "BBBB\n"]}}),
        ("![](attachment:my%20caf%C3%A9.png)", {"my café.png": PNG}),
        ("![](attachment:my%20plot.png)", {"my%20plot.png": PNG}),
        ("![](attachment:a&b.png)", {"a&b.png": PNG}),
        ("![](data:image/png;base64,AAAABBBB)", {}),
    ],
)
def test_pictures(typed, attachments):
    page = safe_html(typed, attachments)
    assert '<img src="data:image/png;base64,AAAABBBB"' in page
    assert "&lt;" not in page


def test_a_large_pasted_picture_does_not_make_the_text_too_long():
    assert "<strong>" in safe_html(f"**So** ![](data:image/png;base64,{'A' * 2_000_000})")


def test_short_text_cannot_grow_without_bound():
    repeats = safe_html("![](attachment:a) " * 1_000, {"a": {"image/png": "A" * 1_000_000}})
    assert repeats.count("<img") == 1
    assert len(safe_html(f"{'[a] ' * 2_000}\n\n[a]: http://{'b' * 10_000}")) < 30_000
    assert text_of(r"$\def\a#1{\a{#1#1}}\a x$").startswith(r"$\def")


def test_once_the_allowance_is_spent_text_is_shown_as_typed():
    allowance = Allowance(0.01)
    with pytest.raises(OutOfTime), allowance.spending():
        re.match(r"(a+)+$", "a" * 32 + "b")
    assert "<pre>**a&lt;b**</pre>" in safe_html("**a<b**", allowance=allowance)
    assert code_html("a<b", allowance) == "<pre>a&lt;b</pre>"


@pytest.mark.parametrize("formula", ["", "$x$ "])
@pytest.mark.parametrize("around", ["{}", "![]({}.png)", '<img src="{}">', "![{}](attachment:a)"])
@pytest.mark.parametrize(
    "placeholder",
    ["\ue0000\ue001", "%EE%80%800%EE%80%81", "&#xE000;0&#xE001;", "&amp;#57344;0&amp;#57345;"],
)
def test_no_text_passes_for_the_placeholder_of_a_formula(placeholder, around, formula):
    page = safe_html(f"**So** {formula}{around.format(placeholder)}", {"a": PNG})
    assert "<strong>So</strong>" in page
    assert page.count("<math") == bool(formula)
    assert "$x$" not in page


def test_a_placeholder_copied_from_one_page_means_nothing_in_another():
    typed = "$x$ [link](http://a/$y$)"
    assert safe_html(typed) == safe_html(typed)
    placeholder = re.search(r'href="http://a/(.+?)"', safe_html(typed))[1]
    assert safe_html(f"{typed} ![]({placeholder})").count("<math") == 1


def test_text_that_a_parser_fails_on_is_shown_as_typed(monkeypatch):
    too_many_digits = f"**a<b** ![](&#{'9' * 5_000};)"
    assert "<pre>**a&lt;b** " in safe_html(too_many_digits)
    monkeypatch.setattr(markup, "highlight", lambda *_: 1 / 0)
    assert code_html("fails<1", Allowance(1)) == "<pre>fails&lt;1</pre>"
