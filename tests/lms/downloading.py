"""Made-up downloads and sheets, in the forms that the systems write."""

import csv
import io
import json
import zipfile
from pathlib import Path

import tiny
from autograder.author.made_up import filled_in
from autograder.store.gradebook import reading
from classwork import solved

A = tiny.ASSIGNMENT
WORKSHEET = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum grade",'
    '"Last modified (submission)","Last modified (grade)"'
)


def work(lesson, note="", **answers):
    notebook = solved(lesson, **answers)
    notebook.metadata["note"] = note
    return json.dumps(notebook).encode()


def untouched(lesson):
    return json.dumps(filled_in(lesson, {})).encode()


def zipped(files, packed=(2030, 2, 1, 12, 0, 0)):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name, packed)
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def download(files, name="download.zip", **options):
    path = Path.cwd().parent / name
    path.write_bytes(zipped(files, **options))
    return path


def sheet(*lines, name="sheet.csv", encoding="utf-8"):
    path = Path.cwd().parent / name
    path.write_bytes("".join(f"{line}\r\n" for line in lines).encode(encoding))
    return path


def rows_of(path, delimiter=",", encoding="utf-8"):
    with Path(path).open(newline="", encoding=encoding) as file:
        return list(csv.reader(file, delimiter=delimiter))


def handed_in(course, student):
    folder = course.submitted(student, A)
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def people_of(course):
    with reading(course) as gradebook:
        return gradebook.people()
