"""Rules for checking a path of gradient descent that chooses its own rates."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linreg.checks.compare import as_numbers
from linreg.checks.expectations import expect
from linreg.checks.failures import Failure, fail
from linreg.examples import Array

ROUNDING = 1e-9  # allowed in a length, as a share of the weights' own size
TOO_SLOW = (
    "RSS never rises, but it falls too slowly. The rate may start too low, or be lowered when it "
    "need not be, or the path may stop too soon."
)


def arrives(
    descend: Callable[..., Any],
    H: Array,
    y: Array,
    theta: Array,
    steps: int,
    *,
    on: str = "",
    may_bounce: bool = False,
) -> None:
    """The path starts at `theta`, only ever goes downhill, and ends near the best weights.

    On a random table, a sound method can chance on a rate that only just avoids diverging, and
    bounces between the steepest walls. With `may_bounce`, that is not held against it.
    """
    best = np.linalg.lstsq(H, y, rcond=None)[0]
    size = np.linalg.norm(best) + np.linalg.norm(theta)
    _, steepness, directions = np.linalg.svd(H, full_matrices=False)  # the steepest comes first
    # Above its floor, RSS is the squared length of R times the offset from the best weights.
    R = steepness[:, None] * directions

    def is_a_path(path: Array) -> bool:
        return path.shape[1:] == theta.shape and 0 < len(path) <= steps + 1

    def never_rises(path: Array) -> bool:
        heights = np.linalg.norm((path - best) @ R.T, axis=1)
        # A student compares whole RSS values, which hide differences far below their own size.
        slack = 1e-6 * np.linalg.norm(y) + ROUNDING * size
        return bool(np.all(np.diff(heights) <= slack))

    def follows_the_gradient(path: Array) -> bool:
        moves, downhill = np.diff(path, axis=0), (best - path[:-1]) @ R.T @ R
        lengths = np.linalg.norm(moves, axis=1, keepdims=True)
        wanted = lengths * np.nan_to_num(downhill / np.linalg.norm(downhill, axis=1, keepdims=True))
        return np.allclose(moves, wanted, rtol=1e-6, atol=ROUNDING * size)

    rules: dict[str, Callable[[Array], bool]] = {
        f"a path of at most {steps + 1} points, one to a row": is_a_path,
        "the starting weights first": lambda path: np.allclose(path[0], theta),
        "that RSS never rises from one point to the next": never_rises,
        "every step to go straight against the gradient": follows_the_gradient,
    }
    descent = expect(descend, H, y, theta, steps)
    path = as_numbers(descent.result)
    with np.errstate(all="ignore"):
        broken = next((text for text, rule in rules.items() if path is None or not rule(path)), "")
    descent.to_satisfy(lambda _: not broken, broken, on=on)
    if broken or path is None:
        return

    left = np.linalg.norm((directions[1:] if may_bounce else directions) @ (path[-1] - best))
    whole = np.linalg.norm(theta - best)
    if left > 0.01 * whole + ROUNDING * size:
        detail = (
            f"After {len(path) - 1} steps{on and f' on {on}'}, the path is {left:.3g} from the "
            f"best weights; expected an end within 1% of the start's distance, {whole:.3g}."
        )
        fail(Failure(detail, TOO_SLOW))
