"""What students import: data, checks, figures and explorers. It holds no solutions."""

# This file must run on a Python that is too old for the rest, in order to say so.
import contextlib
import platform
import re
from importlib import metadata

# The oldest versions on which the solved notebooks have been run.
OLDEST = {
    "python": "3.11",
    "ipywidgets": "7.7",
    "matplotlib": "3.8",
    "numpy": "1.26",
    "pandas": "2.1",
    "scikit-learn": "1.4",
    "scipy": "1.11",
    "seaborn": "0.13",
}


def _numbers(version: str) -> "list[int]":
    return [int(number) for number in re.findall(r"\d+", version)]


def advice_on_versions() -> str:
    """One sentence that names whatever is too old, or nothing."""
    old = []
    for name, oldest in OLDEST.items():
        with contextlib.suppress(metadata.PackageNotFoundError):  # importing it will say so
            found = platform.python_version() if name == "python" else metadata.version(name)
            if found and _numbers(found) < _numbers(oldest):
                old.append(f"{name} {oldest} or later (you have {found})")
    if not old:
        return ""
    needs = " and ".join(filter(None, [", ".join(old[:-1]), old[-1]]))
    return f"This notebook needs {needs}: please upgrade, then restart the kernel."


if _advice := advice_on_versions():
    print(_advice)
