"""The numbers in notebook 5, recomputed, and the promises that it makes about the capstone."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from prose import Assignment as Prose
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import (
    KFold,
    LeaveOneGroupOut,
    ShuffleSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from autograder.assignment import Assignment
from autograder.grade.judge.lesson_tests import LessonTests
from autograder.hidden import SEED_VARIABLE
from autograder.settings import Grading
from linreg import capstone, datasets
from linreg.checks.failures import Failure
from linreg.explorers import housing as explorer
from linreg.explorers import render
from linreg.figures import housing as figures
from linreg.plots import describe

ROOT = Path(__file__).parents[2]
LESSON = Prose("05-housing")

FEATURES = capstone.FEATURES
FILE = pd.read_csv(ROOT / "data/housing.txt", sep=r"\s+", header=None).set_axis(
    [*FEATURES[:-1], "B", "LSTAT", "MEDV"], axis=1
)
PRICE = FILE["MEDV"]
CROWD = (FILE.RAD == 24) & (FILE.TAX == 666)
TOWN = FILE[datasets.TOWN_LEVEL].astype(str).agg(" ".join, axis=1)
CAPPED = sum(PRICE == 50)


def plain(table):
    return table[FEATURES].to_numpy()


def curves(table):
    return np.c_[plain(table), np.log(table.LSTAT), table.RM**2, np.log(table.DIS)]


def products(table):
    return np.c_[curves(table), table.RM * table.TAX, table.LSTAT * table.TAX]


def least_squares(columns):
    def model(train, test):
        known, asked = (np.c_[np.ones(len(t)), columns(t)] for t in (train, test))
        return asked @ np.linalg.lstsq(known, train.MEDV)[0]

    return model


def r(first, second, table=FILE):
    return f"{np.corrcoef(table[first], table[second])[0, 1]:.2f}"


def dollars(thousands):
    return f"{round(1000 * thousands, -2):,.0f}"


def twenty_errors(inputs, model=None, rows=404):
    splits = ShuffleSplit(20, test_size=0.2, random_state=0).split(inputs)
    cut = [(fitted[:rows], held) for fitted, held in splits]
    scoring = "neg_root_mean_squared_error"
    return -cross_val_score(model or LinearRegression(), inputs, PRICE, cv=cut, scoring=scoring)


def new_town_errors(inputs, model=None):
    """The RMSE with whole towns held out: of all tracts, of the crowd, and of the others."""
    guesses = cross_val_predict(
        model or LinearRegression(), inputs, PRICE, groups=TOWN, cv=LeaveOneGroupOut()
    )
    squares = (PRICE - guesses) ** 2
    return np.sqrt([squares.mean(), squares[CROWD].mean(), squares[~CROWD].mean()])


@pytest.fixture
def panels(monkeypatch):
    """A function that draws a figure of the lesson and returns its Axes."""
    monkeypatch.setattr(plt, "show", lambda: None)
    yield lambda draw, *arguments: draw(*arguments) or plt.gcf().axes
    plt.close()


@pytest.fixture(scope="module")
def examiner():
    return LessonTests(Assignment(ROOT / "source/05-housing/housing.ipynb"))


def test_the_supplied_table_is_the_file_without_b():
    LESSON.section(1).prints(*FILE.shape)
    pd.testing.assert_frame_equal(capstone.tracts(), FILE.drop(columns="B").astype(float))


def test_two_shares_give_one_b():
    LESSON.section(2).states(1000, 0.63, 1.2)
    LESSON.exercise("q_same_b").states(0.46)
    assert (LESSON.answer("q_same_b") - 0.63) ** 2 == pytest.approx((0.46 - 0.63) ** 2)
    assert 1000 * (np.array([0.3, 0.96]) - 0.63) ** 2 == pytest.approx(108.9)


def test_summaries():
    rooms = f"{FILE.RM.min():.3f}", f"{FILE.RM.max():.3f}"
    price = f"{PRICE.mean():.1f}", f"{PRICE.std():.1f}", dollars(PRICE.std(ddof=0))
    ends = f"{PRICE.min():.0f}", f"{PRICE.max():.0f}", dollars(PRICE.max())
    first_riverside = FILE.CHAS.idxmax()
    LESSON.section(3).states(*rooms, *price, *ends, CAPPED, first_riverside, int(FILE.AGE.max()))


def test_only_the_mean_and_spread_feel_the_cap():
    LESSON.exercise("q_cap").states(CAPPED, 50, 75)
    changed = PRICE.describe() != PRICE.replace(50, 70).describe()
    assert list(changed.index[changed]) == ["mean", "std", "max"]


def test_correlations():
    LESSON.exercise("rank_features").states(r("LSTAT", "MEDV"), r("RM", "MEDV"))
    LESSON.section(4).states(
        -1, r("INDUS", "NOX"), r("RAD", "TAX"), CROWD.sum(), r("RAD", "TAX", FILE[~CROWD])
    )


def test_rad_changes_sign():
    fits = (LinearRegression().fit(FILE[names], PRICE) for names in (["RAD"], ["RAD", "TAX"]))
    LESSON.exercise("q_sign").states(*(f"{fit.coef_[0]:.2f}" for fit in fits))


def test_three_models_on_random_splits_and_in_new_towns(panels):
    tables = FILE[["RM", "LSTAT"]].to_numpy(), plain(FILE), curves(FILE)
    two, twelve, curved = map(twenty_errors, tables)
    by_town, crowd, others = errors = np.transpose([*map(new_town_errors, tables)])
    many, few = (explorer.scores(names, 30) for names in (FEATURES, ["RM", "LSTAT"]))
    scores = two.mean(), twelve.mean(), curved.mean(), curved.min(), curved.max(), many[1], few[1]
    sizes = 80, 20, len(FEATURES), len(FEATURES) - 2, 30, TOWN.nunique(), TOWN.nunique() - 1
    LESSON.section(5).states(
        *(f"{score:.1f}" for score in (*scores, *by_town[:2])), *sizes, CROWD.sum()
    )
    assert TOWN[CROWD].nunique() == 1 and TOWN.value_counts().max() == CROWD.sum()
    assert crowd[0] < crowd[1] and others[0] > others[1]
    beyond = FILE[CROWD] > FILE[~CROWD].max()
    assert beyond.RAD.all() and beyond.CRIM.mean() > 0.75
    drawn = panels(figures.new_towns, FILE, {"two": ["RM", "LSTAT"], "twelve": FEATURES})
    assert np.allclose([[bar.get_width() for bar in ax.patches] for ax in drawn], errors[:, :2])
    assert explorer.scores(FEATURES, 404)[1] == pytest.approx(twelve.mean())
    assert many[0] < few[0] and by_town[1] > PRICE.std()
    assert capstone.error_in_new_towns(least_squares(curves)) == pytest.approx(by_town[2])


def test_the_feature_most_missed():
    def without(name):
        return explorer.scores([other for other in FEATURES if other != name], 404)[1]

    options = ["INDUS", "ZN", "DIS", "TAX"]
    LESSON.exercise("q_missed").states(404, 12, *(r(name, "MEDV") for name in options))
    *others, answer = sorted(options, key=without)
    assert "abcd"[options.index(answer)] == LESSON.answer("q_missed")
    assert without(answer) > 0.1 + max(map(without, others))


def test_residuals_slopes_and_the_trap():
    folds = KFold(5, shuffle=True, random_state=0)
    straight, curved = (
        PRICE - cross_val_predict(LinearRegression(), columns(FILE), PRICE, cv=folds)
        for columns in (plain, curves)
    )
    assert straight.idxmin() == curved.idxmin() and curved.min() < straight.min()
    slopes = (dollars(np.polyfit(FILE.RM[rows], PRICE[rows], 1)[0]) for rows in (CROWD, ~CROWD))
    largest = f"{round(FILE.TAX.max() ** 2, -5):,.0f}"
    LESSON.section(6).states(50, FILE.RM[curved.idxmin()], *slopes, 1.9, largest)
    tables = curves(FILE), np.c_[curves(FILE), FILE.TAX**2]
    before, after = (LinearRegression().fit(table, PRICE).score(table, PRICE) for table in tables)
    assert after < before


def test_the_pictured_slopes_reach_band_3_only_together(panels):
    def error(*names, z):
        def columns(table):
            return np.c_[curves(table), table[[*names]].mul(table[z], axis=0)]

        return capstone.score(least_squares(columns), np.random.default_rng(0))

    assert error("RM", z="TAX") > error(z="TAX") - 0.05
    assert max(error("RM", "LSTAT", z=z) for z in ("TAX", "RAD")) < capstone.BANDS[2] - 0.15
    fits = (LinearRegression().fit(FILE[["RM", "LSTAT"]][g], PRICE[g]) for g in (~CROWD, CROWD))
    others, crowd = (fit.coef_[1] for fit in fits)
    drawn = [np.polyfit(*line.get_data(), 1)[0] for line in panels(figures.interaction)[1].lines]
    assert drawn == pytest.approx([others, crowd]) and crowd < 5 * others < 0


def test_ridge_helps_with_every_product(panels):
    expand = StandardScaler(), PolynomialFeatures(include_bias=False), StandardScaler()
    free, ridge, free_on_few, ridge_on_few = errors = [
        twenty_errors(plain(FILE), make_pipeline(*expand, fit), rows).mean()
        for rows in (404, 120)
        for fit in (LinearRegression(), Ridge(10))
    ]
    columns = make_pipeline(*expand).fit_transform(plain(FILE)).shape[1]
    scores = (f"{error:.1f}" for error in (free, ridge, ridge_on_few))
    by_town, _, elsewhere = new_town_errors(plain(FILE), make_pipeline(*expand, Ridge(10)))
    assert elsewhere < 5
    LESSON.section(8).states(*scores, f"{by_town:.0f}", 12, columns - 12, columns, 404, 120, "3.2")
    assert free_on_few > PRICE.std()
    drawn = [bar.get_width() for ax in panels(figures.every_product) for bar in ax.patches]
    assert drawn == pytest.approx(errors, abs=0.01)


@pytest.mark.parametrize("ticked", [[], ["CHAS"], FEATURES])
def test_the_explorer_draws_with_few_rows(ticked):
    assert render(explorer.draw(ticked, min(explorer.TRAINING_ROWS))).startswith(b"\x89PNG")


def capstone_points(examiner, model):
    exercise = examiner.lesson.exercises["predict_prices"]
    return sum(t.points for t in exercise.tests if examiner.run(exercise, t, model) is None)


def test_the_text_the_estimate_and_the_tests_share_their_bands():
    seconds = f"{Grading().seconds_per_call:.0f}"
    LESSON.exercise("predict_prices").states(*capstone.BANDS, 80, 20, 50, 12, seconds)
    LESSON.section(7).states(capstone.CLOSE, len(FILE))
    for band, limit in enumerate(capstone.BANDS, 1):
        assert f"< {limit}\n" in LESSON.source(f"test-predict_prices-band{band}")


@pytest.mark.parametrize("seed", range(3))
def test_each_step_of_the_lesson_reaches_its_band(examiner, monkeypatch, seed):
    monkeypatch.setenv(SEED_VARIABLE, str(seed))
    models = map(least_squares, (plain, curves, products))
    assert [capstone_points(examiner, model) for model in models] == [10, 16, 22]


def test_only_a_score_near_a_limit_takes_ten_splits():
    def calls(columns):
        model, seen = least_squares(columns), []
        capstone.score(lambda *tables: seen.append(1) or model(*tables), np.random.default_rng(0))
        return len(seen)

    near_band_1 = calls(lambda table: table[["RM", "DIS", "PTRATIO", "LSTAT"]])
    assert (calls(products), near_band_1) == (5, 10)


def test_the_check_tells_a_fit_lost_to_scale_from_the_same_columns_solved_well():
    def columns(table):
        return np.c_[products(table), table.TAX**2]

    def unscaled(train, test):
        return LinearRegression().fit(columns(train), train.MEDV).predict(columns(test))

    capstone.check(least_squares(columns))
    with pytest.raises(Failure) as failure:
        capstone.check(unscaled)
    assert failure.value.slip == capstone.LOST_TO_SCALE


def test_an_honest_model_that_is_not_linear_is_not_taken_for_a_look_up(examiner):
    def boosted(train, test):
        line = least_squares(plain)
        trees = GradientBoostingRegressor(n_estimators=60, random_state=1)
        return line(train, test) + trees.fit(plain(train), train.MEDV - line(train, train)).predict(
            plain(test)
        )

    assert capstone.score(boosted, np.random.default_rng(0)) < capstone.BANDS[2]


NEAREST = KNeighborsRegressor(1).fit(plain(FILE), PRICE)


def in_the_file(table):
    return NEAREST.predict(plain(table))


def as_a_feature(train, test):
    return least_squares(lambda table: np.c_[plain(table), in_the_file(table)])(train, test)


def cheat(disguise, columns=plain):
    """A model that is honest on the check's exact prices, and otherwise knows the true ones."""

    def model(train, test):
        honest = least_squares(columns)
        if np.allclose(honest(train, train), train.MEDV):
            return honest(train, test)
        return disguise(as_a_feature(train, test), honest(train, test), test)

    return model


