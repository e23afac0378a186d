"""IPython's own syntax, as the grader reads it."""

from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager

from autograder.code_names import analyse
from autograder.grade.run.shell import Transformer

PIECES = [*"%?!=,;/()#' \t\n\\", "x", "x = ", "!=", "time", "if x:\n    ", '"""', ">>> ", "1"]


def outcome(transformer, cell):
    try:
        return transformer.transform_cell(cell)
    except Exception:  # IPython gives up, in several ways, on some cells that are not code
        return None


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_a_cell_is_transformed_as_by_ipython(cell):
    assert outcome(TransformerManager(), cell) in (outcome(Transformer(), cell), None)


def test_a_cell_on_which_ipython_crashes_is_only_a_broken_cell():
    code = analyse('x = %"""')
    assert code.error and code.binds == {"x"}
