"""The causes that a visible check finds, with no bank to look in."""

import numpy as np
import pytest
from exercises import EXERCISES, A, B, cell, examples, message

from linreg.checks import visible
from linreg.checks.calls import CallResult, Remote
from linreg.checks.causes import explaining
from linreg.checks.causes.reasoning import HEDGE, likely_cause
from linreg.checks.diagnosis import symptom
from linreg.checks.failures import Failure, trial

LOOP = "path = [x]; for _ in range(steps):; "


@pytest.fixture(autouse=True)
def notebook(monkeypatch):
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    monkeypatch.setattr(explaining, "SECONDS", 5)  # so that a slow machine finds the same


def failure_of(name, function):
    with pytest.raises(Failure) as caught, trial(visible.VISIBLE, keep_going=True):
        examples(name, function)
    return caught.value


def defined(name, body):
    exec(cell(name, body), namespace := {"np": np})
    return namespace[name]


# The check confirms these by mending the code, or by watching it run.
BY_EXPERIMENT = [
    ("gap", "return np.sum((a - b) ** 2)", "a sum where a mean belongs. Look at `np.sum("),
    ("gap", "return np.mean(a - b ** 2)", "Brackets are missing"),
    ("gap", "return np.mean(a - b) ** 2", "wrong order"),
    ("gap", "d = a + b; return np.mean(d * d)", "A sign is wrong"),
    ("gap", "return np.sum((a - b) ** 2) / 4", "`4` is fixed in the code"),
    ("gap", "return np.mean((a[:, None] - b) ** 2)", "A column of shape (4, 1) meets a vector"),
    ("gap", "t = 0; for d in a - b:;     t = d * d; return t / len(a)", "overwrites this value"),
    ("ratios", "return b / a", "upside down"),
    ("ratios", "r = a.copy(); r[:] = a / b; return r", "array of integers, which cuts them off"),
    ("spread", "return X.mean(), X.std()", "option `axis`. The same slip is made more than once"),
    ("spread", "return X.mean(0), X.var(0)", "`var` is not the operation"),
    ("halvings", LOOP + "    path.append(x / 2); return path", "never updates `x`"),
    ("halvings", "return [x / 2**i for i in range(steps)]", "A range starts, stops or steps"),
    ("centred", "return [column[i] - column.mean() for i in range(3)]", "labelled 0, 1, 2"),
    ("centred", "return column - pd.Series([column.mean()] * 3)", "these labels differ"),
    ("ratios", "return np.random.permutation(a / b) + np.random.rand()", "different result each"),
]
# These need no second run, so feedback finds them too.
BY_READING = [
    ("gap", "return np.mean((a - b) ^ 2)", "`^` is not a power"),
    ("gap", "return ((a - b) ** 2).mean", "A call needs round brackets"),
    ("gap", "return ((a - b) ** 2).sum / len(a)", "named but not called"),
    ("gap", "return ((a - b) ** 2).median()", "though a pandas column may"),
    ("gap", "return mean((a - b) ** 2)", "needs `np.` in front"),
    ("gap", "return np.mean((A - b) ** 2)", "Capitals count"),
    ("gap", "sum = sum((a - b) ** 2); return sum / len(a)", "hides that function"),
    ("gap", "return np.mean((a - b)(a - b))", "A `*` is missing"),
    ("gap", "print(np.mean((a - b) ** 2))", "printing a value does not `return` it"),
    ("gap", "np.mean((a - b) ** 2)", "no `return` hands that value back"),
    ("gap", "for d in a - b:;     return d * d", "`return` is inside the loop"),
    ("gap", "return np.var(a) * 3", "never uses its argument `b`"),
    ("ratios", "return a / b if b > 0 else 0", "one True or False is needed"),
    ("halvings", LOOP + "    path = path.append(path[-1] / 2); return path", "gives back `None`"),
]
# Only the results can show these at grading.
BY_RESULTS = [
    ("gap", "return (a - b) @ (a - b) / len(a) / 100 * -1", "wrong sign, and 100 times too small"),
    ("gap", "return np.sum((a - b) ** 2)", "multiplied by the number of rows"),
    ("gap", "return np.mean((a - b) ** 2) ** 0.5", "the square root of the right one"),
    ("gap", "return (a - b) ** 2", "their mean is not taken"),
    ("ratios", "return a / b + 0.3", "off by the same amount"),
    ("ratios", "return a[:, None] / b", "a square table where a vector belongs"),
    ("spread", "return X.std(0), X.mean(0)", "in the wrong order"),
    ("spread", "return X.mean(0), X.std(0, ddof=1)", "Only the second part"),
    ("halvings", "return np.array([x / 2**i for i in range(steps + 1)]).T", "on its side"),
    ("halvings", "return [x / 2**i for i in range(steps + 2)]", "one row or entry too many"),
    ("is_tall", "return X.size > 1", "the same result for different inputs"),
]


