"""The one name through which a notebook reaches its checks and their reference inputs."""

from linreg.answers import choice, choices, number
from linreg.checks import check
from linreg.examples import days, pencil
from linreg.expectations import call, expect
from linreg.summary import progress, ready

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
