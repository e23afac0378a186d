"""The causes that a visible check confirms by running the code again, changed or watched."""

import contextlib
import io
import re

import numpy as np
import pandas as pd
import pytest
from exercises import GAP, HALVING, HALVINGS, INPUTS, B, Exercise, X
from sklearn.linear_model import LinearRegression

from linreg.checks.causes import explaining
from linreg.checks.causes.code import Code
from linreg.checks.causes.repair import formulas, library
from linreg.checks.causes.repair.rewrites import MISSING, REWRITES
from linreg.checks.compare import mismatch


@pytest.fixture(autouse=True)
def notebook(monkeypatch):
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    monkeypatch.setattr(explaining, "SECONDS", 5)  # so that a slow machine finds the same
    monkeypatch.setattr(explaining, "SECONDS_TO_WALK", 5)


TOTAL = "t = 0; for d in a:;     t += d * d; t"
BATCHES = "[a[i * k:i * k + k].sum() for i in range(2)]"
# The right answer, a wrong one, and words of its cause.
SLIPS = [
    (GAP, "np.sum((a - b) ** 2)", "a sum where a mean belongs. Look at `np.sum("),
    (GAP, "np.mean(a - b ** 2)", "Brackets are missing"),
    ("a * b - b", "a * (b - b)", "Brackets are missing or misplaced"),
    (GAP, "np.mean(a - b) ** 2", "Two steps are done in the wrong order"),
    (GAP, "d = a + b; np.mean(d * d)", "A sign is wrong: `b` is added"),
    (GAP, "np.sum((a - b) ** 2) / 5", "`5` is fixed in the code"),
    (GAP, "np.sum((a - b) ** 2) / (len(a) - 1)", "off by one"),
    (GAP, "np.sqrt(np.mean((a - b) ** 2))", "`sqrt` does not belong"),
    (GAP, "np.mean((a - B) ** 2)", "`B` is a variable from elsewhere"),
    (GAP, "d = (a - b) ** 2; d_mean = d.mean(); d", "`d` is not the variable"),
    ("a * k", "a * 3", "`3` is fixed in the code"),
    ("X.sum() / X.shape[0]", "X.sum() / X.shape[1]", "Rows and columns are mixed up"),
    ("X.sum(0)", "X.sum(1)", "along the wrong axis"),
    ("X.mean(0), X.std(0)", "X.mean(), X.std()", "`axis`. The same slip is made more than once"),
    ("a.std()", "a.std(ddof=2) + 0", "divides by m − 1"),
    ("a.cumsum()", "a.cumsum(dtype=int)", "The option `dtype=int` does not belong"),
    ("np.polyfit(a, b, 1)", "np.polyfit(b, a, 1)", "Two arguments of `polyfit`"),
    ("a * len(word)", "a * len('word')", "In quotes, `word` is just that word"),
    ("getattr(a, word)()", "getattr(a, 'sum')()", "`'sum'` is fixed in the code"),
    ("a * (word == 'sum')", "a * (word == 'Sum')", "not the exact text"),
    (
        "x_train @ y_train + x_test @ y_test",
        "t = x_test @ y_test; t + x_test @ y_test",
        "each `test`",
    ),
    ("b[np.argmax(a)]", "np.argmax(a)", "It returns a position in a list"),
    (BATCHES, "[a[i:i + k].sum() for i in range(2)]", "`i` counts the rounds"),
    ("[*a, *b]", "r = [*a]; r.append(b); r", "adds a whole array as one item"),
    (
        HALVINGS,
        "path = []; for i in range(k):;     path.append(a / 2 / 2**i); path",
        "This list starts empty",
    ),
    ("a * 2", "a = a * 2; a[0] = 7; a", "This step does not belong"),
    ("[a / 2**i for i in range(k + 1)]", "[a / 2**i for i in range(k)]", "A range starts, stops"),
    (
        "for _ in range(300):;     a = a * 0.99; a",
        "for _ in range(3):;     a = a * 0.99; a",
        "soon",
    ),
    (TOTAL, TOTAL.replace("+=", "-="), "A sign is wrong"),
    (TOTAL, TOTAL.replace("+= d * d", "= d * d + 0 * t"), "where it should add to it"),
    (TOTAL, "for d in a:;     t = 0;     t += d * d; t", "set afresh in every round"),
    (TOTAL + " / 3", "t = 0; for d in a:;     t += d * d;     t /= 3; t", "belongs after it"),
    (HALVINGS, HALVING + "    path.append(a / 2); path", "never updates `a`"),
    (HALVINGS, HALVING + "    a = a / 2; path.append(a); path", "runs once, after the loop"),
    (
        HALVINGS,
        "path = [a]; h = path[-1] / 2; for _ in range(k):;     path.append(h); path",
        "worked out once, before the loop",
    ),
    (
        HALVINGS,
        "a = a.copy(); " + HALVING + "    a /= 2;     path.append(a); path",
        "changes an array in place",
    ),
]
# In the order of `MISSING`.
STEPS_LEFT_OUT = [
    ("abs(np.corrcoef(a, -b)[0])", "np.corrcoef(a, -b)[0]"),
    ("np.sum(abs(a - b))", "np.sum(a - b)"),
    ("np.sum(abs(a))", "np.sum(a)"),
    (GAP, "np.mean(a - b)"),
    ("np.sum(a**2)", "np.sum(a)"),
    ("(a @ a) ** 0.5", "a @ a"),
    ("a + b**0.5", "a + b"),
    ("a", "a[:, None]"),
    ("np.linalg.lstsq(X, a)[0]", "np.linalg.lstsq(X, a)"),
    ("np.array([a, b]).T", "np.array([a, b])"),
    ("np.cov(a, b)[0, 1]", "np.cov(a, b)"),
    ("(a - a.mean()) @ b", "a @ b"),
    ("a[1:] * 3", "a * 3"),
    ("np.sort(a)[1] * b", "a[1] * b"),
    ("np.append(1, w) @ a[:3]", "w @ a[:3]"),
    ("np.c_[np.ones(len(X)), X] @ a[:3]", "X @ a[:3]"),
    ("a / (k + 1)", "a / k"),
    ("a / (k - 1)", "a / k"),
    ("-np.cos(a)", "np.cos(a)"),
    ("np.exp(X @ w)", "X @ w"),
]
# In the order of `REWRITES`: a wrong formula, the right value worked out in another way, and words
# of the cause. S and T are square tables, and n is [1, 7, 4].
MISWRITTEN = [
    ("k - 7", "5", "subtraction is the wrong way round"),
    ("k - 7", "9", "`7` is subtracted"),
    ("k + 7", "-5", "`7` is added"),
    ("-n", "[1, 7, 4]", "A sign is wrong"),
    ("k / 8", "4", "upside down"),
    ("k / 8", "16", "divides where it should multiply"),
    ("k * 8", "0.25", "multiplies where it should divide"),
    ("7 // k", "3.5", "rounds down"),
    ("n * 2", "[1, 49, 16]", "does not square"),
    ("n * n", "66", "not the matrix product"),
    ("T @ S", "np.einsum('ij,jk', S, T)", "in the wrong order"),
    ("X @ a", "np.einsum('ij,i', X, a)", "transposing"),
    ("X.T @ w", "np.einsum('ij,j', X, w)", "transposing"),
    ("1 / S", "np.linalg.solve(S, np.eye(2))", "inverts no matrix"),
    ("2 * n", "[1, 7, 4]", "factor 2"),
    ("-2 * n", "[-1, -7, -4]", "factor 2"),
    ("k + 7", "2", "term `7`"),
    ("k + 7", "7", "term `k`"),
    ("k - 7", "2", "`7` should not be subtracted"),
    ("k * 7", "2", "factor `7`"),
    ("k * 7", "7", "factor `k`"),
    ("k / 7", "2", "division by `7`"),
    ("k ** 7", "2", "power does not belong"),
    ("sum(n) ** 2", "66", "wrong order"),
    ("n.sum() ** 2", "66", "wrong order"),
    ("np.sqrt(36) / 4", "3", "wrong order"),
    ("abs(k) - abs(7)", "5", "wrong order"),
    ("sum(n) / sum(n)", "3", "wrong order"),
    ("abs(sum(n - 5))", "7", "wrong order"),
    ("abs((n - 5).sum())", "7", "wrong order"),
    ("7 ** 2 - k ** 2", "25", "squares first"),
    ("np.std(n)", "22 ** 0.5", "removes the mean"),
    ("np.var(n)", "22", "removes the mean"),
    ("np.minimum(n - 5, 1)", "[-1, 1, -1]", "one side only"),
    ("n < 4", "[True, False, True]", "exact equality"),
    ("n <= 4", "[True, False, False]", "exact equality"),
    ("n > 4", "[False, True, True]", "exact equality"),
    ("n >= 4", "[False, True, False]", "exact equality"),
    ("n < 4", "[False, True, True]", "wrong way round"),
    ("n > 4", "[True, False, True]", "wrong way round"),
    ("n < 4", "[False, True, False]", "wrong way round"),
    ("n > 4", "[True, False, False]", "wrong way round"),
    ("(n > 1) | (n < 7)", "[False, False, True]", "both are needed"),
    ("n != 4", "[True, False, False]", "either side"),
    ("5 if k > 0 else 8", "8", "changed places"),
    ("n[~np.array([0])]", "[7, 4]", "all the others"),
    ("n[1:]", "[1, 7, 4]", "leaves out entries"),
    ("n[:2]", "[1, 7, 4]", "leaves out entries"),
    ("X[:, 1:]", "X", "leaves out columns"),
    ("n[::-1]", "[1, 7, 4]", "reversed"),
    ("n[:-1]", "[7, 4]", "wrong part"),
    ("n[1:]", "[1, 7]", "wrong part"),
    ("n[1:2]", "[7, 4]", "ends at a position"),
    ("[b[i:i + k] for i in (0, 1)]", "b[:4].reshape(2, 2)", "`i` counts the rounds"),
    ("len(X)", "2", "Rows and columns"),
    ("len(n > 1)", "2", "the False ones too"),
    ("X.size", "5", "every cell"),
    ("X.shape", "5", "tuple of all the sizes"),
    ("np.array_split(np.arange(6), k)", "[[0, 1], [2, 3], [4, 5]]", "number of pieces"),
    ("[*range(3)]", "[1, 2, 3]", "starts at 0"),
]
# The same for a call with the wrong function, or without an option.
MISCALLED = [
    ("n.sum()", "4", "a sum where a mean belongs"),
    ("n.mean()", "12", "a mean where a sum belongs"),
    ("np.median([1, 2, 9])", "4", "`median` is not"),
    ("pd.Series(n).count()", "12", "`count` is not"),
    ("n.std()", "6", "`std` is not"),
    ("n.var()", "6 ** 0.5", "`var` is not"),
    ("pd.Series(n).cov(pd.Series(-n))", "-1", "`cov` is not"),
    ("n.argmin()", "1", "`argmin` is not"),
    ("n.argmax()", "0", "`argmax` is not"),
    ("np.minimum(n, 4)", "[4, 7, 4]", "`minimum` is not"),
    ("np.maximum(n, 4)", "[1, 4, 4]", "`maximum` is not"),
    ("abs(-n)", "[1, 49, 16]", "`abs` is not"),
    ("np.log10(np.e)", "1", "`log10` is not"),
    ("np.zeros(k)", "[1, 1]", "`zeros` is not"),
    ("round(2.7)", "2", "`round` is not"),
    ("(r := [0]).append(n) or len(r)", "4", "a whole array as one item"),
    ("pd.Series(n).std()", "6 ** 0.5", "where m is needed: see the option `ddof`"),
    ("pd.Series(n).var()", "6", "where m is needed: see the option `ddof`"),
    ("np.cov(n)", "6", "where m is needed: see the option `ddof`"),
    ("pd.Series(n).sort_values()", "[7, 4, 1]", "smallest first: see the option `ascending`"),
    ("sorted(n)", "[7, 4, 1]", "smallest first: see the option `reverse`"),
    ("sorted(n - 5)", "[-1, 2, -4]", "not by size: see the option `key`"),
    ("len({*rng.choice(9, 9)})", "9", "twice: see the option `replace`"),
    ("LinearRegression().fit([[1], [1]], [3, 5]).coef_", "[4]", "`fit_intercept`"),
    ("len(pd.read_csv(io.StringIO('1\\n2')))", "2", "column names: see the option `header`"),
    ("len(pd.read_table(io.StringIO('1\\n2')))", "2", "column names: see the option `header`"),
    ("pd.read_csv(io.StringIO('x  y')).shape", "0, 2", "spaces: see the option `sep`"),
    ("pd.read_table(io.StringIO('x  y')).shape", "0, 2", "spaces: see the option `sep`"),
]
SEEN_WHILE_RUNNING = [
    (GAP, "np.mean((a[:, None] - b) ** 2)", "A column of shape (5, 1) meets a vector"),
    ("n / 2", "r = n.copy(); r[:] = n / 2; r", "array of integers, which cuts them off"),
    ("n ** 30.0", "n ** (3 * 10)", "right for floats, and wrong for integers"),
    ("a == 2", "list(a) == 2", "A plain list is compared as a whole"),
    ("s.to_numpy() * 2", "[s[i] * 2 for i in range(len(s))]", "labelled 0, 1, 2"),
    ("s.to_numpy() - 1", "s - pd.Series([1] * 5)", "these labels differ"),
    ("a / b", "a / b + np.random.rand()", "different result each time"),
    ("a + np.cos(b) * a", "b + np.cos(a) * b", "`a` and `b` have changed places"),
    ("np.cos(a)", "np.log(a)", "logarithm or root of a negative. Look at `np.log(a)`"),
    (
        "np.cos(X)",
        "H = np.c_[X, np.ones(len(X))]; np.linalg.pinv(H / H.std(0))",
        "never varies has a standard deviation of 0. Look at `H / H.std(0)`",
    ),
]


