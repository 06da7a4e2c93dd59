"""Prints the CPU time that the plugin adds to a run, beside what pytest-testmon adds. It needs Linux.

Usage: recording.py ROUNDS [FOLDER PYTEST_ARGUMENT...]
Run it with a Python that has this package, pytest-testmon and pytest-cov. With no folder, it takes 5,000 empty tests.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import orphans

PLUGIN, TESTMON = ["-p", "pytest_report_lsp.plugin"], ["-p", "testmon.pytest_testmon", "--testmon-noselect"]
# pytest-testmon refuses to run beside branch coverage, which a project may ask for.
COVERAGE = ["-p", "pytest_cov.plugin", "--cov=.", "--cov-report=", f"--cov-config={os.devnull}"]


def cpu_seconds(folder: str, options: list[str]) -> tuple[float, float]:
    """That of pytest, and that of the witness, which runs in the background."""
    command = [sys.executable, "-m", "pytest", "-q", *options]
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0, command
    return sum(usage[:2]), orphans.wait()


def compare(rounds: int, folder: str, common: list[str]) -> None:
    variants = [common, [*PLUGIN, *common], [*TESTMON, *common]]
    for options in variants:
        cpu_seconds(folder, options)  # compiles the tests, and fills the stores
    samples = [[cpu_seconds(folder, options) for options in variants] for _ in range(rounds)]
    plain = statistics.median(none[0] for none, _, _ in samples)
    ours = statistics.median(plugin[0] - none[0] for none, plugin, _ in samples)
    witness = statistics.median(plugin[1] for _, plugin, _ in samples)
    theirs = statistics.median(testmon[0] - none[0] for none, _, testmon in samples)
    print(
        f"{'with pytest-cov' if '--cov=.' in common else 'plain'}: {plain:.2f} s; testmon {theirs / plain:+.0%}; "
        f"plugin {ours / plain:+.0%} ({ours / theirs:.2f} of testmon's); "
        f"with its witness {(ours + witness) / plain:+.0%} ({(ours + witness) / theirs:.2f})",
        flush=True,
    )


with tempfile.TemporaryDirectory() as scratch:
    orphans.adopt()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", XDG_STATE_HOME=f"{scratch}/state")
    project = sys.argv[2] if sys.argv[2:] else f"{scratch}/project"
    if not sys.argv[2:]:
        os.mkdir(project)
        for file in range(50):
            Path(project, f"test_{file}.py").write_text("".join(f"def test_{i}(): pass\n" for i in range(100)))
    for coverage in ([], COVERAGE):
        compare(int(sys.argv[1]), project, [*coverage, *sys.argv[3:]])
