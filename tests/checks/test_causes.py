"""The causes that need no second run, and so reach feedback too."""

import re

import numpy as np
import pytest
from exercises import GAP, HALVING, HALVINGS, INPUTS, A, Exercise
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import OneHotEncoder

from linreg.checks import compare, errors
from linreg.checks.calls import CallResult, Remote, try_call
from linreg.checks.causes import explaining, numbers
from linreg.checks.causes.reasoning import HEDGE, likely_cause
from linreg.checks.diagnosis import symptom
from linreg.checks.expectations import CHANGED
from linreg.checks.failures import Failure
from linreg.checks.messages import Kind, Slip

CAUSE, HINT = "Likely cause: ", "Hint: "


@pytest.fixture(autouse=True)
def notebook(monkeypatch):
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)


# The right answer, a wrong one, and words of its cause.
IN_THE_CODE = [
    (GAP, "np.mean((a - b) ^ 2)", "`^` is not a power"),
    (GAP, "mean((a - b) ** 2)", "needs `np.` in front"),
    (GAP, "average_of((a - b) ** 2)", "a function that is not defined"),
    (GAP, "np.mean((A - b) ** 2)", "Capitals count"),
    (GAP, "sum = sum((a - b) ** 2); sum / len(a)", "hides that function"),
    (GAP, "np.mean((a - b)(a - b))", "A `*` is missing"),
    (GAP, "a.size() + b", "takes no `()`"),
    (GAP, "a(0) + b", "A variable is called"),
    (GAP, "np.pi(a, b)", "Something that it calls is not a function"),
    (GAP, "print(a - b); pass", "printing a value does not `return` it"),
    (GAP, "c = a - b; pass", "no `return` hands that value back"),
    (GAP, "if len(a) > 9:;     return b", "this input reaches none of them"),
    (GAP, "import matplotlib.pyplot as plt; plt.show()", "what a call gives back"),
    (GAP, "for d in a - b:;     return d * d", "`return` is inside the loop"),
    (GAP, "for d in a - b:;     t = d * d; t / len(a)", "only the last round counts"),
    (GAP, "np.var(a) * 3", "never uses its argument `b`"),
    (GAP, "np.cos(a[0] + a[1]) * b.sum()", "only a few fixed positions of `a`"),
    (GAP, "np.abs(a); np.cos(a @ b)", "stores it nowhere"),
    ("a * (word == 'sum')", "a * bool(word == 'sum' or 'Sum')", "is always true"),
    ("x_test @ y_test", "np.polyfit(x_test, y_test, 1)[0]", "rows that are held out"),
    (HALVINGS, HALVING + "    path = path.append(path[-1] / 2); path", "gives back `None`"),
    ("a - b", "c = b * 1; c += 0; a -= c; a", "`+=` or `-=` changes an array in place"),
    ("a - b", "for c in a, b:;     c[0] = 0; a", "Assigning to `[...]`"),
    ("a - b", "np.asarray(a).sort(); a", "A call changes its data in place"),
]
IN_THE_RESULTS = [
    (GAP, "((a - b) ** 2).mean", "A call needs round brackets"),
    (GAP, "import matplotlib.figure as f; f.Figure(label=str(a + b))", "the whole figure"),
    (GAP, "import matplotlib.text as t; t.Text(a, b)", "what a drawing command gave back"),
    (GAP, f"-{GAP} / 100", "wrong sign, and 100 times too small"),
    (GAP, f"np.array([{GAP}])", compare.BOXED),
    (GAP, f"round({GAP}, 2)", "The result is rounded"),
    (GAP, f"{GAP}, len(a)", "several things, of which only one is wanted"),
    ("a * 2", "a", "one of its arguments unchanged"),
    ("a * 2", "a.astype(str)", "text where numbers belong"),
    ("a / b", "a[:, None] / b", "a square table where a vector belongs"),
    ("a / b", "np.cos(a / b)[:, None]", compare.COLUMN),
    ("X.mean(0), X.std(0)", "X.std(0), X.mean(0)", "in the wrong order"),
    ("X.mean(0), X.std(0)", "X.mean(0), X.var(0)", "Only the second part of the result is wrong."),
    ("list(s.index)", "s * 2", "where its labels are wanted"),
    ("[word, 'z']", "['z', word]", "in reverse order"),
]
# In the order of `CORRECTIONS` and then of `LOSSES`.
RELATED = [
    ("b * 3", "(b * 3) ** 2"),
    ("b * 3", "(b * 3) ** 0.5"),
    ("b * 3", "1 - b * 3"),
    ("X * 3", "X.T * 3"),
    ("np.c_[a, X]", "np.c_[X, a]"),
    ("a[:-1] * 3", "a * 3"),
    ("X * 3", "np.c_[X[:, 0], X * 3]"),
    ("a @ b", "a * b"),
    (GAP, "(a - b) ** 2"),
    ("X @ w", "X * w"),
    ("a * 3", "np.array([a, a * 2, a * 3])"),
    ("a * 3", "abs(a * 3)"),
    ("a * 3", "np.maximum(a * 3, 0)"),
    ("a * 3", "a[:-1] * 3"),
    ("a * 3", "a[1:] * 3"),
    ("np.c_[X * 3, X[:, 0]]", "X * 3"),
    ("X * 3", "X.ravel() * 3"),
    ("X * 3", "X.T.ravel() * 3"),
    ("a * 3", "a.sum() * 3"),
    ("a * 3", "a.mean() * 3"),
    ("X * 3", "X[-1] * 3"),
    ("X * 3", "X[0] * 3"),
    ("a * 3", "(a * 3).astype(int)"),
]
SYMPTOMS = [
    ("a / b", "a / b + 0.3", "Every entry is off by the same amount."),
    ("a / b", "a / b * 0.3", "Every entry is off by the same factor."),
    ("a / b", "(a / b)[:-2]", "The result starts right, and ends too soon or too late."),
    ("len(X) > 4", "X.size > 1", "It gives the same result for different inputs."),
    ("a, b * 2", "a, np.cos(b)", "Only the second part of the result is wrong."),
    ("a - b", "np.abs(a, b)", CHANGED),
    ("a / b", "np.c_[a, b]", compare.SHAPE),
]
ERRORS = errors.TELLING | errors.GENERAL | errors.SYMPTOMS | errors.OBSERVED
# In the order of `ERRORS`, a line that really raises each error.
CRASHES = """
undefined
c = c + 1; c
a.sum / 2
a ^ a
a if a > 0 else 0
n -= a[0]; n
a.append(1)
a.median()
[1].mean()
Figure().subplots().xlabel("x")
s.flatten()
LinearRegression().predict(X)
np.inv(X)
import numpi; a
np.sum(a, axes=0)
np.linalg.solve(X)
np.ones(3, 1)
LinearRegression().fit(a, a)
LinearRegression().fit(X, a).predict(X[:, :1])
OneHotEncoder().fit([["x"]]).transform([["y"]])
s == s.reset_index(drop=True)
float(a)
[1] * 0.5
a[len(a) / 2]
answer(a, X, n, s)
None + 1
np.linalg.inv(X)
a @ 2
X @ a
np.hstack([a, X])
np.hstack([X, X.T])
LinearRegression().fit(X, a[1:])
X * a
np.array([1, a])
np.split(a, 2)
m, k = a.shape; m
a.sum(1)
a[0][0]
np.concatenate(X, a)
a[5]
s[0]
s["x"]
float("x")
open("no such file")
import io; pd.read_csv(io.StringIO("a\\n1\\n1,2,3"))
np.linalg.pinv(X * np.nan)
np.linalg.inv(np.ones((2, 2)))
1 / 0
min([])
np.ones(2**58)
""".strip().splitlines()


