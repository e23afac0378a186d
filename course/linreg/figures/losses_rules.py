"""What makes an answer right in notebook 3's exercises that have many right answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg.checks.expectations import expect
from linreg.checks.failures import Failure, fail
from linreg.figures.losses_spring import LENGTHS, LOADS, Array, absolute_line

STILL_HELD = (
    "The good rows still hold the line. Ask how many strays you use, how much leverage each has, "
    "and which way each pulls. `figures.with_strays` draws strays on the spring."
)


@dataclass(frozen=True)
class GoodRows:
    """Rows near a line, and the rules for the strays, (x_new, y_new), that are to join them."""

    x: Array
    y: Array

    def allow(self, strays: Any) -> bool:
        """There are at most half as many strays as good rows, and none is out of range."""
        x_new, y_new = (np.asarray(part, dtype=float) for part in strays)
        return (
            x_new.ndim == 1
            and x_new.shape == y_new.shape
            and len(x_new) <= len(self.x) // 2
            and all((self.x.min() <= x_new) & (x_new <= self.x.max()))
            and all((self.y.min() <= y_new) & (y_new <= self.y.max()))
        )

    def reversed_by(self, strays: Any) -> bool:
        """The strays are allowed, and turn the line of least absolute loss the other way."""
        if not self.allow(strays):
            return False
        before, after = self._slopes(*strays)
        # A level line does not count, whichever way rounding tips it.
        return bool(after / before < -1e-9)

    def expect_reversal(self, plant: Callable[..., Any], on: str) -> None:
        """Check `plant` on these rows. Strays that are allowed but fail are told their slope."""
        planted = expect(plant, self.x, self.y)
        allowed = (
            f"(x_new, y_new) of at most {len(self.x) // 2} strays, with x from {self.x.min():g} "
            f"to {self.x.max():g} and y from {self.y.min():g} to {self.y.max():g}"
        )
        planted.to_satisfy(self.allow, allowed, on=on)
        if self.allow(planted.result) and not self.reversed_by(planted.result):
            before, after = self._slopes(*planted.result)
            detail = (
                f"For {on}, your strays take the slope from {before:.2f} to {after:.2f}; "
                "expected it to change sign."
            )
            fail(Failure(detail, STILL_HELD))

    def _slopes(self, x_new: Array, y_new: Array) -> tuple[float, float]:
        """The slope of the line of least absolute loss, without the strays and with them."""
        joined = np.append(self.x, x_new), np.append(self.y, y_new)
        return absolute_line(self.x, self.y)[1], absolute_line(*joined)[1]


good_readings = GoodRows(LOADS, LENGTHS)
_shuffled = 7 * np.arange(1, 21) % 20
falling_rows = GoodRows(2000 + 2 * _shuffled, -5000 - 100 * _shuffled + 10 * (_shuffled % 3))


def as_good_as(best: Any, H: Array, y: Array, delta: float) -> Callable[[Any], bool]:
    """The rule that weights reach a summed Huber loss within 0.1% of that of `best`."""
    from scipy.special import huber

    def rule(theta: Any) -> bool:
        if np.shape(theta) != np.shape(best):
            return False
        reached, least = (huber(delta, y - H @ weights).sum() for weights in (theta, best))
        return bool(reached <= 1.001 * least)

    return rule
