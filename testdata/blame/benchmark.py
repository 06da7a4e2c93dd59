"""Run the trials that trials.py made, and count where `changes` ranks each bug. docs/dev/blame.md has the method.

Usage: benchmark.py PROJECT TRIALS PACKAGE TESTS PROGRAM RUNS

One run of pytest is judged twice: from the plugin's log, with the record of what each test ran, and from a JUnit file
alone. The folder RUNS keeps each run, so that another ranking can be tried without pytest.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from edits import Edit
from trials import apply, limit

REPORTS = {"record": [], "no record": ["junit.xml"]}


class Bench:
    """The project is always at one path, as its history is kept by that."""

    def __init__(self, project: str, package: str, tests: str, program: str, runs: str) -> None:
        self.tests, self.program, self.runs = tests.split(), program, Path(runs).resolve()
        self.work = self.runs / "work"
        self.env = {
            **os.environ,
            "PYTHONPATH": str(Path(self.work, "project", package).parent),
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTEST_REPORT_LSP_BINARY": str(self.runs / "witness"),
        }
        # The plugin does not wait for its witness, and the project must not be put back while that reads it.
        self.runs.mkdir(exist_ok=True)
        (self.runs / "witness").write_text(f'#!/bin/sh\n"{program}" "$@"\ntouch "{self.runs}/witnessed"\n')
        (self.runs / "witness").chmod(0o700)
        if not (self.runs / "green").exists():
            shutil.rmtree(self.work, ignore_errors=True)
            shutil.copytree(project, self.work / "project")
            if self.run("green") != 0:
                sys.exit("the tests must pass before any edit")

    def call(self, state: str, *command: str) -> subprocess.CompletedProcess[str]:
        env = {**self.env, "XDG_STATE_HOME": str(self.work / state)}
        folder = self.work / "project"
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)

    def status(self, report: str, *options: str) -> str:
        return self.call(report, self.program, "status", *options, *REPORTS[report]).stdout

    def run(self, name: str) -> int:
        time.sleep(0.05)  # An edit must be older than the run.
        (self.runs / "witnessed").unlink(missing_ok=True)
        if not (child := os.fork()):
            limit(seconds=20)
            # Left beside the log, the JUnit file would be matched with it.
            os._exit(self.call("record", sys.executable, "-m", "pytest", "--junitxml=../x", *self.tests).returncode)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        while code in (0, 1) and not (self.runs / "witnessed").exists():
            time.sleep(0.05)
        if code in (0, 1):
            self.status("record")
            shutil.copy2(self.work / "x", self.work / "project" / "junit.xml")
            self.status("no record")
            (self.work / "project" / "junit.xml").rename(self.work / "x")
        (self.work / "exit").write_text(str(code))
        shutil.copytree(self.work, self.runs / name)
        return code

    def restore(self, name: str) -> None:
        shutil.rmtree(self.work, ignore_errors=True)
        shutil.copytree(self.runs / name, self.work)
        os.chdir(self.work / "project")

    def fails(self, name: str, edits: list[Edit]) -> bool:
        if not (self.runs / name).exists():
            self.restore("green")
            apply({edit.file: Path(edit.file).read_text(encoding="utf-8") for edit in edits}, edits)
            self.run(name)
        self.restore(name)
        return self.exit() == 1

    def exit(self) -> int:
        return int((self.work / "exit").read_text())

    def failures(self, report: str) -> list[dict[str, Any]]:
        if REPORTS[report]:
            (self.work / "x").rename("junit.xml")
        tests = json.loads(self.status(report, "--format", "json"))["tests"]
        return [test for test in tests if test["status"] in ("failed", "error")]

    def score(self, report: str, bugs: list[Edit]) -> dict[str, Any]:
        """Places go by the first failing test, which is the one that a person sees first."""
        lists = [test["changes"] for test in self.failures(report)]
        culprits = {(bug.file, bug.line) for bug in bugs}
        found = [[change for change in changes if (change["file"], change["line"]) in culprits] for changes in lists]
        place = lists[0].index(found[0][0]) + 1 if found[0] else 0
        marks = re.findall(r"(?m)^  (\S+):(\d+) +\d+ tests? began to fail", self.status(report))
        marked = {(file, int(line)) for file, line in marks}
        return {
            "trials": 1,
            "first": place == 1,
            "top three": 1 <= place <= 3,
            "cleared": any(all(change.get("cleared") for change in changes) for changes in found),
            "bugs marked": len(marked & culprits),
            "others marked": len(marked - culprits),
        }


def main(project: str, trials: str, *arguments: str) -> None:
    lines = Path(trials).read_text(encoding="utf-8").splitlines()
    bench = Bench(project, *arguments)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for number, trial in enumerate(map(json.loads, lines)):
        bugs, others = ([Edit(**edit) for edit in trial[part]] for part in ("bugs", "others"))
        # Another edit may hide the bug, or the bug may make a later test loop.
        if bench.fails(str(number), bugs + others):
            for report in REPORTS:
                score = bench.score(report, bugs)
                print(number, report, score, file=sys.stderr)
                totals[f"{'one bug' if len(bugs) == 1 else 'two bugs'}, {report}"].update(score)
    print(json.dumps(totals))


if __name__ == "__main__":
    main(*sys.argv[1:])
