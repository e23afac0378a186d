"""Work that every student's process would repeat, done once in their ancestor."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.grade.run.shell import Shell

PRELOADED = [
    "autograder.grade.run.student",
    "autograder.grade.run.confinement",
    "scipy.optimize",
    "scipy.stats",
    "seaborn",
    "sklearn.compose",
    "sklearn.impute",
    "sklearn.linear_model",
    "sklearn.metrics",
    "sklearn.model_selection",
    "sklearn.pipeline",
    "sklearn.preprocessing",
]
# Libraries put off much of their loading until first use. Errors here are harmless, and `1 / 0`
# is there to warm up the handling of errors.
FIRST_USES = """%matplotlib inline
import numpy, pandas, seaborn, sklearn.linear_model, linreg.datasets
table = pandas.DataFrame(numpy.random.default_rng(0).normal(size=(9, 2)), columns=["a", "b"])
sklearn.linear_model.LinearRegression().fit(table, table.a).predict(table)
axes = seaborn.heatmap(table.corr(), annot=True)
axes.scatter(table.a, table.b), axes.axhline(0)
linreg.datasets.housing(), linreg.datasets.ames()
1 / 0
table;"""


def preload() -> None:
    for name in PRELOADED:
        importlib.import_module(name)
    for module in pkgutil.walk_packages(importlib.import_module("linreg").__path__, "linreg."):
        if not module.name.endswith(".widgets"):  # no explorer is shown in grading
            importlib.import_module(module.name)


def warm_up(shell: "Shell") -> None:
    shell.run(FIRST_USES, counted=False, left_out={}, carry_on=True, figures=1)
    shell.reset()
