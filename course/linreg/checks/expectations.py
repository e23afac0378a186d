"""The statements that checks and hidden tests are written in."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from linreg.checks.calls import CallResult, try_call
from linreg.checks.compare import mismatch, non_finite
from linreg.checks.encoding import decode
from linreg.checks.errors import slip_of
from linreg.checks.failures import WRONG_FORM, Example, Failure, current_trial, fail, observe
from linreg.checks.quoting import quote

NO_RETURN = "It needs a `return` that every input reaches."
CHANGED = "The arguments must stay as they were: make a new value, or work on a `.copy()`."
NOT_A_FUNCTION = (
    "The function's name now holds a value, probably after a line like `f = f(x)`. "
    "Rename that variable, and run the cell that defines the function again."
)


class Expectation:
    """One call of a student's function, whose result can then be compared with the right one.

    After a call has crashed or returned nothing, a visible check makes no more calls. It still
    records its other examples, so that a suspected cause can be tried on all of them.
    """

    def __init__(
        self, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> None:
        if not callable(function):
            raise Failure(NOT_A_FUNCTION)
        self._name = getattr(function, "__name__", "your function")
        files = {a: a.read_bytes() for a in args if isinstance(a, Path) and a.is_file()}
        self._example = Example(args, kwargs, files)
        trial = current_trial()
        trial.examples.append(self._example)
        self._unusable = trial.halted or self._call(function)
        if self._unusable and not trial.halted:
            trial.halted = self._unusable
            self._fail(self._unusable)

    @property
    def result(self) -> Any:
        if self._unusable:
            raise self._unusable
        return self._example.result

    def to_be(
        self, expected: Any, *, on: str = "", rtol: float = 1e-8, atol: float | None = None
    ) -> None:
        """The result has the shape and the values of `expected`; a tuple is compared by parts.

        The default tolerance leaves half of a float's 16 digits to rounding in any method.
        """
        example = self._example
        example.expected, example.rtol, example.atol = expected, rtol, atol
        example.rules.append(lambda result: mismatch(result, expected, rtol, atol) is None)
        if not self._unusable and (slip := mismatch(self.result, expected, rtol, atol)) is not None:
            self._wrong(on, quote(expected), slip)

    def to_satisfy(self, rule: Callable[[Any], Any], wanted: str, *, on: str = "") -> None:
        """`rule(result)` is true. `wanted` completes the phrase "expected …"."""
        self._example.rules.append(rule)
        if self._unusable:
            return
        try:
            satisfied = rule(self.result)
        except (AttributeError, LookupError, TypeError, ValueError):
            self._wrong(on, wanted, WRONG_FORM)
        else:
            if not satisfied:
                self._wrong(on, wanted, non_finite(self.result))

    def _call(self, function: Callable[..., Any]) -> Failure | None:
        example = self._example
        outcome = example.outcome = try_call(function, example.args, example.kwargs)
        if outcome.error:
            observe(f"{outcome.error}: {outcome.error_text}")
            return _crash(self._name, outcome)
        if outcome.changed_argument:
            return Failure(f"`{self._name}` changed one of its arguments.", CHANGED)
        if outcome.result is None:
            return Failure(f"`{self._name}` returned nothing.", NO_RETURN)
        example.result = decode(outcome.result)
        observe(example.result)
        return None

    def _wrong(self, on: str, wanted: str, slip: str) -> None:
        source = f" for {on}" if on else ""
        detail = f"`{self._name}` gave {quote(self.result)}{source}; expected {wanted}."
        self._fail(Failure(detail, slip))

    def _fail(self, failure: Failure) -> None:
        args, kwargs = self._example.args, self._example.kwargs
        inputs = [*map(quote, args), *(f"{k}={quote(v)}" for k, v in kwargs.items())]
        failure.call, failure.example = f"{self._name}({', '.join(inputs)})", self._example
        fail(failure)


def expect(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Expectation:
    """Call `function`, to go on with `.to_be(...)` or `.to_satisfy(...)`."""
    return Expectation(function, args, kwargs)


def call(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """What `function` returns, as plain data. A crash, None or a changed argument fails."""
    return Expectation(function, args, kwargs).result


def _crash(name: str, outcome: CallResult) -> Failure:
    elsewhere = outcome.raised_in not in (name, "")
    if outcome.error == "NotImplementedError":
        if elsewhere:
            return Failure(f"`{name}` is waiting for `{outcome.raised_in}`.", started=False)
        return Failure(
            f"Write `{name}` in place of its `raise` line, which must go.", started=False
        )
    place = f" in `{outcome.raised_in}`" if elsewhere else ""
    place += f" at {outcome.line}" if outcome.line else ""
    values = f" There, {outcome.values}." if outcome.values else ""
    return Failure(
        f"`{name}` failed{place} ({outcome.error_text.strip()}).{values}", slip_of(outcome)
    )
