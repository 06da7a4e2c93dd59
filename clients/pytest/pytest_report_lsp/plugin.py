"""The entry point: decides whether a pytest process is a run to record."""

from __future__ import annotations

import argparse
import contextlib
import os
import traceback
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from .comparison import Comparisons
from .recorder import Recorder
from .session import is_subset

_RUNS_NO_TESTS = ("collectonly", "setuponly", "setupplan", "showfixtures", "show_fixtures_per_test", "cacheshow", "help", "version")

# The sessions that are under way in this process. Any but the first was started by a test.
_sessions: list[pytest.Config] = []


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    with contextlib.suppress(Exception):
        if _is_recorded(config, config.option):
            config.pluginmanager.register(Comparisons())
            if not hasattr(config, "workerinput"):  # xdist's controller gets every worker's reports
                config.pluginmanager.register(Recorder(config, subset=is_subset(config)))
    _sessions.append(config)
    config.add_cleanup(lambda: _sessions.remove(config))


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    """A conftest.py that fails here ends pytest before it has a session."""
    outcome = yield
    with contextlib.suppress(Exception):
        error = outcome.excinfo and outcome.excinfo[1]
        if type(error).__name__ == "ConftestImportFailure" and _is_recorded(early_config, early_config.known_args_namespace):
            path = Path(os.path.relpath(error.path, early_config.rootpath)).as_posix()
            report = pytest.CollectReport(path, "failed", _import_failure(str(error.path), error.__cause__), [])
            recorder = Recorder(early_config, subset=True)
            recorder.write_report(report)
            recorder.finish(pytest.ExitCode.USAGE_ERROR)


def _is_recorded(config: pytest.Config, options: argparse.Namespace) -> bool:
    nested = bool(_sessions) or "PYTEST_CURRENT_TEST" in os.environ
    idle = any(getattr(options, name, None) for name in _RUNS_NO_TESTS)
    return not nested and not idle and config.pluginmanager.has_plugin("cacheprovider")


def _import_failure(conftest: str, error: BaseException) -> str:
    """The traceback from the conftest.py down, in pytest's short style."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != conftest:
        frames = frames.tb_next
    lines = [f"ImportError while loading conftest '{conftest}'."]
    for frame in traceback.extract_tb(frames):
        if not frame.filename.startswith("<frozen "):
            lines += [f"{frame.filename}:{frame.lineno}: in {frame.name}", f"    {frame.line}"]
    summary = "".join(traceback.format_exception_only(type(error), error))
    return "\n".join(lines + [f"E   {line}" for line in summary.splitlines()])
