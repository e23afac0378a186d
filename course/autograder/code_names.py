"""The names that a cell's code defines, changes and uses, found without running it."""

import ast
import builtins
import functools
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

# These magics run the code that they wrap.
WRAPPER = re.compile(r"\A\s*%%(time|capture|prun)\b.*|(?<![^\s=])%time[ \t]+")
DEFINITION = re.compile(r"^[ \t]*def +(\w+)|^(\w+) *=", re.MULTILINE)
# Like a magic, `eval` and a pandas query are given text in which variables are named.
CODE_IN_TEXT = re.compile(r"\.eval\(|\.query\([^@]{0,500}@")
COMMENT = re.compile(r"""^\s*#.*|#[^"']*$""")  # A `#` before a quote may be inside a string.
RUNS_A_SCRIPT = "run_line_magic('run'"
ANY_NAME = "*"  # stands for the names that `import *` or `%run` may define
BUILT_IN = frozenset(vars(builtins))
Names = frozenset[str]


@dataclass(frozen=True, eq=False)
class Statement:
    """A statement at the top level of a cell. The names listed here are all global ones."""

    node: ast.stmt
    text: str  # without comments or blank lines
    assigns: Names  # by `=`, `def` or `import`, or in part, as by `table["x"] = …`
    may_change: Names  # objects whose methods it calls, as in `model.fit(…)`
    uses: Names
    # For a function or class: what a call to it may change.
    changes_when_called: Names

    @property
    def defines_code(self) -> bool:
        """Whether it makes a function or a class, whose body runs later."""
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef) or "lambda" in self.text

    @functools.cached_property
    def words(self) -> Names:
        """The words in its strings and imports, by which it may name a file."""
        nodes = [*ast.walk(self.node)]
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        texts += [n.name for n in nodes if isinstance(n, ast.alias)]
        texts += [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
        return frozenset(re.findall(r"\w+", " ".join(t for t in texts if isinstance(t, str))))


@dataclass(frozen=True)
class Code:
    python: str = ""  # the source, with its magics turned into calls
    statements: tuple[Statement, ...] = ()
    binds: Names = frozenset()  # global names, apart from answers left as stubs
    imports: Names = frozenset()  # those of `binds` that only an import binds
    stubs: Names = frozenset()
    reads: Names = frozenset()
    error: str = ""  # why it cannot be parsed
    has_magics: bool = False

    @functools.cached_property
    def functions(self) -> Names:
        """The names that it binds by `def` or to a `lambda`."""
        return frozenset(_function_name(s.node) for s in self.statements) & self.binds

    @functools.cached_property
    def only_defines(self) -> bool:
        """Whether it holds nothing but imports, functions and plain values."""
        return not self.error and all(_only_defines(s.node) for s in self.statements)


@functools.lru_cache(maxsize=512)
def analyse(source: str) -> Code:
    with warnings.catch_warnings(action="ignore"):
        try:
            try:
                return _analyse(source, has_magics=False)
            except SyntaxError:
                from IPython.core.inputtransformer2 import TransformerManager  # slow to import

                python = TransformerManager().transform_cell(WRAPPER.sub("", source))
                return _analyse(python, has_magics="%" in source or "get_ipython()" in python)
        except Exception as error:  # IPython raises whatever a half-typed magic happens to cause
            # IPython runs a single line such as `time f(x)` as a magic.
            reads = frozenset(() if "\n" in source.strip() else re.findall(r"\w+", source))
            text = f"{type(error).__name__}: {error}"
            return Code(binds=seems_to_define(source), reads=reads, error=text)


def seems_to_define(source: str) -> Names:
    """The names after `def` or before `=`, found by pattern since the text may not parse."""
    return frozenset(a or b for a, b in DEFINITION.findall(source))


def _analyse(python: str, has_magics: bool) -> Code:
    body, lines = ast.parse(python, "cell").body, python.split("\n")
    symbols = [*_global_symbols(symtable.symtable(python, "cell", "exec"))]
    assigned = {s.get_name() for s in symbols if s.is_assigned()}
    imports = {s.get_name() for s in symbols if s.is_imported()} - assigned
    known = frozenset({s.get_name() for s in symbols} | {ANY_NAME})
    reads = {s.get_name() for s in symbols if s.is_referenced()}
    names_in_text = has_magics or bool(CODE_IN_TEXT.search(python))
    statements, stubs = [], {*map(_stub_name, body)} - {""}
    for node in body:
        text = _text_of(node, lines)
        statements.append(statement := _statement(node, text, known, names_in_text))
        reads |= statement.uses if names_in_text else set()
        imports |= statement.assigns & {ANY_NAME}
        stubs -= set() if _stub_name(node) else statement.assigns & assigned
    return Code(
        python=python,
        statements=tuple(statements),
        binds=frozenset((assigned | imports) - stubs),
        imports=frozenset(imports - {ANY_NAME}),
        stubs=frozenset(stubs),
        reads=frozenset(reads),
        has_magics=has_magics,
    )


def _text_of(node: ast.stmt, lines: list[str]) -> str:
    """Taken from the cell's lines, since `ast.unparse` would take as long as all the rest."""
    if ";" in lines[node.lineno - 1] or getattr(node, "decorator_list", None):
        return ast.unparse(node)  # Its lines do not hold just this statement, or all of it.
    bare = (COMMENT.sub("", line).rstrip() for line in lines[node.lineno - 1 : node.end_lineno])
    return "\n".join(filter(None, bare))


def _statement(top: ast.stmt, text: str, known: Names, names_in_text: bool) -> Statement:
    """`known` are the cell's global names."""
    bound, used, declared, stored_into, called_on = (set[str]() for _ in range(5))
    for node in ast.walk(top):
        match node:
            case ast.Name(name, context):
                (used if isinstance(context, ast.Load) else bound).add(name)
            case ast.Call(ast.Attribute(owner)):
                called_on.add(_root(owner))
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                stored_into.add(_root(node))
            case ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                bound.add(name)
            case ast.alias(name, other_name):
                bound.add(other_name or name.partition(".")[0])
            case ast.Global(names):
                declared.update(names)
    called_on -= BUILT_IN  # as in `dict.fromkeys(…)`
    when_called = frozenset[str]()
    if isinstance(top, ast.FunctionDef | ast.ClassDef):
        when_called = known & (declared | (stored_into | called_on) - (bound - {top.name}))
        bound, stored_into, called_on = {top.name}, declared, set()
    bound |= {ANY_NAME} if RUNS_A_SCRIPT in text else set()
    return Statement(
        node=top,
        text=text,
        assigns=known & (bound | stored_into),
        may_change=known & called_on,
        uses=known & used | {*re.findall(r"\w+", text if names_in_text else "")},
        changes_when_called=when_called,
    )


def _root(node: ast.AST) -> str:
    """The `table` in `table.loc[0].x`, or "" if the expression does not begin with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _stub_name(statement: ast.stmt) -> str:
    """The name, if the statement is `name = ...` or a function that is not implemented."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.Constant(value)) if value is ...:
            return name
        case ast.FunctionDef(name, body=body):
            return name if all(map(_is_placeholder, body)) else ""
    return ""


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(value)):
            return value is None or value is ...
        case ast.Raise(ast.Name(error) | ast.Call(ast.Name(error))):
            return error == "NotImplementedError"
    return False


def _function_name(statement: ast.stmt) -> str:
    match statement:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            return name
    return ""


def _only_defines(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom)


def _global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _global_symbols(child)
