"""Turns pytest's reports into the lines of one log."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Sequence
from json.encoder import encode_basestring_ascii

import pytest

from .logfile import LogFile
from .session import environment, start_line

MAX_SECTION = 16_000

# The rest of a report, such as its keywords and user properties, is of no use to the server.
_FIELDS = (
    "$report_type", "nodeid", "location", "when", "outcome", "longrepr", "duration", "start", "stop",
    "wasxfail", "comparison", "_subtest.context",
)  # fmt: skip


class Recorder:
    """No hook here raises: a log that cannot be written must not cost the run."""

    def __init__(self, config: pytest.Config, *, subset: bool) -> None:
        start = time.time()
        self._config = config
        self._log = LogFile(config, start, environment())
        self._log.write(start_line(config, start, subset=subset))
        self._planned: int | None = None
        self._has_results = False
        self._log.remove_old_logs()

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._plan(len(session.items))

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._plan(len(ids))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.write_report(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.outcome != "passed" or hasattr(report, "wasxfail"):
            self.write_report(report)
        elif report.when == "call" and not hasattr(report, "context"):  # a subtest has a context
            # Nearly every line is one of these, and json.dumps would double their cost.
            try:
                self._has_results = True
                self._log.write_line(
                    f'{{"$report_type":"TestReport","nodeid":{encode_basestring_ascii(report.nodeid)},'
                    f'"when":"call","outcome":"passed","duration":{report.duration:.6f}}}\n'
                )
            except Exception:  # noqa: BLE001
                return

    @pytest.hookimpl(trylast=True)  # so that the log's run covers the writing of the cache and of other reports
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        self.finish(exitstatus, maxfail=bool(session.shouldfail))

    def finish(self, exitstatus: int, *, maxfail: bool = False) -> None:
        end = {"exitstatus": int(exitstatus), "maxfail": maxfail, "stop": time.time()}
        with contextlib.suppress(Exception):
            self._log.write({"$report_type": "SessionFinish", **end})
        with contextlib.suppress(Exception):
            self._log.close(keep=self._has_results)

    def write_report(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        with contextlib.suppress(Exception):
            data = self._config.hook.pytest_report_to_serializable(config=self._config, report=report)
            record = {name: data[name] for name in _FIELDS if name in data}
            if report.failed or report.outcome == "rerun":  # type: ignore[comparison-overlap]
                record["sections"] = [(title, _shorten(text)) for title, text in report.sections]
            self._has_results = True
            self._log.write(record)

    def _plan(self, tests: int) -> None:
        if self._planned is None:  # each xdist worker says it
            self._planned = tests
            with contextlib.suppress(Exception):
                self._log.write({"$report_type": "CollectionFinish", "tests": tests})


def _shorten(text: str) -> str:
    half = MAX_SECTION // 2
    return text if len(text) <= MAX_SECTION else f"{text[:half]}\n…\n{text[-half:]}"
