"""Keeps a failure's frames when --tb=no or --tb=line leaves them out, as they show where it failed and what broke it."""

from __future__ import annotations

import contextlib
import os
import traceback
from collections.abc import Generator, Iterable
from typing import Any

import pytest

_MAX_FRAMES = 64


class Frames:
    """Runs where the tests do. Only the log reads what it adds to a report."""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        outcome = yield
        if call.excinfo is None:
            return
        with contextlib.suppress(Exception):
            report, root = outcome.get_result(), os.path.join(item.config.rootpath, "")
            # An exception group, a doctest and a missing fixture have texts of their own.
            if report.failed and report.longreprtext.startswith("E "):
                frames = [
                    frame
                    for frame in traceback.extract_tb(call.excinfo.tb, -_MAX_FRAMES)
                    if frame.filename.startswith(root) and "site-packages" not in frame.filename
                ]
                vars(report)["with_frames"] = in_short_style(frames) + report.longreprtext


def in_short_style(frames: Iterable[traceback.FrameSummary]) -> str:
    return "".join(f"{frame.filename}:{frame.lineno}: in {frame.name}\n    {frame.line}\n" for frame in frames)
