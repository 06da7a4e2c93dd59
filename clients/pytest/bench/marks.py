"""Times the way from a save to the outdated tests in an editor, and gives the size of the record.

Usage: marks.py WORK TESTS
Run it with Python 3.12 or later, with this package installed. The project and its one run are kept in WORK.
"""

from __future__ import annotations

import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import IO, Any

PROGRAM = str(Path(sys.executable).with_name("pytest-report-lsp"))
SAVES = 11


def write_project(root: Path, tests: int) -> None:
    """Each file of 200 tests has a module of 20 functions. A test runs 41 of those, and no two run the same."""
    modules, choice = tests // 200, random.Random(1)
    (root / "shop").mkdir(parents=True)
    (root / "pytest.ini").write_text("[pytest]\npythonpath = .\n")
    (root / "shop/__init__.py").touch()
    for m in range(modules):
        functions = "".join(f"def f{i}():\n    return 1\n\n\n" for i in range(20))
        (root / f"shop/m{m}.py").write_text(f"{functions}ALL = [{', '.join(f'f{i}' for i in range(20))}]\n")
        used = [f"m{other}" for other in {m, *choice.sample(range(modules), 10)}]
        lines = [f"import random\n\nfrom shop import {', '.join(used)}\n"]
        lines.append(f"ALL = {' + '.join(f'{name}.ALL' for name in used)}\n")
        lines.append("def run(seed):\n    return sum(f() for f in random.Random(seed).sample(ALL, 40))\n")
        lines += [f"def test_{i}():\n    assert run({i}) == 40\n" for i in range(200)]
        (root / f"test_{m}.py").write_text("\n\n".join(lines))


def send(to: IO[bytes], **message: object) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    to.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    to.flush()


def next_summary(server: IO[bytes]) -> Any:
    while True:
        length = int(server.readline().split(b":")[1])
        while server.readline().strip():
            pass
        message = json.loads(server.read(length))
        if message.get("method") == "pytestReport/status" and message["params"]["state"] != "loading":
            return message["params"]["summary"]


def cpu_seconds(process: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{process}/task").glob("*/schedstat")) / 1e9


def main(work: Path, tests: int) -> None:
    root = work / str(tests)
    os.environ["XDG_STATE_HOME"] = str(work / "state")
    if not root.exists():
        write_project(root, tests)
        subprocess.run([sys.executable, "-m", "pytest", "-qq", "--assert=plain"], cwd=root, check=True)
    size = sum(path.stat().st_size for path in root.glob(".pytest_cache/d/report-lsp/ran/*.ran"))
    print(f"{tests} tests: the record takes {size / 1e6:.1f} MB")
    with subprocess.Popen([PROGRAM, "serve"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, id=1, method="initialize", params={"rootUri": root.as_uri(), "capabilities": {}})
        send(server.stdin, method="initialized", params={})
        outdated, delays, costs = next_summary(server.stdout)["outdated"], [], []
        saved = root / "shop/m0.py"
        original = saved.read_text()
        try:
            for save in range(1, SAVES + 1):
                time.sleep(2)  # lets the server finish what it does after a load
                before, began = cpu_seconds(server.pid), time.perf_counter()
                saved.write_text(original.replace("return 1\n", "return 0 + 1\n", save))
                send(server.stdin, method="textDocument/didSave", params={"textDocument": {"uri": saved.as_uri()}})
                while (summary := next_summary(server.stdout))["outdated"] <= outdated:
                    pass
                delays.append(1000 * (time.perf_counter() - began))
                costs.append(1000 * (cpu_seconds(server.pid) - before))
                outdated = summary["outdated"]
                assert summary["unaffected"] == tests - outdated > 0, summary
        finally:
            saved.write_text(original)
            server.terminate()
    print(f"the first save: {delays[0]:.0f} ms, with {costs[0]:.0f} ms of CPU time")
    print(f"later saves: {statistics.median(delays[1:]):.0f} ms, with {statistics.median(costs[1:]):.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]))
