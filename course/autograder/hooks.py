"""The settings that plug this package into nbgrader, kept in a course's `nbgrader_config.json`.

nbgrader skips a settings file that fails to load and carries on with its defaults, which confine
nothing. So `nbgrader_config.py` names the exporters too. If either file is broken, the other
still loads an exporter, which reads both again and stops the command.
"""

import json
import re
from pathlib import Path
from typing import Any

from autograder.files import write_whole

FILE_NAME, CONFIG_NAME = "nbgrader_config.json", "nbgrader_config.py"
FORMAT = 2  # of a course folder
HOOKS: dict[str, dict[str, Any]] = {
    "LinregCourse": {"format": FORMAT},
    "GenerateAssignment": {
        "exporter_class": "autograder.plugins.converters.ReleaseExporter",
        "preprocessors": [],
    },
    "GenerateSolution": {
        "exporter_class": "autograder.plugins.converters.SolutionExporter",
        "preprocessors": [],
    },
    "ExchangeFactory": {
        "collect": "autograder.plugins.exchange.CollectWithoutLinks",
        "release_feedback": "autograder.plugins.exchange.ReleaseFeedback",
    },
    "Autograde": {
        "exporter_class": "autograder.plugins.converters.GradingExporter",
        "sanitize_preprocessors": [],
        "autograde_preprocessors": [],
    },
    "GenerateFeedback": {
        "exporter_class": "autograder.plugins.converters.FeedbackExporter",
        "preprocessors": [],
    },
    "ExportApp": {"plugin_class": "autograder.plugins.export.SafeCsvExport"},
}
GUARD_COMMENT = f"# Keep these. Without them, a slip in {FILE_NAME} would leak the hidden tests."
GUARDS = [
    f'c.{name}.exporter_class = "{hooks["exporter_class"]}"'
    for name, hooks in HOOKS.items()
    if "exporter_class" in hooks
]


def _stored(root: Path) -> dict[str, Any]:
    return json.loads((root / FILE_NAME).read_bytes()) if (root / FILE_NAME).exists() else {}


def _with_hooks(settings: dict[str, Any]) -> dict[str, Any]:
    merged = {name: settings.get(name, {}) | hooks for name, hooks in HOOKS.items()}
    merged["ExchangeFactory"] |= settings.get("ExchangeFactory", {})  # a site's own exchange stays
    return settings | merged


def are_installed(root: Path) -> bool:
    lines = (root / CONFIG_NAME).read_text(encoding="utf-8-sig").split("\n")
    return _with_hooks(stored := _stored(root)) == stored and set(GUARDS) <= set(lines)


def install(root: Path, own_settings: str) -> None:
    """Write both files. `own_settings` is the instructor's part of `nbgrader_config.py`."""
    write_whole(root / FILE_NAME, json.dumps(_with_hooks(_stored(root)), indent=2) + "\n")
    write_whole(
        root / CONFIG_NAME, "\n".join([own_settings.rstrip(), "", GUARD_COMMENT, *GUARDS, ""])
    )


def path_trouble(root: Path) -> str:
    """Why nbgrader's own commands cannot find the files of a course in this folder, or ""."""
    if not (pattern := re.search(r"\[.+?\]", str(root))):
        return ""
    return (
        f"nbgrader and its formgrader take the {pattern[0]} in {root} for a pattern, and find no "
        "notebooks: rename the folder, or use only `linreg-course`."
    )
