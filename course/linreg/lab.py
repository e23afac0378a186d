"""The one name through which a notebook reaches its checks and their reference inputs."""

from linreg.checks.answers import choice, choices, number
from linreg.checks.expectations import call, expect
from linreg.checks.progress import progress, ready
from linreg.checks.slips import watch_notebook
from linreg.checks.visible import check
from linreg.examples import days, pencil

__all__ = [
    "call",
    "check",
    "choice",
    "choices",
    "days",
    "expect",
    "number",
    "pencil",
    "progress",
    "ready",
]

watch_notebook()
