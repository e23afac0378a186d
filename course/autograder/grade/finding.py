"""Which of a student's files is which of the assignment's notebooks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.assignment import Assignment
from autograder.errors import NeedsPerson
from autograder.grade.repair.aligning import Aligner
from autograder.grade.repair.course_text import CourseText
from autograder.grade.repair.reading import Cell, read_cells, signs_of
from autograder.grade.repair.submission import Submission
from autograder.store.folders import OTHER_WORK, file_content, work_files
from autograder.store.records import Releases

MOST_NOTEBOOKS = 20


@dataclass
class Found:
    """The file that counts as one of the assignment's notebooks."""

    submission: Submission
    path: Path | None = None  # None if it was not handed in
    never_had: list[str] = field(default_factory=list)  # exercises newer than their release
    rivals: dict[str, Submission] = field(default_factory=dict)  # other files with work, by name
    elsewhere: str = ""  # if it has no work: why the work may be in a file that cannot be graded


class Finder:
    def __init__(self, assignment: Assignment, releases: Releases) -> None:
        self._assignment, self._course_text = assignment, CourseText(assignment, releases)
        self.aligners = [Aligner(assignment, source) for source in assignment.notebooks]

    def find(self, folder: Path) -> list[Found]:
        """One for each of the assignment's notebooks."""
        paths, others = work_files(folder)
        if not 0 < len(paths) <= MOST_NOTEBOOKS:
            names = ", ".join(sorted(file.name for file in folder.iterdir())[:5]) or "nothing"
            many = f"more than {MOST_NOTEBOOKS} notebooks" if paths else "no notebook"
            raise NeedsPerson(f"the folder has {many}; it holds {names}")
        candidates: dict[Aligner, dict[Path, Found]] = {aligner: {} for aligner in self.aligners}
        unreadable = []
        for path in paths:
            try:
                cells, notes = read_cells(path)
            except NeedsPerson as cause:
                if any(path.name == source.path.name for source in self._assignment.notebooks):
                    raise
                unreadable.append(str(cause))
                continue
            if aligner := self._most_alike(path, cells, {each.name for each in paths}):
                candidates[aligner][path] = self._rebuilt(aligner, path, cells, notes)
        if not any(candidates.values()):
            foreign = f"it has none of the exercises of {self._assignment.id}"
            raise NeedsPerson("; ".join(unreadable) or foreign)
        found = [self._chosen(aligner, files, folder) for aligner, files in candidates.items()]
        self._look_elsewhere(found, unreadable, others)
        if unused := sorted({*paths} - {each.path for each in found}):
            names = ", ".join(str(path.relative_to(folder)) for path in unused)
            found[0].submission.notes.append(f"Other notebooks were not graded: {names}.")
        return found

    def _rebuilt(self, aligner: Aligner, path: Path, cells: list[Cell], notes: list[str]) -> Found:
        submission = Submission(aligner, [*self._course_text.separate(cells)])
        submission.notes[:0] = notes
        lacking = self._course_text.never_had(cells)
        return Found(submission, path, [e.name for e in aligner.exercises if e.name in lacking])

    def _most_alike(self, path: Path, cells: list[Cell], names: set[str]) -> Aligner | None:
        """The source notebook that this file is a copy of. `names` are the student's notebooks."""
        signs = signs_of(cells)
        counts = {a: count for a in self.aligners if (count := len(a.signs & signs))}
        closest = _best(counts)
        # Cells pasted in from a longer notebook may outnumber the file's own.
        fullest = _best({a: count / len(a.signs) for a, count in counts.items()})
        for aligner in fullest + closest:
            if aligner.source.path.name == path.name:
                return aligner
        unnamed = [a for a in closest if a.source.path.name not in names]
        if len(unnamed) > 1:
            either = " or ".join(aligner.source.path.name for aligner in unnamed)
            raise NeedsPerson(f"{path.name} could be {either}: give it the right name")
        return next(iter(unnamed or closest), None)

    def _chosen(self, aligner: Aligner, files: Mapping[Path, Found], folder: Path) -> Found:
        """The file with the expected name, unless it is untouched and one other has work in it."""
        expected = aligner.source.path.name
        if not files:
            absent = Submission(aligner, [])
            absent.notes[:] = [f"{expected} was not handed in."]
            return Found(absent)
        ranked = sorted(files, key=lambda path: (path.name != expected, len(path.parts)))
        by_work: dict[tuple[str, ...], Path] = {}
        for path in (path for path in ranked if files[path].submission.has_work):
            by_work.setdefault(tuple(p.cell.source for p in files[path].submission.own), path)
        path, *rivals = [*by_work.values()] or ranked[:1]
        if rivals and (
            path.name != expected or path.parent != folder and rivals[0].name == expected
        ):
            names = " and ".join(str(each.relative_to(folder)) for each in (path, *rivals))
            raise NeedsPerson(f"{names} hold different work: keep only the one that counts")
        found = files[path]
        found.rivals = {str(each.relative_to(folder)): files[each].submission for each in rivals}
        if path not in (folder / expected, folder / self._assignment.standalone_name):
            note = f"{path.relative_to(folder)} was graded as {expected}."
            found.submission.notes.insert(0, note)
        return found

    def _look_elsewhere(
        self, found: list[Found], unreadable: list[str], others: list[Path]
    ) -> None:
        """A notebook that is missing or untouched may have been done in another file."""
        if not (idle := [each for each in found if not each.submission.has_work]):
            return
        likely = (f"the work may be in {file.name}" for file in others if self._may_hold_work(file))
        cause = "; ".join(unreadable) or next(likely, "")
        if cause and idle == found:
            raise NeedsPerson(f"the notebook is untouched, but {cause}")
        for each in idle:
            each.elsewhere = cause

    def _may_hold_work(self, file: Path) -> bool:
        """Whether it is a document, script or archive, or a notebook or code by another name."""
        if (self._assignment.path.parent / file.name).is_file():
            return False
        names = (exercise.name.rpartition("/")[2] for exercise in self._assignment.coded)
        signs = ['"cell_type"', *(f"def {name}(" for name in names)]
        text = file_content(file).replace(b"\0", b"").decode(errors="replace")  # UTF-16 too
        return file.name.lower().endswith(OTHER_WORK) or any(sign in text for sign in signs)


def _best(scores: Mapping[Aligner, float]) -> list[Aligner]:
    highest = max(scores.values(), default=0)
    return [aligner for aligner in scores if scores[aligner] == highest]