@pytest.mark.parametrize(("right", "wrong", "words"), SLIPS + SEEN_WHILE_RUNNING)
def test_the_check_names_the_cause(right, wrong, words):
    assert words in Exercise(right).cause(wrong, B=B)


@pytest.mark.parametrize(("rule", "answers"), [*zip(MISSING, STEPS_LEFT_OUT, strict=True)])
def test_a_missing_step_is_named(rule, answers):
    assert Exercise(answers[0]).cause(answers[1]).startswith(rule[2])


def mended(edits, wrong, right):
    """What is said of each edit after which the wrong formula has the value of the right one."""

    def value(source):
        variables = {name: values[0] for name, values in INPUTS.items()}
        variables |= {"np": np, "_np": np, "pd": pd, "io": io, "LinearRegression": LinearRegression}
        variables |= {"S": X[:2], "T": X[2:4], "rng": np.random.default_rng(1)}
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            exec(source, variables)
            return variables["f"]()

    def is_right(source):
        return (result := value(source)) is not None and mismatch(result, wanted, 1e-9, 0) is None

    code, wanted = Code("f", f"def f():\n    return {wrong}"), value(f"def f(): return {right}")
    assert wanted is not None and not is_right(code.source)
    return [edit.text for edit in edits(code) if is_right(edit.source)]


