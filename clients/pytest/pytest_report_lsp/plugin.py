"""The entry point: decides whether a pytest process is a run to record.

PYTEST_DONT_REWRITE, since a waiting process imports it before pytest starts.
"""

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
from .ending import Ending
from .files import RealFiles, runs_outside_rootdir
from .frames import Frames, in_short_style
from .ran import OPTION, Ran
from .recorder import Recorder
from .subset import is_subset

_RUNS_NO_TESTS = (
    "collectonly", "setuponly", "setupplan", "showfixtures", "show_fixtures_per_test", "cacheshow", "help", "version",
    "markers",
)  # fmt: skip
_RECORDER, _RAN = "report-lsp-recorder", "report-lsp-ran"

# The sessions that are under way in this process. Any but the first was started by a test.
_sessions: list[pytest.Config] = []


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(OPTION, "record which functions each test runs (Python 3.12 and later)", type="bool", default=True)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    """Only this hook sees the final exit status: plugins change it in pytest_sessionfinish, and later."""
    if not _is_recorded(config, config.option):
        yield
        return
    ending = Ending(config)
    config.pluginmanager.register(ending)
    outcome = yield
    with contextlib.suppress(Exception):
        error = outcome.excinfo and outcome.excinfo[1]
        if isinstance(error, pytest.UsageError):
            status = int(pytest.ExitCode.USAGE_ERROR)
        elif error:
            ending.raised(error)
            status = int(pytest.ExitCode.INTERRUPTED if ending.interrupted else pytest.ExitCode.INTERNAL_ERROR)
        else:
            status = int(outcome.get_result())
        recorder = config.pluginmanager.get_plugin(_RECORDER)
        if not recorder and status and ending.reason and not hasattr(config, "workerinput"):
            recorder = Recorder(config, subset=True)  # it failed before it had a session
        if recorder:
            recorder.finish(status, ending)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    with contextlib.suppress(Exception):
        if _is_recorded(config, config.option):
            config.pluginmanager.register(Comparisons())
            if getattr(config.option, "tbstyle", "") in ("no", "line"):
                config.pluginmanager.register(Frames())
            if runs_outside_rootdir(config):
                config.pluginmanager.register(RealFiles())
            if not hasattr(config, "workerinput"):  # xdist's controller gets every worker's reports
                recorder = Recorder(config, subset=is_subset(config))
                config.pluginmanager.register(recorder, _RECORDER)
                if ran := config.pluginmanager.get_plugin(_RAN):
                    ran.run = recorder.id
    _sessions.append(config)
    config.add_cleanup(lambda: _sessions.remove(config))


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    """A conftest.py that fails here ends pytest before it has a session."""
    with contextlib.suppress(Exception):
        if _is_recorded(early_config, early_config.known_args_namespace):
            early_config.pluginmanager.register(Ran(early_config), _RAN)
    outcome = yield
    with contextlib.suppress(Exception):
        error = outcome.excinfo and outcome.excinfo[1]
        options = early_config.known_args_namespace
        if type(error).__name__ == "ConftestImportFailure" and _is_recorded(early_config, options):
            path = Path(os.path.relpath(error.path, early_config.rootpath)).as_posix()
            report = pytest.CollectReport(path, "failed", _import_failure(str(error.path), error.__cause__), [])
            recorder = Recorder(early_config, subset=True)
            recorder.write_report(report)
            recorder.finish(int(pytest.ExitCode.USAGE_ERROR), Ending(early_config))


def _is_recorded(config: pytest.Config, options: argparse.Namespace) -> bool:
    nested = bool(_sessions) or "PYTEST_CURRENT_TEST" in os.environ
    idle = any(getattr(options, name, None) for name in _RUNS_NO_TESTS)
    off = os.environ.get("PYTEST_REPORT_LSP_OFF", "") not in ("", "0")
    return not (off or nested or idle) and config.pluginmanager.has_plugin("cacheprovider")


def _import_failure(conftest: str, error: BaseException) -> str:
    """The traceback from the conftest.py down, in pytest's short style."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != conftest:
        frames = frames.tb_next
    place = in_short_style(frame for frame in traceback.extract_tb(frames) if not frame.filename.startswith("<frozen "))
    summary = "".join(traceback.format_exception_only(type(error), error))
    marked = "\n".join(f"E   {line}" for line in summary.splitlines())
    return f"ImportError while loading conftest '{conftest}'.\n{place}{marked}"
