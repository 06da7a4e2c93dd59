"""What a log's first line says of its run."""

from __future__ import annotations

import os
import platform
import sys

import pytest

from .commit import commit_of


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
