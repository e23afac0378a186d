"""Why a check failed, and the results that the check saw on the way."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from linreg.checks.calls import CallResult
from linreg.checks.messages import Slip

WRONG_FORM = "The result does not have the form that the docstring describes."


@dataclass(eq=False)
class Example:
    """One call that a check asks for, and what its result has to be."""

    args: Sequence[Any]
    kwargs: Mapping[str, Any]
    files: dict[Path, bytes]  # the content of each file argument, which may be a temporary one
    outcome: CallResult | None = None  # None if the call was not made, after an earlier crash
    result: Any = None
    rules: list[Callable[[Any], Any]] = field(default_factory=list)
    expected: Any = None  # None unless there is one right result
    rtol: float = 0
    atol: float | None = None

    @property
    def inputs(self) -> list[Any]:
        return [*self.args, *self.kwargs.values()]

    def accepts(self, result: Any) -> bool:
        try:
            return result is not None and all(rule(result) for rule in self.rules)
        except Exception:  # a rule may take the result's form for granted
            return False


class Failure(AssertionError):
    """`detail` may quote inputs and results, so only `slip` goes into feedback.

    A `slip` that is a plain string counts as a hint.
    """

    def __init__(self, detail: str, slip: str = "", *, started: bool = True) -> None:
        super().__init__(f"{detail} {slip}".strip())
        self.detail = detail
        self.slip = slip if isinstance(slip, Slip) else Slip(slip)
        self.started = started
        self.call = ""  # the call that failed, with its inputs
        self.case = ""  # the kind of input that was being tried
        self.results: list[Any] = []
        self.example: Example | None = None  # the one that failed
        self.examples: list[Example] = []  # all those of the check, or of the kind of input
        self.later: list[Failure] = []  # what else a visible check found

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback through this package."""
        return [str(self)]


class Trial:
    """One visible check, or one kind of hidden case."""

    def __init__(self, keep_going: bool) -> None:
        self.keep_going = keep_going
        self.results: list[Any] = []
        self.examples: list[Example] = []
        self.failures: list[Failure] = []
        self.halted: Failure | None = None  # why the function is not called any more


_trials: list[Trial] = []


def current_trial() -> Trial:
    """The innermost trial. Outside any, a throwaway one, so that nothing is kept."""
    return _trials[-1] if _trials else Trial(keep_going=False)


def observe(result: Any) -> None:
    current_trial().results.append(result)


def fail(failure: Failure) -> None:
    """Report a wrong result. A visible check goes on: more results tell more mistakes apart."""
    if not current_trial().keep_going:
        raise failure
    current_trial().failures.append(failure)


@contextlib.contextmanager
def trial(case: str, keep_going: bool = False) -> Iterator[None]:
    """Raise the block's first failure, labelled with `case` and with all that it observed."""
    current = Trial(keep_going)
    _trials.append(current)
    try:
        yield
    except Failure as failure:
        current.failures.append(failure)
    except NameError as error:
        detail = f"`{error.name}` is not defined yet: run the cell that defines it, then this one."
        current.failures.append(Failure(detail, started=False))
    except AssertionError as error:
        current.failures.append(Failure(str(error) or "The result is not right."))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        detail = f"The check could not use the result ({error})."
        current.failures.append(Failure(detail, WRONG_FORM))
    finally:
        _trials.pop()
    if current.failures:
        first, *later = dict.fromkeys(current.failures)
        first.case, first.later = case, later
        first.results, first.examples = current.results, current.examples
        raise first
