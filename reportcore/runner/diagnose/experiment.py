"""A pytest plugin that runs the tests it is told, in that order, in a copy of the project. It judges nothing."""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import json
import os
import shutil
import signal
import sys
from collections.abc import Generator
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

import pytest

# It leaves the environment, so that a pytest which a test starts is no experiment.
_plan: dict[str, Any] = json.loads(Path(os.environ.pop("PYTEST_REPORT_LSP_PLAN")).read_bytes())

# Options that name a report, which could be anywhere on the disk.
_REPORTS = ("xmlpath", "report_log", "htmlpath", "json_report_file", "allure_report_dir", "log_file", "basetemp")
# Options that would stop the session, wait for a person, or hand the tests to other processes.
_SWITCHES: dict[str, object] = {
    "maxfail": 0, "usepdb": False, "trace": False, "stepwise": False, "looponfail": False, "pastebin": None,
    "numprocesses": 0, "dist": "no", "distload": False, "tx": [], "pyargs": False, "no_cov": True,
    "json_report": False, "testmon": False, "tbstyle": "line",
}  # fmt: skip
# Plugins that reorder tests or part them. Each is known by an option, as its name depends on how it was loaded.
_REORDERING = {"randomly": "randomly_reorganize", "xdist": "numprocesses"}

_items: dict[str, pytest.Item] = {}
_failures: list[dict[str, str]] = []
_outcomes: set[str] = set()


def _in_copy(path: str) -> str:
    """The copy of a path in the project. An environment in the project is only linked, and stays where it is."""
    with contextlib.suppress(ValueError, OSError):
        copy = Path(_plan["copy"], Path(path).resolve().relative_to(_plan["project"]))
        if os.path.isabs(path) and copy.resolve().is_relative_to(_plan["copy"]):
            return str(copy)
    return path


class _EditableFinder:
    """Leads an editable install to the copy."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = self._finder.find_spec(name, path, target)
        if spec and spec.origin and _in_copy(spec.origin) != spec.origin:
            return importlib.util.spec_from_file_location(name, _in_copy(spec.origin))
        return spec


def _import_from_copy() -> None:
    inherited = os.environ["PYTHONPATH"].split(os.pathsep)[1:]
    installed = [path for path in sys.path if _in_copy(path) != path]
    sys.path[:] = map(_in_copy, sys.path)
    for i, finder in enumerate(sys.meta_path):
        if "editable" in (module := getattr(finder, "__module__", "")):
            sys.meta_path[i] = _EditableFinder(finder)
            installed += map(os.path.dirname, getattr(sys.modules.get(module), "MAPPING", {}).values())
    # The processes that tests start must import the copy too.
    copies = [_in_copy(path) for path in installed if _in_copy(path) != path]
    os.environ["PYTHONPATH"] = os.pathsep.join([*map(_in_copy, inherited), *copies])


def _clean_up_if_abandoned() -> None:
    """Standard input ends only if the program that started us is killed. Then we end its tests, and its folder."""
    group = os.getpgrp()
    if os.fork() == 0:
        with contextlib.suppress(BaseException):
            os.read(0, 1)
            os.setpgid(0, 0)
            with contextlib.suppress(OSError):
                os.killpg(group, signal.SIGKILL)
            shutil.rmtree(_plan["scratch"], ignore_errors=True)
        os._exit(0)


def _fork_sessions() -> None:
    """Returns in one new process after another. No project code is loaded yet, so each session starts afresh."""
    gc.freeze()  # or each session's collections would go through all of pytest, and copy its pages
    for _ in range(_plan["times"]):
        if (child := os.fork()) == 0:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            return
        os.waitpid(child, 0)
    os._exit(0)


def _record(outcome: str, config: pytest.Config) -> None:
    files = ((name, vars(module).get("__file__")) for name, module in list(sys.modules.items())
             if type(module) is type(sys))  # fmt: skip
    record = {
        "outcome": outcome,
        **(_failures[0] if _failures else {}),
        "outside": [name for name, file in files if isinstance(file, str) and not file.startswith(_plan["copy"])],
        "plugins": [name for name, option in _REORDERING.items() if hasattr(config.option, option)],
    }
    with open(_plan["results"], "a", encoding="utf-8") as results:
        results.write(json.dumps(record) + "\n")


def _id_of(node: pytest.Item) -> str:
    _, separator, name = node.nodeid.partition("::")
    return Path(os.path.relpath(node.path, _plan["rootdir"])).as_posix() + separator + name


def _note_import_failure(text: str) -> None:
    errors = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    _failures.append({"when": "collect", "message": errors[-1] if errors else text})


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    early_config.known_args_namespace.no_cov = True
    outcome = yield
    if outcome.excinfo and type(outcome.excinfo[1]).__name__ == "ConftestImportFailure":
        _note_import_failure(repr(outcome.excinfo[1].__cause__))
        _record("failed", early_config)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    options = vars(config.option)
    options.update({name: _in_copy(value) for name, value in options.items() if isinstance(value, str)})
    options.update({name: value for name, value in _SWITCHES.items() if name in options})
    options.update({name: os.path.join(_plan["output"], name) for name in _REPORTS if options.get(name)})
    if config.pluginmanager.has_plugin("reporter") and "path" in options:  # pytest-html-reporter
        options["path"] = os.path.join(_plan["output"], "report")
    files = {Path(_plan["rootdir"], node.partition("::")[0]) for node in _plan["ids"]}
    config.args = [str(file) for file in sorted(files) if file.exists()]
    yield


def pytest_itemcollected(item: pytest.Item) -> None:
    _items[_id_of(item)] = item


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed and _plan["ids"][-1].startswith(report.nodeid):
        _note_import_failure(report.longreprtext)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    session.items[:] = [_items[node] for node in _plan["ids"] if node in _items]


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool:
    """The last id is the test that matters. It may be there more than once, and its failure ends the session."""
    test = _items.get(_plan["ids"][-1])
    if test is None:
        _record("failed" if _failures else "missing", session.config)
        return True
    for item, following in zip(session.items, [*session.items[1:], None]):
        _failures.clear()
        _outcomes.clear()
        # Told that a test follows itself, pytest would keep its fixtures.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None if following is item else following)
        if item is test:
            _record("failed" if _failures else "skipped" if "skipped" in _outcomes else "passed", session.config)
            if _failures:
                break
    return True


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    _outcomes.add(report.outcome)
    if report.failed:
        failure: dict[str, str] = {"when": call.when}
        if call.excinfo:
            place = call.excinfo.traceback[-1]
            failure.update(error=call.excinfo.typename, where=place.name, message=call.excinfo.exconly()[:500])
        _failures.append(failure)


_import_from_copy()
if sys.platform != "win32":
    _clean_up_if_abandoned()
    _fork_sessions()