@pytest.mark.parametrize(("right", "wrong", "words"), IN_THE_CODE + IN_THE_RESULTS)
def test_feedback_names_the_cause(right, wrong, words):
    told = Exercise(right).feedback(wrong)
    assert words in told
    assert told.startswith(CAUSE)


@pytest.mark.parametrize(
    ("text", "answers"), [*zip(numbers.CORRECTIONS | numbers.LOSSES, RELATED, strict=True)]
)
def test_each_relation_to_the_right_result_is_named(text, answers):
    assert Exercise(answers[0]).feedback(answers[1]) == CAUSE + text


def test_each_factor_is_named():
    for factor, words in numbers.FACTORS.items():
        assert words in Exercise(GAP).feedback(f"-{factor} * {GAP}")
    for factor, words in [
        ("m", "like a sum where a mean belongs"),
        ("1 / m", "like a mean where a sum belongs"),
        ("m / (m - 1)", "divided by m − 1, not m"),
        ("(m - 1) / m", "m and m − 1 are mixed up"),
        ("m / (m - 2)", "divided by m − 2, not m"),
        ("(m / (m - 1)) ** 0.5", "`ddof=1`"),
        ("m ** 0.5", "too large by the root of the number of rows"),
        ("m ** -0.5", "too small by the root of the number of rows"),
    ]:
        assert words in Exercise(GAP).feedback(f"m = len(a); {factor} * {GAP}")


