"""Prints what the plugin costs. Run it with a Python that has the package installed.

`cost.py tests [PAIRS]` compares CPU time with and without the plugin, on 5,000 empty tests.
`cost.py files [PAIRS]` compares wall time with and without the witness, on 100 tests among 15,000 files.
"""

from __future__ import annotations

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def run(folder: Path, *options: str, **environment: str) -> tuple[float, float]:
    """Gives the seconds of CPU time and of wall time."""
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    command = [sys.executable, "-m", "pytest", "-q", *options]
    subprocess.run(command, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, time.perf_counter() - start


def write_tests(project: Path, files: int) -> None:
    (project / "tests").mkdir(parents=True)
    (project / "pytest.ini").write_text("[pytest]\ntestpaths = tests\n")
    for file in range(files):
        (project / f"tests/test_{file}.py").write_text("".join(f"def test_{i}(): pass\n" for i in range(100)))


def cost_of_tests(project: Path, pairs: int) -> None:
    write_tests(project, 50)
    run(project)  # compiles the tests
    costs = []
    for _ in range(pairs):
        off, on = run(project, "-p", "no:report-lsp")[0], run(project)[0]
        costs.append(on / off - 1)
    print(f"median {statistics.median(costs):+.1%}, from {min(costs):+.1%} to {max(costs):+.1%}")


def cost_of_files(project: Path, pairs: int) -> None:
    write_tests(project, 1)
    for file in range(15_000):
        (project / f"src/part_{file // 50}").mkdir(parents=True, exist_ok=True)
        (project / f"src/part_{file // 50}/m_{file}.py").write_text(f"def f_{file}():\n    return {file}\n" * 40)
    for git in ("init", "-q"), ("add", "."):
        subprocess.run(["git", *git], cwd=project, check=True)
    costs, delays = [], []
    for count in range(1, pairs + 2):
        off = run(project, PYTEST_REPORT_LSP_BINARY=os.devnull)[1]
        start, on = time.perf_counter(), run(project)[1]
        # The witness must end before the next run, or it would slow the run without one.
        while len(list(Path(os.environ["XDG_STATE_HOME"]).rglob("[0-9]*-*.json"))) < count:
            time.sleep(0.01)
        delays.append(1000 * (time.perf_counter() - start - on))
        costs.append(1000 * (on - off))
        time.sleep(0.5)
    costs, delays = costs[1:], delays[1:]  # the first run reads every file
    print(f"median {statistics.median(costs):+.0f} ms, from {min(costs):+.0f} to {max(costs):+.0f}")
    print(f"the note came a median of {statistics.median(delays):.0f} ms after pytest's end")


with tempfile.TemporaryDirectory() as scratch:
    os.environ["XDG_STATE_HOME"] = os.path.join(scratch, "state")
    benchmark = {"tests": cost_of_tests, "files": cost_of_files}[sys.argv[1]]
    benchmark(Path(scratch, "project"), int(sys.argv[2]) if sys.argv[2:] else 20)
