"""Two steps of nbgrader's exchange. A site that has an exchange of its own keeps it."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, ClassVar

from nbgrader.exchange import ExchangeFactory
from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from autograder.course import Course, read_settings
from autograder.files import replacing
from autograder.hooks import FILE_NAME
from autograder.store.folders import SECRET
from autograder.store.gradebook import reading


class _UnlessReplaced:
    """Gives way to a site's own exchange class. Without this, the course's hooks override it."""

    step: ClassVar[str]  # its setting in ExchangeFactory

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        roots = (Path(kwargs["coursedir"].root), Path.cwd())
        root = next((folder for folder in roots if (folder / FILE_NAME).exists()), roots[0])
        factory = ExchangeFactory(config=read_settings(root, with_hooks=False))
        chosen = getattr(factory, cls.step)
        if issubclass(cls, chosen):
            return super().__new__(cls, *args, **kwargs)
        return chosen(*args, **kwargs)


class CollectWithoutLinks(_UnlessReplaced, ExchangeCollect):
    """nbgrader follows a link with the instructor's rights, so one could hand in the solutions.

    `nbgrader submit` never makes a link. A submission with one is not copied, and gets flagged.
    """

    step = "collect"

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        if Path(src).is_symlink() or any(path.is_symlink() for path in Path(src).rglob("*")):
            self.log.warning("%s holds a link, and was not collected.", src)
            Path(dest).mkdir()
            Path(dest, "not collected because of a link.txt").write_text(src, encoding="utf-8")
        else:
            super().do_copy(src, dest, log)


class ReleaseFeedback(_UnlessReplaced, ExchangeReleaseFeedback):
    """`fetch_feedback` asks for a page by the name of the student's own file, renamed or not."""

    step = "release_feedback"

    def copy_files(self) -> None:
        course, assignment_id = Course(self.config, self.coursedir), self.coursedir.assignment_id
        with reading(course) as gradebook:
            students = set(course.submitters(assignment_id)) - gradebook.removed()
        for student in sorted(s for s in students if fnmatchcase(s, self.coursedir.student_id)):
            folder = course.feedback(student, assignment_id)
            pages = {page.stem: page for page in sorted(folder.glob("*.html"))}
            secret = (folder / SECRET).is_file() and (folder / SECRET).read_text("utf-8", "replace")
            if not (pages and secret):
                cause = "did not submit through the exchange" if pages else "has no page yet"
                self.log.warning("No feedback was released for %s, who %s.", student, cause)
                continue
            own = [file.stem for file in course.submitted(student, assignment_id).glob("*.ipynb")]
            if pages.keys().isdisjoint(own):
                pages |= dict.fromkeys(own, next(iter(pages.values())))
            for name, page in pages.items():
                self._publish(page, notebook_hash(secret=secret, notebook_id=name))
            self.log.info("Released the feedback on %s for %s.", assignment_id, student)

    def _publish(self, page: Path, secret_name: str) -> None:
        with replacing(Path(self.dest_path, f"{secret_name}.html")) as partial:
            partial.write_bytes(page.read_bytes())
            partial.chmod(0o664 if self.coursedir.groupshared else 0o644)  # whatever the umask
