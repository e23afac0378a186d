"""How much of a model's predictions was looked up in the housing file.

Part of each price is peculiar to its tract: no fit that left the tract out can foresee it. An
honest model's predictions are unrelated to that part. Predictions that blend in a share of the
true prices, in whatever disguise, follow it with a slope equal to that share.
"""

import functools
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg import datasets

Array = NDArray[np.float64]
Folds = tuple[tuple[int, ...], ...]  # the places in the file of each split's test tracts

NOTICEABLE = 0.03


def looked_up_share(held: Sequence[NDArray[np.intp]], predictions: Array) -> float:
    """The share, for splits that hold out each tract once. `predictions` is in `held`'s order."""
    folds = tuple(tuple(tracts.tolist()) for tracts in held)
    share = _slope_weights(folds, with_trees=False) @ predictions
    if share > NOTICEABLE:  # trees foresee a little more, but are too slow to ask every time
        share = min(share, _slope_weights(folds, with_trees=True) @ predictions)
    return max(0.0, float(share))


@functools.lru_cache(maxsize=32)
def _slope_weights(folds: Folds, with_trees: bool) -> Array:
    """The vector whose product with some predictions is their slope on the peculiar part."""
    table = datasets.housing()
    features, prices = table.drop(columns="MEDV"), table["MEDV"].to_numpy()
    plain, kernels = np.column_stack([np.ones(len(table)), features]), _kernels(features)
    foreseen = []
    for fold in folds:
        held = np.array(fold)
        fitted = np.delete(np.arange(len(table)), held)
        line = plain @ np.linalg.lstsq(plain[fitted], prices[fitted], rcond=None)[0]
        misses = (prices - line)[fitted]
        guesses = [line[held]]
        for kernel in kernels:
            weights = np.linalg.solve(kernel[np.ix_(fitted, fitted)] + np.eye(len(fitted)), misses)
            guesses.append(kernel[np.ix_(held, fitted)] @ weights)
        if with_trees:
            guesses += _tree_guesses(plain[fitted], misses, plain[held])
        foreseen.append(np.column_stack([plain[held], *guesses]))
    known, actual = np.vstack(foreseen), prices[np.concatenate(folds)]
    peculiar = actual - known @ np.linalg.lstsq(known, actual, rcond=None)[0]
    return np.asarray(peculiar / (peculiar @ peculiar))


def _kernels(features: pd.DataFrame) -> list[Array]:
    """Honest models of many kinds, each as the kernel of a ridge regression."""

    def inner(*columns: Array | pd.DataFrame) -> Array:
        table = np.column_stack(columns)
        scaled = (table - table.mean(axis=0)) / table.std(axis=0)
        return np.asarray(scaled @ scaled.T)

    scaled = (features - features.mean()) / features.std()
    curves = np.column_stack([features, features["RM"] ** 2, np.log(features[["LSTAT", "DIS"]])])
    by_town = scaled[datasets.TOWN_LEVEL]
    slopes = [by_town.mul(scaled[name], axis=0) for name in ("RM", "LSTAT")]
    alike = inner(curves[:, 1:], np.log(features[["CRIM"]]))  # CRIM is the first column
    distance = np.add.outer(alike.diagonal(), alike.diagonal()) - 2 * alike
    town = datasets.towns().to_numpy()
    return [
        100 * inner(curves),
        inner(curves, *slopes),
        (1 + inner(features)) ** 2 / 20,
        20 * np.exp(-0.06 * distance),
        5 * np.exp(-0.5 * distance) + alike,
        np.equal.outer(town, town) + alike,
    ]


def _tree_guesses(known: Array, misses: Array, asked: Array) -> list[Array]:
    from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor

    kinds = GradientBoostingRegressor, ExtraTreesRegressor
    return [
        kind(n_estimators=40, random_state=0).fit(known, misses).predict(asked) for kind in kinds
    ]
