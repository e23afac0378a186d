"""A course folder, as its `nbgrader_config.py` describes it."""

import contextlib
import functools
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.coursedir import CourseDirectory
from traitlets import TraitError
from traitlets.config.loader import Config, JSONFileConfigLoader, PyFileConfigLoader

from autograder import hooks
from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.hooks import CONFIG_NAME
from autograder.settings import Grading


class Course:
    def __init__(self, config: Config, directory: CourseDirectory | None = None) -> None:
        self.config = config
        try:
            Grading(config=config)
            self.directory = directory or CourseDirectory(config=config)
        except TraitError as error:
            raise UserError(f"A setting in {CONFIG_NAME} is wrong: {error}") from error
        self.root = Path(self.directory.root).resolve()
        self.source = self.root / self.directory.source_directory
        self.release = self.root / self.directory.release_directory
        self.records = self.root / "records"
        # The gradebook's file, if it is in SQLite.
        url = self.directory.db_url
        self.database = Path(unquote(url.removeprefix("sqlite:///").partition("?")[0]))
        # nbgrader puts the path into a URL as it is, where these characters mean something else.
        cut = re.search(r"\?|%[0-9a-fA-F]{2}", self.directory.root)
        if cut and url.startswith(f"sqlite:///{self.directory.root}"):
            raise UserError(
                f"nbgrader misreads the {cut[0]} in {self.root}, and would keep the gradebook at "
                f"{self.database}: "
                "rename the folder. If that file exists, move it into the course as gradebook.db."
            )

    @classmethod
    def open(cls, folder: Path) -> "Course":
        """The course that `folder` is in."""
        folder = folder.resolve()
        root = next((f for f in (folder, *folder.parents) if (f / CONFIG_NAME).is_file()), None)
        if root is None:
            raise UserError(
                f"There is no {CONFIG_NAME} in {folder}: go to your course's folder, "
                "or make one with `linreg-course init DIR`."
            )
        return cls(read_settings(root))

    def assignment_ids(self) -> list[str]:
        return sorted({file.parent.name for file in self.source.glob("[!.]*/[!.]*.ipynb")})

    def find_assignment(self, name: str) -> str:
        """The assignment's full name, given that or its number or title, such as `features`."""
        known = self.assignment_ids()
        wanted = Path(name).name.casefold()
        found = [a for a in known if a.casefold() == wanted] or [
            a for a in known if wanted in a.casefold().split("-", 1)
        ]
        if len(found) != 1:
            raise UserError(f"There is no assignment {name!r}: choose from {', '.join(known)}.")
        return found[0]

    def source_notebook(self, assignment_id: str) -> Path:
        """The assignment's first notebook."""
        return min((self.source / assignment_id).glob("[!.]*.ipynb"))

    def assignment(self, assignment_id: str) -> Assignment:
        return Assignment(self.source_notebook(assignment_id), self.config)

    def data_files(self) -> dict[str, Path]:
        """The files in `data/`, which releases and the grader both get, by relative path."""
        files = (file.relative_to(self.root) for file in sorted(self.root.glob("data/**/*")))
        shown = (file for file in files if not any(part.startswith(".") for part in file.parts))
        return {file.as_posix(): self.root / file for file in shown if (self.root / file).is_file()}

    def submitted(self, student: str, assignment_id: str) -> Path:
        return self._folder(self.directory.submitted_directory, student, assignment_id)

    def autograded(self, student: str, assignment_id: str) -> Path:
        return self._folder(self.directory.autograded_directory, student, assignment_id)

    def feedback(self, student: str, assignment_id: str) -> Path:
        return self._folder(self.directory.feedback_directory, student, assignment_id)

    def _folder(self, step: str, student: str, assignment_id: str) -> Path:
        return self.root / self.directory.format_path(step, student, assignment_id)

    def submitters(self, assignment_id: str) -> list[str]:
        """The students who have a folder for this assignment in `submitted/`."""
        pattern = self.submitted("*", assignment_id).parts
        place = pattern.index("*")
        folders = Path(*pattern[:place]).glob(str(Path(*pattern[place:])))
        students = {folder.parts[place] for folder in folders if folder.is_dir()}
        excluded = set(self.directory.student_id_exclude.split(","))
        return sorted(s for s in students - excluded if not s.startswith(".") and _is_text(s))

    @contextlib.contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other runs out. The operating system frees the lock however this process ends."""
        lock = FileLock(self.root / ".linreg.lock", timeout=0, is_singleton=True)
        try:
            lock.acquire()
        except Timeout:
            raise UserError(
                "Another command is working on this course: try again when it has finished."
            ) from None
        try:
            yield
        finally:
            lock.release()


@functools.cache  # so that a command warns only once for each name
def _is_text(folder_name: str) -> bool:
    """The gradebook cannot hold a name whose bytes are not UTF-8."""
    if (shown := folder_name.encode(errors="replace").decode()) != folder_name:
        text = "NEEDS A PERSON: the folder %r is skipped, since its name is not UTF-8: rename it."
        logging.getLogger(__name__).warning(text, shown)
    return shown == folder_name


def read_settings(root: Path, with_hooks: bool = True) -> Config:
    config = Config({"CourseDirectory": {"root": str(root)}})
    loaders = {CONFIG_NAME: PyFileConfigLoader, hooks.FILE_NAME: JSONFileConfigLoader}
    # In nbgrader's order, so that both commands see the same settings.
    for place in (*map(Path, reversed(jupyter_config_path())), root):
        for name, loader in loaders.items():
            file = place / name
            if file.is_file() and (with_hooks or file != root / hooks.FILE_NAME):
                try:
                    config.merge(loader(str(file), log=logging.getLogger(__name__)).load_config())
                except Exception as error:
                    raise UserError(f"{file} cannot be read: {error}.") from error
    if (found := config.LinregCourse.get("format", 1)) not in range(1, hooks.FORMAT + 1):
        raise UserError(f"{root} has format {found!r}: it needs a newer linreg-course.")
    return config
