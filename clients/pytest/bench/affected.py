"""Seeds faults in packages, and counts the broken tests that this program and pytest-testmon would each run again.

Usage: affected.py WORK FAULTS PROJECT...
Run it with Python 3.12 or later, with this package and pytest-testmon installed. A PROJECT is the folder of an
unpacked source distribution. What each fault breaks is kept in WORK, so a second run only asks this program again.
"""

from __future__ import annotations

import ast
import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest

PROGRAM = str(Path(sys.executable).with_name("pytest-report-lsp"))
TESTS = {"toolz": "toolz", "voluptuous": "voluptuous/tests/tests.py"}  # the others have theirs in tests/
KINDS = ["function"] * 5 + ["constant", "constant", "decorator", "default", "fixture", "conftest", "data"]
OPPOSITES = {ast.Add: "-", ast.Sub: "+", ast.Mult: "+"}


class Fault(NamedTuple):
    kind: str
    file: str
    start: int  # in bytes
    end: int
    text: str


def faults_in(root: Path, path: Path) -> Iterator[Fault]:
    file, source = path.relative_to(root).as_posix(), path.read_bytes()
    starts = [0]
    for line in source.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))

    def replace(kind: str, node: Any, text: str) -> Fault:
        start, end = starts[node.lineno - 1] + node.col_offset, starts[node.end_lineno - 1] + node.end_col_offset
        return Fault(kind, file, start, end, text)

    def visit(node: Any, kind: str) -> Iterator[Fault]:
        if isinstance(node, ast.FunctionDef):
            is_fixture = any("fixture" in ast.unparse(decorator) for decorator in node.decorator_list)
            if node.name.startswith("test"):
                return
            for decorator in node.decorator_list:
                yield replace("decorator", decorator, "(lambda f: f)")
            for default in filter(None, [*node.args.defaults, *node.args.kw_defaults]):
                yield from visit(default, "default")
            for statement in node.body:
                yield from visit(statement, "fixture" if is_fixture or kind == "fixture" else "function")
            return
        if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            return
        if isinstance(node, ast.Constant) and isinstance(node.value, (int, str, type(None))):
            value: Any = node.value
            wrong = not value if isinstance(value, bool) else 1 if value is None else value + type(value)(1)
            yield replace(kind, node, f"({wrong!r})")
        elif isinstance(node, ast.If):
            yield replace(kind, node.test, f"not ({ast.unparse(node.test)})")
        elif isinstance(node, ast.Return) and node.value:
            yield replace(kind, node.value, "(None)")
        elif isinstance(node, ast.BinOp) and type(node.op) in OPPOSITES:
            left, right = ast.unparse(node.left), ast.unparse(node.right)
            yield replace(kind, node, f"(({left}) {OPPOSITES[type(node.op)]} ({right}))")
        for child in ast.iter_child_nodes(node):
            yield from visit(child, kind)

    yield from visit(ast.parse(source), "conftest" if path.name == "conftest.py" else "constant")


def seed(root: Path) -> Iterator[Fault]:
    """Each kind in turn, and within a kind at random."""
    by_kind = defaultdict(list)
    for path in sorted(root.rglob("*")):
        parts = path.relative_to(root).parts
        if len(parts) < 2 or {"docs", "doc", "examples", "bench", "benchmark", "__pycache__"} & {*parts}:
            continue
        if path.suffix == ".py":
            for fault in faults_in(root, path):
                by_kind[fault.kind].append(fault)
        elif "tests" in parts and path.suffix in (".sql", ".txt", ".json") and path.stat().st_size:
            middle = path.read_bytes().rfind(b"\n", 0, path.stat().st_size // 2) + 1
            by_kind["data"].append(Fault("data", "/".join(parts), middle, middle, "x;\n"))
    for faults in by_kind.values():
        random.Random(1).shuffle(faults)
    while any(by_kind.values()):
        yield from (by_kind[kind].pop() for kind in KINDS if by_kind[kind])


@contextlib.contextmanager
def applied(root: Path, fault: Fault) -> Iterator[None]:
    path = root / fault.file
    source = path.read_bytes()

    def write(content: bytes) -> None:
        path.write_bytes(content)
        for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
            compiled.unlink()  # Python goes by the size and the second.

    write(source[: fault.start] + fault.text.encode() + source[fault.end :])
    try:
        yield
    finally:
        write(source)


class Outcomes:
    """A pytest plugin that lists the chosen tests, and those that pass."""

    def __init__(self) -> None:
        self.chosen: list[str] = []
        self.passed: set[str] = set()
        self.loops = 0
        signal.signal(signal.SIGVTALRM, self.interrupt)
        signal.setitimer(signal.ITIMER_VIRTUAL, 10)

    def interrupt(self, *_: object) -> None:
        self.loops += 1
        if self.loops > 2:
            os._exit(1)
        pytest.fail("an endless loop")

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.chosen = [item.nodeid for item in session.items]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 3)
        if report.failed:
            self.passed.discard(report.nodeid)
        elif report.passed and report.when == "call" and not hasattr(report, "wasxfail"):
            self.passed.add(report.nodeid)


