"""Put one-line bugs into a package, each among three harmless edits, and see where `changes` ranks them.

Usage: benchmark.py PROGRAM PROJECT PACKAGE TESTS BUGS. It prints one line of JSON for each bug.
docs/changes.md describes the method.
"""

import ast
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest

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
    file: Path
    function: int  # the line of its def
    line: int
    text: str  # replaces the line


def bugs_at(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """Yield an expression, and a wrong one to put in its place."""
    if isinstance(node, ast.Compare):
        other = OTHER_OPERATOR[type(node.ops[0])]()
        yield node, ast.unparse(ast.Compare(node.left, [other, *node.ops[1:]], node.comparators))
    elif isinstance(node, ast.BinOp) and type(node.op) in OTHER_OPERATOR:
        yield node, ast.unparse(ast.BinOp(node.left, OTHER_OPERATOR[type(node.op)](), node.right))
    elif isinstance(node, ast.BoolOp):
        yield node, ast.unparse(ast.BoolOp(OTHER_OPERATOR[type(node.op)](), node.values))
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield node, repr(not node.value if isinstance(node.value, bool) else node.value + 1)
    elif isinstance(node, ast.If):
        yield node.test, f"not ({ast.unparse(node.test)})"
    elif isinstance(node, ast.Return) and node.value and not isinstance(node.value, ast.Constant):
        yield node.value, "None"


def harmless_at(node: ast.AST) -> Iterator[tuple[ast.expr | ast.stmt, str]]:
    """Yield a piece of code, and other code that does the same."""
    if isinstance(node, ast.If):
        yield node.test, f"bool({ast.unparse(node.test)})"
    elif isinstance(node, ast.Return) and node.value:
        yield node, f"outcome = {ast.unparse(node.value)}\n{' ' * node.col_offset}return outcome"
    elif isinstance(node, ast.Assign):
        yield node.value, f"({ast.unparse(node.value)})"


def edits_of(file: Path, text: str, make: Any) -> Iterator[Edit]:
    lines, tree = text.splitlines(), ast.parse(text)
    members = [member for node in tree.body for member in (node.body if isinstance(node, ast.ClassDef) else [node])]
    for function in (member for member in members if isinstance(member, ast.FunctionDef)):
        for node in ast.walk(function):
            for old, new in make(node):
                line = lines[old.lineno - 1]
                changed = line[: old.col_offset] + new + line[old.end_col_offset :]
                if old.lineno == old.end_lineno and line.isascii() and changed != line:
                    yield Edit(file, function.lineno, old.lineno, changed)


class Project:
    def __init__(self, program: str, package: str, tests: str) -> None:
        self.program, self.tests = program, tests
        files = [file for file in sorted(Path(package).rglob("*.py")) if "tests" not in file.parts]
        self.originals = {file: file.read_text(encoding="utf-8") for file in files}

    def edits(self, make: Any) -> list[Edit]:
        return [edit for file, text in self.originals.items() for edit in edits_of(file, text, make)]

    def write(self, edits: list[Edit]) -> None:
        for file, text in self.originals.items():
            lines = text.splitlines(keepends=True)
            for edit in edits:
                if edit.file == file:
                    lines[edit.line - 1] = edit.text + "\n"
            if file.read_text(encoding="utf-8") != "".join(lines):
                file.write_text("".join(lines), encoding="utf-8")
        time.sleep(0.02)

    def run(self, edits: list[Edit]) -> int:
        """Return pytest's exit code. A fork saves importing pytest, and contains a bug that loops for ever."""
        self.write(edits)
        if child := os.fork():
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        resource.setrlimit(resource.RLIMIT_CPU, (6, 6))
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        signal.alarm(60)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(1, 2)
        os._exit(pytest.main(["-q", "-p", "no:cacheprovider", "--maxfail=5", "--junitxml=junit.xml", *self.tests.split()]))

    def failures(self, state: Path) -> list[dict[str, Any]]:
        command = [self.program, "status", "--format", "json", "junit.xml"]
        output = subprocess.check_output(command, env={**os.environ, "XDG_STATE_HOME": str(state)})
        return [test for test in json.loads(output)["tests"] if test["status"] in ("failed", "error")]


def company(bug: Edit, pool: list[Edit], dice: random.Random) -> list[Edit]:
    """Pick three edits in three other functions, the first in the bug's own file if there is one."""
    chosen = [bug]
    for own_file in (True, False, False):
        free = [edit for edit in pool if all(edit[:2] != other[:2] for other in chosen)]
        chosen.append(dice.choice([edit for edit in free if own_file and edit.file == bug.file] or free))
    return chosen[1:]


def main(program: str, folder: str, package: str, tests: str, count: str) -> None:
    os.chdir(folder)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.path.insert(0, folder)
    project, dice = Project(program, package, tests), random.Random(1)
    bugs, pool = project.edits(bugs_at), list({(e.file, e.line): e for e in project.edits(harmless_at)}.values())
    dice.shuffle(bugs)
    with tempfile.TemporaryDirectory() as scratch:
        sys.dont_write_bytecode = True
        if project.run(pool) != 0 or project.run([]) != 0:
            sys.exit("the tests must pass, with all of the harmless edits and with none")
        passed, found = Path(scratch, "passed"), 0
        project.failures(passed)
        for bug in bugs:
            harmless = company(bug, pool, dice)
            if project.run([bug, *harmless]) != pytest.ExitCode.TESTS_FAILED:
                continue
            line = bug.line + sum(edit.text.count("\n") for edit in harmless if edit.file == bug.file and edit.line < bug.line)
            culprit, found = {"file": bug.file.as_posix(), "line": line}, found + 1
            failures = project.failures(shutil.copytree(passed, Path(scratch, str(found))))
            ranks = [test["changes"].index(culprit) + 1 if culprit in test["changes"] else 0 for test in failures]
            print(json.dumps({**culprit, "ranks": ranks, "test": failures[0]["name"], "changes": failures[0]["changes"]}), flush=True)
            if found == int(count):
                break
    project.write([])


if __name__ == "__main__":
    main(*sys.argv[1:])
