"""Remake v1/, a state folder as version 1 of the store wrote it.

Usage: python make_v1.py BINARY

BINARY is pytest-report-lsp built from commit 78339ef. This Python needs pytest,
pytest-html-reporter and pytest-rerunfailures.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

# The names of the store's files are hashes of real paths, so these are fixed.
TOP = Path("/tmp/store-v1")
SHOP, NIGHTLY, STATE = TOP / "shop", TOP / "nightly", TOP / "state"
ENV = {**os.environ, "XDG_STATE_HOME": str(STATE), "XDG_CACHE_HOME": str(TOP / "cache")}

TESTS = """\
import pytest

attempts = []


def test_total():
    assert {total} == 3


def test_tax():
    assert 19 == 20


@pytest.mark.parametrize("code", ["a::b"])
def test_coupon(code):
    assert not code


@pytest.mark.flaky(reruns=1)
def test_retry():
    attempts.append(1)
    assert len(attempts) == 2


class TestCard:
    def test_refund(self):
        raise ValueError("card declined")


class TestCash:
    def test_refund(self):
        pass
"""


def lsp(*arguments: str) -> None:
    done = subprocess.run([sys.argv[1], *arguments], cwd=SHOP, env=ENV, check=False)
    assert done.returncode in (0, 1)


def run_tests(*arguments: str) -> None:
    time.sleep(1.1)  # Archives are named by the second.
    reports = [
        "--html-report=report",
        "--junitxml=junit.xml",
        "-o",
        "junit_family=xunit1",
    ]
    command = [
        sys.executable,
        "-B",
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:randomly",
        *reports,
        *arguments,
    ]
    subprocess.run(command, cwd=SHOP, check=False, stdout=subprocess.DEVNULL)
    lsp("status", "--report", "report/output.json")
    lsp("status", "--report", "junit.xml")


def save_in_editor(path: Path, text: str) -> None:
    server = subprocess.Popen(
        [sys.argv[1]],
        cwd=SHOP,
        env=ENV,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
    )

    def send(method: str, params: object, **more: int) -> None:
        body = json.dumps(
            {"jsonrpc": "2.0", "method": method, "params": params, **more}
        )
        assert server.stdin
        server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        server.stdin.flush()
        time.sleep(0.3)

    document = {
        "uri": path.as_uri(),
        "languageId": "python",
        "version": 1,
        "text": path.read_text(),
    }
    send("initialize", {"rootUri": SHOP.as_uri(), "capabilities": {}}, id=1)
    send("initialized", {})
    send("textDocument/didOpen", {"textDocument": document})
    send(
        "textDocument/didChange",
        {
            "textDocument": {**document, "version": 2},
            "contentChanges": [{"text": text}],
        },
    )
    path.write_text(text)
    send("textDocument/didSave", {"textDocument": document})
    send("shutdown", None, id=2)
    send("exit", None)
    server.wait()


def main() -> None:
    TOP.mkdir()
    try:
        SHOP.mkdir()
        NIGHTLY.mkdir()
        source = SHOP / "test_cart.py"
        source.write_text(TESTS.format(total=2))
        run_tests()
        run_tests()
        lsp("forget", "junit.xml")
        save_in_editor(source, TESTS.format(total=3))
        run_tests()
        shutil.copy(SHOP / "junit.xml", NIGHTLY)
        run_tests("-k", "total")
        lsp("forget", "--report", "report/output.json", "--test", "test_coupon")
        lsp(
            "forget",
            "--report",
            "report/output.json",
            "--carried",
            "--test",
            "TestCard::test_refund",
        )
        (SHOP / "pytest-report-lsp.toml").write_text(
            f'[[test_roots]]\npath = "{NIGHTLY}"\n'
        )
        lsp("tree")
        fixture = Path(__file__).with_name("v1")
        shutil.rmtree(fixture, ignore_errors=True)
        shutil.copytree(
            STATE / "pytest-report-lsp", fixture, ignore=shutil.ignore_patterns("lock")
        )
    finally:
        shutil.rmtree(TOP)


if __name__ == "__main__":
    main()
