"""The bank of known answers in `source/ASSIGNMENT.bank.py`. The file is parsed, never imported."""

import ast
import re
from dataclasses import dataclass, field

from autograder.assignment import Assignment
from autograder.dropping import reads, statements
from autograder.errors import UserError


@dataclass(frozen=True)
class Answer:
    exercise: str
    source: str
    text: str  # for a wrong answer, what the student is told; for a right one, its method


@dataclass
class Bank:
    wrong: list[Answer] = field(default_factory=list)
    right: list[Answer] = field(default_factory=list)
    # (exercise, mutation) -> why that mutant behaves as the model does
    equivalent: dict[tuple[str, str], str] = field(default_factory=dict)
    # Exercises that the lesson no longer has. Their answers, and any that call them, are ignored.
    dropped: set[str] = field(default_factory=set)


def read_bank(assignment: Assignment) -> Bank:
    bank, path = Bank(), assignment.bank_path
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    try:
        entries = ast.parse(text, path.name).body
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from error
    lines = text.split("\n")
    for statement in entries:
        match statement:
            case ast.Expr(ast.Constant()):
                continue
            case ast.Expr(
                ast.Call(
                    ast.Name("equivalent"),
                    [ast.Constant(str(name)), ast.Constant(str(change)), ast.Constant(str(why))],
                )
            ):
                bank.equivalent[name, change] = why
                continue
            case ast.FunctionDef(
                name=name,
                decorator_list=[
                    ast.Call(ast.Name("wrong" | "right" as kind), [ast.Constant(str(note))])
                ],
            ):
                source = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
            case ast.Assign(
                [ast.Name(name)],
                ast.Call(ast.Name("wrong" | "right" as kind), [value, ast.Constant(str(note))]),
            ):
                source = f"{name} = {ast.unparse(value)}"
            case _:
                raise UserError(
                    f"{path}, line {statement.lineno}: expected a function under @wrong(TEXT) or "
                    "@right(TEXT), NAME = wrong(VALUE, TEXT), or equivalent(NAME, CHANGE, WHY)."
                )
        if name not in {exercise.name for exercise in assignment.coded}:
            bank.dropped.add(name)
            continue
        # A student keeps what the stub has above its function, such as imports, so this does too.
        supplied, definition, _ = assignment.exercises[name].stub.partition(f"def {name}(")
        source = supplied + source if definition else source
        getattr(bank, kind).append(Answer(name, source, note))
    if lacking := bank.dropped - set(
        re.findall(r"^def (\w+)", assignment.test_setup, re.MULTILINE)
    ):
        for answers in (bank.wrong, bank.right):
            answers[:] = [a for a in answers if not reads(statements(a.source)) & lacking]
    return bank
