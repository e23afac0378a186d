"""Where the student stands: which cells can run, and the table at the end of a notebook."""

from dataclasses import dataclass

from linreg.checks.manifest import manifest
from linreg.checks.notices import Notice, Status, show
from linreg.checks.visible import statuses

DONE = (Status.PASSED, Status.ANSWERED)


def ready(*exercises: str) -> bool:
    """Whether these exercises have passed their checks. If not, say which one is missing."""
    for exercise in exercises:
        if statuses.get(exercise) not in DONE:
            show(Notice(Status.WAITING, (f"This cell runs once `{exercise}` passes its check.",)))
            return False
    return True


@dataclass(frozen=True, repr=False)
class Progress:
    rows: list[tuple[str, str, str]]  # exercise, status, points
    closing: str

    def __repr__(self) -> str:
        lines = [
            f"{name:<28}{status:<18}{points:>4}".rstrip() for name, status, points in self.rows
        ]
        return "\n".join([*lines, self.closing])

    def _repr_html_(self) -> str:
        left = 'style="text-align:left"'
        rows = "".join(
            f"<tr><td {left}><code>{name}</code></td><td {left}>{status}</td><td>{points}</td></tr>"
            for name, status, points in self.rows
        )
        header = f"<tr><th {left}>Exercise</th><th {left}>Latest check</th><th>Points</th></tr>"
        return f"<table><thead>{header}</thead><tbody>{rows}</tbody></table><p>{self.closing}</p>"


def progress() -> None:
    """Show each exercise with its points and the outcome of its latest check."""
    entries = manifest()
    rows = []
    for name in entries or statuses:
        entry = entries.get(name)
        status = statuses.get(name, Status.NOT_STARTED).value
        if entry and entry["kind"] == "written":
            status = "✎ Marked by hand"
        rows.append((name, status, f"{entry['points']:g}" if entry else ""))
    checked = [name for name, entry in entries.items() if entry["kind"] != "written"] or statuses
    done = sum(statuses.get(name) in DONE for name in checked)
    closing = f"{done} of {len(checked)} checks pass. Hidden tests decide the points."
    show(Progress(rows, closing))
