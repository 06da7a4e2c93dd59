"""What a log's first line says of its run."""

from __future__ import annotations

import glob
import os
import platform
import sys
from pathlib import Path

import pytest

from .commit import commit_of

_FILTERS = ("keyword", "markexpr", "deselect", "ignore", "ignore_glob", "lf", "stepwise")


def environment() -> str:
    """The tox or nox name, or else the interpreter's."""
    interpreter = "pypy" if sys.implementation.name == "pypy" else "py"
    named = os.environ.get("TOX_ENV_NAME") or os.environ.get("NOX_CURRENT_SESSION")
    return named or f"{interpreter}{sys.version_info.major}{sys.version_info.minor}"


def start_line(config: pytest.Config, start: float, *, subset: bool) -> dict[str, object]:
    return {
        "$report_type": "SessionStart",
        "pytest_version": pytest.__version__,
        "id": f"{round(start * 1e6):016}-{os.urandom(6).hex()}",
        "start": start,
        "commit": commit_of(config.rootpath),
        "rootdir": str(config.rootpath),
        "invocation_dir": str(config.invocation_params.dir),
        "environment": environment(),
        "python": platform.python_version(),
        "host": platform.node(),
        "pid": os.getpid(),
        "subset": subset,
    }


def is_subset(config: pytest.Config) -> bool:
    """Whether the options or paths may leave out tests that plain pytest in the rootdir would run."""
    if any(config.getoption(name, None) for name in _FILTERS):
        return True
    chosen = {Path(os.path.abspath(config.invocation_params.dir / argument)) for argument in config.args}
    root = glob.escape(str(config.rootpath))
    patterns = config.getini("testpaths")
    whole = [Path(path) for pattern in patterns for path in glob.glob(os.path.join(root, pattern), recursive=True)]
    return any(chosen.isdisjoint([path, *path.parents]) for path in whole or [config.rootpath])
