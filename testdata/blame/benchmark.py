"""Put one-line bugs into a package, each among three harmless edits, and see where `changes` ranks them.

`benchmark.py record PROJECT TRIALS PACKAGE TESTS COUNT KIND` runs pytest, and keeps each trial's edits and report in the
file TRIALS. KIND is `bug` or `slip`.
`benchmark.py rank PROJECT TRIALS PROGRAM` replays them without pytest, and prints one line of JSON for each bug.
docs/changes.md describes the method.
"""

import importlib.util
import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pytest
from edits import Edit, edits_of

REPORT = Path("junit.xml")
TRIED_OF_EACH_KIND = 5


def write(texts: dict[str, str]) -> None:
    for file, text in texts.items():
        if Path(file).read_text(encoding="utf-8") != text:
            Path(file).write_text(text, encoding="utf-8")
            Path(importlib.util.cache_from_source(file)).unlink(missing_ok=True)
    time.sleep(0.02)


class Project:
    def __init__(self, package: str, tests: str) -> None:
        files = [
            file
            for file in sorted(Path(package).rglob("*.py"))
            if "tests" not in file.parts
        ]
        self.tests, self.originals = (
            tests,
            {file.as_posix(): file.read_text(encoding="utf-8") for file in files},
        )

    def edited(self, edits: list[Edit]) -> dict[str, str]:
        texts = {}
        for file in {edit.file for edit in edits}:
            changed = {
                number: line
                for edit in edits
                if edit.file == file
                for number, line in edit.lines.items()
            }
            texts[file] = "".join(
                changed.get(number, line) + "\n"
                for number, line in enumerate(self.originals[file].splitlines(), 1)
            )
        return texts

    def run(self, edits: list[Edit], *options: str) -> int:
        """Return pytest's exit code. A fork saves importing pytest, and contains a bug that loops for ever."""
        write(self.originals | self.edited(edits))
        if child := os.fork():
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        sys.dont_write_bytecode = bool(
            edits
        )  # Python cannot tell two edits of one size in one second apart.
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        signal.alarm(120)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(1, 2)
        os._exit(
            pytest.main(
                [
                    "-q",
                    "-p",
                    "no:cacheprovider",
                    f"--junitxml={REPORT}",
                    *options,
                    *self.tests.split(),
                ]
            )
        )

    def harmless(self, edits: list[Edit]) -> list[Edit]:
        """Keep those that leave the tests passing, by halving any group that does not."""
        if not edits or self.run(edits, "-x", "--tb=no") == 0:
            return edits
        half = len(edits) // 2
        return self.harmless(edits[:half]) + self.harmless(edits[half:]) if half else []


def apart(edit: Edit, others: list[Edit]) -> bool:
    return all(
        (edit.file, edit.function) != (other.file, other.function) for other in others
    )


def company(bug: Edit, pool: list[Edit], dice: random.Random) -> list[Edit]:
    """Pick three edits in three other functions, the first in the bug's own file if there is one."""
    chosen = [bug]
    for own_file in (True, False, False):
        free = [edit for edit in pool if apart(edit, chosen)]
        chosen.append(
            dice.choice(
                [edit for edit in free if own_file and edit.file == bug.file] or free
            )
        )
    return chosen[1:]


def record(trials: str, package: str, tests: str, count: str, kind: str) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.path.insert(0, os.getcwd())
    project, dice = Project(package, tests), random.Random(1)
    edits = [
        edit
        for file, text in project.originals.items()
        for edit in edits_of(file, text)
    ]
    dice.shuffle(edits)
    pool: list[Edit] = []
    for edit in edits:
        if (
            edit.kind not in ("bug", "slip")
            and sum(other.kind == edit.kind for other in pool) < TRIED_OF_EACH_KIND
            and apart(edit, pool)
        ):
            pool.append(edit)
    if project.run([]) != 0:
        sys.exit("the tests must pass before any edit")
    with open(trials, "w", encoding="utf-8") as out:
        print(
            json.dumps(
                {
                    "texts": project.originals,
                    "report": REPORT.read_text(encoding="utf-8"),
                }
            ),
            file=out,
            flush=True,
        )
        # Tests notice constants and messages most often, and halving is quickest with those side by side.
        pool, found = (
            project.harmless(
                sorted(
                    pool,
                    key=lambda edit: (
                        edit.kind == "constant",
                        edit.kind == "message",
                        edit.kind,
                    ),
                )
            ),
            0,
        )
        for bug in (edit for edit in edits if edit.kind == kind):
            harmless, (line,) = company(bug, pool, dice), bug.lines
            if project.run([bug, *harmless]) != pytest.ExitCode.TESTS_FAILED:
                continue
            beside = {
                number: text
                for edit in harmless
                if edit.file == bug.file
                for number, text in edit.lines.items()
            }
            culprit = {
                "file": bug.file,
                "line": line
                + sum(
                    text.count("\n") for number, text in beside.items() if number < line
                ),
            }
            trial = {
                "culprit": culprit,
                "kinds": [edit.kind for edit in harmless],
                "texts": project.edited([bug, *harmless]),
            }
            print(
                json.dumps({**trial, "report": REPORT.read_text(encoding="utf-8")}),
                file=out,
                flush=True,
            )
            if (found := found + 1) == int(count):
                break
    write(project.originals)


def rank(trials: str, program: str) -> None:
    green, *reds = map(
        json.loads, Path(trials).read_text(encoding="utf-8").splitlines()
    )

    def failures(trial: dict[str, Any], state: Path) -> list[dict[str, Any]]:
        write(green["texts"] | trial["texts"])
        now = f'time="0.001" timestamp="{datetime.now(UTC).isoformat()}"'
        REPORT.write_text(
            re.sub(r'time="[^"]*" timestamp="[^"]*"', now, trial["report"], count=1),
            encoding="utf-8",
        )
        output = subprocess.check_output(
            [program, "status", "--format", "json", REPORT],
            env={**os.environ, "XDG_STATE_HOME": str(state)},
        )
        return [
            test
            for test in json.loads(output)["tests"]
            if test["status"] in ("failed", "error")
        ]

    with tempfile.TemporaryDirectory() as scratch:
        failures(green, Path(scratch, "green"))
        for number, trial in enumerate(reds):
            tests, culprit = (
                failures(
                    trial,
                    shutil.copytree(Path(scratch, "green"), Path(scratch, str(number))),
                ),
                trial["culprit"],
            )
            ranks = [
                test["changes"].index(culprit) + 1 if culprit in test["changes"] else 0
                for test in tests
            ]
            print(
                json.dumps(
                    {
                        **culprit,
                        "kinds": trial["kinds"],
                        "changes": tests[0]["changes"],
                        "ranks": ranks,
                    }
                ),
                flush=True,
            )
    write(green["texts"])


if __name__ == "__main__":
    _, step, folder, *arguments = sys.argv
    os.chdir(folder)
    (record if step == "record" else rank)(*arguments)
