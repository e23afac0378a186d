"""The causes that a visible check confirms by running the code again, changed or watched."""

import ast
import re

import numpy as np
import pytest
from exercises import GAP, HALVING, HALVINGS, INPUTS, B, Exercise

from linreg.checks.causes import explaining
from linreg.checks.causes.code import Code
from linreg.checks.causes.repair import library
from linreg.checks.causes.repair.formulas import rewritten
from linreg.checks.causes.repair.rewrites import MISSING, REWRITES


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


def edited_forms(edits, formula):
    edited = (edit.source for edit in edits(Code("f", f"def f():\n    return {formula}")))
    return [ast.unparse(ast.parse(source).body[0].body[0].value) for source in edited]


@pytest.mark.parametrize(("old", "new"), [rule[:2] for rule in REWRITES])
def test_each_rewrite_finds_its_pattern(old, new):
    old, new = (re.sub(r"\b[ABCFGM]\b", lambda m: m[0].lower(), text) for text in (old, new))
    assert ast.unparse(ast.parse(new)) in edited_forms(rewritten, old)


def test_each_confused_function_and_each_option_is_tried():
    for name, other in library.CONFUSED.items():
        assert f"x.{other}()" in edited_forms(library.call_edits, f"x.{name}()")
    for names, option, _ in library.OPTIONS:
        for name in names.split():
            wanted = ast.unparse(ast.parse(f"{name}(x, {option})"))
            assert wanted in edited_forms(library.call_edits, f"{name}(x)")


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
