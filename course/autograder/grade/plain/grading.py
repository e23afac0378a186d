"""The marks for one submission to a plain assignment."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.utils import is_grade, is_solution, is_task

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import NeedsPerson
from autograder.exercises import Exercise
from autograder.grade.finding import doubts_of_origin, may_hold_work, submitted_files
from autograder.grade.graded_notebook import NotebookCell
from autograder.grade.plain.arranging import Arranger, Placed
from autograder.grade.plain.finding import Chosen, assign_notebooks
from autograder.grade.plain.running import Folder, run_cells
from autograder.grade.plain.scoring import answer_digest, may_be_answered, only_stderr, test_score
from autograder.grade.plain.showing import graded_cells
from autograder.grade.repair.course_text import CourseText
from autograder.grade.run import limits
from autograder.grade.run.kernel import Ran
from autograder.grade.run.launchers import Launcher
from autograder.grade.run.obstacles import obstacle
from autograder.settings import Grading
from autograder.source_notebook import grade_id
from autograder.store.folders import file_content, files_beside
from autograder.store.records import NOT_STARTED, Outcome, Record, read_releases

MOST_FILES = 50  # of a student's own, beside the notebooks


@dataclass
class Work:
    notebooks: dict[str, list[Placed]]  # by name
    files: dict[str, bytes] = field(default_factory=dict)
    absent: set[str] = field(default_factory=set)  # notebooks that were not handed in
    rivals: dict[str, str] = field(default_factory=dict)  # by notebook: a file with other work


class PlainGrader:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._assignment, self._settings = assignment, Grading(config=course.config)
        self._arrangers = {source.name: Arranger(source) for source in assignment.notebooks}
        self._course_text = CourseText(assignment, read_releases(course, assignment.id))
        self._files = files_beside(course, assignment)
        self._course_data = assignment.uses_kit
        excluded = course.config.get("Autograde", {}).get("exclude_overwriting", {})
        self._students_may_change = set(excluded.get(assignment.id, []))

    def model_failures(self, launcher: Launcher) -> dict[str, str]:
        """Why the model solutions fail each test that they fail."""
        failures, folder = {}, Folder(self._files, self._course_data)
        for arranger in self._arrangers.values():
            code = [cell for cell in arranger.cells if cell.cell_type == "code"]
            sources = [cell.source for cell in code]
            results = run_cells(launcher, self._settings, folder, sources, draw=False)
            first = ""  # A test's own error is often only a consequence.
            for cell, ran in zip(code, results, strict=True):
                # A source may well have no solution to an exercise.
                errors = [error for error in ran.errors if error.name != "NotImplementedError"]
                cause = f"{errors[0].name}: {errors[0].text}" if errors else only_stderr(ran)
                if cause and is_grade(cell) and not is_solution(cell):
                    failures[arranger.source.prefix + grade_id(cell)] = cause + first
                elif errors and not first:
                    first = f" (an earlier cell gave {cause})"
        return failures

    def read(self, folder: Path, record: Record) -> Work:
        paths, others = submitted_files(folder)
        found, unreadable = assign_notebooks(paths, [*self._arrangers.values()])
        if not found:
            raise NeedsPerson(
                "; ".join(unreadable) or f"it has no notebook of {self._assignment.title}"
            )
        work = Work({}, self._working_files(folder, others), self._arrangers.keys() - found.keys())
        for name, arranger in self._arrangers.items():
            path, cells, work.rivals[name] = found.get(name, Chosen(None, []))
            work.notebooks[name], restored = arranger.arrange(self._course_text.separate(cells))
            record.doubts += doubts_of_origin(cells, self._assignment)
            lacking = self._course_text.never_had(cells)
            record.never_had += [
                e for e in lacking if self._assignment.exercises[e].notebook == name
            ]
            if path is None:
                record.notes.append(f"{name}.ipynb was not handed in.")
            elif path.name != arranger.source.path.name:
                record.notes.append(f"{path.relative_to(folder)} was graded as {name}.ipynb.")
            if work.rivals[name]:
                record.notes.append(f"{work.rivals[name]} holds other work, and was not graded.")
            if path and restored:
                record.notes.append(
                    f"Cells that {name} lacks were restored: {', '.join(restored)}."
                )
        if not all(any(cell.own for cell in cells) for cells in work.notebooks.values()):
            elsewhere = [file.name for file in others if may_hold_work(file, self._assignment)]
            record.doubts += [f"a notebook is missing or untouched, and {c}" for c in unreadable]
            record.doubts += [
                f"a notebook is missing or untouched beside {f}" for f in elsewhere[:1]
            ]
        return work

    def score(self, launcher: Launcher, work: Work, record: Record) -> None:
        for name, cells in work.notebooks.items():
            results = {} if name in work.absent else self._run(launcher, work, cells)
            exercises = [e for e in self._assignment.exercises.values() if e.notebook == name]
            for exercise in exercises:
                self._score_exercise(exercise, work, results, record)
            record.doubts += self._doubts(name, work, results, record)

    def cells(self, work: Work | None) -> dict[str, list[NotebookCell]]:
        return {
            name: graded_cells(
                self._assignment, a, work.notebooks[name] if work else a.arrange([])[0]
            )
            for name, a in self._arrangers.items()
        }

    def _doubts(
        self, name: str, work: Work, results: dict[Placed, Ran], record: Record
    ) -> Iterator[str]:
        """Why a person must confirm the points that a notebook has lost."""
        cells, name_of = work.notebooks[name], self._arrangers[name].name_of
        lost = [i for i, cell in enumerate(cells) if name_of(cell) in record.outcomes]
        for cell in (c for c in cells[: max(lost, default=-1) + 1] if c in results):
            met = (obstacle(error, cell.source, cell.saved) for error in results[cell].errors)
            yield from (f"{name} lost points, and {cause}" for cause in met if cause)
        blank = any(record.scores[exercise.name] == 0 for exercise in self._written(name))
        if (rival := work.rivals[name]) and (lost or blank or work.absent):
            names = " or ".join(f"{each}.ipynb" for each in [name, *sorted(work.absent)])
            yield f"{rival} holds other work: if that is the one that counts, name it {names}"

    def _score_exercise(
        self, exercise: Exercise, work: Work, results: dict[Placed, Ran], record: Record
    ) -> None:
        cells, arranger = work.notebooks[exercise.notebook], self._arrangers[exercise.notebook]
        own = [cell for cell in cells if cell.own and cell.exercise == exercise.position]
        record.answer_digests |= dict.fromkeys(exercise.graded_cells, answer_digest(own))
        if exercise.kind == "written":
            handed_in = exercise.notebook not in work.absent
            anywhere = is_task(arranger.cells[exercise.position])
            stray = may_be_answered(exercise, cells, self._written(exercise.notebook))
            record.scores[exercise.name] = None if handed_in and (own or anywhere or stray) else 0
            record.answer_digests[exercise.name] = answer_digest(own or cells)
        by_name = {arranger.name_of(cell): ran for cell, ran in results.items()}
        for test in exercise.tests:
            ran = by_name.get(test.id)
            record.scores[test.id] = test_score(test.points, ran) if ran else 0
            if record.scores[test.id] == test.points:
                continue
            case = f"the test `{test.id.rpartition('/')[2]}`"
            record.outcomes[test.id] = Outcome(
                case, NOT_STARTED if exercise.stub and not own else ""
            )
            if ran and (cause := only_stderr(ran)):
                record.doubts.append(f"{test.id} failed only because {cause}")

    def _working_files(self, folder: Path, others: list[Path]) -> dict[str, bytes]:
        """As in nbgrader, the source's files replace the student's copies."""
        files = {file.relative_to(folder).as_posix(): file for file in others}
        added = (name for name in files if name not in self._files)
        small = (n for n in added if files[n].lstat().st_size <= limits.FILE_MEGABYTES * 2**20)
        nearest = sorted(small, key=lambda name: name.count("/"))[:MOST_FILES]
        own = {*nearest, *self._students_may_change & files.keys()}
        return self._files | {name: file_content(files[name]) for name in own}

    def _run(self, launcher: Launcher, work: Work, cells: list[Placed]) -> dict[Placed, Ran]:
        """A cell could print a hidden test that ran before it, so its outputs come from a run
        without any."""
        code = [cell for cell in cells if cell.kind == "code"]
        whole, visible = [cell.source for cell in code], [cell.visible for cell in code]
        folder = Folder(work.files, self._course_data)
        shown = tested = run_cells(launcher, self._settings, folder, visible, draw=True)
        if whole != visible:
            tested = run_cells(launcher, self._settings, folder, whole, draw=False)
        for cell, for_student, for_marker in zip(code, shown, tested, strict=True):
            cell.outputs = (for_student if cell.own else for_marker).outputs
        return dict(zip(code, tested, strict=True))

    def _written(self, notebook: str) -> list[Exercise]:
        exercises = self._assignment.exercises.values()
        return [e for e in exercises if e.kind == "written" and e.notebook == notebook]
