"""The outcome of each exercise's latest check, for as long as the code stays as it was checked."""

import copy
from dataclasses import dataclass
from typing import Any

from linreg.checks.encoding import encode
from linreg.checks.notices import Status
from linreg.checks.sources import Namespace, digest, own_function, reached_from, source_of


@dataclass(frozen=True)
class _Checked:
    status: Status
    notebook: Namespace
    values: dict[str, Any]  # the answer, and all that it reads from the notebook
    answer: Any  # a copy, since a list of letters can be changed in place


checked: dict[str, _Checked] = {}
# Names whose cell failed before defining them when it last ran, with the advice to give.
undefined: dict[str, str] = {}


def record(exercise: str, status: Status, notebook: Namespace) -> None:
    answer = notebook.get(exercise)
    answer = copy.copy(answer) if isinstance(answer, list | set) else answer
    checked[exercise] = _Checked(status, notebook, reached_from(exercise, notebook), answer)


def status_of(exercise: str) -> Status:
    if exercise not in checked:
        return Status.NOT_CHECKED
    then = checked[exercise]
    now = reached_from(exercise, then.notebook)
    if exercise in undefined:
        return Status.WRONG
    same = (
        now.keys() == then.values.keys()
        and all(_same(now[name], then.values[name], then.notebook) for name in now)
        and _same(now.get(exercise), then.answer, then.notebook)
    )
    return then.status if same else Status.CHANGED


def _same(new: Any, old: Any, notebook: Namespace) -> bool:
    """Compares by content, since running an unchanged cell again makes new objects."""
    if new is old:
        return True
    if not (callable(new) or callable(old)):
        return encode(new) == encode(old)
    first, second = own_function(new, notebook), own_function(old, notebook)
    if not (first and second) or type(new) is not type(old):
        return False
    sources = source_of(first), source_of(second)
    return all(sources) and digest(sources[0]) == digest(sources[1])