def arguments(root: Path) -> list[str]:
    return ["-q", "--tb=no", "--continue-on-collection-errors", TESTS.get(root.name.partition("-")[0], "tests")]


def forked_pytest(root: Path, *options: str) -> tuple[set[str], set[str]] | None:
    """Gives the chosen tests and those that passed, or nothing if the run never ends. A fork has pytest imported."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (1 << 31, 1 << 31))
        os.chdir(root)
        sys.dont_write_bytecode = False
        sys.path[:1] = [str(root), str(root / "src")]
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        outcomes = Outcomes()
        with contextlib.suppress(BaseException), open(writing, "w") as pipe:
            pytest.main([*arguments(root), *options], plugins=[outcomes])
            json.dump([outcomes.chosen, list(outcomes.passed)], pipe)
        os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return tuple(map(set, json.loads(answer))) if answer else None  # type: ignore[return-value]


def fresh_copy(project: Path, folder: Path) -> Path:
    shutil.rmtree(folder / project.name, ignore_errors=True)
    return Path(shutil.copytree(project, folder / project.name))


def trials(project: Path, work: Path) -> Iterator[dict[str, Any]]:
    """Each fault, with the tests that it breaks and those that pytest-testmon chooses."""
    kept = work / f"{project.name}.jsonl"
    done = [json.loads(line) for line in kept.read_text().splitlines()] if kept.exists() else []
    yield from done
    root, testmon = fresh_copy(project, work / "truth"), ("-p", "testmon.pytest_testmon", "--testmon-forceselect")
    faults, baseline = list(seed(root))[len(done) :], forked_pytest(root)
    assert baseline and forked_pytest(root, *testmon, "--testmon")
    database = {path: path.read_bytes() for path in root.glob(".testmondata*")}
    for fault in faults:
        with applied(root, fault):
            now = forked_pytest(root)
            choice = now and forked_pytest(root, *testmon, "--testmon", "--testmon-nocollect", "--collect-only")
        for path in root.glob(".testmondata*"):
            path.unlink()
        for path, content in database.items():
            path.write_bytes(content)
        trial: dict[str, Any] = {"fault": fault}
        if now and choice:
            # A test that can no longer be collected counts as chosen: its file's error would be shown.
            chosen = choice[0] | (baseline[0] - now[0])
            trial.update(broken=sorted(baseline[1] - now[1]), testmon=sorted(chosen), tests=len(baseline[0]))
        with kept.open("a") as file:
            print(json.dumps(trial), file=file)
        yield trial


def outdated(root: Path) -> set[str]:
    status = subprocess.run([PROGRAM, "status", "--all", "--format=json"], cwd=root, capture_output=True, check=False)
    tests = [test for test in json.loads(status.stdout)["tests"] if test["outdated"]]
    return {"::".join(filter(None, (test["suite"], test.get("class"), test["name"]))) for test in tests}


def measure(project: Path, work: Path, totals: defaultdict[str, Counter[str]]) -> Iterator[None]:
    root = fresh_copy(project, work / "ours")
    environment = {**os.environ, "PYTHONPATH": str(root / "src")}
    command = [sys.executable, "-m", "pytest", *arguments(root)]
    subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False)
    while not any(str(root) in note.read_text() for note in work.glob("state/**/*.runs/1*.json")):
        time.sleep(0.1)  # for the witness
    for trial in trials(project, work):
        if "broken" not in trial:
            continue
        fault, broken = Fault(*trial["fault"]), set(trial["broken"])
        with applied(root, fault):
            choices = {"ours": outdated(root), "testmon": set(trial["testmon"])}
        counts = Counter(faults=1, breaking=int(bool(broken)), broken=len(broken), tests=trial["tests"])
        for tool, chosen in choices.items():
            counts[f"{tool} caught"], counts[f"{tool} chosen"] = len(broken & chosen), len(chosen)
            counts[f"{tool} missed"] = int(not broken <= chosen)
        if missed := broken - choices["ours"]:
            print("missed", project.name, fault, sorted(missed)[:3], flush=True)
        for group in (project.name, fault.kind, "all"):
            totals[group].update(counts)
        yield


def main(work: Path, count: int, projects: list[Path]) -> None:
    shutil.rmtree(work / "state", ignore_errors=True)
    os.environ["XDG_STATE_HOME"] = str(work / "state")
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    running = [measure(project, work, totals) for project in projects]
    with contextlib.suppress(KeyboardInterrupt):
        while running and totals["all"]["faults"] < count:
            running = [steps for steps in running if next(steps, "done") != "done"]
    for group, n in sorted(totals.items()):
        print(f"{group}: {n['faults']} faults, of which {n['breaking']} broke {n['broken']} tests")
        for tool in ("ours", "testmon"):
            caught, chosen = n[f"{tool} caught"] / max(n["broken"], 1), n[f"{tool} chosen"] / max(n["tests"], 1)
            print(f"  {tool}: {caught:.2%} caught, {chosen:.1%} chosen, a miss in {n[f'{tool} missed']} faults")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), [Path(folder).resolve() for folder in sys.argv[3:]])
