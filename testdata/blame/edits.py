"""The bugs and the harmless edits that the benchmark makes in a Python file."""

import ast
import itertools
from collections.abc import Iterator
from typing import NamedTuple

OTHER_OPERATOR: dict[type, type] = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.And: ast.Or,
    ast.Or: ast.And,
}


class Edit(NamedTuple):
    kind: str
    file: str
    function: int  # the line of its def
    lines: dict[int, str]  # what replaces each, by its number


def bugs_at(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """Yield an expression, and a wrong one to put in its place."""
    if isinstance(node, ast.Compare):
        other = OTHER_OPERATOR[type(node.ops[0])]()
        yield (
            node,
            ast.unparse(
                ast.Compare(node.left, [other, *node.ops[1:]], node.comparators)
            ),
        )
    elif isinstance(node, ast.BinOp) and type(node.op) in OTHER_OPERATOR:
        yield (
            node,
            ast.unparse(
                ast.BinOp(node.left, OTHER_OPERATOR[type(node.op)](), node.right)
            ),
        )
    elif isinstance(node, ast.BoolOp):
        yield (
            node,
            ast.unparse(ast.BoolOp(OTHER_OPERATOR[type(node.op)](), node.values)),
        )
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield (
            node,
            repr(not node.value if isinstance(node.value, bool) else node.value + 1),
        )
    elif isinstance(node, ast.If):
        yield node.test, f"not ({ast.unparse(node.test)})"
    elif (
        isinstance(node, ast.Return)
        and node.value
        and not isinstance(node.value, ast.Constant)
    ):
        yield node.value, "None"


def slips_at(node: ast.AST) -> Iterator[tuple[ast.expr | ast.stmt, str]]:
    """Yield bugs that look like harmless edits, because they keep every token or change only a string."""
    match node:
        case ast.Call(func=function, args=[a, b, *rest], keywords=keywords):
            yield node, ast.unparse(ast.Call(function, [b, a, *rest], keywords))
        case ast.Assign(
            targets=[target], value=ast.Call() | ast.Name() | ast.Attribute() as value
        ):
            yield node, f"{ast.unparse(target)} = str({ast.unparse(value)})"
        case ast.Expr(value=ast.Call()):
            yield node, f"{ast.unparse(node)}; {ast.unparse(node)}"
        case ast.Constant(value=str(text)) if len(text) < 20:
            yield node, repr(text + "s")


def rewrites_at(node: ast.AST) -> Iterator[tuple[str, ast.expr | ast.stmt, str]]:
    """Yield a kind of edit, a piece of code, and other code that may leave the tests passing."""
    newline = "\n" + " " * getattr(node, "col_offset", 0)
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            yield (
                "logging",
                node,
                f'{ast.unparse(node)}{newline}logging.debug("{name} is %r", {name})',
            )
            yield (
                "assertion",
                node,
                f"{ast.unparse(node)}{newline}assert {name} is not None",
            )
            yield "annotation", node, f"{name}: object = {ast.unparse(value)}"
        case ast.Return(value=ast.expr() as value):
            yield (
                "extraction",
                node,
                f"outcome = {ast.unparse(value)}{newline}return outcome",
            )
        case ast.Raise(
            exc=ast.Call(args=[ast.Constant(value=str(message)) as text, *_])
        ):
            yield "message", text, repr(f"cannot go on: {message.lower()}")
        case ast.Compare(
            left=left,
            ops=[ast.NotEq() | ast.IsNot() | ast.NotIn() as op],
            comparators=right,
        ):
            yield (
                "comparison",
                node,
                f"not {ast.unparse(ast.Compare(left, [OTHER_OPERATOR[type(op)]()], right))}",
            )
        case ast.Compare(
            left=left, ops=[ast.Lt() | ast.Gt() | ast.Eq() as op], comparators=[right]
        ):
            mirrored = (
                ast.Eq()
                if isinstance(op, ast.Eq)
                else ast.Gt()
                if isinstance(op, ast.Lt)
                else ast.Lt()
            )
            yield (
                "comparison",
                node,
                ast.unparse(ast.Compare(right, [mirrored], [left])),
            )
        case ast.Constant(value=int()):
            yield from (("constant", old, new) for old, new in bugs_at(node))


def replaced(
    lines: list[str], pieces: list[tuple[ast.expr | ast.stmt, str]]
) -> dict[int, str]:
    """Return the lines that change. There are none if a piece spans lines, or its columns are not those of the text."""
    changed: dict[int, str] = {}
    for old, new in sorted(pieces, key=lambda piece: -piece[0].col_offset):
        line = changed.get(old.lineno, lines[old.lineno - 1])
        if old.lineno != old.end_lineno or not line.isascii():
            return {}
        changed[old.lineno] = line[: old.col_offset] + new + line[old.end_col_offset :]
    return {
        number: line for number, line in changed.items() if line != lines[number - 1]
    }


def names_in(node: ast.AST) -> list[ast.Name]:
    return [name for name in ast.walk(node) if isinstance(name, ast.Name)]


def changes_to(
    function: ast.FunctionDef, lines: list[str]
) -> Iterator[tuple[str, dict[int, str]]]:
    for node in ast.walk(function):
        yield from (("bug", replaced(lines, [piece])) for piece in bugs_at(node))
        yield from (("slip", replaced(lines, [piece])) for piece in slips_at(node))
        for kind, old, new in rewrites_at(node):
            yield kind, replaced(lines, [(old, new)])
    names, arguments = names_in(function), function.args
    for local in sorted(
        {name.id for name in names if isinstance(name.ctx, ast.Store)}
        - {arg.arg for arg in arguments.args}
    ):
        yield (
            "renaming",
            replaced(
                lines,
                [(name, f"current_{local}") for name in names if name.id == local],
            ),
        )
    for a, b in itertools.pairwise(function.body):
        if (
            isinstance(a, ast.Assign)
            and isinstance(b, ast.Assign)
            and not {n.id for n in names_in(a)} & {n.id for n in names_in(b)} - {"self"}
        ):
            yield (
                "reordering",
                replaced(lines, [(a, ast.unparse(b)), (b, ast.unparse(a))]),
            )
    if ast.get_docstring(function) and (
        line := lines[function.body[0].lineno - 1]
    ).count('"""'):
        yield (
            "docstring",
            {function.body[0].lineno: line.replace('"""', '"""In short: ', 1)},
        )
    head, indent = lines[function.lineno - 1], " " * function.col_offset
    if not function.decorator_list:
        yield (
            "helper",
            {
                function.lineno: f"{indent}def _is_blank(value):\n{indent}    return value is None or len(value) == 0\n\n{head}"
            },
        )
    if arguments.args and not arguments.kwarg and head.endswith(":"):
        start, bracket, end = head.rpartition(")")
        yield "parameter", {function.lineno: f"{start}, verbose=False{bracket}{end}"}


def edits_of(file: str, text: str) -> Iterator[Edit]:
    lines, tree = text.splitlines(), ast.parse(text)
    members = [
        member
        for node in tree.body
        for member in (node.body if isinstance(node, ast.ClassDef) else [node])
    ]
    imports = [
        node.lineno
        for node in tree.body
        if isinstance(node, ast.Import | ast.ImportFrom)
        and "__future__" not in ast.unparse(node)
    ]
    for function in (
        member for member in members if isinstance(member, ast.FunctionDef)
    ):
        for kind, changed in changes_to(function, lines):
            if changed and kind != "logging":
                yield Edit(kind, file, function.lineno, changed)
            elif changed and imports:
                yield Edit(
                    kind,
                    file,
                    function.lineno,
                    {imports[0]: f"import logging\n{lines[imports[0] - 1]}", **changed},
                )
