"""Keeps both sides of a failed ==, which pytest's own message cuts short."""

from __future__ import annotations

import contextlib
import inspect
import os
import pprint

import pytest

MAX_SIDE = 16_000
_CONTEXT = 200


class Comparisons:
    """Runs where the tests do. What it adds to a report travels with it from an xdist worker."""

    def __init__(self) -> None:
        self._last: tuple[str, int, dict[str, str]] | None = None

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._last = None
        with contextlib.suppress(Exception, pytest.fail.Exception, pytest.skip.Exception):  # a repr can raise anything
            frame = inspect.currentframe()
            while frame and frame.f_code.co_name != "_call_reprcompare":
                frame = frame.f_back
            # pytest also explains the comparisons that held, as in `assert a == a and False`.
            if op == "==" and frame and frame.f_back and not all(r is True for r in frame.f_locals["results"]):
                self._last = frame.f_back.f_code.co_filename, frame.f_back.f_lineno, _sides(left, right)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self._last is None:
            return
        (path, line, sides), self._last = self._last, None
        # The test may have caught that assertion, and failed elsewhere.
        crash = getattr(report.longrepr, "reprcrash", None)
        if (getattr(crash, "path", None), getattr(crash, "lineno", None)) == (path, line):
            vars(report)["comparison"] = sides


def _sides(left: object, right: object) -> dict[str, str]:
    texts = [left, right] if isinstance(left, str) and isinstance(right, str) else [_show(left), _show(right)]
    # execnet cannot send a lone surrogate or a subclass of str.
    texts = [text.encode(errors="backslashreplace").decode() for text in texts]
    if max(map(len, texts)) > MAX_SIDE:
        start = max(0, len(os.path.commonprefix(texts)) - _CONTEXT)  # keep the first difference
        end = start + MAX_SIDE
        texts = [("…" if start else "") + text[start:end] + ("…" if text[end:] else "") for text in texts]
    return {"left": texts[0], "right": texts[1]}


def _show(value: object) -> str:
    text = repr(value)
    return text if len(text) > 10 * MAX_SIDE else pprint.pformat(value)  # pprint is slow on large values
