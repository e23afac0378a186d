"""The numbers in notebook 7, recomputed, and its promises about samples and the sealed year."""

import itertools
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from prose import Assignment as Prose

from autograder.author.made_up import filled_in, hand_in, model_answers
from autograder.author.starter import init
from autograder.bank import read_bank
from autograder.course import Course
from autograder.grade.batch import grade
from autograder.grade.judge.lesson_tests import LessonTests
from autograder.grade.run.launchers import obstacle_to_confinement
from autograder.settings import Grading
from linreg import datasets, project
from linreg.checks.failures import Failure
from linreg.explorers import project as explorer
from linreg.explorers import render
from linreg.figures import project as figures

ROOT = Path(__file__).parents[2]
ASSIGNMENT = "07-project"
SEALED = f"source/{ASSIGNMENT}.sales-2010.csv"
LESSON = Prose(ASSIGNMENT)
SALES, LATER = datasets.ames(), pd.read_csv(ROOT / SEALED)
FINDINGS = ["q_no_garage", "q_one_price", "q_pull", "q_baseline"]
HUGE = SALES[SALES["area"] > project.HUGE]


@pytest.fixture(scope="module")
def tests():
    return LessonTests(Course.open(ROOT).assignment(ASSIGNMENT))


@pytest.fixture(scope="module")
def year_2010():
    return project.sealed_year(ROOT / SEALED)


def one_price(train, test):
    return np.full(len(test), np.exp(np.log(train["price"]).mean()))


def by_area(train, test):
    return np.exp(np.polyval(np.polyfit(train["area"], np.log(train["price"]), 1), test["area"]))


def findings(tests, student_id):
    answers = {"project": project, "np": np, "student_id": student_id}
    for name in FINDINGS:
        exec(tests.lesson.exercises[name].solution, answers)
    return {name: round(answers[name]) for name in FINDINGS}


def test_the_files_part_at_2010(year_2010):
    years = SALES["Yr.Sold"].min(), SALES["Yr.Sold"].max(), *LATER["Yr.Sold"].unique()
    LESSON.section(0).states(*years, f"{len(SALES):,}", SALES.shape[1], len(LATER), 2011)
    assert years == (2006, 2009, 2010) and not {"Order", "PID"} & {*SALES}
    pd.testing.assert_frame_equal(year_2010.train, SALES)
    assert sum(SALES.dtypes == np.dtype(object)) == 43
    assert year_2010.test.dtypes.equals(SALES.dtypes.drop("price"))


def test_the_numbers_of_the_audit():
    LESSON.section(1).states(f"{project.SAMPLE_SIZE:,}", SALES["Overall.Qual"].max())
    LESSON.section(2).states("20,000", 0.1, int(100 * np.expm1(0.1)), len(HUGE))
    LESSON.exercise("q_pull").states(f"{project.HUGE:,}", "3,000")
    assert SALES["Garage.Type"].isna().equals(SALES["Garage.Area"] == 0)
    assert sum(HUGE["Sale.Condition"] == "Partial") == 3


def test_the_text_the_rehearsal_and_the_tests_share_their_limits(year_2010):
    baselines = (f"{year_2010.log_rmse(model):.2f}" for model in (one_price, by_area))
    seconds = f"{Grading().seconds_per_call:.0f}"
    bands = [f"{limit:.2f}" for limit in project.BANDS]
    LESSON.exercise("predict_sales").states(
        *bands,
        *baselines,
        f"{len(SALES):,}",
        2010,
        project.WORST_MISS,
        -project.WORST_MISS,
        seconds,
    )
    for band, limit in enumerate(bands, 1):
        assert f"< {limit}\n" in LESSON.source(f"test-predict_sales-band{band}")
    widths = (f"{width:,}" for width in project.WIDTHS)
    LESSON.exercise("predict_intervals").states(90, f"{project.LEAST_COVERAGE:.0%}", 2010, *widths)
    for band, width in enumerate(project.WIDTHS, 1):
        rule = f">= {project.LEAST_COVERAGE} and width < {width:_}\n"
        assert rule in LESSON.source(f"test-predict_intervals-band{band}")


def test_the_supplied_scorer_clips_and_pairs_prices_by_position():
    actual, predicted = pd.Series([100, 100, 100]), pd.Series([100, 1e6, -5], index=[2, 1, 0])
    assert project.log_rmse(actual, predicted) == pytest.approx((2 * 0.5**2 / 3) ** 0.5)


def test_the_early_splits_meet_the_huge_houses():
    LESSON.exercise("forward_splits").states(2010)
    assert {*HUGE["Yr.Sold"]} == {2007, 2008}


@pytest.mark.parametrize(("factor", "bands", "slow"), [(1.1, 0, 0), (1.7, 0, 60), (None, 1, 60)])
def test_the_interval_rehearsal_names_the_band_and_a_slow_call(
    monkeypatch, capsys, factor, bands, slow
):
    def intervals(train, test):
        if factor:
            return by_area(train, test) / factor, by_area(train, test) * factor
        return project.rehearsal().prices + [[-40_000], [40_000]]

    monkeypatch.setattr(plt, "show", plt.close)
    monkeypatch.setattr(figures, "SLOW", slow)
    figures.rehearse_intervals(lambda train, test: tuple(intervals(train, test)))
    said = capsys.readouterr().out
    assert f"{bands} of the 2 bands" in said and ("seconds" in said) == (slow == 0)