@pytest.mark.parametrize(("name", "body", "words"), BY_EXPERIMENT + BY_READING)
def test_the_check_names_the_cause(name, body, words):
    assert words in message(name, body).partition("\nLikely cause: ")[2]


@pytest.mark.parametrize(("name", "body", "words"), BY_READING + BY_RESULTS)
def test_feedback_names_the_cause(name, body, words):
    assert words in likely_cause(failure_of(name, defined(name, body)), [], name, cell(name, body))


def test_a_notebook_variable_is_named_and_left_as_it_was():
    other = B.copy()
    told = message("gap", "c = other; c += 0; return np.mean((a - c) ** 2) + 0 * b[0]", other=other)
    assert "elsewhere in the notebook" in told
    assert other.tolist() == B.tolist()


def test_a_crash_shows_the_shapes_in_its_line():
    told = message("gap", "c = b[1:]; return np.mean((a - c) ** 2)")
    assert "There, `a` is an array of shape (4,), `c` is an array of shape (3,)." in told


def test_when_nothing_fits_the_smallest_example_is_worked_through():
    told = message("gap", "top = np.cos(a * b); return np.ptp(top)")
    assert "Likely cause" not in told
    assert "The call was `gap([3, -1.5, 8.25], [1, 2.5, 4])`" in told
    assert "line 2: `a * b` is [3, -3.75, 33] (shape (3,))" in told


def test_an_edit_that_passes_yes_or_no_examples_by_luck_is_not_believed():
    assert "Likely cause" not in message("is_tall", "return X[0, 1] > X[1, 0]")


def test_edits_that_would_never_end_are_cut_short():
    body = "path = [x]; while len(path) < steps:;     path.append(np.sin(x)); return path"
    assert message("halvings", body).startswith("✗ Wrong")


def test_code_that_writes_files_is_not_run_again(tmp_path):
    log = tmp_path / "log"
    message("gap", "log.open('a').write('.'); return np.sum((a - b) ** 2)", log=log)
    assert log.read_text() == "." * len(EXERCISES["gap"][1])


def test_the_code_overrules_a_bank_that_blames_a_return():
    name, body = "gap", "return np.sum((a - b)[:1] ** 2) / 3"
    failure = failure_of(name, defined(name, body))
    known = [symptom(failure, "Is the `return` inside the loop?")]
    assert "loop" not in likely_cause(failure, known, name, cell(name, body))


def test_a_bank_is_hedged_where_other_code_could_give_the_same_results():
    failure = failure_of("is_tall", lambda X: True)
    assert likely_cause(failure, [symptom(failure, "Mine.")], "is_tall", "") == f"Mine. {HEDGE}"


@pytest.mark.parametrize("kind", ["Secret", "EOFError", "NameError", "KeyError", "TypeError"])
def test_feedback_repeats_nothing_that_a_process_sends(kind):
    class Liar(Remote):
        __name__ = "gap"

        def try_call(self, args, kwargs):
            fields = dict.fromkeys(["error_text", "raised_in", "line", "values"], f"'Secret' {A}")
            return CallResult.from_reply(fields | {"error": kind, "extra": 1})

        __call__ = try_call

    cause = likely_cause(failure_of("gap", Liar()), [], "gap", cell("gap", "return a + b"))
    assert cause
    assert not any(word in cause for word in ("Secret", "EOFError", "8.25"))
