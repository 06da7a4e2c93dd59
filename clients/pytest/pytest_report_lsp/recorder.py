"""Turns pytest's reports into the lines of one log."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Sequence
from json.encoder import encode_basestring_ascii as _quote
from time import time
from typing import Any

import pytest

from .ending import Ending
from .logfile import LogFile
from .session import environment, start_line
from .witness import start_witness

_MAX_LINE = 200_000
_LARGE_LOG = 50_000_000
# The longest text and list in a report. Each pair is tried in turn until the report fits in a line.
_LIMITS = ((16_000, 1_000), (4_000, 100), (1_000, 20), (200, 8))

# The rest of a report, such as its keywords and user properties, is of no use to the server.
_FIELDS = ("$report_type", "nodeid", "location", "when", "outcome", "duration", "wasxfail", "_subtest.context")
_RARE_FIELDS = ("worker_id", "real_file")

_NO_RUN = (pytest.ExitCode.OK, pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.NO_TESTS_COLLECTED)

# freezegun replaces the clock in every module's globals, but not within a tuple.
_CLOCK = (time,)


def _now() -> float:
    return _CLOCK[0]()


class Recorder:
    """No hook here raises: a log that cannot be written must not cost the run."""

    def __init__(self, config: pytest.Config, *, subset: bool) -> None:
        start = _now()
        self._config = config
        self._log = LogFile(config, start, environment())
        run = start_line(config, start, subset=subset)
        self.id = str(run["id"])
        self._log.write({**run, "locked_on": self._log.lock()})
        with contextlib.suppress(Exception):
            start_witness(config, run)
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

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._write_line(f'{{"$report_type":"TestStart","nodeid":{_quote(nodeid)}}}\n')

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.outcome != "passed" or hasattr(report, "wasxfail"):
            self.write_report(report)
        elif report.when == "call" and not hasattr(report, "context"):  # a subtest has a context
            self._has_results = True
            added = vars(report)
            rare = "".join([f',"{name}":{_quote(str(added[name]))}' for name in _RARE_FIELDS if name in added])
            self._write_line(
                f'{{"$report_type":"TestReport","nodeid":{_quote(report.nodeid)},"when":"call","outcome":"passed",'
                f'"duration":{report.duration:.6f},"stop":{_now():.6f}{rare}}}\n'
            )

    def finish(self, exitstatus: int, ending: Ending) -> None:
        with contextlib.suppress(Exception):
            self._log.write({"$report_type": "SessionFinish", **ending.facts(exitstatus), "stop": _now()})
        is_no_run = exitstatus in _NO_RUN and not self._has_results and not self._planned and not ending.reason
        with contextlib.suppress(Exception):
            self._log.close(keep=not is_no_run)

    def _write_line(self, line: str) -> None:
        """For the two lines of a test that passes, whose cost json.dumps would double."""
        try:
            self._log.write_line(line)
        except (OSError, ValueError):
            return

    def write_report(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        with contextlib.suppress(Exception):
            data = self._config.hook.pytest_report_to_serializable(config=self._config, report=report)
            record = {name: data[name] for name in _FIELDS + _RARE_FIELDS if name in data}
            self._has_results = True
            self._log.write({**record, **self._details(report, data), "stop": _now()})

    def _details(self, report: pytest.TestReport | pytest.CollectReport, data: dict[str, Any]) -> dict[str, object]:
        """The parts that have no bound of their own. A log that grows too large is not read at all."""
        details = {"longrepr": None if "wasxfail" in data else data.get("with_frames") or data["longrepr"]}
        if isinstance(details["longrepr"], dict) and details["longrepr"].get("chain"):
            details["longrepr"].pop("reprtraceback", None)  # the chain's last link repeats it
        if report.failed or report.outcome == "rerun":  # type: ignore[comparison-overlap]
            details["sections"] = report.sections
        is_large = self._log.size > _LARGE_LOG
        for text, items in _LIMITS[-1:] if is_large else _LIMITS:
            shortened = {name: _shorten(value, text, items) for name, value in details.items()}
            if len(json.dumps(shortened, default=str)) <= _MAX_LINE:
                break
        return {**shortened, "comparison": None if is_large else data.get("comparison")}

    def _plan(self, tests: int) -> None:
        if self._planned is None:  # each xdist worker says it
            self._planned = tests
            with contextlib.suppress(Exception):
                self._log.write({"$report_type": "CollectionFinish", "tests": tests})


def _shorten(value: object, text: int, items: int) -> object:
    """Cuts the middle out of each long text and list."""
    if isinstance(value, str) and len(value) > text:
        return f"{value[: text // 2]}\n…\n{value[-text // 2 :]}"
    if isinstance(value, dict):
        return {name: _shorten(item, text, items) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        if len(value) > items:
            gap = ["…"] if isinstance(value[0], str) else []
            value = [*value[: items // 2], *gap, *value[-items // 2 :]]
        return [_shorten(item, text, items) for item in value]
    return value