@pytest.mark.parametrize(("rule", "case"), [*zip(REWRITES, MISWRITTEN, strict=True)])
def test_each_rewrite_mends_the_slip_that_it_names(monkeypatch, rule, case):
    monkeypatch.setattr(formulas, "REWRITES", [rule])
    monkeypatch.setattr(formulas, "_patterns", formulas._patterns.__wrapped__)
    wrong, right, words = case
    assert any(words in text for text in mended(formulas.rewritten, wrong, right))


@pytest.mark.parametrize(("wrong", "right", "words"), MISCALLED)
def test_another_function_or_option_mends_the_slip_that_it_names(wrong, right, words):
    assert any(words in text for text in mended(library.call_edits, wrong, right))


def test_every_confused_function_and_every_option_has_an_example():
    for name in library.CONFUSED:
        assert any(f"{name}(" in wrong for wrong, _, _ in MISCALLED)
    for names, option, _ in library.OPTIONS:
        key = option.partition("=")[0]
        for name in names.split():
            assert any(f"{name}(" in wrong and key in words for wrong, _, words in MISCALLED)


def test_a_plain_vector_is_blamed_only_where_tables_work(monkeypatch):
    monkeypatch.setitem(INPUTS, "X", (np.c_[B, -B], B))
    told = Exercise("np.c_[np.ones(len(X)), X]").cause("np.hstack([np.ones((len(X), 1)), X])")
    assert "right for a table, and wrong for a plain vector" in told


