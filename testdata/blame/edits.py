"""One-line edits that change what a Python file does. Whether one is a bug depends on whether a test notices it."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

PAIRS = [
    (ast.Eq, ast.NotEq),
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
    (ast.Add, ast.Sub),
    (ast.And, ast.Or),
]
OTHER_OPERATOR: dict[type, type] = {a: b for pair in PAIRS for a, b in (pair, pair[::-1])}


class Edit(NamedTuple):
    kind: str
    file: str
    line: int  # from 1
    text: str  # the new line
    in_function: bool


def changes_at(node: ast.AST) -> Iterator[tuple[str, ast.expr | ast.stmt, ast.AST | str]]:
    """Yield a kind of edit, a piece of code, and what to put in its place."""
    match node:
        case ast.Compare(left=left, ops=[op], comparators=right):
            yield "operator", node, ast.Compare(left, [OTHER_OPERATOR[type(op)]()], right)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as op, right=right):
            yield "operator", node, ast.BinOp(left, OTHER_OPERATOR[type(op)](), right)
        case ast.BoolOp(op=op, values=values):
            yield "operator", node, ast.BoolOp(OTHER_OPERATOR[type(op)](), values)
        case ast.Constant(value=int(value)):
            yield "number", node, repr(not value if isinstance(value, bool) else value + 1)
        case ast.Constant(value=str(text)) if len(text) < 40:
            yield "string", node, repr(text + "s")
        case ast.If(test=test):
            yield "condition", test, f"not ({ast.unparse(test)})"
        case ast.Return(value=ast.expr() as value) if not isinstance(value, ast.Constant):
            yield "return", value, "None"
        case ast.Call(func=function, args=[a, b, *rest], keywords=keywords):
            yield "call", node, ast.Call(function, [b, a, *rest], keywords)
        case ast.Expr(value=ast.Call()):
            yield "call", node, f"{ast.unparse(node)}; {ast.unparse(node)}"
            yield "removal", node, "pass"
        case ast.AugAssign() | ast.Continue() | ast.Break():
            yield "removal", node, "pass"


def walk(node: ast.AST, in_function: bool) -> Iterator[tuple[ast.AST, bool]]:
    """Leave out what has no effect, and f-strings, whose parts cannot be replaced alone."""
    if isinstance(node, ast.JoinedStr) or isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    yield node, in_function
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                yield from walk(child, in_function or isinstance(node, ast.FunctionDef) and field == "body")


def edits_of(file: str, text: str) -> Iterator[Edit]:
    lines = text.split("\n")
    for node, in_function in walk(ast.parse(text), False):
        for kind, old, new in changes_at(node):
            line = lines[old.lineno - 1]
            piece = new if isinstance(new, str) else ast.unparse(new)
            changed = line[: old.col_offset] + piece + line[old.end_col_offset :]
            # Columns count bytes.
            if old.lineno == old.end_lineno and line.isascii() and changed != line:
                yield Edit(kind, file, old.lineno, changed, in_function)
