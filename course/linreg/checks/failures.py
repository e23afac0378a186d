"""Why a check failed, and the results that the check saw on the way."""

import contextlib
from collections.abc import Iterator
from typing import Any


class Failure(AssertionError):
    """`detail` may quote inputs and results. `slip` is fixed text, and so safe in feedback."""

    def __init__(self, detail: str, slip: str = "", *, started: bool = True) -> None:
        super().__init__(f"{detail} {slip}".strip())
        self.detail = detail
        self.slip = slip
        self.started = started
        self.call = ""  # the call that failed, with its inputs
        self.case = ""  # the kind of input that was being tried
        self.results: list[Any] = []

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback through this package."""
        return [str(self)]


class Trial:
    """One visible check, or one kind of hidden case."""

    def __init__(self, keep_going: bool) -> None:
        self.keep_going = keep_going
        self.results: list[Any] = []
        self.failures: list[Failure] = []


_trials: list[Trial] = []


def observe(result: Any) -> None:
    if _trials:
        _trials[-1].results.append(result)


def fail(failure: Failure) -> None:
    """Report a wrong result. A visible check goes on: more results tell more mistakes apart."""
    if not (_trials and _trials[-1].keep_going):
        raise failure
    _trials[-1].failures.append(failure)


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
        slip = "The result does not have the form that the docstring describes."
        current.failures.append(Failure(f"The check could not use the result ({error}).", slip))
    finally:
        _trials.pop()
    if current.failures:
        first = current.failures[0]
        first.case, first.results = case, current.results
        raise first
