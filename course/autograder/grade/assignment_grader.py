"""Grading one submission: find its notebooks, repair them, run and judge them, and record that."""

from collections.abc import Iterator
from pathlib import Path

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.grade.digests import answer_digest
from autograder.grade.finding import Finder, Found
from autograder.grade.flags import doubts, record_doubts
from autograder.grade.graded_notebook import graded_notebook
from autograder.grade.judge.departures import departure_notes
from autograder.grade.judge.lesson_judge import LessonJudge
from autograder.grade.judge.plain_judge import PlainJudge
from autograder.grade.judge.verdicts import Doubt, Verdict
from autograder.grade.repair.reading import Cell
from autograder.grade.repair.submission import Submission
from autograder.grade.run.launchers import Launcher
from autograder.grade.run.run_all import Bench
from autograder.grade.working_folder import CourseFiles
from autograder.pages.allowance import Allowance
from autograder.settings import Grading
from autograder.source_notebook import grade_id
from autograder.store.records import Outcome, Record, read_releases

READING_SECONDS = 5  # of processor time, to find and repair the cells of one submission
UNSOLVED = "NotImplementedError"


class AssignmentGrader:
    """Lessons and plain assignments differ here only in their judge."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._assignment, self._settings = assignment, Grading(config=course.config)
        releases = read_releases(course, assignment.id)
        self._finder = Finder(assignment, releases)
        self._files = CourseFiles(course, assignment, releases)
        self._judge = PlainJudge() if assignment.plain else LessonJudge(assignment)

    def model_failures(self, launcher: Launcher) -> Iterator[tuple[str, str]]:
        """Each test that the source's own solutions fail, and why."""
        for aligner in self._finder.aligners:
            model = Submission(
                aligner, [Cell(c.cell_type, c.source, grade_id(c)) for c in aligner.cells]
            )
            judgement = self._judge.judge(self._bench(launcher, {}), model)
            # An author may leave an exercise unsolved, so that error does not stop grading.
            errors = [e for ran in judgement.ran.values() for e in ran.errors if e.name != UNSOLVED]
            first = "".join(f"{error.name}: {error.text}" for error in errors[:1])
            for test, verdict in judgement.verdicts.items():
                cause = verdict.detail or verdict.mistake
                if cause and not verdict.passed and not cause.startswith(UNSOLVED):
                    # The notebook's first error is named too, since it often causes the test's.
                    yield test, cause + f" (an earlier cell gave {first})" * (first not in cause)

    def grade(self, launcher: Launcher, folder: Path, record: Record) -> dict[str, str]:
        """Fill in the record, and return the text of each graded notebook by its name."""
        with Allowance(READING_SECONDS).spending():
            found = self._finder.find(folder)
        absent = [each.submission.aligner.source.path.name for each in found if not each.path]
        verdicts, reasons = dict[str, Verdict](), list[Doubt]()
        for each in found:
            submission, handed_in = (
                each.submission,
                self._files.handed_in(folder, each.path or folder / "*"),
            )
            submission.files = handed_in.files
            with Allowance(self._settings.seconds_per_notebook).spending():
                judgement = self._judge.judge(self._bench(launcher, handed_in.files), submission)
                reasons += doubts(each, judgement, handed_in.overruled, absent)
            verdicts |= judgement.verdicts
            record.notes += submission.notes + judgement.notes + departure_notes(submission)
            _record_scores(record, each, verdicts)
        submissions = [each.submission for each in found]
        record_doubts(record, reasons, submissions)
        record.notes = [*dict.fromkeys(record.notes)]
        return {s.aligner.source.name: graded_notebook(s, verdicts, record) for s in submissions}

    def unscored(self, record: Record) -> dict[str, str]:
        """Blank graded notebooks for work that could not be graded, so a person can enter marks."""
        blanks = (Submission(aligner, []) for aligner in self._finder.aligners)
        return {each.aligner.source.name: graded_notebook(each, {}, record) for each in blanks}

    def _bench(self, launcher: Launcher, own_files: dict[str, bytes]) -> Bench:
        return Bench(launcher, self._settings, self._assignment, self._files.beside | own_files)


def _record_scores(record: Record, found: Found, verdicts: dict[str, Verdict]) -> None:
    submission = found.submission
    for exercise in submission.exercises:
        cells = exercise.graded_cells
        record.answer_digests |= dict.fromkeys(cells, answer_digest(submission, exercise))
        if exercise.name in found.never_had:  # Nobody loses points for what they were never given.
            record.scores |= dict.fromkeys(cells, None if exercise.points else 0)
            record.never_had += [exercise.name] if exercise.points else []
            continue
        if exercise.kind == "written":
            record.scores[exercise.name] = None if exercise.name in submission.answers else 0
        for test in exercise.tests:
            verdict = verdicts[test.id]
            record.scores[test.id] = verdict.score
            if not verdict.passed or verdict.borrowed:
                record.outcomes[test.id] = Outcome(verdict.case, verdict.mistake, verdict.borrowed)
