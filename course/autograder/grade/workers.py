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
from autograder.grade.run.launchers import fork_server, require_confinement
from autograder.pages.feedback import write_feedback
from autograder.settings import Grading
from autograder.store.marks import Person
from autograder.store.records import Record
from autograder.store.standing import Standing

if TYPE_CHECKING:
    from autograder.grade.grader import Grader

Result = TypeVar("Result")
JOBS_PER_WORKER = 4  # with fewer, starting another worker takes longer than it saves

_course: Course
_assignment: Assignment


class Workers:
    def __init__(self, course: Course, assignment: Assignment, jobs: int) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        settings = Grading(config=course.config)
        self._size = settings.workers or max(1, min(cores, jobs // JOBS_PER_WORKER))
        self._assignment, self._confined = assignment, settings.confine
        self._forks = sys.platform == "linux" and settings.confine
        method = "fork" if self._forks else "spawn"
        self._others = set(multiprocessing.active_children())
        context = multiprocessing.get_context(method)
        free_cores = None
        if self._forks and self._size == cores:
            free_cores = context.SimpleQueue()
            for core in os.sched_getaffinity(0):
                free_cores.put(core)
        arguments = course.config, assignment, free_cores
        self._pool = futures.ProcessPoolExecutor(self._size, context, _start, arguments)

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            for worker in set(multiprocessing.active_children()) - self._others:
                worker.kill()
        self._pool.shutdown(cancel_futures=True)

    def grade(self, people: list[Person]) -> Iterator[Record]:
        if self._confined:
            require_confinement()
        if self._forks:  # What is loaded now, before the workers are forked, is loaded only once.
            fork_server()
            importlib.import_module("autograder.grade.grader")
            if self._size > 1 and not self._assignment.plain:
                from autograder.grade.judge.lesson_tests import LessonTests

                LessonTests(self._assignment).model()  # run only to load the solutions' imports
        return self._map(_grade, people)

    def write_feedback(self, found: list[Standing]) -> Iterator[None]:
        return self._map(_write_feedback, found)

    def _map(self, job: Callable[[Any], Result], arguments: Iterable[Any]) -> Iterator[Result]:
        """Results as they come. Few jobs are queued at a time, so that memory stays flat."""
        waiting, running = iter(arguments), set[futures.Future[Result]]()
        try:
            while True:
                for each in itertools.islice(waiting, 4 * self._size - len(running)):
                    running.add(self._pool.submit(job, each))
                if not running:
                    return
                done, running = futures.wait(running, return_when=futures.FIRST_COMPLETED)
                yield from (future.result() for future in done)
        except futures.BrokenExecutor as error:
            raise GraderFault("a worker was killed. Run the same command to finish.") from error


def _start(config: Any, assignment: Assignment, free_cores: Any) -> None:
    global _course, _assignment
    _course, _assignment = Course(config), assignment
    if free_cores:
        # A worker and its student's process take turns, which is quicker when they share a core.
        os.sched_setaffinity(0, [free_cores.get()])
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

    return Grader(_course, _assignment)


def _grade(person: Person) -> Record:
    return _grader().grade(person)


def _write_feedback(standing: Standing) -> None:
    write_feedback(_course, _assignment, standing)
