"""Which of the course's own cells must run. Most of them only show something, and take time."""

import builtins
import functools
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from autograder.grade.repair.code import Code, Names
from autograder.grade.repair.matching import Piece

# Through these, code can reach what any other cell has left, without naming it.
SEES_EVERYTHING = re.compile(
    r"_{1,3}|_i*\d*|_[io]h|In|Out|globals|locals|vars|dir|eval|exec|__main__|who|whos|who_ls|run"
)
NAMESPACE = re.compile(r"""import __main__|from __main__|\[["']__main__|user_ns|[._f]_globals""")
# A cell with one of these leaves something outside its variables: a file, a seed or a setting.
LEAVES_TRACES = re.compile(
    r"\brandom\.(?!default_rng)|\b(open|chdir|mkdir|seterr|dump)\(|\.(write|save|set_option)"
    r"|\.to_(csv|json|pickle|parquet|excel)|set_printoptions|set_config|\.options\.|rcParams"
    r"|import \*|__future__|^[ \t]*%",
    re.MULTILINE,
)


@dataclass(eq=False)
class Step:
    """A code cell, in its place."""

    piece: Piece
    code: Code
    restored: bool = False  # the student deleted or edited it
    outputs: list[dict[str, object]] = field(default_factory=list)

    @property
    def is_own(self) -> bool:
        """Whether the student wrote or changed it."""
        return self.piece.origin != "course"


def needed(steps: Sequence[Step], given: Collection[str]) -> set[Step]:
    """The student's steps, and those of the course that could affect them.

    A lesson cell can assign a name that the student reads, or change the object behind it. `given`
    are the setup cell's imports and the answers, which it does not change by using them.
    """
    own = [step for step in steps if step.is_own]
    if any(map(_sees_everything, own)):
        found = {step for step in steps if not step.restored}
    else:
        kept = (step for step in steps if not step.is_own and not step.restored)
        found = {*own, *(step for step in kept if _leaves_traces(step.piece.cell.source))}
    lacking = _lacking(steps, given)
    unchanging = {*given, *vars(builtins)}.union(*(step.code.imports for step in steps))
    imported = {*given}.union(*(step.code.imports for step in own))
    imported = imported.difference(*(step.code.binds - step.code.imports for step in own))
    size = 0
    while size < len(found):
        size = len(found)
        # What goes into a function, or into a student's variable, can be used at any later time.
        lasting = (s for s in found if s.code.functions or s.is_own and s.code.binds)
        wanted = set[str]().union(*(step.code.reads for step in lasting))
        for step in reversed(steps):
            code = step.code
            touched = code.binds - (code.imports & imported) | code.reads - unchanging
            if step in found or not wanted.isdisjoint(lacking.get(step, touched)):
                found.add(step)
                wanted |= code.reads - code.imports
    return found


def _sees_everything(step: Step) -> bool:
    by_name = any(map(SEES_EVERYTHING.fullmatch, step.code.reads))
    return by_name or step.code.sets_globals or bool(NAMESPACE.search(step.piece.cell.source))


@functools.cache  # only the course's cells come here
def _leaves_traces(source: str) -> bool:
    return bool(LEAVES_TRACES.search(source))


def _lacking(steps: Sequence[Step], given: Collection[str]) -> dict[Step, Names]:
    """What only a restored cell can give. It is not to overwrite what took its place."""
    edits = {s.piece.after: s.code.binds for s in steps if s.piece.origin == "edited"}
    bound, found = set(given), {}
    for step in steps:
        if step.restored:
            found[step] = step.code.binds.difference(bound, edits.get(step.piece.after, ()))
        else:
            bound |= step.code.binds
    return found
