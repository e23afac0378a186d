"""The course's data sets. `data/README.md` gives their origin, credit and units."""

import functools
from pathlib import Path

import numpy as np
import pandas as pd

from linreg.checks.manifest import manifest

HOUSING_FEATURES = [
    *("CRIM", "ZN", "INDUS", "CHAS", "NOX", "RM"),
    *("AGE", "DIS", "RAD", "TAX", "PTRATIO", "LSTAT"),
]
TOWN_LEVEL = ["ZN", "INDUS", "RAD", "TAX", "PTRATIO"]


def path(name: str) -> Path:
    """The file of this name in the nearest `data` folder: the notebook's, then this package's.

    A release looks in its own first, since a student's `data` folder may hold something else.
    """
    here = Path(__file__).parents
    for folder in (*here[: 2 if manifest() else 0], Path.cwd(), *Path.cwd().parents, *here):
        if (file := folder / "data" / name).is_file():
            return file
    raise FileNotFoundError(f"data/{name} is missing: keep the data folder beside the notebook.")


def five_days() -> pd.DataFrame:
    """Electricity demand: day, temperature (°C), business_day ("yes" or "no"), demand (MWh)."""
    return pd.read_csv(path("five_days.csv"))


def bikes() -> pd.DataFrame:
    """Daily bike hires in Washington, D.C., in 2011."""
    return pd.read_csv(path("bikes.csv"))


def anscombe() -> pd.DataFrame:
    """Anscombe's quartet: columns x1 … x4 and y1 … y4."""
    return pd.read_csv(path("anscombe.csv"))


def longley() -> pd.DataFrame:
    """Longley's 16 years of the US economy. The first column, `employed`, is the target."""
    return pd.read_csv(path("longley.csv"))


def stack_loss() -> pd.DataFrame:
    """21 days of an ammonia plant. The first column, `stack_loss`, is the target."""
    return pd.read_csv(path("stack_loss.csv"))


def housing() -> pd.DataFrame:
    """The 506 Boston tracts, with the twelve features and MEDV but without B."""
    return _housing().copy()


@functools.cache  # grading asks for it several times a student
def _housing() -> pd.DataFrame:
    column_b = 11
    numbers = np.delete(np.loadtxt(path("housing.txt")), column_b, axis=1)
    return pd.DataFrame(numbers, columns=[*HOUSING_FEATURES, "MEDV"])


def towns() -> pd.Series:
    """A number for each tract's town. Towns that agree in every town-level column count as one."""
    return _housing().groupby(TOWN_LEVEL, sort=False).ngroup()


def ames() -> pd.DataFrame:
    """The 2,589 house sales in Ames, Iowa, from 2006 to 2009, with their gaps as they are."""
    return _ames().copy()


@functools.cache
def _ames() -> pd.DataFrame:
    return with_plain_text(pd.read_csv(path("ames.csv")))


def with_plain_text(table: pd.DataFrame) -> pd.DataFrame:
    """Text columns as type `object` in every pandas, so that grading sees what students see."""
    return table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), object))