def test_gaps_in_the_data_are_not_taken_for_divergence(monkeypatch):
    monkeypatch.setitem(INPUTS, "b", (np.append(B, np.nan), B))
    assert "gaps are still NaN" in Exercise("np.nanmax(b)").cause("np.linalg.pinv([b])")


def test_shapes_that_do_not_fit_are_not_blamed_on_the_joining_function():
    told = Exercise("np.c_[a, X]").cause("np.hstack([a, X])")
    assert told.startswith("Arrays that are joined need the same number of axes")


def test_where_either_of_two_edits_passes_both_places_are_named():
    told = Exercise("a - b").cause("d = b - a; e = d * 1; -(-e)")
    assert told.startswith("The mistake is in one of two places")
    assert re.search("in line 2 and .* in line 4", told)


@pytest.mark.parametrize(
    ("exercise", "wrong"),
    [
        (Exercise("X.shape[0] > 4"), "X[0, 1] > X[1, 0]"),
        (Exercise("a", rule=lambda result: result > 0), "a.argmin() - 9.5"),
    ],
)
def test_an_edit_that_passes_a_rule_or_a_yes_or_no_by_luck_is_not_believed(exercise, wrong):
    assert exercise.message(wrong).startswith("✗ Wrong")
    assert not exercise.cause(wrong)


