"""Remake v2/: a project, and its state folder as version 2 of the store wrote it.

Usage: python make_v2.py BINARY PLUGIN

BINARY is pytest-report-lsp built from commit fe18f5f, and PLUGIN is that commit's
clients/pytest folder. This Python needs pytest and pytest-html-reporter.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

# The store holds real paths, so these are fixed.
TOP = Path("/tmp/store-v2")
SHOP, NIGHTLY, STATE = TOP / "shop", TOP / "nightly", TOP / "state"
ENV = {
    **os.environ,
    "XDG_STATE_HOME": str(STATE),
    "XDG_CACHE_HOME": str(TOP / "cache"),
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTHONPATH": sys.argv[2],
}
PLUGIN = ["-p", "pytest_report_lsp.plugin"]
JUNIT = ["--junitxml=junit.xml"]
HTML = ["-p", "pytest_html_reporter.plugin", "--html-report=report"]

TESTS = """\
import cart


def test_total():
    assert cart.total() == 3


def test_tax():
    assert 19 == 20


def test_coupon():
    assert not "expired"


def test_empty():
    pass
"""


def lsp(*arguments: str) -> None:
    done = subprocess.run([sys.argv[1], *arguments], cwd=SHOP, env=ENV, check=False)
    assert done.returncode in (0, 1)


def run_tests(*arguments: str) -> None:
    time.sleep(6)  # What is written just after a run could be taken for its own.
    command = [sys.executable, "-B", "-m", "pytest", "-q", *arguments]
    done = subprocess.run(command, cwd=SHOP, env=ENV, check=False, capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    lsp("status", "--all")


def keep_fixture() -> None:
    """Copy the files that are still read, and list their times, which git drops."""
    fixture = Path(__file__).with_name("v2")
    shutil.rmtree(fixture, ignore_errors=True)
    unwanted = shutil.ignore_patterns(
        "*.lock", "*.html", "*.md", "*.TAG", ".gitignore", "archive", "cache"
    )
    shutil.copytree(STATE / "pytest-report-lsp", fixture / "state", ignore=unwanted)
    shutil.copytree(SHOP, fixture / "shop", ignore=unwanted)
    cache = Path(".pytest_cache/v/cache")
    shutil.copytree(SHOP / cache, fixture / "shop" / cache)
    times = {
        path.relative_to(fixture).as_posix(): path.stat().st_mtime_ns
        for path in sorted((fixture / "shop").rglob("*"))
        if path.is_file()
    }
    (fixture / "times.json").write_text(json.dumps(times, indent=2) + "\n")


def main() -> None:
    TOP.mkdir()
    try:
        SHOP.mkdir()
        NIGHTLY.mkdir()
        (SHOP / "pytest.ini").write_text("[pytest]\n")
        settings = SHOP / "pytest-report-lsp.toml"
        settings.write_text(f'test_roots = ["{NIGHTLY}"]\n')
        (SHOP / "test_cart.py").write_text(TESTS)
        (SHOP / "cart.py").write_text("def total():\n    return 1 + 2\n")
        run_tests(*PLUGIN, *JUNIT, *HTML)
        shutil.copy(SHOP / "junit.xml", NIGHTLY)
        run_tests(*JUNIT)
        run_tests()
        (SHOP / "cart.py").write_text("def total():\n    return 1 - 2\n")
        run_tests(*PLUGIN, *JUNIT, *HTML)
        run_tests(*PLUGIN, *JUNIT, *HTML, "-k", "total or empty")
        lsp("forget", "--test", "test_coupon")
        lsp("tree", "--root", str(NIGHTLY))
        lsp("status", "--all")
        lsp("explain", "test_total")
        keep_fixture()
    finally:
        shutil.rmtree(TOP)


if __name__ == "__main__":
    main()
