"""Which of the course's own cells must run. Most of a lesson's only show something, slowly."""

import functools
import re
from collections.abc import Sequence

from autograder.assignment import Assignment
from autograder.code_names import BUILT_IN, Names, analyse
from autograder.grade.repair.pieces import Piece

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


def needed(cells: Sequence[Piece], assignment: Assignment) -> set[Piece]:
    """The student's code cells, and those of the course that could affect them.

    A cell of the course can assign a name that the student reads, change the object behind that
    name, or call a function that does.
    """
    # A lesson's imports and answers are always there, and a cell does not change them by use.
    given = set() if assignment.plain else analyse(assignment.setup).binds | {*assignment.exercises}
    own = [cell for cell in cells if cell.is_own or cell.origin == "stub"]
    kept = [cell for cell in cells if cell.origin == "course"]
    if assignment.plain or any(map(_sees_everything, own)):
        found = {*own, *kept}
    else:
        found = {*own, *(cell for cell in kept if _leaves_traces(cell.cell.source))}
    effects = _effects(cells, {*given})
    size = 0
    while size < len(found):
        size = len(found)
        # A function, or a student's variable, can use what it reads long after its cell has run.
        # So cells below it can matter too.
        lasting = (c for c in found if c.code.functions or c.is_own and c.code.binds)
        wanted = set[str]().union(*(cell.code.reads for cell in lasting))
        for cell in reversed(cells):
            if cell in found or not wanted.isdisjoint(effects[cell]):
                found.add(cell)
                wanted |= cell.code.reads - cell.code.imports
    return found


def _effects(cells: Sequence[Piece], given: set[str]) -> dict[Piece, Names]:
    """The names that each cell would give to later cells, or change for them."""
    own = [cell.code for cell in cells if cell.is_own or cell.origin == "stub"]
    modules = frozenset().union(*(cell.code.imports for cell in cells))
    unchanging = {*given, *BUILT_IN, *modules}
    imported = given.union(*(code.imports for code in own))
    imported = imported.difference(*(code.binds - code.imports for code in own))
    by_calling = _changed_by_calling(cells, modules)
    edits = {cell.position: cell.code.binds for cell in cells if cell.origin == "edited"}
    bound, effects = set(given), {}
    for cell in cells:
        code = cell.code
        if cell.origin == "spare":  # It must not overwrite what the student put in its place.
            effects[cell] = code.binds.difference(bound, edits.get(cell.position, ()))
            continue
        bound |= code.binds
        changed = (code.reads - unchanging).union(*(by_calling.get(n, ()) for n in code.reads))
        effects[cell] = code.binds - (code.imports & imported) | changed
    return effects


def _changed_by_calling(cells: Sequence[Piece], modules: Names) -> dict[str, set[str]]:
    """By function, the globals that a call may change, directly or through other functions."""
    statements = [statement for cell in cells for statement in cell.code.statements]
    changed: dict[str, set[str]] = {}
    for statement in statements:
        if direct := statement.changes_when_called - modules:
            for name in statement.assigns:
                changed.setdefault(name, set()).update(direct)
    waiting = [*changed]
    while waiting:
        callee = waiting.pop()
        for caller in {name for s in statements if callee in s.uses for name in s.assigns}:
            if not changed[callee] <= changed.setdefault(caller, set()):
                changed[caller] |= changed[callee]
                waiting.append(caller)
    return changed


def _sees_everything(piece: Piece) -> bool:
    by_name = any(map(SEES_EVERYTHING.fullmatch, piece.code.reads))
    return by_name or bool(NAMESPACE.search(piece.cell.source))


@functools.cache  # only the course's cells come here
def _leaves_traces(source: str) -> bool:
    return bool(LEAVES_TRACES.search(source))
