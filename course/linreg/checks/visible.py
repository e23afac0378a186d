"""The visible check under each exercise."""

import contextlib
from collections.abc import Iterator

from linreg.checks.diagnosis import diagnose
from linreg.checks.failures import Failure, trial
from linreg.checks.manifest import manifest
from linreg.checks.notices import Notice, Status, grading, show

VISIBLE = "the check in your notebook"

statuses: dict[str, Status] = {}  # by exercise, as of its latest check


@contextlib.contextmanager
def check(exercise: str, *, form_only: bool = False) -> Iterator[None]:
    """Show how the block's expectations went. Only under nbgrader does a failure stop the cell."""
    try:
        with trial(VISIBLE, keep_going=True):
            yield
    except Failure as failure:
        notice = _explain(exercise, failure)
        statuses[exercise] = notice.status
        if grading():
            failure.args = (repr(notice),)
            raise failure from None
    else:
        notice = _approve(exercise, form_only)
        statuses[exercise] = notice.status
    show(notice)


def _approve(exercise: str, form_only: bool) -> Notice:
    if form_only:
        text = f"`{exercise}` has the right form. Whether it is right is decided at grading."
        return Notice(Status.ANSWERED, (text,))
    text = f"`{exercise}` works on these examples. Hidden tests try other inputs."
    return Notice(Status.PASSED, (text,))


def _explain(exercise: str, failure: Failure) -> Notice:
    if not failure.started:
        return Notice(Status.NOT_STARTED, (failure.detail,))
    entry = manifest().get(exercise)
    if mistake := diagnose(failure, entry["symptoms"] if entry else []):
        return Notice(Status.WRONG, (failure.detail, f"Likely cause: {mistake}"))
    lines = failure.detail, failure.slip, failure.call and f"The call was `{failure.call}`."
    return Notice(Status.WRONG, tuple(filter(None, lines)))
