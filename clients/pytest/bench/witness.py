"""Prints the wall time that the plugin and its witness add to a short run, in a checkout that they have seen before.

Usage: witness.py FILES ROUNDS
Run it with a Python that has this package. It needs Linux.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import orphans


def seconds(folder: Path, *options: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "pytest", "tests", *options], cwd=folder, capture_output=True, check=True)
    took = time.perf_counter() - start
    orphans.wait()
    return took


with tempfile.TemporaryDirectory() as scratch:
    orphans.adopt()
    os.environ.update(XDG_STATE_HOME=f"{scratch}/state", PYTHONDONTWRITEBYTECODE="")
    project, (files, rounds) = Path(scratch, "project"), map(int, sys.argv[1:])
    for number in range(files):
        path = project / "src" / f"package_{number // 30}" / f"module_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"def function_{number}_{i}():\n    return {i}\n" for i in range(40)))
    (project / "tests").mkdir()
    (project / "tests/test_all.py").write_text("".join(f"def test_{i}(): pass\n" for i in range(100)))
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    subprocess.run(["git", "add", "."], cwd=project, check=True)
    pairs = [(seconds(project, "-p", "no:report-lsp"), seconds(project)) for _ in range(rounds + 2)][2:]
    plain, added = statistics.median(a for a, _ in pairs), statistics.median(b - a for a, b in pairs)
    print(f"{plain * 1000:.0f} ms without the plugin, and {added * 1000:+.0f} ms with it")
