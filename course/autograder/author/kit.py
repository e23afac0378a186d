"""Everything that goes beside a release notebook, so that its folder stands alone."""

import json
from collections.abc import Mapping
from pathlib import Path

import linreg
from autograder.assignment import Assignment
from autograder.bank import read_bank
from autograder.grade.judge.lesson_tests import LessonTests
from linreg.checks import manifest
from linreg.checks.visible import VISIBLE

PACKAGES = ["jupyterlab>=4", *(f"{name}>={version}" for name, version in linreg.OLDEST.items())]
START_PAGE = Path(__file__).with_name("templates") / "start_page.md"


def kit(assignment: Assignment, data: Mapping[str, Path]) -> dict[str, bytes]:
    """The files, by their path within the release folder."""
    helpers = Path(linreg.__file__).parent
    files = {
        f"linreg/{file.relative_to(helpers).as_posix()}": file.read_bytes()
        for file in sorted(helpers.rglob("*.py"))
    }
    files |= {name: file.read_bytes() for name, file in data.items()}
    conda = "".join(f"  - {package}\n" for package in PACKAGES)
    pip = "".join(f"{package}\n" for package in PACKAGES if not package.startswith("python"))
    texts = {
        f"linreg/checks/{manifest.FILE_NAME}": json.dumps(
            {} if assignment.plain else _manifest(assignment), ensure_ascii=False
        ),
        "README.md": START_PAGE.read_text("utf-8").format(
            title=assignment.title, notebook=assignment.path.name
        ),
        "requirements.txt": pip,
        "environment.yml": f"name: linreg\nchannels:\n  - conda-forge\ndependencies:\n{conda}",
    }
    return files | {name: text.encode() for name, text in texts.items()}


def _manifest(assignment: Assignment) -> dict[str, manifest.Entry]:
    tests, bank = LessonTests(assignment), read_bank(assignment)
    entries: dict[str, manifest.Entry] = {}
    for name, exercise in assignment.exercises.items():
        # Symptoms on hidden inputs, and wrong answers to concept questions, stay secret.
        known = tests.symptoms(bank, exercise) if exercise.kind == "function" else []
        visible = [symptom for symptom in known if symptom["case"] == VISIBLE]
        bands = (test for test in exercise.tests if test.is_band)
        entries[name] = {
            "kind": exercise.kind,
            "title": exercise.title,
            "points": exercise.points,
            "band_points": sum(test.points for test in bands),
            "symptoms": visible,
        }
    return entries
