"""What `linreg-course build` records for a release: points, and symptoms of known mistakes."""

import functools
import json
from pathlib import Path
from typing import TypedDict

from linreg.checks.diagnosis import Symptom

FILE_NAME = "manifest.json"


class Entry(TypedDict):
    kind: str  # "function", "question" or "written"
    points: float
    symptoms: list[Symptom]


@functools.cache
def manifest() -> dict[str, Entry]:
    """Empty outside a release, where checks work without knowing points or mistakes."""
    file = Path(__file__).with_name(FILE_NAME)
    return json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
