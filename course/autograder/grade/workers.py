"""The processes that grade and write feedback. Only their parent writes to the gradebook."""

import concurrent.futures as futures
import functools
import importlib
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import GraderFault
from autograder.grade.run.launchers import fork_server
from autograder.pages.feedback import write_feedback
from autograder.settings import Grading
from autograder.store.folders import write_graded
from autograder.store.marks import Person
from autograder.store.records import Record
from autograder.store.standing import Standing

if TYPE_CHECKING:
    from autograder.grade.grader import Grader

Result = TypeVar("Result")
JOBS_PER_WORKER = 4  # with fewer, starting another worker takes longer than it saves

_course: Course
_assignments: dict[str, Assignment]


class Workers:
    def __init__(self, course: Course, assignments: list[Assignment], jobs: int) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        settings = Grading(config=course.config)
        self._size = settings.workers or max(1, min(cores, jobs // JOBS_PER_WORKER))
        self._forks = sys.platform == "linux" and settings.confine
        method = "fork" if self._forks else "spawn"
        self._others = set(multiprocessing.active_children())
        self._pool = futures.ProcessPoolExecutor(
            self._size, multiprocessing.get_context(method), _start, (course.config, assignments)
        )

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            for worker in set(multiprocessing.active_children()) - self._others:
                worker.kill()
        self._pool.shutdown(cancel_futures=True)

    def get_ready_to_grade(self) -> None:
        """Load now, and so only once, what every worker that is yet to be forked will need."""
        if self._forks:
            fork_server()
            importlib.import_module("autograder.grade.grader")

    def map(
        self, job: Callable[..., Result], arguments: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        """Results as they come. Few jobs are queued at a time, so that memory stays flat."""
        waiting, running = iter(arguments), set[futures.Future[Result]]()
        try:
            while True:
                for each in itertools.islice(waiting, 4 * self._size - len(running)):
                    running.add(self._pool.submit(job, *each))
                if not running:
                    return
                done, running = futures.wait(running, return_when=futures.FIRST_COMPLETED)
                yield from (future.result() for future in done)
        except futures.BrokenExecutor as error:
            raise GraderFault("a worker was killed. Run the same command to finish.") from error


def _start(config: Any, assignments: list[Assignment]) -> None:
    global _course, _assignments
    _course, _assignments = (
        Course(config),
        {assignment.id: assignment for assignment in assignments},
    )
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


@functools.cache
def _grader() -> "Grader":
    from autograder.grade.grader import Grader  # slow, and needless while nothing is to be graded

    return Grader(_course)


def grade_job(assignment_id: str, person: Person) -> Record:
    record, notebooks = _grader().grade(_assignments[assignment_id], person)
    write_graded(_course, assignment_id, person.id, notebooks)
    return record


def feedback_job(assignment_id: str, standing: Standing) -> None:
    write_feedback(_course, _assignments[assignment_id], standing)
