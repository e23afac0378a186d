"""The numbers in notebook 5, recomputed, and the promises that it makes about the capstone."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from autograder.author.bank import read_bank
from autograder.hidden import SEED_VARIABLE
from autograder.judge.examiner import Examiner
from autograder.lesson import Lesson
from linreg import capstone
from linreg.explorers import housing as explorer
from linreg.explorers import render
from linreg.figures import housing as figures

ROOT = Path(__file__).parents[2]
NOTEBOOK = ROOT / "source/05-housing/housing.ipynb"
CELLS = json.loads(NOTEBOOK.read_bytes())["cells"]
PROSE = "\n".join("".join(cell["source"]) for cell in CELLS if cell["cell_type"] == "markdown")
PRINTED = "".join("".join(o.get("text", "")) for cell in CELLS for o in cell.get("outputs", []))

FEATURES = capstone.FEATURES
FILE = pd.read_csv(ROOT / "data/housing.txt", sep=r"\s+", header=None).set_axis(
    [*FEATURES[:-1], "B", "LSTAT", "MEDV"], axis=1
)
PRICE = FILE["MEDV"]
TOWN_LEVEL = ["ZN", "INDUS", "RAD", "TAX", "PTRATIO"]
CURVED = FILE[FEATURES].assign(a=np.log(FILE.LSTAT), b=FILE.RM**2, c=np.log(FILE.DIS))


def says(text):
    return text.replace("-", "−") in PROSE.replace("-", "−")


def r(first, second, table=FILE):
    return np.corrcoef(table[first], table[second])[0, 1]


def twenty_errors(inputs, model=None, rows=404):
    splits = ShuffleSplit(20, test_size=0.2, random_state=0).split(inputs)
    cut = [(fitted[:rows], held) for fitted, held in splits]
    scoring = "neg_root_mean_squared_error"
    return -cross_val_score(model or LinearRegression(), inputs, PRICE, cv=cut, scoring=scoring)


def with_products(partner, *names):
    return CURVED.assign(**{f"{name}_z": FILE[name] * FILE[partner] for name in names})


@pytest.fixture(scope="module")
def examiner():
    return Examiner(Lesson(NOTEBOOK))


def test_the_supplied_table_is_the_file_without_b():
    assert f"Rows and columns: {FILE.shape}" in PRINTED
    pd.testing.assert_frame_equal(capstone.tracts(), FILE.drop(columns="B").astype(float))


def test_summaries():
    assert says(f"mean {PRICE.mean():.1f} and standard deviation {PRICE.std():.1f}")
    assert says(f"RMSE of about {round(1000 * PRICE.std(ddof=0), -2):,.0f} dollars")
    assert says(f"from {PRICE.min():.0f} to {PRICE.max():.0f}")
    assert says(f"from {FILE.RM.min():.3f} to {FILE.RM.max():.3f}")
    assert all(f"{quartile:.4f}\n" in PRINTED for quartile in np.percentile(PRICE, [25, 50, 75]))
    assert says(f"the {sum(PRICE == 50)} capped tracts")


def test_only_the_mean_and_spread_feel_the_cap():
    changed = PRICE.describe() != PRICE.replace(50, 70).describe()
    assert list(changed.index[changed]) == ["mean", "std", "max"]


def test_two_shares_give_one_b(examiner):
    assert (examiner.model()["q_same_b"] - 0.63) ** 2 == pytest.approx((0.46 - 0.63) ** 2)
    assert 1000 * (np.array([0.3, 0.96]) - 0.63) ** 2 == pytest.approx(108.9)


def test_correlations():
    assert says(f"LSTAT, at {r('LSTAT', 'MEDV'):.2f}") and says(f"RM, at {r('RM', 'MEDV'):.2f}")
    assert says(f"INDUS and NOX correlate at {r('INDUS', 'NOX'):.2f}")
    assert all(says(f"{n} ({r(n, 'MEDV'):.2f})") for n in ("DIS", "ZN", "TAX", "INDUS"))
    crowd = (FILE.RAD == 24) & (FILE.TAX == 666)
    assert says(f"{r('RAD', 'TAX'):.2f}, rests on one crowd of {crowd.sum()} tracts")
    assert says(f"Without them it is {r('RAD', 'TAX', FILE[~crowd]):.2f}")


def test_rad_changes_sign():
    alone, beside = (LinearRegression().fit(FILE[f], PRICE) for f in (["RAD"], ["RAD", "TAX"]))
    assert says(f"a weight of {alone.coef_[0]:.2f}") and says(f"weight is {beside.coef_[0]:+.2f}")


def test_three_models_over_twenty_splits():
    two, twelve, curved = map(twenty_errors, (FILE[["RM", "LSTAT"]], FILE[FEATURES], CURVED))
    assert says(f"from {two.mean():.1f} to {twelve.mean():.1f}")
    assert says(f"take it to {curved.mean():.1f}")
    assert says(f"anywhere from {curved.min():.1f} to {curved.max():.1f}")
    assert explorer.scores(FEATURES, 404)[1] == pytest.approx(twelve.mean())


def test_the_explorer_answers_its_questions():
    def without(name):
        return explorer.scores([other for other in FEATURES if other != name], 404)[1]

    assert without("DIS") > 0.1 + max(map(without, ["ZN", "TAX", "INDUS"]))
    twelve, two = (explorer.scores(names, 30) for names in (FEATURES, ["RM", "LSTAT"]))
    assert says(f"twelve score {twelve[1]:.1f} on validation rows, and two score {two[1]:.1f}")
    assert twelve[0] < two[0]


def test_two_weights_oppose_their_correlations():
    weights = dict(zip(FEATURES, explorer.scores(FEATURES, 404)[2], strict=True))
    assert weights["DIS"] < 0 < r("DIS", "MEDV") and r("RAD", "MEDV") < 0 < weights["RAD"]
    assert r("DIS", "NOX") < 0 and r("DIS", "LSTAT") < 0
    assert LinearRegression().fit(FILE[["DIS", "NOX", "LSTAT"]], PRICE).coef_[0] < 0


def test_town_level_columns_repeat_from_tract_to_tract():
    assert [name for name in FEATURES if says(f"| {name}† |")] == TOWN_LEVEL
    assert len(FILE[TOWN_LEVEL].drop_duplicates()) < 100 < FILE.CRIM.nunique()


def test_the_crowd_has_its_own_slope():
    crowd = FILE.TAX == 666
    inside, outside = (np.polyfit(FILE.RM[rows], PRICE[rows], 1)[0] for rows in (crowd, ~crowd))
    assert says(f"crowd of {crowd.sum()} tracts from section 4")
    assert says(f"{round(1000 * inside, -2):,.0f} dollars more")
    assert says(f"Elsewhere it goes with {round(1000 * outside, -2):,.0f}")


def test_the_hints_lead_to_band_3():
    pairs = {z: twenty_errors(with_products(z, "RM", "LSTAT")).mean() for z in TOWN_LEVEL}
    before = twenty_errors(CURVED).mean()
    assert says(f"the pair takes {before:.2f} to {pairs['PTRATIO']:.2f}")
    for name in ("RM", "LSTAT"):
        assert abs(twenty_errors(with_products("PTRATIO", name)).mean() - before) < 0.05
    assert [z for z in TOWN_LEVEL if pairs[z] < capstone.BANDS[2] - 0.15] == ["RAD", "TAX"]


def test_ridge_helps_with_every_product(monkeypatch):
    expand = StandardScaler(), PolynomialFeatures(include_bias=False), StandardScaler()
    plain, ridge, plain_on_few, ridge_on_few = errors = [
        twenty_errors(FILE[FEATURES], make_pipeline(*expand, fit), rows).mean()
        for rows in (404, 120)
        for fit in (LinearRegression(), Ridge(10))
    ]
    assert says(f"it scores {plain:.1f}, and ridge improves that to {ridge:.1f}")
    assert plain_on_few > PRICE.std() and says(f"ridge still scores {ridge_on_few:.1f}")
    monkeypatch.setattr(plt, "show", lambda: None)
    figures.every_product()
    drawn = [bar.get_width() for ax in plt.gcf().axes for bar in ax.patches]
    plt.close()
    assert drawn == pytest.approx(errors, abs=0.01)


@pytest.mark.parametrize("ticked", [[], ["CHAS"], FEATURES])
def test_the_explorer_draws_with_few_rows(ticked):
    assert render(explorer.draw(ticked, min(explorer.TRAINING_ROWS))).startswith(b"\x89PNG")


def test_the_lone_residual():
    folds = KFold(5, shuffle=True, random_state=0)
    plain, squared, curved = (
        PRICE - cross_val_predict(LinearRegression(), inputs, PRICE, cv=folds)
        for inputs in (FILE[FEATURES], CURVED[[*FEATURES, "b"]], CURVED)
    )
    assert plain.idxmin() == curved.idxmin() == squared.idxmin()
    assert max(squared.min(), curved.min()) < plain.min()
    assert says(f"the tract with {FILE.RM[curved.idxmin()]} rooms")
    assert PRICE[plain.idxmax()] == PRICE[curved.idxmax()] == 50


def capstone_points(examiner, model):
    exercise = examiner.lesson.exercises["predict_prices"]
    return sum(t.points for t in exercise.tests if examiner.run(exercise, t, model) is None)


def test_the_text_the_estimate_and_the_tests_share_their_bands(examiner):
    bands = examiner.lesson.exercises["predict_prices"].tests[1:]
    for limit, test in zip(capstone.BANDS, bands, strict=True):
        assert says(f"| mean RMSE below {limit} | {test.points:g} |")
        assert f"below={limit})" in test.source
    assert says(f"below {capstone.TOO_GOOD} on real") and says(f"{capstone.CLEAR} clear of")


@pytest.mark.parametrize(("below", "calls"), [(3.8, 5), (4.6, 10), (5.2, 10), (6, 5)])
def test_only_close_cases_take_ten_splits(below, calls):
    seen = []

    def plain(train, test):
        seen.append(len(test))
        return LinearRegression().fit(train[FEATURES], train.MEDV).predict(test)

    verdict = capstone.in_band(plain, np.random.default_rng(0), below)
    assert len(seen) == calls
    assert verdict == (np.mean([*capstone.split_errors(plain, np.random.default_rng(0))]) < below)


@pytest.mark.parametrize("seed", range(3))
def test_each_step_of_the_lesson_reaches_its_band(examiner, monkeypatch, seed):
    monkeypatch.setenv(SEED_VARIABLE, str(seed))
    exercise = examiner.lesson.exercises["predict_prices"]
    steps = [a.source for a in read_bank(examiner.lesson).wrong if "reach band" in a.text]
    models = [examiner.answer(exercise, source) for source in (*steps, exercise.solution)]
    assert [capstone_points(examiner, model) for model in models] == [10, 16, 22]


NEAREST = KNeighborsRegressor(1).fit(FILE[FEATURES], PRICE)


def looked_up(train, test):
    return NEAREST.predict(test)


def looked_up_and_shifted(train, test):
    return NEAREST.predict(test) + np.mean(train.MEDV - NEAREST.predict(train[FEATURES]))


def looked_up_with_the_secret_fitted(train, test):
    secret = train.MEDV - NEAREST.predict(train[FEATURES])
    return NEAREST.predict(test) + LinearRegression().fit(train[FEATURES], secret).predict(test)


def looked_up_as_a_feature(train, test):
    known, asked = (t[FEATURES].assign(file=NEAREST.predict(t[FEATURES])) for t in (train, test))
    return LinearRegression().fit(known, train.MEDV).predict(asked)


def fitted_to_the_file(train, test):
    return LinearRegression().fit(FILE[FEATURES], PRICE).predict(test)


@pytest.mark.parametrize(
    "model",
    [
        looked_up,
        looked_up_and_shifted,
        looked_up_with_the_secret_fitted,
        looked_up_as_a_feature,
        fitted_to_the_file,
    ],
)
def test_using_the_file_earns_nothing(examiner, model):
    assert capstone_points(examiner, model) == 0
