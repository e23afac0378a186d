"""The files that a notebook finds beside it: the course's, and those handed in with it."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.grade.run import limits
from autograder.store.folders import file_content, files_beside, work_files
from autograder.store.records import Releases
from autograder.store.releases import was_released

MOST_FILES = 50  # of a student's own


@dataclass
class HandedIn:
    """The student's files other than notebooks, named by their paths relative to the notebook."""

    files: dict[str, bytes] = field(default_factory=dict)
    overruled: list[str] = field(default_factory=list)  # changed, but the course's copy counts


class CourseFiles:
    def __init__(self, course: Course, assignment: Assignment, releases: Releases) -> None:
        self.beside, self._releases = files_beside(course, assignment), releases
        self._all = {*self.beside, *(course.data_files() if assignment.uses_kit else ())}
        # As in nbgrader, the course's files replace a student's copies, unless named here.
        excluded = course.config.get("Autograde", {}).get("exclude_overwriting", {})
        self._may_change = set(excluded.get(assignment.id, []))

    def handed_in(self, folder: Path, notebook: Path) -> HandedIn:
        """A file outside the notebook's own folder keeps its path within the submission."""
        home, found = notebook.parent, HandedIn()
        files = {
            file.relative_to(home if file.is_relative_to(home) else folder).as_posix(): file
            for file in sorted(work_files(folder)[1], key=lambda file: file.is_relative_to(home))
        }
        for name in sorted(files, key=lambda name: (name.count("/"), name)):
            if name in self._may_change:
                found.files[name] = file_content(files[name])
            elif name in self._all:
                if not was_released(self._releases, file_content(files[name])):
                    found.overruled.append(name)
            elif len(found.files) < MOST_FILES and self._fits(name, files[name]):
                found.files[name] = file_content(files[name])
        return found

    def _fits(self, name: str, file: Path) -> bool:
        """Whether it is small enough, and not named like one of the course's folders."""
        is_folder = any(other.startswith(f"{name}/") for other in ("data/", *self._all))
        return not is_folder and file.lstat().st_size <= limits.FILE_MEGABYTES * 2**20
