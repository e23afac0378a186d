"""What a code cell defines and uses, found without running it."""

import ast
import functools
import re
import symtable
import warnings
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

# These magics run the code that they wrap. Every other magic and shell line does nothing here.
WRAPPER = re.compile(r"\A\s*%%(time|capture|prun)\b.*|(?<![^\s=])%time[ \t]+")
DEFINITION = re.compile(r"^[ \t]*def +(\w+)|^(\w+) *=", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    line: int
    python: str


@dataclass(frozen=True)
class Code:
    statements: tuple[Statement, ...] = ()
    binds: frozenset[str] = frozenset()  # global names, apart from answers left as stubs
    functions: frozenset[str] = frozenset()  # those of them bound by `def`
    stubs: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    error: str = ""
    has_magics: bool = False


@functools.lru_cache(maxsize=512)
def analyse(source: str) -> Code:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            try:
                return _analyse(source, has_magics=False)
            except SyntaxError:
                python = TransformerManager().transform_cell(WRAPPER.sub("", source))
                return _analyse(python, has_magics="%" in source or "get_ipython()" in python)
        except (SyntaxError, ValueError, RuntimeError, MemoryError) as error:
            names = frozenset(a or b for a, b in DEFINITION.findall(source))
            return Code(binds=names, error=f"{type(error).__name__}: {error}")


def _analyse(python: str, has_magics: bool) -> Code:
    body = ast.parse(python, "cell").body
    table = symtable.symtable(python, "cell", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    stubs = {_stub_name(statement) for statement in body} - {""}
    for statement in body:
        if stubs and not _stub_name(statement):
            stubs -= _bound_by(statement)
    return Code(
        statements=tuple(Statement(s.lineno, ast.unparse(s)) for s in body),
        binds=frozenset(binds - stubs),
        functions=frozenset(s.name for s in body if isinstance(s, ast.FunctionDef)) - stubs,
        stubs=frozenset(stubs),
        reads=frozenset(_global_reads(table)),
        has_magics=has_magics,
    )


def _stub_name(statement: ast.stmt) -> str:
    """The name, if the statement is `name = ...` or a function that is not implemented."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.Constant(value)) if value is ...:
            return name
        case ast.FunctionDef(name, body=[only] | [ast.Expr(ast.Constant()), only]):
            return name if ast.unparse(only).startswith("raise NotImplementedError") else ""
    return ""


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _global_reads(table: symtable.SymbolTable) -> set[str]:
    own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return own.union(*map(_global_reads, table.get_children()))
