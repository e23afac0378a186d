"""The statements that checks and hidden tests are written in."""

import builtins
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from linreg.checks.calls import CallResult, try_call
from linreg.checks.compare import mismatch, non_finite
from linreg.checks.encoding import decode
from linreg.checks.failures import Failure, fail, observe
from linreg.checks.quoting import quote

NO_RETURN = "It needs a `return` that every input reaches. Printing a value does not return it."
CHANGED = (
    "It must leave its arguments as they were. `+=`, `-=`, `.sort()` and `a[...] =` all work in "
    "place: make a new array or table, or work on a `.copy()`."
)
UNDEFINED = (
    "It uses a name that is not defined: a typo, a cell not yet run, or a value that you still "
    "have to work out from the arguments."
)
SHAPES = (
    "Two arrays have shapes that do not fit. Check the brackets and `*` against `@`, and use "
    "the arguments, not variables from other cells."
)
INTEGERS = "`+=`, `-=` and `/=` cannot store fractions in an array of integers: make a new array."


def call(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """What `function` returns, as plain data. A crash, None or a changed argument fails."""
    name = getattr(function, "__name__", "your function")
    if not callable(function):
        raise Failure(
            "The function's name now holds a value, probably after a line like `f = f(x)`. "
            "Rename that variable, and run the cell that defines the function again."
        )
    outcome = try_call(function, args, kwargs)
    if outcome.error:
        observe(f"{outcome.error}: {outcome.error_text}")
        raise _crash(name, outcome)
    if outcome.changed_argument:
        raise Failure(f"`{name}` changed one of its arguments.", CHANGED)
    if outcome.result is None:
        raise Failure(f"`{name}` returned nothing.", NO_RETURN)
    result = decode(outcome.result)
    observe(result)
    return result


def _crash(name: str, outcome: CallResult) -> Failure:
    if outcome.error == "NotImplementedError":
        if outcome.raised_in not in (name, ""):
            return Failure(f"`{name}` is waiting for `{outcome.raised_in}`.", started=False)
        return Failure(f"Write `{name}` in place of its `raise` line.", started=False)
    place = f" in `{outcome.raised_in}`" if outcome.raised_in not in (name, "") else ""
    place += f" at {outcome.line}" if outcome.line else ""
    return Failure(f"`{name}` failed{place} ({outcome.error_text.strip()}).", _slip(outcome))


def _slip(crash: CallResult) -> str:
    if crash.error in ("NameError", "UnboundLocalError"):
        return UNDEFINED
    if crash.error == "ValueError" and re.search(
        "broadcast|mismatch|aligned|dimension", crash.error_text
    ):
        return SHAPES
    if crash.error == "UFuncTypeError":
        return INTEGERS
    # A student can give an exception any name, so only the well-known ones reach feedback.
    known = crash.error in ("LinAlgError", "AxisError", "ParserError") or hasattr(
        builtins, crash.error
    )
    return f"It stopped with {crash.error if known else 'an error'}."


class Expectation:
    def __init__(
        self, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> None:
        self.result = call(function, *args, **kwargs)
        self._name = getattr(function, "__name__", "your function")
        self._args, self._kwargs = args, kwargs

    def to_be(
        self, expected: Any, *, on: str = "", rtol: float = 1e-8, atol: float | None = None
    ) -> None:
        """The result has the shape and the values of `expected`; a tuple is compared by parts.

        The default tolerance leaves half of a float's 16 digits to rounding in any method.
        """
        slip = mismatch(self.result, expected, rtol, atol)
        if slip is not None:
            self._fail(on, f"expected {quote(expected)}", slip)

    def to_satisfy(self, rule: Callable[[Any], Any], wanted: str, *, on: str = "") -> None:
        """`rule(result)` is true. `wanted` completes the phrase "expected …"."""
        if not rule(self.result):
            self._fail(on, f"expected {wanted}", non_finite(self.result))

    def _fail(self, on: str, expectation: str, slip: str) -> None:
        inputs = [*map(quote, self._args), *(f"{k}={quote(v)}" for k, v in self._kwargs.items())]
        source = f" for {on}" if on else ""
        failure = Failure(f"`{self._name}` gave {quote(self.result)}{source}; {expectation}.", slip)
        failure.call = f"{self._name}({', '.join(inputs)})"
        fail(failure)


def expect(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Expectation:
    """Call `function`, to go on with `.to_be(...)` or `.to_satisfy(...)`."""
    return Expectation(function, args, kwargs)
