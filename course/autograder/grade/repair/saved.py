"""What a cell's saved outputs claim. It can make a person look, and never earns a point."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class PassedCheck:
    exercise: str
    code: dict[str, Any]  # a digest for each function that it ran


@dataclass(frozen=True)
class Saved:
    errors: frozenset[str] = frozenset()  # by the names of their types
    passed: tuple[PassedCheck, ...] = ()
    ran: bool = False


def read_saved(outputs: list[Any], ran: bool) -> Saved:
    errors, passed = set(), []
    for output in outputs:
        match output:
            case {"ename": str(name)}:
                errors.add(name)
            case {"metadata": {"linreg": {"passed": True, "exercise": str(n), "code": dict(code)}}}:
                passed.append(PassedCheck(n, code))
    return Saved(frozenset(errors), tuple(passed), ran)
