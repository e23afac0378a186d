"""The course's data sets. `data/README.md` gives their origin, credit and units."""

from pathlib import Path

import pandas as pd


def path(name: str) -> Path:
    """The file of this name in the nearest `data` folder: the notebook's, then this package's."""
    for folder in (Path.cwd(), *Path.cwd().parents, *Path(__file__).parents):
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
