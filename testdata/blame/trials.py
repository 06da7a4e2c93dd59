"""Make trials for a package: a bug or two among ten edits that change behaviour and that its tests do not notice.

Usage: trials.py PROJECT TRIALS PACKAGE TESTS COUNT

PACKAGE is the folder to edit and TESTS are pytest's arguments, both relative to PROJECT. Each line of the file TRIALS is
{"bugs": [edit], "others": [edit]}. COUNT trials have one bug, and a third as many have two. PROJECT is left as it was.
"""

import importlib.util
import json
import os
import random
import resource
import signal
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from operator import attrgetter
from pathlib import Path
from types import FrameType
from typing import Any

import pytest
from edits import Edit, edits_of

# Where the ten other edits are. Left to chance, most would be in code that no test runs, and easy to clear.
COMPANY = {"run": 6, "not run": 3, "module": 1}
POOL = 4  # times as many are found, to draw from


def sources(project: Path, package: str) -> dict[str, str]:
    files = (file.relative_to(project) for file in sorted((project / package).rglob("*.py")))
    return {file.as_posix(): (project / file).read_text(encoding="utf-8") for file in files if "tests" not in file.parts}


def apply(originals: dict[str, str], edits: Iterable[Edit]) -> None:
    """Leave the files with just these edits."""
    lines = {file: text.split("\n") for file, text in originals.items()}
    for edit in edits:
        lines[edit.file][edit.line - 1] = edit.text
    for file, parts in lines.items():
        if Path(file).read_text(encoding="utf-8") != "\n".join(parts):
            Path(file).write_text("\n".join(parts), encoding="utf-8")
            Path(importlib.util.cache_from_source(file)).unlink(missing_ok=True)


def limit(seconds: int) -> None:
    """Contain a bug that loops for ever."""
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    signal.alarm(600)


class Tracer:
    """A pytest plugin that writes down which tests run each line."""

    def __init__(self, files: Iterable[str], out: Path) -> None:
        self.files, self.out = {os.path.abspath(file): file for file in files}, out
        self.tests: dict[str, set[str]] = defaultdict(set)

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        if file := self.files.get(frame.f_code.co_filename):
            self.tests[f"{file}:{frame.f_lineno}"].add(self.test)
            return self.trace

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self.test = item.nodeid
        sys.settrace(self.trace)

    def pytest_sessionfinish(self) -> None:
        sys.settrace(None)
        self.out.write_text(json.dumps({line: sorted(tests) for line, tests in self.tests.items()}))


class Only:
    """A pytest plugin that runs only some tests."""

    def __init__(self, tests: list[str]) -> None:
        self.tests = set(tests)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if item.nodeid in self.tests]


class Project:
    def __init__(self, package: str, tests: str) -> None:
        self.tests, self.originals = tests.split(), sources(Path(), package)
        out = Path("lines.json")
        if self.run([], self.tests, Tracer(self.originals, out)) != 0:
            sys.exit("the tests must pass before any edit")
        self.ran: dict[str, list[str]] = json.loads(out.read_text())
        out.unlink()

    def run(self, edits: list[Edit], arguments: list[str], *plugins: object) -> int:
        """Return pytest's exit code. A fork saves importing pytest."""
        apply(self.originals, edits)
        if child := os.fork():
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        sys.dont_write_bytecode = bool(edits)
        if edits:
            limit(seconds=6)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(1, 2)
        os._exit(pytest.main(["-qx", "--tb=no", "-p", "no:cacheprovider", *arguments], list(plugins)))

    def place(self, edit: Edit) -> str:
        return "module" if not edit.in_function else "run" if f"{edit.file}:{edit.line}" in self.ran else "not run"

    def try_out(self, edit: Edit) -> int:
        """Run the tests that can notice an edit."""
        match self.place(edit):
            case "run":
                tests = self.ran[f"{edit.file}:{edit.line}"]
                return self.run([edit], sorted({test.split("::")[0] for test in tests}), Only(tests))
            case "module":
                return self.run([edit], self.tests)
        return 0


def mixed(edits: list[Edit], key: Any) -> Iterator[Edit]:
    """Take one of each group in turn, so that no big table of strings is most of the sample."""
    groups = defaultdict(list)
    for edit in edits:
        groups[key(edit)].append(edit)
    return (edit for edit in chain(*zip_longest(*groups.values())) if edit)


def sort_out(project: Project, dice: random.Random, count: int) -> tuple[list[Edit], dict[str, list[Edit]]]:
    """Return bugs, a tenth of them outside functions, and the edits that no test notices by their place."""
    edits = [edit for file, text in project.originals.items() for edit in edits_of(file, text)]
    dice.shuffle(edits)
    bugs, unnoticed = [], defaultdict(list)
    for place, wanted in (("run", count - count // 10), ("module", count // 10), ("not run", 0)):
        here, noticed = [edit for edit in edits if project.place(edit) == place], []
        for edit in islice(mixed(here, attrgetter("file" if place == "module" else "kind")), 300):
            if len(noticed) >= wanted and len(unnoticed[place]) >= POOL * COMPANY[place]:
                break
            if (status := project.try_out(edit)) == 0:
                unnoticed[place].append(edit)
            elif status == pytest.ExitCode.TESTS_FAILED:
                noticed.append(edit)
        print(f"{place}: {len(noticed)} noticed, {len(unnoticed[place])} not", file=sys.stderr)
        bugs += noticed[:wanted]
    dice.shuffle(bugs)
    return bugs, unnoticed


def apart(edit: Edit, others: list[Edit]) -> bool:
    """Edits of neighbouring lines would be one hunk."""
    return all(edit.file != other.file or abs(edit.line - other.line) > 1 for other in others)


def company(bugs: list[Edit], unnoticed: dict[str, list[Edit]], dice: random.Random) -> list[Edit]:
    """Pick ten edits. Work is seldom spread evenly, so every other one is in the bug's file if it can be."""
    chosen: list[Edit] = []
    for number, place in enumerate(place for place, count in COMPANY.items() for _ in range(count)):
        free = [edit for edit in unnoticed[place] if apart(edit, bugs + chosen)]
        free = free or [edit for edit in chain(*unnoticed.values()) if apart(edit, bugs + chosen)]
        chosen.append(dice.choice([edit for edit in free if number % 2 == 0 and edit.file == bugs[0].file] or free))
    return chosen


def main(folder: str, trials: str, package: str, tests: str, count: str) -> None:
    with open(trials, "w", encoding="utf-8") as out:
        os.chdir(folder)
        sys.path.insert(0, os.path.abspath(os.path.dirname(package)))
        os.environ |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": sys.path[0]}
        project, dice = Project(package, tests), random.Random(1)
        try:
            bugs, unnoticed = sort_out(project, dice, int(count))
            pairs = [[a, b] for a, b in zip(bugs[::2], bugs[1::2]) if apart(a, [b])]
            for some in [[bug] for bug in bugs] + pairs[: int(count) // 3]:
                draws = (company(some, unnoticed, dice) for _ in range(5))
                if others := next((draw for draw in draws if project.run(draw, project.tests) == 0), None):
                    trial = {"bugs": [bug._asdict() for bug in some], "others": [edit._asdict() for edit in others]}
                    print(json.dumps(trial), file=out, flush=True)
        finally:
            apply(project.originals, [])


if __name__ == "__main__":
    main(*sys.argv[1:])
