"""Dated copies of the gradebook and its records, made before a person's marks are changed."""

import contextlib
import logging
import os
import sqlite3
import weakref
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course import Course
from autograder.files import replacing, write_whole

# A command opens its course once, and needs only the copy from before its first change.
_copied: weakref.WeakSet[Course] = weakref.WeakSet()


def back_up(course: Course) -> None:
    """Write `backups/DATE.zip`, which restores the marks when it is unpacked in the course."""
    database = course.database
    if course in _copied or not database.is_file():
        return
    folder = course.root / "backups"
    write_whole(folder / ".gitignore", "*\n")  # Older courses do not ignore this folder.
    path = folder / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}.zip"
    with replacing(path) as partial, ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as copy:
        with contextlib.closing(sqlite3.connect(database)) as connection:
            copy.writestr(database.name, connection.serialize())
        # The records say which answer each mark is for, so the two are restored together.
        for file in (*course.records.glob("*.json"), *course.records.glob("*/*.json")):
            if file.parent.name not in ("imports", "roster"):
                copy.write(file, file.relative_to(course.root))
    _copied.add(course)
    logging.getLogger(__name__).warning("The marks so far are kept in %s.", os.path.relpath(path))
