"""A pytest plugin that records what really ran, and where each test comes from.

It appends one JSON line a test to the file in $TRUTH. Lines are not searched for
in the source: the interpreter is traced while it imports the test modules, to
see which statement last bound each name.

With $FORCE set to "same", every test fails with one error. With a number N,
one test in N fails with an error of its own, and the rest pass without running.
"""

import ast
import functools
import inspect
import json
import os
import sys
import traceback
import zlib
from collections.abc import Callable, Generator
from pathlib import Path
from types import FrameType
from typing import Any

import pytest

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

# By file and class (empty for the module): the line that last bound each name.
bindings: dict[tuple[str, str], dict[str, int]] = {}
positions: dict[str, int] = {}


@functools.cache
def nodes_of(path: str) -> list[ast.AST]:
    return list(ast.walk(ast.parse(Path(path).read_bytes())))


@functools.cache
def name_lines(path: str) -> dict[tuple[str, int], int]:
    """Map a name and a line that can bind it to the line where it is spelt."""
    lines = {}
    for node in nodes_of(path):
        if isinstance(node, DEFINITIONS):
            first = min(n.lineno for n in [node, *node.decorator_list])
            for line in range(first, node.lineno + 1):
                lines[node.name, line] = node.lineno
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                lines[alias.asname or alias.name, node.lineno] = alias.lineno
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            # "test_x = wrap(test_x)" leaves the test where it was.
            for argument in node.value.args:
                if isinstance(argument, ast.Name):
                    lines[argument.id, node.lineno] = 0
    return lines


def trace_scope(path: str, frame: FrameType) -> Callable[..., Any]:
    scope = frame.f_code.co_qualname.replace("<module>", "")
    bound = bindings[path, scope] = {}
    before: dict[str, object] = {}
    line = 0

    def step(frame: FrameType, _event: str, _arg: object) -> Callable[..., Any]:
        nonlocal line
        for name, value in list(frame.f_locals.items()):
            if name not in before or before[name] is not value:
                before[name] = value
                if spelt := name_lines(path).get((name, line), line):
                    bound[name] = spelt
        line = frame.f_lineno
        return step

    return step


@pytest.hookimpl(wrapper=True)
def pytest_collection(session: pytest.Session) -> Generator[None, object, object]:
    root = str(session.config.rootpath)

    def on_call(frame: FrameType, *_: object) -> Callable[..., Any] | None:
        code = frame.f_code
        is_scope = not code.co_flags & inspect.CO_OPTIMIZED
        if is_scope and code.co_filename.startswith(root):
            return trace_scope(code.co_filename, frame)
        return None

    sys.settrace(on_call)
    try:
        return (yield)
    finally:
        sys.settrace(None)


def pytest_collection_finish(session: pytest.Session) -> None:
    positions.update((item.nodeid, i) for i, item in enumerate(session.items))


def classes_of(node: pytest.Item | pytest.Collector) -> list[pytest.Class]:
    return [n for n in node.listchain() if isinstance(n, pytest.Class)]


def function_line(item: pytest.Function) -> int:
    """The test's def, or else the statement that brings it into its file."""
    path, scope, line = str(item.path), "", 0
    for node in classes_of(item):
        line = bindings.get((path, scope), {}).get(node.name, line)
        scope = f"{scope}.{node.name}".lstrip(".")
        if (node.obj.__qualname__, node.obj.__module__) != (
            scope,
            item.module.__name__,
        ):
            return line
    return bindings.get((path, scope), {}).get(item.originalname, line)


def doctest_line(item: pytest.DoctestItem) -> int:
    """What a docstring belongs to. One that was copied has no line to go by."""
    if item.path.suffix != ".py":
        return 1
    name = item.name.removeprefix(item.parent.obj.__name__).lstrip(".")
    scope, _, last = name.rpartition(".")
    line = (item.dtest.lineno or 0) + 1
    for node in nodes_of(str(item.path)):
        if (
            isinstance(node, DEFINITIONS)
            and node.name == last
            and node.lineno <= line <= node.body[0].lineno
        ):
            return node.lineno
    return bindings.get((str(item.path), scope), {}).get(last, 1)


def record(
    node: pytest.Item | pytest.Collector, name: str, line: int, **more: object
) -> None:
    path = node.path / "conftest.py" if node.path.is_dir() else node.path
    classes = "::".join(n.name for n in classes_of(node))
    entry = {"id": node.nodeid, "path": str(path), "class": classes, "name": name}
    with open(os.environ["TRUTH"], "a", encoding="utf-8") as file:
        file.write(json.dumps({**entry, "line": line, **more}) + "\n")


def first_line(error: BaseException) -> str:
    text = traceback.format_exception_only(error)
    return next(part for part in text if part[0] != " ").splitlines()[0]


errors = pytest.StashKey[list[str]]()
skipped: set[str] = set()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if call.when == "setup":
        item.stash[errors] = []
    if report.skipped:
        skipped.add(item.nodeid)
    if report.failed:
        item.stash[errors].append(
            first_line(call.excinfo.value) if call.excinfo else ""
        )
    if call.when == "teardown":
        is_doctest = isinstance(item, pytest.DoctestItem)
        line = doctest_line(item) if is_doctest else function_line(item)
        record(
            item,
            item.name,
            line,
            position=positions[item.nodeid],
            errors=item.stash[errors],
            skipped=item.nodeid in skipped,
        )
    return report


def pytest_exception_interact(
    node: pytest.Item | pytest.Collector, call: pytest.CallInfo[object]
) -> None:
    if call.when != "collect" or call.excinfo is None:
        return
    error = call.excinfo.value
    error = error.__cause__ or error
    path = node.path / "conftest.py" if node.path.is_dir() else node.path
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.filename == str(path):
        lines.append(error.lineno)
    if not lines and isinstance(node, pytest.Class):
        lines.append(bindings[str(path), ""][node.name])
    line = lines[-1] if lines else 1
    record(node, "(collection error)", line, errors=[first_line(error)])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    def forced() -> None:
        number = zlib.crc32(item.nodeid.encode())
        if force == "same":
            raise RuntimeError("forced")
        if number % int(force) == 0:
            raise RuntimeError(f"forced {number}")

    if force := os.environ.get("FORCE"):
        item.runtest = forced
    return (yield)