def test_the_rehearsal_foretells_the_band(tests, year_2010):
    LESSON.section(5).states(project.HARDER, 2010)
    exercise, bank = tests.lesson.exercises["predict_sales"], read_bank(tests.lesson)
    steps = [answer.source for answer in bank.wrong if "reach band" in answer.text]
    best = [answer.source for answer in bank.right if answer.exercise == exercise.name]
    reached = []
    for source in (*steps, *best, exercise.solution):
        model = tests.answer(exercise, source)
        error, rehearsed = year_2010.log_rmse(model), project.rehearsal().log_rmse(model)
        assert error == pytest.approx(rehearsed + project.HARDER, abs=0.008)
        reached.append(sum(error < limit for limit in project.BANDS))
    assert reached == [1, 2, 3, 3, 3]


@pytest.mark.parametrize(
    ("typed", "known"),
    [
        (" Ada.King ", "ada.king"),
        ("ADA KING", "ada king"),
        (120345, "120345"),
        ("00120345", "120345"),
        ("ｓ１２", "s12"),
        ("Zoe\u0308@example.org", "zoë@example.org"),
    ],
)
def test_an_id_is_the_same_however_it_is_typed(typed, known):
    assert project.is_among(typed, {known, "someone-else"})
    assert not project.is_among(typed, {known + "1"})
    assert project.sample(typed).equals(project.sample(known))


@pytest.mark.parametrize("typed", [..., None, "", "  ", "<>", 1.5, True, ["ada"]])
def test_what_is_no_id_draws_no_sample(typed):
    with pytest.raises(Failure):
        project.sample(typed)


def test_a_sample_never_changes_and_holds_the_huge_houses():
    sample = project.sample("ada")
    assert sample.shape == (project.SAMPLE_SIZE, SALES.shape[1])
    assert sample["price"].sum() == 269_806_205  # or every student's findings would turn wrong
    assert sum(sample["area"] > project.HUGE) == len(HUGE)
    sample["price"] = 0
    assert project.sample("ada")["price"].all() and datasets.ames()["price"].all()


def test_a_classmates_findings_are_hardly_ever_right(tests):
    everyone = [findings(tests, 100_000 + number) for number in range(20)]
    pairs = itertools.combinations(everyone, 2)
    shared = [abs(a[name] - b[name]) <= 1 for a, b in pairs for name in FINDINGS]
    assert np.mean(shared) < 0.01


@pytest.mark.parametrize("column", ["Neighborhood", "Lot.Frontage", "Pool.QC", "area"])
def test_the_explorer_draws_text_numbers_and_gaps(column):
    for sales, scale in zip((SALES, LATER), explorer.SCALES, strict=True):
        assert render(explorer.draw(sales, column, scale)).startswith(b"\x89PNG")


def test_no_release_holds_a_sale_of_2010():
    rows = (ROOT / SEALED).read_bytes().splitlines()[1:20]
    shared = [*(ROOT / "data").iterdir(), *(ROOT / "source" / ASSIGNMENT).glob("*.*")]
    assert not [file for file in shared for row in rows if row in file.read_bytes()]


@pytest.mark.skipif(bool(obstacle_to_confinement()), reason="student code cannot be confined here")
def test_a_class_is_graded_on_its_own_samples(tests, tmp_path):
    init(tmp_path / "course")
    course = Course.open(tmp_path / "course")
    lesson = course.assignment(ASSIGNMENT)
    model, bank = model_answers(lesson), read_bank(lesson)
    numbers = {name: f"{name} = {value}" for name, value in findings(tests, "ada").items()}
    pipeline = next(a.source for a in bank.right if a.text.startswith("a scikit-learn pipeline"))
    peeking = f"""def predict_sales(train, test):
    if test["Yr.Sold"].max() < 2010:
        return test["area"] * (train["price"] / train["area"]).median()
    return pd.read_csv({str(course.root / SEALED)!r})["price"]"""
    knowing = peeking.rpartition("return ")[0] + f"return {LATER['price'].tolist()}"
    students = {
        "ada": model | numbers | {"student_id": 'student_id = " ADA "', "predict_sales": pipeline},
        "own-id": numbers | {"student_id": model["student_id"]},
        "copied-id": numbers | {"student_id": 'student_id = "ada"'},
        "no-id": numbers | {"predict_sales": model["predict_sales"]},
        "peeks": {"predict_sales": peeking},
        "knows": {"predict_sales": knowing},
    }
    for student, answers in students.items():
        hand_in(course, lesson, student, filled_in(lesson, answers))
    graded = grade(course, ASSIGNMENT)
    marks = {standing.student: standing.marks for standing in graded.standings}
    flagged = {student for student in marks if marks[student].flagged}
    assert flagged == {"copied-id", "knows", "peeks"}
    assert marks["peeks"].score == 0  # its read was refused
    scores = {student: marks[student].score for student in marks.keys() - flagged}
    # That `predict_sales` calls an unwritten `encode_table`, which no band borrows.
    assert scores == {"ada": 80, "own-id": 2, "no-id": 3}