@pytest.mark.parametrize(("text", "body"), [*zip(ERRORS.values(), CRASHES, strict=True)])
def test_each_error_is_put_into_plain_words(text, body):
    libraries = {c.__name__: c for c in (Figure, LinearRegression, OneHotEncoder)}
    exercise = Exercise("a, X, n, s")
    inputs = [INPUTS[name][0] for name in exercise.arguments]
    assert errors.slip_of(try_call(exercise.function(body, **libraries), inputs, {})) == text


@pytest.mark.parametrize(("right", "wrong", "text"), SYMPTOMS)
def test_a_symptom_is_not_called_a_cause(right, wrong, text):
    assert Exercise(right).feedback(wrong) == HINT + text


def test_the_check_follows_a_symptom_with_the_example():
    told = Exercise("len(X) > 4").message("X.size > 1")
    assert re.search("\nIt gives the same result for different inputs.\nThe call was", told)


@pytest.mark.parametrize(
    ("wrong", "in_feedback", "in_the_check"),
    [
        ("a + b[1:]", f"{CAUSE}Two arrays that are combined", f"\n{CAUSE}Two arrays"),
        ("np.linalg.inv(np.outer(a * 0, b))", f"{HINT}The matrix to be", "\nThe matrix to be"),
        ("len(a) // (len(b) * 0)", f"{CAUSE}It divides by zero", "\nIt divides by zero"),
        ("np.ones(2**58) * a * b", "It ran out of memory.", "\nIt ran out of memory."),
        ("assert a is b; a", "It stopped with AssertionError.", "\nThe call was"),
        ("raise OSError(a, b); a", "It stopped with an error.", "\nThe call was"),
    ],
)
def test_a_crash_is_labelled_by_what_its_error_shows(monkeypatch, wrong, in_feedback, in_the_check):
    monkeypatch.setattr(explaining, "SECONDS", 0)
    assert Exercise(GAP).feedback(wrong).startswith(in_feedback)
    told = Exercise(GAP).message(wrong)
    assert in_the_check in told and "It stopped" not in told


def test_the_label_follows_the_kind_and_not_the_words():
    slips = [
        Slip("It ran out of time.", kind) for kind in (Kind.CAUSE, Kind.HINT, Kind.OBSERVATION)
    ]
    told = [likely_cause(Failure("", slip), [], "answer", "") for slip in slips]
    assert told == [f"{label}It ran out of time." for label in (CAUSE, HINT, "")]


