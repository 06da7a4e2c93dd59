"""Times a save to the first failure's diagnostic under `rerun --affected --watch`, against `pytest --testmon`.

Each tool has its own copy of the package and its own environment, and they take turns with the same edit.
testmon's time starts with its process and ends at its first FAILED line, so it pays for no watcher and no editor.
"""

from __future__ import annotations

import argparse
import json
import os
import queue
import shutil
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import IO, Any

PATIENCE = 300
TYPING = 8


def messages_of(stream: IO[bytes], into: queue.Queue[tuple[float, Any]]) -> None:
    while header := stream.readline():
        if header.startswith(b"Content-Length"):
            while stream.readline().strip():
                pass
            body = stream.read(int(header.split()[1]))
            into.put((time.perf_counter(), json.loads(body)))


class Watched:
    """A language server, and the watch beside it."""

    def __init__(self, project: Path, venv: Path) -> None:
        program = str(venv / "bin/pytest-report-lsp")
        subprocess.run([venv / "bin/pytest", "-q"], cwd=project, check=True, capture_output=True)
        self.server = subprocess.Popen([program], cwd=project, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.messages: queue.Queue[tuple[float, Any]] = queue.Queue()
        threading.Thread(target=messages_of, args=(self.server.stdout, self.messages), daemon=True).start()
        self.send(id=1, method="initialize", params={"rootUri": project.as_uri(), "capabilities": {}})
        self.messages.get(timeout=PATIENCE)
        self.send(method="initialized", params={})
        time.sleep(3)  # for the first run's witness
        command = [program, "rerun", "--affected", "--watch"]
        self.watch = subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.rest()

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self.server.stdin
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def rest(self) -> None:
        assert self.watch.stdout
        next(line for line in self.watch.stdout if line.startswith(b"Waiting for a save"))
        time.sleep(TYPING)

    def time_to_failure(self, file: Path, text: str) -> float:
        start = time.perf_counter()
        file.write_text(text)
        while True:
            when, message = self.messages.get(timeout=PATIENCE)
            diagnostics = (message.get("params") or {}).get("diagnostics", [])
            if when > start and any(diagnostic["severity"] == 1 for diagnostic in diagnostics):
                return when - start

    def close(self) -> None:
        self.watch.send_signal(signal.SIGINT)
        self.server.kill()
        self.watch.wait()


def testmon(project: Path, venv: Path) -> float | None:
    start, failed = time.perf_counter(), None
    command = [str(venv / "bin/pytest"), "--testmon", "-v"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE) as process:
        for line in process.stdout or ():
            if failed is None and b" FAILED" in line:
                failed = time.perf_counter() - start
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="a package whose tests pass")
    parser.add_argument("file", help="the file to edit, within it")
    parser.add_argument("good", help="text in that file")
    parser.add_argument("bad", help="text that breaks a test in its place")
    parser.add_argument("--ours", type=Path, required=True, help="an environment with this wheel")
    parser.add_argument("--testmon", type=Path, required=True, help="one with pytest-testmon")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder + "/state"
        ours, theirs = (Path(shutil.copytree(options.project, Path(folder, name))) for name in ("ours", "theirs"))
        good = (ours / options.file).read_text()
        bad = good.replace(options.good, options.bad, 1)
        testmon(theirs, options.testmon)
        watched, pairs = Watched(ours, options.ours), []
        try:
            for turn in range(options.rounds):
                edit = bad.replace(options.bad, options.bad + " " * (turn + 1), 1)  # Python trusts a file's size
                mine = watched.time_to_failure(ours / options.file, edit)
                watched.rest()
                (theirs / options.file).write_text(edit)
                other = testmon(theirs, options.testmon)
                assert other, "the edit breaks no test"
                print(f"watch {mine * 1000:5.0f} ms, testmon {other * 1000:5.0f} ms", flush=True)
                pairs.append((mine, other))
                (theirs / options.file).write_text(good)
                testmon(theirs, options.testmon)
                (ours / options.file).write_text(good)
                watched.rest()
        finally:
            watched.close()
    mine, other = (statistics.median(times) * 1000 for times in zip(*pairs))
    print(f"medians: {mine:.0f} ms and {other:.0f} ms; of the ratios: {statistics.median(a / b for a, b in pairs):.2f}")


if __name__ == "__main__":
    main()