@pytest.mark.parametrize(
    "model",
    [
        lambda train, test: in_the_file(test),
        as_a_feature,
        cheat(lambda true, honest, test: true + 3),
        cheat(lambda true, honest, test: true + 4.5 * np.sin(1e4 * test.DIS.to_numpy())),
        cheat(lambda true, honest, test: 0.6 * true + 0.4 * honest),
    ],
)
def test_looking_prices_up_earns_nothing(examiner, model):
    assert capstone_points(examiner, model) == 0


@pytest.mark.parametrize(("columns", "points"), [(plain, 10), (curves, 16)])
@pytest.mark.parametrize(
    "disguise",
    [
        lambda true, honest, test: 0.1 * true + 0.9 * honest,
        lambda true, honest, test: 0.35 * true + 0.65 * honest,
        lambda true, honest, test: np.where(abs(true - honest) > 12, true, honest),
    ],
)
def test_a_sparing_look_up_gains_no_band(examiner, disguise, columns, points):
    assert capstone_points(examiner, cheat(disguise, columns)) <= points


def test_the_first_releases_notebook_keeps_its_bands_and_refuses_a_look_up():
    def bands(model):
        capstone.learns_from_train(model, np.random.default_rng(0), rmse_below=1)
        assert next(capstone.split_errors(model, np.random.default_rng(0))) > 1.5
        return sum(capstone.in_band(model, np.random.default_rng(0), b) for b in capstone.BANDS)

    assert [bands(least_squares(columns)) for columns in (plain, curves, products)] == [1, 2, 3]
    with pytest.raises(Failure, match="knows prices"):
        bands(cheat(lambda true, honest, test: true + 3))


def test_a_heatmap_is_read_when_its_mesh_is_flat_as_before_matplotlib_3_8():
    correlations = FILE[["RM", "CHAS", "LSTAT"]].corr().to_numpy()
    ax = Figure().subplots()
    ax.pcolormesh(correlations).set_array(correlations.ravel())
    assert describe(ax).grid == pytest.approx(correlations)