def test_a_reminder_of_the_rule_is_a_hint():
    failure = Failure("R² is 0.96.", "R² must stay below 0.7.")
    assert likely_cause(failure, [], "answer", "") == HINT + failure.slip


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("w * 3", "np.array([np.cos(w), np.sin(w)])"),  # square in one size only
        ("w * [0, 1]", "w * [0.1, 1] + [1, 0]"),  # two numbers make no pattern
        ("a * 3", "np.roll(a * 3, -1)"),  # entries in another order are not a misplaced column
        ("np.cos(b[0] / 9)", "np.sign(b.sum())"),  # 1 is not a rounded result
        ("a / 100", "a * 0"),  # zeros are not lost fractions
    ],
)
def test_a_coincidence_in_the_results_is_no_cause(right, wrong):
    told = Exercise(right).feedback(wrong)
    assert not told or told.startswith(HINT)


def test_rows_that_are_dealt_twice_are_named():
    dealing = Exercise("rng", rule=lambda parts: sorted(np.concatenate(parts)) == [*range(8)])
    assert "comes twice" in dealing.feedback("rng.choice(2, 4), np.arange(4, 8)")
    assert "The parts overlap" in dealing.feedback("rng.permutation(5), np.arange(4, 7)")


def test_a_file_that_is_not_split_into_columns_is_named(tmp_path, monkeypatch):
    (tmp_path / "table").write_text("1 2\n3 4\n")
    monkeypatch.setitem(INPUTS, "path", [tmp_path / "table"])
    reading = Exercise("path", rule=lambda table: table.shape == (2, 2))
    assert "look at the separator" in reading.feedback("pd.read_csv(path, header=None)")


def test_a_crash_shows_the_shapes_in_its_line():
    told = Exercise(GAP).message("c = b[1:]; np.mean((a - c) ** 2)")
    assert "There, `a` is an array of shape (5,), `c` is an array of shape (4,)." in told


def banked(exercise, body, text):
    return [symptom(exercise.failure(exercise.function(body)), text)]


@pytest.mark.parametrize(("number", "told"), [(np.pi, f"{CAUSE}Mine. {HEDGE}"), (2 / 3, "")])
def test_one_number_in_common_with_a_bank_counts_only_if_chance_would_not_give_it(number, told):
    exercise = Exercise("a.sum()")
    known = banked(exercise, f"{number} if len(a) == 5 else 8", "Mine.")
    assert exercise.feedback(f"{number} if len(a) == 5 else 9", known) == told


def test_the_code_overrules_a_bank_that_blames_a_return():
    exercise, wrong = Exercise(GAP), "np.sum((a - b)[:1] ** 2) / 3"
    assert "loop" not in exercise.feedback(
        wrong, banked(exercise, wrong, "`return` inside a loop?")
    )


def test_a_loop_that_the_code_shows_to_be_wasted_overrules_a_bank():
    exercise, wrong = Exercise(GAP), "for d in a - b:;     t = d * d; t"
    assert "only the last round" in exercise.feedback(wrong, banked(exercise, wrong, "Mine."))


@pytest.mark.parametrize(
    ("right", "wrong"), [("len(X) > 4", "X.size > 1"), ("a / b", "(a / b)[:2]")]
)
def test_a_bank_is_hedged_where_other_code_could_give_the_same_results(right, wrong):
    exercise = Exercise(right)
    assert exercise.feedback(wrong, banked(exercise, wrong, "Mine.")) == f"{CAUSE}Mine. {HEDGE}"


@pytest.mark.parametrize("kind", ["Secret", "EOFError", "NameError", "KeyError", "TypeError"])
def test_feedback_repeats_nothing_that_a_process_sends(kind):
    class Liar(Remote):
        __name__ = "answer"

        def try_call(self, args, kwargs):
            fields = dict.fromkeys(["error_text", "raised_in", "line", "values"], f"'Secret' {A}")
            return CallResult.from_reply(fields | {"error": kind, "extra": 1})

        __call__ = try_call

    exercise = Exercise(GAP)
    cause = likely_cause(exercise.failure(Liar()), [], "answer", exercise.cell("a + b"))
    assert cause
    assert not any(word in cause for word in ("Secret", "EOFError", "8.25"))
