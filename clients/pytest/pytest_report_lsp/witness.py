"""Starts the program that notes a run's code, packages and command in the user's own store."""

from __future__ import annotations

import csv
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

_NAME = "pytest-report-lsp.exe" if sys.platform == "win32" else "pytest-report-lsp"
# As the user gave it. What a conftest.py or a plugin sets later, it will set again in a rerun.
_ENVIRONMENT = dict(os.environ)


def start_witness(config: pytest.Config, run: dict[str, object]) -> None:
    """The command goes through a pipe, because it can hold secrets."""
    program = _program()
    if not os.path.isfile(program):
        return
    executable, *args = _launcher(len(config.invocation_params.args))
    command = {
        "program": executable,
        "args": [*args, *map(str, config.invocation_params.args)],
        "dir": str(config.invocation_params.dir),
        "paths": [*map(str, getattr(config.option, "file_or_dir", ()))],
        "addopts": os.environ.get("PYTEST_ADDOPTS", ""),
    }
    sites = [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]
    facts = {name: run[name] for name in ("id", "commit", "rootdir")}
    facts.update(command=command, interpreter=sys.prefix, siteFolders=sites)
    _detach(program, json.dumps(facts, ensure_ascii=False).encode(errors="surrogateescape"))


def _program() -> str:
    """The one in this wheel, wherever the installer put it."""
    if built := os.environ.get("PYTEST_REPORT_LSP_BINARY"):
        return os.path.abspath(built)
    site = Path(__file__).parent.parent
    for record in site.glob("pytest_report_lsp-*.dist-info/RECORD"):
        for path, *_ in csv.reader(record.read_text(encoding="utf-8").splitlines()):
            if os.path.basename(path) == _NAME:
                return os.path.normpath(site / path)
    return os.path.join(sysconfig.get_path("scripts"), _NAME)


def _launcher(arguments: int) -> list[str]:
    """What stands before pytest's arguments. `python -m` puts the current folder on sys.path, and a script does not."""
    script = Path(sys.argv[0])
    if script.name.removesuffix(".exe") in ("pytest", "py.test") and (found := shutil.which(str(script.absolute()))):
        return [found]
    typed: list[str] = getattr(sys, "orig_argv", [])  # from Python 3.10
    before = typed[1 : len(typed) - arguments]
    if before[-2:] == ["-m", "pytest"] and before[0].startswith("-") and before.count("-m") == 1:
        return [sys.executable, *before]  # with the interpreter's own options, such as -X dev
    return [sys.executable, "-m", "pytest"]


def _detach(program: str, facts: bytes) -> None:
    if sys.platform == "win32":
        command, flags = [program, "witness"], subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        # The shell ends at once, so a test that waits for any child of its own never meets this one.
        command, flags = ["/bin/sh", "-c", 'exec 3<&0; "$0" witness <&3 3<&- &', program], 0
    child = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=_ENVIRONMENT,
        cwd=os.path.dirname(program),
        start_new_session=True,
        creationflags=flags,
    )
    if sys.platform == "win32":
        child.returncode = 0  # or Python waits for it, or warns that it still runs
    child.communicate(facts)
