"""Everything that goes beside a release notebook, so that its folder stands alone."""

import json
from pathlib import Path

import linreg
from autograder.author.bank import read_bank, symptoms
from autograder.judge.examiner import Examiner
from autograder.lesson import Lesson
from linreg.checks import manifest
from linreg.checks.visible import VISIBLE

PACKAGES = ["jupyterlab", "ipywidgets", "matplotlib", "numpy", "pandas", "scikit-learn", "seaborn"]
START_PAGE = """\
# {title}

Keep this folder whole: `{notebook}` needs the `linreg` and `data` folders beside it.
It takes Python 3.11 or later and, once the packages are installed, no network.

1. Unpack the zip, open a terminal in this folder, and install the packages in one of two ways.

   With pip (on Windows, the second line is `.venv\\Scripts\\activate`):

       python -m venv .venv
       source .venv/bin/activate
       python -m pip install -r requirements.txt

   With conda:

       conda env create -f environment.yml
       conda activate linreg

2. Run `jupyter lab {notebook}` and work from the top. The check under each exercise
   answers at once.
3. Before you hand in, choose *Kernel > Restart Kernel and Run All Cells*, read the table at the
   end, and save. Hand in `{notebook}` alone.
"""


def kit(lesson: Lesson, data: Path) -> dict[str, bytes]:
    """The files, by their path within the release folder."""
    helpers = Path(linreg.__file__).parent
    files = {
        f"linreg/{file.relative_to(helpers).as_posix()}": file.read_bytes()
        for file in sorted(helpers.rglob("*.py"))
    }
    files |= {f"data/{f.name}": f.read_bytes() for f in sorted(data.glob("[!.]*")) if f.is_file()}
    conda = "".join(f"  - {package}\n" for package in ["python>=3.11", *PACKAGES])
    texts = {
        f"linreg/checks/{manifest.FILE_NAME}": json.dumps(_manifest(lesson), ensure_ascii=False),
        "README.md": START_PAGE.format(title=lesson.title, notebook=lesson.path.name),
        "requirements.txt": "\n".join(PACKAGES) + "\n",
        "environment.yml": f"name: linreg\nchannels:\n  - conda-forge\ndependencies:\n{conda}",
    }
    return files | {name: text.encode() for name, text in texts.items()}


def _manifest(lesson: Lesson) -> dict[str, manifest.Entry]:
    examiner, bank = Examiner(lesson), read_bank(lesson)
    entries: dict[str, manifest.Entry] = {}
    for name, exercise in lesson.exercises.items():
        # Symptoms on hidden inputs, and wrong answers to concept questions, stay secret.
        known = symptoms(examiner, bank, exercise) if exercise.kind == "function" else []
        visible = [symptom for symptom in known if symptom["case"] == VISIBLE]
        entries[name] = {"kind": exercise.kind, "points": exercise.points, "symptoms": visible}
    return entries
