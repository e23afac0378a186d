"""The digest by which a check's saved output says which code it checked."""

import pytest

from linreg.checks.sources import definition, digest

SOURCE = """def f(x, /, *rest, n=2.0):
    return [f"{x:>{n}} é", "", -x[1:] ** 2, None, lambda: ...]
"""


def test_the_digest_is_fixed_since_saved_notebooks_hold_it():
    assert digest(SOURCE) == "9b205f5438e3b83a"


def test_comments_docstrings_and_layout_do_not_count():
    other = SOURCE.replace(":\n", ':  # why\n\n    """What."""\n').replace(", -", ",\n -")
    assert digest(other) == digest(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"), [("2.0", "2"), ("[1:]", "[:1]"), ("-x", "x"), ("é", "e"), (' "",', "")]
)
def test_any_change_of_code_counts(old, new):
    assert digest(SOURCE.replace(old, new)) != digest(SOURCE)


def test_the_last_definition_counts_and_keeps_its_line():
    assert definition("def f(): pass\nf = lambda: 1\nf()", "f") == "\nf = lambda: 1\n"
    assert definition("def f(", "f") == ""
