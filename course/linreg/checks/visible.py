"""The visible check under each exercise."""

import contextlib
import dataclasses
import sys
import time
from collections.abc import Iterator

from linreg.checks import latest
from linreg.checks.causes.explaining import explain
from linreg.checks.failures import Failure, trial
from linreg.checks.manifest import manifest
from linreg.checks.notices import DONE, Notice, Status, grading, show
from linreg.checks.printing import limited_printing
from linreg.checks.sources import Namespace, digest, sources_from

VISIBLE = "the check in your notebook"


def check(exercise: str, *, form_only: bool = False) -> contextlib.AbstractContextManager[None]:
    """Show how the block's expectations went. Only under nbgrader does a failure stop the cell."""
    return _check(exercise, form_only, notebook=sys._getframe(1).f_globals)


@contextlib.contextmanager
def _check(exercise: str, form_only: bool, notebook: Namespace) -> Iterator[None]:
    started = time.thread_time()
    latest.record(exercise, Status.INTERRUPTED, notebook)
    sources = sources_from(exercise, notebook)
    try:
        with limited_printing(sources), trial(VISIBLE, keep_going=True):
            yield
    except Failure as failure:
        notice = _failure_notice(exercise, failure, notebook, started)
        if grading():
            latest.record(exercise, notice.status, notebook)
            failure.args = (repr(notice),)
            raise failure from None
    else:
        notice = _success_notice(exercise, form_only)
    if advice := latest.undefined.get(exercise):  # Its cell failed, so an old answer was checked.
        notice = Notice(Status.WRONG, (advice,))
    latest.record(exercise, notice.status, notebook)
    code = {name: digest(source) for name, source in sources.items()}
    checked = {"exercise": exercise, "passed": notice.status in DONE, "code": code}
    show(dataclasses.replace(notice, metadata={"linreg": checked}))


def _success_notice(exercise: str, form_only: bool) -> Notice:
    if form_only:
        text = f"`{exercise}` has the right form. Whether it is right is decided at grading."
        return Notice(Status.ANSWERED, (text,))
    text = f"`{exercise}` works on these examples. Hidden tests try other inputs."
    return Notice(Status.PASSED, (text,))


def _failure_notice(exercise: str, failure: Failure, notebook: Namespace, started: float) -> Notice:
    if not failure.started:
        return Notice(Status.NOT_STARTED, (failure.detail,))
    if grading() and not sources_from(exercise, notebook):
        return Notice(Status.WRONG, (str(failure),))  # the grader finds the cause itself
    known = manifest()[exercise]["symptoms"] if exercise in manifest() else []
    return Notice(Status.WRONG, (*explain(failure, known, exercise, notebook, started),))
