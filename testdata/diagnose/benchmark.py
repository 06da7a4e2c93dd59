"""Measure `diagnose` with real pytest. docs/dev/diagnose.md has the method.

Usage: benchmark.py edits LAYOUT PROJECT TRIALS PACKAGE TESTS FIRST:END:STEP
       benchmark.py order [SCENARIO...]

Run it with a Python that has pytest and the plugin. `order` also needs detect-test-pollution, pytest-randomly and
pytest-xdist. LAYOUT is flat, src or editable, and TRIALS is a file that ../blame/trials.py made.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("PYTEST_REPORT_LSP_BINARY", "pytest-report-lsp")


def call(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def pytest(*args: str) -> int:
    """Returns once the run is witnessed. A bug that loops for ever is ended."""

    def notes() -> int:
        return len(list(Path(os.environ["XDG_STATE_HOME"]).rglob("1???????????????-*.json")))

    before = notes()
    time.sleep(0.05)  # An edit must be older than the run.
    code = call("sh", "-c", 'ulimit -t 40; "$@"', "sh",
                sys.executable, "-m", "pytest", *args).returncode  # fmt: skip
    while notes() == before:
        time.sleep(0.05)
    return code


def timed(*command: str) -> tuple[str, float, float]:
    """The output, and the seconds by the clock and of the processor."""
    began, used = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = call(*command)
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    return done.stdout or done.stderr, round(time.monotonic() - began, 1), round(spent, 1)


def diagnose(test: str) -> dict[str, Any]:
    def files() -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = files()
    output, seconds, cpu = timed(PROGRAM, "diagnose", test, "--format=json")
    assert files() == before and not list(Path(tempfile.gettempdir()).glob("pytest-report-lsp-diagnose-*"))
    found = json.loads(output) if output.startswith("{") else {"finding": output, "changes": [], "runs": 0}
    return {**found, "seconds": seconds, "cpu": cpu}


def edits(layout: str, project: str, trials: str, package: str, tests: str, chosen: str) -> None:
    def placed(path: str) -> str:
        return f"src/{path}" if layout != "flat" and Path(path).is_relative_to(package) else path

    shutil.copytree(project, ".", dirs_exist_ok=True)
    if layout != "flat":
        os.renames(package, placed(package))
    if layout == "src":
        os.environ["PYTHONPATH"] = str(Path("src").resolve())
    pip = [sys.executable, "-m", "pip", "-q"]
    if layout == "editable":
        Path("setup.py").unlink(missing_ok=True)
        Path("setup.cfg").unlink(missing_ok=True)
        Path("pyproject.toml").write_text('[project]\nname = "patient"\nversion = "1"\n')
        subprocess.run([*pip, "install", "-e", "."], check=True)
    assert pytest(placed(tests)) == 0
    call(PROGRAM, "status")
    shutil.copytree("..", green := tempfile.mkdtemp(), dirs_exist_ok=True, ignore=shutil.ignore_patterns("tmp"))
    tally, runs = Counter[str](), []
    for line in Path(trials).read_text(encoding="utf-8").splitlines()[slice(*map(int, chosen.split(":")))]:
        shutil.rmtree("../state")
        shutil.rmtree(".pytest_cache")
        shutil.copytree(green, "..", dirs_exist_ok=True)
        trial = json.loads(line)
        for edit in trial["bugs"] + trial["others"]:
            file = Path(placed(edit["file"]))
            lines = file.read_text(encoding="utf-8").split("\n")
            lines[edit["line"] - 1] = edit["text"]
            file.write_text("\n".join(lines), encoding="utf-8")
        if pytest(placed(tests)) != 1:
            continue  # Another edit hides the bug, or the bug makes a test loop.
        test = json.loads(call(PROGRAM, "status", "--format=json").stdout)["tests"][0]
        found = diagnose("::".join(filter(None, (test["file"], test["class"], test["name"]))))
        # Edits on lines that touch are one hunk, so the bug is looked for in its text.
        blamed = [
            any(c["file"] == placed(bug["file"]) and f"+{bug['text']}\n" in c.get("diff", "") for bug in trial["bugs"])
            for c in found["changes"]
        ]
        verdict = "exact" if blamed == [True] else "none" if found["finding"] == "unknown" else "wrong"
        tally[verdict] += 1
        runs.append(found["runs"])
        print(verdict, found["runs"], found["seconds"], found["cpu"], "" if verdict == "exact" else (found, trial))
    print(layout, package, dict(tally), "median runs", statistics.median(runs))
    if layout == "editable":
        subprocess.run([*pip, "uninstall", "-y", "patient"], check=True)


VICTIM = 900
CHECK = "assert not (config.get('a') and config.get('b', True))"
# What some tests do, by their number; what the victim checks; pytest's options; and which tests are to be named.
SCENARIOS: dict[str, tuple[dict[int, str], str, str, list[int]]] = {
    **{f"function-{n}": ({n: "config.put('a', 1)"}, CHECK, "", [n]) for n in (137, 468, 802)},
    **{
        f"environment-{n}": ({n: "os.environ['A'] = '1'"}, "assert 'A' not in os.environ", "", [n])
        for n in (137, 468, 802)
    },
    "two": ({137: "os.environ['A'] = '1'", 615: "os.environ['B'] = '1'"},
            "assert not ('A' in os.environ and 'B' in os.environ)", "", [137, 615]),
    "needs": ({468: "config.put('a', 1)"}, "assert config.get('a')", "", [468]),
    "import": ({}, "assert 'AT_IMPORT' not in os.environ", "", []),
    "randomly": ({468: "os.environ['A'] = '1'"}, "assert 'A' not in os.environ", "-p randomly", [468]),
    "xdist": ({n: "os.environ['A'] = '1'" for n in (468, 768)}, "assert 'A' not in os.environ", "-n 2", [468, 768]),
}  # fmt: skip


def node(number: int) -> str:
    return f"tests/test_{number // 20:02}.py::test_{number}"


def order(name: str) -> None:
    """1,000 tests of 10 ms each, in 50 files. One in ten reads the settings that the victim reads."""
    deeds, check, options, culprits = SCENARIOS[name]
    Path("tests").mkdir()
    Path("pytest.ini").write_text("[pytest]\npythonpath = .\n")
    Path("config.py").write_text(
        "values = {}\n\n\ndef put(key, value):\n    values[key] = value\n\n\n"
        "def get(key, default=None):\n    return values.get(key, default)\n"
    )
    for number in range(1000):
        with open(node(number).partition("::")[0], "a", encoding="utf-8") as file:
            if number % 20 == 0:
                file.write("import os\nimport time\n\nimport config\n")
            if number == 960:
                file.write("os.environ['AT_IMPORT'] = '1'\n")
            body = check if number == VICTIM else deeds.get(number, "config.get('c')" if number % 10 == 3 else "pass")
            file.write(f"\n\ndef test_{number}():\n    time.sleep(0.01)\n    {body}\n")
    os.environ["PYTEST_ADDOPTS"] = " ".join(f"-p no:{plugin}" for plugin, flag in
                                            (("randomly", "-p"), ("xdist", "-n")) if flag not in options)  # fmt: skip
    if name == "needs":
        pytest()
    args = [node(VICTIM)] if name == "needs" else options.split() if name == "xdist" else []
    while pytest(*args) == 0:
        pass  # Under randomly and xdist, not every run fails.
    found = diagnose(node(VICTIM))
    want = ["tests/test_48.py"] if name == "import" else [*map(node, culprits)]
    right = found["finding"] == "order" and found["tests"] in ([[one] for one in want] if name == "xdist" else [want])
    print(name, "right" if right else found, {key: found[key] for key in ("runs", "seconds", "cpu")}, end=" ")
    if name.startswith(("function", "environment")):
        os.environ["PYTEST_ADDOPTS"] += " -p no:report-lsp"
        tool = str(Path(sys.executable).with_name("detect-test-pollution"))
        output, seconds, cpu = timed(tool, "--failing-test", node(VICTIM), "--tests", "tests")
        print("detect-test-pollution", want[0] in output, seconds, cpu, f"{seconds / found['seconds']:.1f}x", end="")
    print()


def in_new_project(work: Any, *args: str) -> None:
    with tempfile.TemporaryDirectory() as top:
        for name in ("project", "tmp"):
            Path(top, name).mkdir()
        os.chdir(Path(top, "project"))
        os.environ.update(XDG_STATE_HOME=f"{top}/state", TMPDIR=f"{top}/tmp", PYTHONDONTWRITEBYTECODE="")
        outer, tempfile.tempdir = tempfile.tempdir, f"{top}/tmp"
        work(*args)
        tempfile.tempdir = outer


if __name__ == "__main__":
    if sys.argv[1] == "edits":
        in_new_project(edits, *sys.argv[2:])
    else:
        for scenario in sys.argv[2:] or SCENARIOS:
            in_new_project(order, scenario)
