"""What the visible checks tell a student."""

import numpy as np
import pytest

from linreg import lab
from linreg.checks import compare, latest, progress, visible
from linreg.checks.diagnosis import symptom
from linreg.checks.failures import Failure

VALUES = np.array([1.5, 2.5, 4.0])


@pytest.fixture(autouse=True)
def fresh_notebook(monkeypatch):
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    latest.checked.clear()


def check(double):
    with lab.check("double"):
        lab.expect(double, VALUES).to_be([3, 5, 8], on="three values")


def not_started(x):
    raise NotImplementedError()


def waiting(x):
    return not_started(x)


def in_place(x):
    x *= 2
    return x


def crashing(x):
    return np.linalg.solve(x, x)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: list(2 * x), "✓ Passed. `double` works on these examples. Hidden tests try"),
        (not_started, "○ Not started. Write `not_started`"),
        (waiting, "`waiting` is waiting for `not_started`"),
        (lambda x: print(x), "needs a `return`"),
        (lambda x: 2 * x[:, None], compare.COLUMN),
        (lambda x: x * np.nan, compare.NOT_A_NUMBER),
        (lambda x: x * 1e200, compare.DIVERGED),
        (lambda x: 16, compare.REDUCED),
        (lambda x: {3: 5}, compare.WRONG_TYPE),
        (in_place, "changed one of its arguments"),
        (lambda x: typo, "a cell not yet run"),  # noqa: F821
        (crashing, ": `return np.linalg.solve(x, x)`"),
        (16.0, "now holds a value"),
        (lambda x: x, "gave [1.5, 2.5, 4] for three values; expected [3, 5, 8]."),
        (np.cos, "The call was `cos([1.5, 2.5, 4])`"),
    ],
)
def test_message(function, words, capsys):
    check(function)
    assert words in capsys.readouterr().out
    assert VALUES.tolist() == [1.5, 2.5, 4.0]


def test_a_cell_not_yet_run(capsys):
    with lab.check("double"):
        lab.expect(double, VALUES)  # noqa: F821
    assert "run the cell that defines it" in capsys.readouterr().out


def test_under_nbgrader_a_failure_raises_and_a_warning_stays_quiet(monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    with pytest.raises(Failure, match="Not started"):
        check(not_started)
    check(lambda x: np.fmax(2 * x, np.log(-x)))
    assert capsys.readouterr().err == ""


def test_a_known_mistake_is_named_whatever_code_makes_it(monkeypatch, capsys):
    with monkeypatch.context() as patch, pytest.raises(Failure) as caught:
        patch.setenv("NBGRADER_EXECUTION", "autograde")
        check(np.square)
    entry = {"kind": "function", "points": 7, "symptoms": [symptom(caught.value, "Squared!")]}
    for module in (visible, progress):
        monkeypatch.setattr(module, "manifest", lambda: {"double": entry, "other": entry})
    check(lambda x: [value * value for value in x])
    assert "Squared!" in capsys.readouterr().out
    check(lambda x: x**3)
    assert "Squared!" not in capsys.readouterr().out


def test_the_closing_table_promises_no_points(monkeypatch, capsys):
    plain = {"kind": "function", "points": 22, "band_points": 0, "symptoms": []}
    entries = {
        "double": plain | {"title": "Exercise 1: `double`", "band_points": 18},
        "other": plain | {"title": "Exercise 2"},
        "why": plain | {"title": "Written answer 1", "kind": "written"},
    }
    monkeypatch.setattr(progress, "manifest", lambda: entries)
    check(lambda x: 2 * x)
    capsys.readouterr()
    lab.progress()
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "Exercise 1: double ✓ Runs; not scored here up to 4, and 0 to 18 more by its score",
        "Exercise 2 ○ Not checked up to 22",
        "Written answer 1 ✎ Not checked here: read it over up to 22",
        "1 of 2 checks pass. Hidden tests decide the points. "
        "A person marks the written answers, and a blank one earns nothing.",
    ]


def test_a_cell_waits_for_its_exercise_in_one_line(capsys):
    assert not lab.ready("double", "other")
    assert capsys.readouterr().out == "○ Waiting. This cell runs once `double` passes its check.\n"
    check(lambda x: x + x)
    assert lab.ready("double")


@pytest.mark.parametrize("answer", ["ac", "C, A", ["a", "c"], {"c", "a"}, "(a) and (c)"])
def test_choices_are_read_as_people_write_them(answer):
    assert lab.choices(answer, "abcd") == "ac"


@pytest.mark.parametrize("answer", ["", "e", "ab", 2, ["a", 1]])
def test_a_choice_has_to_be_one_letter(answer):
    with pytest.raises(Failure, match="one letter"):
        lab.choice(answer, "abcd")


@pytest.mark.parametrize("answer", ["12", (1, 200), np.nan])
def test_a_number_has_to_be_one(answer):
    with pytest.raises(Failure, match="one number"):
        lab.number(answer)
