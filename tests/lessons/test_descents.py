"""The rules for a descent that chooses its own rates say which requirement a path breaks."""

import numpy as np
import pytest

from linreg import descents
from linreg.checks.failures import Failure
from linreg.examples import pencil

EDGE = 1 / np.linalg.norm(pencil.H, 2) ** 2  # any higher rate diverges


def at_rate(rate, keep=np.s_[:]):
    def descend(H, y, theta, steps):
        path = [theta]
        for _ in range(steps):
            path.append(path[-1] + 2 * rate * (y - H @ path[-1]) @ H)
        return np.array(path)[keep]

    return descend


def check(descend, **options):
    descents.arrives(descend, pencil.H, pencil.y, pencil.guess, 300, **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("descend", "broken"),
    [
        (lambda *_: "no numbers", "at most 301 points"),
        (at_rate(0.05, keep=-1), "at most 301 points"),
        (at_rate(0.05, keep=np.s_[1:]), "starting weights"),
        (at_rate(10), "never rises"),
        (at_rate(0.05, keep=[0, -1]), "against the gradient"),
        (at_rate(0.001), "After 300 steps.* within 1%.* start too low"),
        (at_rate(EDGE), "within 1%"),
    ],
)
def test_each_fault_is_named(descend, broken):
    with pytest.raises(Failure, match=broken):
        check(descend)


def test_bouncing_can_be_excused_and_crawling_cannot():
    check(at_rate(0.05))
    check(at_rate(EDGE), may_bounce=True)
    with pytest.raises(Failure, match="within 1%"):
        check(at_rate(0.001), may_bounce=True)
