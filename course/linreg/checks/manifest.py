"""What `linreg-course build` records for a release: titles, points and known mistakes."""

import functools
import json
from pathlib import Path
from typing import TypedDict

from linreg.checks.diagnosis import Symptom

FILE_NAME = "manifest.json"


class Entry(TypedDict):
    kind: str  # "function", "question" or "written"
    title: str
    points: float
    band_points: float  # the points that depend on how well the answer scores
    symptoms: list[Symptom]


@functools.cache
def manifest() -> dict[str, Entry]:
    """Empty outside a release, where checks work without knowing points or mistakes."""
    file = Path(__file__).with_name(FILE_NAME)
    return json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
