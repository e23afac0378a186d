"""Opening the course for nbgrader's commands, and stopping them if its settings are broken."""

from pathlib import Path

from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Application, Config

from autograder.course import Course, read_settings
from autograder.errors import UserError
from autograder.hooks import CONFIG_NAME, path_trouble


def open_course(config: Config, directory: CourseDirectory) -> Course:
    """nbgrader skips a settings file that fails to load. Reading it again raises the error."""
    for folder in {Path.cwd(), Path(directory.root)}:
        if (folder / CONFIG_NAME).is_file():
            read_settings(folder)
    return Course(config, directory)


def check_running_command() -> None:
    # In the formgrader, the running application is Jupyter's server.
    if not (Application.initialized() and isinstance(app := Application.instance(), NbGrader)):
        return
    try:
        # `nbgrader export` gets here while it loads the settings, before it has kept any.
        config = read_settings(Path.cwd())
        config.merge(app.config)
        course = open_course(config, CourseDirectory(config=config))
    except UserError as error:
        app.fail("%s", error)
    searches = any(word in app.name for word in ("generate", "autograde", "release-feedback"))
    if searches and (trouble := path_trouble(course.root)):
        app.fail("%s", trouble)
