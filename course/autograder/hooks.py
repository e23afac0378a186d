"""The settings that plug this package into nbgrader, kept in a course's `nbgrader_config.json`.

nbgrader skips a settings file that fails to load and carries on with its defaults, which confine
nothing. So `nbgrader_config.py` names the exporters too: whichever file loads, the command stops.
"""

import ast
import json
import re
from pathlib import Path
from typing import Any

from autograder.files import write_whole

FILE_NAME, CONFIG_NAME = "nbgrader_config.json", "nbgrader_config.py"
FORMAT = 2  # of a course folder. In format 1 all the hooks stood in nbgrader_config.py.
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
FORMAT_1_COMMENT = re.compile(r"\n*# The rest plugs this course's steps.*\n# skips a file.*")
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


def install(root: Path) -> None:
    """Bring a course folder to the current format, keeping the instructor's own settings."""
    if not are_installed(root):
        write_whole(root / FILE_NAME, json.dumps(_with_hooks(_stored(root)), indent=2) + "\n")
        own = _without_hooks((root / CONFIG_NAME).read_text(encoding="utf-8-sig"))
        write_whole(root / CONFIG_NAME, "\n".join([own.rstrip(), "", GUARD_COMMENT, *GUARDS, ""]))


def _without_hooks(text: str) -> str:
    targets = {f"c.{name}.{setting}" for name, hooks in HOOKS.items() for setting in hooks}
    lines = text.split("\n")
    for statement in reversed(ast.parse(text).body):
        match statement:
            case ast.Assign([target], value) if ast.unparse(target) in targets:
                if re.search(r"^\[\]$|'autograder\.", ast.unparse(value)):
                    del lines[statement.lineno - 1 : statement.end_lineno]
    return FORMAT_1_COMMENT.sub("", "\n".join(line for line in lines if line != GUARD_COMMENT))


def path_trouble(root: Path) -> str:
    """Why nbgrader's own commands cannot find the files of a course in this folder, or ""."""
    if not (pattern := re.search(r"\[.+?\]", str(root))):
        return ""
    return (
        f"nbgrader and its formgrader take the {pattern[0]} in {root} for a pattern, and find no "
        "notebooks: rename the folder, or use only `linreg-course`."
    )
