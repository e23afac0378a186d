"""A week on a hub, with Unix accounts for an instructor and for two students."""

import os
import re
import secrets
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import nbformat
import pytest

import tiny
from autograder.author.made_up import model_answers
from classwork import cell

# The interpreter of a developer's environment often lies in a home that others cannot read.
PYTHON = Path("/usr/bin/python{}.{}".format(*sys.version_info))
READ_EVERYTHING = """
import contextlib, os, sys
for parent, _, names in os.walk(sys.argv[1]):
    for name in names:
        with contextlib.suppress(OSError):
            print(open(os.path.join(parent, name), errors="ignore").read().encode())
"""
LIBRARIES = Path(sysconfig.get_path("purelib"))
OPEN_TO_OTHERS = all(
    folder.stat().st_mode & stat.S_IXOTH for folder in (LIBRARIES, *LIBRARIES.parents)
)
pytestmark = pytest.mark.skipif(
    not (shutil.which("useradd") and os.geteuid() == 0 and PYTHON.exists() and OPEN_TO_OTHERS),
    reason=f"needs root, useradd, {PYTHON} and libraries that other users can reach",
)


class Account:
    """A user with a closed home and a Python in it. Only the teacher's has this package."""

    def __init__(self, hub, role):
        self.hub, self.name, self.home = hub, f"linreg-{role}-{secrets.token_hex(3)}", hub / role
        self.home.mkdir(mode=0o700)
        self.bin = self.home / "env" / "bin"
        subprocess.run([PYTHON, "-m", "venv", "--without-pip", self.bin.parent], check=True)
        [self.packages] = self.bin.parent.glob("lib/python*/site-packages")
        if role == "teacher":  # Confined code may not follow links out of its own libraries.
            (self.packages / "libraries.pth").write_text(str(LIBRARIES))
            shutil.copytree(tiny.ROOT / "course", self.packages, dirs_exist_ok=True)
            shutil.copytree(tiny.ROOT / "data", self.packages / "linreg" / "data")
        else:
            for library in LIBRARIES.iterdir():
                if not re.search(r"autograder|linreg", library.name):
                    (self.packages / library.name).symlink_to(library)
        shutil.copytree(tiny.QUICK_IMPORTS, self.home / "quick")
        shutil.copytree(matplotlib.get_cachedir(), self.home / ".cache" / "matplotlib")  # its fonts
        (self.bin / "alembic").write_text('#!/bin/sh\nexec python -m alembic "$@"\n')
        (self.bin / "alembic").chmod(0o755)

    def create(self):
        subprocess.run(["useradd", "-M", "-U", "-l", "-d", self.home, self.name], check=True)
        subprocess.run(["chown", "-hR", f"{self.name}:", self.home], check=True)

    def run(self, *arguments, folder=".", status=0):
        done = subprocess.run(
            [self.bin / "python", *arguments],
            cwd=self.home / folder,
            env={
                "HOME": str(self.home),
                "PATH": f"{self.bin}:/usr/bin:/bin",
                "JUPYTER_CONFIG_PATH": str(self.hub / "settings"),
                "PYTHONPATH": str(self.home / "quick"),
                "OPENBLAS_NUM_THREADS": "1",
            },
            user=self.name,
            group=self.name,
            extra_groups=[],
            umask=0o077,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def nbgrader(self, command, target=tiny.ASSIGNMENT, folder="."):
        return self.run("-m", "nbgrader", command, target, folder=folder)


@pytest.fixture
def accounts(built_folder):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to others
        hub = Path(folder)
        for name, mode in {".": 0o755, "settings": 0o755, "exchange": 0o1777}.items():
            (hub / name).mkdir(exist_ok=True)
            (hub / name).chmod(mode)
        settings = hub / "settings" / "nbgrader_config.py"
        settings.write_text(
            f"c.Exchange.root = '{hub}/exchange'\nc.CourseDirectory.course_id = 'linreg'\n"
        )
        settings.chmod(0o644)
        everyone = [Account(hub, role) for role in ("teacher", "one", "two")]
        shutil.copytree(built_folder, everyone[0].home / "course")
        try:
            for account in everyone:
                account.create()
            yield everyone
        finally:
            for account in everyone:
                subprocess.run(["userdel", account.name], capture_output=True)


def test_a_week_with_separate_accounts(accounts, lesson):
    teacher, one, two = accounts
    answers = {one: model_answers(lesson), two: {"rss": tiny.MEAN}}

    def work(student):
        student.nbgrader("fetch_assignment")
        path = student.home / tiny.ASSIGNMENT / "tiny.ipynb"
        notebook = nbformat.read(path, 4)
        for name, source in answers[student].items():
            cell(notebook, name).source = source
        cell(notebook, "rss").source += f"\n# the work of {student.name}"
        nbformat.write(notebook, path)
        if student is one:
            assert "Success!" in student.nbgrader("validate", path)
        else:
            path.rename(path.with_stem("tiny-renamed"))
        student.nbgrader("submit")

    with ThreadPoolExecutor() as pool:
        teacher.nbgrader("release_assignment", folder="course")
        list(pool.map(work, answers))
        assert "cheating" not in teacher.nbgrader("collect", folder="course")
        summary = teacher.run("-m", "autograder", "grade", folder="course")
        assert "2 graded" in summary and "highest 80" in summary and "PERSON" not in summary
        teacher.nbgrader("release_feedback", folder="course")
        list(pool.map(lambda student: student.nbgrader("fetch_feedback"), answers))

    for student, other in ((one, two), (two, one)):
        [page] = (student.home / tiny.ASSIGNMENT).glob("feedback/*/*.html")
        assert f"the work of {student.name}" in page.read_text()
        assert "No module named" in student.run("-c", "import autograder", status=1)
        readable = student.run("-c", READ_EVERYTHING, student.hub)
        assert f"the work of {student.name}" in readable
        for secret in (other.name, tiny.RUBRIC, "BEGIN SOLUTION", "BEGIN HIDDEN TESTS"):
            assert secret not in readable
