"""Where the student stands: which cells can run, and the table at the end of a notebook."""

from dataclasses import dataclass

from linreg.checks.latest import checked, status_of
from linreg.checks.manifest import Entry, manifest
from linreg.checks.notices import DONE, Notice, Status, show, with_code
from linreg.checks.printing import limited_printing
from linreg.checks.slips import for_this_cell

WRITTEN = "✎ Not checked here: read it over"


def ready(*exercises: str) -> bool:
    """Whether these exercises, as they are now, have passed their checks. If not, say which."""
    for exercise in exercises:
        if (status := status_of(exercise)) not in DONE:
            text = f"This cell runs once `{exercise}` passes its check."
            if status is Status.CHANGED:
                text = f"`{exercise}`, or something that it uses, has changed: run its check again."
            show(Notice(Status.WAITING, (text,)))
            return False
    for_this_cell(limited_printing({name for e in exercises for name in checked[e].values}))
    return True


@dataclass(frozen=True, repr=False)
class Progress:
    rows: list[tuple[str, str, str]]  # title, status, points
    closing: str

    def __repr__(self) -> str:
        rows = [(title.replace("`", ""), *rest) for title, *rest in self.rows]
        first = max([28, *(len(row[0]) + 2 for row in rows)])
        second = max([0, *(len(row[1]) + 2 for row in rows)])
        lines = [
            f"{title:<{first}}{status:<{second}}{points}".rstrip() for title, status, points in rows
        ]
        return "\n".join([*lines, self.closing])

    def _repr_html_(self) -> str:
        left = 'style="text-align:left"'
        rows = "".join(
            f"<tr><td {left}>{with_code(title)}</td><td {left}>{status}</td><td>{points}</td></tr>"
            for title, status, points in self.rows
        )
        header = f"<tr><th {left}>Exercise</th><th {left}>Latest check</th><th>Points</th></tr>"
        return f"<table><thead>{header}</thead><tbody>{rows}</tbody></table><p>{self.closing}</p>"


def progress() -> None:
    """Show each exercise with its points, and whether its present code has passed its check."""
    entries = manifest()
    rows = [_row(name, entry) for name, entry in entries.items()]
    rows = rows or [(f"`{name}`", status_of(name).value, "") for name in checked]
    coded = [name for name, entry in entries.items() if entry["kind"] != "written"] or checked
    done = sum(status_of(name) in DONE for name in coded)
    closing = f"{done} of {len(coded)} checks pass. Hidden tests decide the points."
    if any(entry["kind"] == "written" for entry in entries.values()):
        closing += " A person marks the written answers, and a blank one earns nothing."
    show(Progress(rows, closing))


def _row(name: str, entry: Entry) -> tuple[str, str, str]:
    status = WRITTEN if entry["kind"] == "written" else status_of(name).value
    points = f"up to {entry['points']:g}"
    if bands := entry["band_points"]:
        points = f"up to {entry['points'] - bands:g}, and 0 to {bands:g} more by its score"
        if status_of(name) in DONE:
            status = "✓ Runs; not scored here"
    return entry["title"], status, points
