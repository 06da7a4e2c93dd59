"""Gathers what a log's last line says: why the run ended as it did, and how many tests were left out."""

from __future__ import annotations

import contextlib
from collections.abc import Generator, Sequence
from typing import Any

import pytest

_KEY = "report_lsp_ending"
_MAX_REASON = 2_000


class Ending:
    """Runs in xdist's workers too, which alone see a deselection or a call of pytest.exit."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._collected = 0
        self._maxfail = False
        self.deselected = 0
        self.reason = ""
        self.interrupted = False

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: Sequence[pytest.Item]) -> Generator[None, Any, None]:
        self._collected = len(items)
        yield

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        self.deselected += len(items)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        # Some plugins drop tests without saying so.
        self.deselected = max(self.deselected, self._collected - len(session.items))

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.raised(excinfo.value)

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.raised(excinfo.value)

    def raised(self, error: BaseException) -> None:
        if type(error) is KeyboardInterrupt or getattr(error, "msg", "") == "Quitting debugger":
            self.interrupted = True
        elif not isinstance(error, KeyboardInterrupt):  # pytest stops itself with a subclass
            kind = "pytest.exit" if isinstance(error, pytest.exit.Exception) else type(error).__name__
            with contextlib.suppress(Exception):
                self.reason = self.reason or f"{kind}: {error}"[:_MAX_REASON].encode(errors="replace").decode()

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, Any, None]:
        self._maxfail = bool(session.shouldfail)
        getattr(self._config, "workeroutput", {})[_KEY] = self.deselected, self.reason
        outcome = yield
        if outcome.excinfo:
            self.raised(outcome.excinfo[1])

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: object) -> None:
        deselected, reason = getattr(node, "workeroutput", {}).get(_KEY, (0, ""))
        self.deselected, self.reason = max(self.deselected, deselected), self.reason or reason

    def facts(self, exitstatus: int) -> dict[str, object]:
        reason = self.reason
        if exitstatus and not reason and not self.interrupted:
            with contextlib.suppress(Exception):
                reason = _plugins_reason(self._config)
        return {
            "exitstatus": exitstatus,
            "maxfail": self._maxfail,
            "interrupted": self.interrupted,
            "reason": reason,
            "deselected": self.deselected,
        }


def _plugins_reason(config: pytest.Config) -> str:
    """pytest has no way for a plugin to say why it failed the run, so the common ones are asked."""
    total = getattr(config.pluginmanager.getplugin("_cov"), "cov_total", None)
    required = getattr(getattr(config.pluginmanager.getplugin("_cov"), "options", None), "cov_fail_under", None)
    if total is not None and required and total < required:
        return f"coverage of {total:.2f}% is under the required {required:g}%"
    snapshots = getattr(getattr(config, "_syrupy", None), "report", None)
    if unused := getattr(snapshots, "num_unused", 0):
        return f"{unused} snapshot{' is' if unused == 1 else 's are'} unused"
    return ""
