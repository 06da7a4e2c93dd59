"""Imports pytest, waits for its arguments on standard input, and runs it. No project code is imported before then.

With an argument it stands in for that pytest script, and otherwise for `python -m pytest`.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import runpy
import signal
import sys


def main() -> None:
    script = sys.argv[1:]
    folder = sys.path.pop(0) if sys.path[0] == os.getcwd() else None  # or the project could hide a module below
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)  # there is nothing to interrupt yet
    import pytest

    _import_what_every_run_needs()
    gc.freeze()  # so that no collection during the run goes through all of that
    told = sys.stdin.buffer.read()
    if not told:
        return
    signal.signal(signal.SIGINT, on_interrupt)
    with contextlib.suppress(OSError), open("CONIN$" if sys.platform == "win32" else "/dev/tty", "rb") as terminal:
        os.dup2(terminal.fileno(), 0)  # for a debugger
    arguments = json.loads(told)
    if folder:
        sys.path.insert(0, os.path.dirname(script[0]) if script else folder)
    if typed := getattr(sys, "orig_argv", None):  # from Python 3.10
        typed[typed.index("-m") :] = [*(script or ["-m", "pytest"]), *arguments]
    sys.argv = [*(script or [os.path.join(os.path.dirname(pytest.__file__), "__main__.py")]), *arguments]
    importlib.invalidate_caches()  # files have come and gone during the wait
    runpy.run_module("pytest", run_name="__main__")


def _import_what_every_run_needs() -> None:
    """Any other plugin is for pytest to import: it rewrites their asserts, and one may be the project's own."""
    from _pytest.config import default_plugins

    others = (f"{__package__}.plugin", "faulthandler", "pdb", "pickle", "unittest")
    for name in (*(f"_pytest.{plugin}" for plugin in default_plugins), *others):
        with contextlib.suppress(ImportError):
            importlib.import_module(name)


if __name__ == "__main__":
    main()
