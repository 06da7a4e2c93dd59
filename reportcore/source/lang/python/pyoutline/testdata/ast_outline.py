"""Print the outline of this interpreter's library as CPython's ast sees it, one JSON line a file."""

import ast
import gc
import itertools
import json
import re
import sys
import sysconfig
import unicodedata
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FUNCTION, CLASS, IMPORT, ASSIGN, CALL = range(1, 6)
GAP = rb"(?:\s|\\[\r\n])+"
HEADER = re.compile(rb"(?:async" + GAP + rb")?(?:def|class)" + GAP)
NAME = re.compile(rb"[\w\x80-\xff]+|\*")
LAST_NAME = re.compile(rb"[\w\x80-\xff]+$")
Node = dict[str, Any]


def dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Constant) and (node.value is None or isinstance(node.value, bool)):
        return str(node.value)
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return f"{owner}.{node.attr}"
    return ""


def base(node: ast.expr) -> str:
    return base(node.value) if isinstance(node, ast.Subscript) else dotted(node) or "?"


def bound_names(target: ast.expr) -> Iterator[ast.Name]:
    if isinstance(target, ast.Name):
        yield target
    elif isinstance(target, ast.Starred):
        yield from bound_names(target.value)
    elif isinstance(target, ast.Tuple | ast.List):
        for item in target.elts:
            yield from bound_names(item)


class Source:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.lines = data.splitlines(keepends=True)
        self.starts = [0, *itertools.accumulate(map(len, self.lines))]
        self.starts[0] = 3 if data.startswith(b"\xef\xbb\xbf") else 0

    def offset(self, node: Any) -> int:
        return self.starts[node.lineno - 1] + node.col_offset

    def node(self, kind: int, statement: ast.stmt, name: str, offset: int, **fields: Any) -> Node:
        first = line = statement.lineno - 1
        while self.starts[line + 1] <= offset:
            line += 1
        written = NAME.match(self.data, offset)[0].decode()
        assert unicodedata.normalize("NFKC", written) == name.partition(".")[0]
        return {
            "Kind": kind,
            "Name": name,
            "Offset": offset,
            "Line": line,
            "FirstLine": first,
            "LastLine": statement.end_lineno - 1,
            **fields,
        }

    def definition(self, statement: Any) -> Node:
        is_class = isinstance(statement, ast.ClassDef)
        offset = HEADER.match(self.data, self.offset(statement)).end()
        node = self.node(CLASS if is_class else FUNCTION, statement, statement.name, offset)
        node["Children"] = list(self.scope(statement.body, in_function=not is_class))
        if is_class:
            node["Bases"] = [base(item) for item in statement.bases]
        if statement.decorator_list:
            node["FirstLine"] = statement.decorator_list[0].lineno - 1
            while not self.lines[node["FirstLine"]].lstrip(b" \t\f\xef\xbb\xbf").startswith(b"@"):
                node["FirstLine"] -= 1
        return node

    def imports(self, statement: ast.Import | ast.ImportFrom) -> Iterator[Node]:
        for alias in statement.names:
            name, offset = alias.asname or alias.name.partition(".")[0], self.offset(alias)
            if alias.asname:
                end = self.starts[alias.end_lineno - 1] + alias.end_col_offset
                offset = LAST_NAME.search(self.data, offset, end).start()
            if isinstance(statement, ast.Import):
                module, value = alias.name if alias.asname else name, ""
            else:
                module, value = "." * statement.level + (statement.module or ""), alias.name
            yield self.node(IMPORT, statement, name, offset, Module=module, Value=value)

    def simple(self, statement: Any) -> Iterator[Node]:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            yield from self.imports(statement)
        elif isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            for target in getattr(statement, "targets", None) or [statement.target]:
                for name in bound_names(target):
                    value = dotted(statement.value) if name is target else ""
                    yield self.node(ASSIGN, statement, name.id, self.offset(name), Value=value)
        elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            callee = statement.value.func
            if name := dotted(callee):
                yield self.node(CALL, statement, name, self.offset(callee))

    def scope(self, body: list[Any], in_function: bool = False) -> Iterator[Node]:
        for statement in body:
            if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                yield self.definition(statement)
            elif hasattr(statement, "body") or hasattr(statement, "cases"):
                for part in ("body", "cases", "handlers", "orelse", "finalbody"):
                    for node in self.scope(getattr(statement, part, []), in_function):
                        yield {**node, "Conditional": True}
            elif not in_function:
                yield from self.simple(statement)


def library_files(budget: int) -> Iterator[Path]:
    """Yield the standard library, then site-packages until budget bytes are used."""
    standard = Path(sysconfig.get_path("stdlib"))
    files = sorted(standard.glob("*.py"))
    for folder in sorted(standard.iterdir()):
        if folder.name != "site-packages":
            files += sorted(folder.glob("**/*.py"))
    for path in files + sorted(Path(sysconfig.get_path("purelib")).glob("**/*.py")):
        budget -= path.stat().st_size
        if budget < 0:
            return
        yield path


def main() -> None:
    gc.disable()
    warnings.simplefilter("ignore")
    for path in library_files(int(sys.argv[1])):
        data = path.read_bytes()
        try:
            tree = ast.parse(data.decode("utf-8-sig"))
        except (SyntaxError, ValueError, RecursionError):
            continue  # Not UTF-8, or broken on purpose.
        print(json.dumps({"Path": str(path), "Nodes": list(Source(data).scope(tree.body))}))


if __name__ == "__main__":
    main()