def test_a_far_fetched_edit_to_a_ranking_is_not_believed():
    assert not Exercise("b[np.argmax(-np.cos(a))]").cause("c = np.cos(a); b[np.argsort(c)[-1]]")


def test_a_telltale_slip_is_believed_on_a_rule_alone():
    distinct = Exercise("rng", rule=lambda drawn: len({*drawn}) == 9)
    assert "can draw the same item twice" in distinct.cause("rng.choice(9, 9)")


def test_a_notebook_variable_is_named_and_left_as_it_was():
    other = B.copy()
    told = Exercise("a * 2").cause("c = other; c += 0; np.cos(c)", other=other)
    assert "never uses its argument `a`. It reads a variable from elsewhere" in told
    assert other.tolist() == B.tolist()


def test_edits_that_would_never_end_are_cut_short():
    wrong = "path = [a]; while len(path) < k:;     path.append(np.sin(a)); path"
    assert Exercise(HALVINGS).message(wrong).startswith("✗ Wrong")


def test_code_that_writes_files_is_not_run_again(tmp_path):
    log = tmp_path / "log"
    Exercise(GAP).message("log.open('a').write('.'); np.sum((a - b) ** 2)", log=log)
    assert log.read_text() == ".."


def test_a_check_that_has_used_up_its_time_tries_no_edits(monkeypatch):
    monkeypatch.setattr(explaining, "SECONDS", 0)
    assert Exercise(GAP).cause("np.sum((a - b) ** 2)").startswith("The result is multiplied")


def test_when_nothing_fits_the_smallest_example_is_worked_through():
    told = Exercise("a @ b + k").message("top = np.cos(a * b); np.ptp(top[k // 2:-1]) * -1.5")
    assert "Likely cause" not in told
    assert "The call was `answer([5.27, -2.55, 14.025, 3.4], [1.7, 2.9, 4.4, 7.4], 3)`" in told
    assert "line 2: `a * b` is [8.959, -7.395, 61.71, 25.16] (shape (4,))" in told
    assert not any(f"`{step}` is" in told for step in ("-1", "-1.5", "k // 2"))


def test_an_earlier_exercise_that_fails_its_check_is_blamed_first(monkeypatch):
    sources = {"answer": "def answer(a, b): ...", "helper": "def helper(): ..."}
    monkeypatch.setattr(explaining, "sources_from", lambda name, notebook: sources)
    monkeypatch.setattr(explaining, "status_of", lambda name: explaining.Status.WRONG)
    assert Exercise(GAP).cause("a @ b").startswith("It calls `helper`, which does not pass")
