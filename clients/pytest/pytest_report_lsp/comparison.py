"""Keeps both sides of a failed ==, which pytest's own message cuts short."""

from __future__ import annotations

import contextlib
import inspect
import os
import pprint
import sys
from collections.abc import Generator
from typing import Any

import pytest

MAX_SIDE = 16_000
_CONTEXT = 200
_MAX_TEXT = 10 * MAX_SIDE
_PLAIN = (str, bytes, int, float, bool, type(None))
_LOCAL = "@report_lsp"  # pytest's tracebacks hide a local whose name starts so


class Comparisons:
    """Runs where the tests do. What it adds to a report travels with it from an xdist worker."""

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        """The test may yet catch this assertion and pass, so nothing here runs the project's code."""
        with contextlib.suppress(Exception):
            explaining = sys._getframe()
            while explaining.f_code.co_name != "_call_reprcompare" and explaining.f_back:
                explaining = explaining.f_back
            frame = explaining.f_back
            # pytest also explains the comparisons that held, as in `assert a == a and False`.
            if frame and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
                failed = op == "==" and not all(result is True for result in explaining.f_locals["results"])
                # In the function's own frame, the values live no longer than pytest lets them.
                frame.f_locals[_LOCAL] = (frame.f_lineno, _Copy(left), _Copy(right)) if failed else None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        outcome = yield
        if call.excinfo is None:
            return
        with contextlib.suppress(Exception, pytest.fail.Exception, pytest.skip.Exception):  # a repr can raise anything
            report, last = outcome.get_result(), call.excinfo.tb
            while last.tb_next:
                last = last.tb_next
            line, left, right = last.tb_frame.f_locals[_LOCAL]
            if report.failed and call.excinfo.type is AssertionError and line == last.tb_lineno:
                vars(report)["comparison"] = _sides(left, right)


class _Copy:
    """The start of a value as it is now, since a `with` or `finally` can change it before the test has ended."""

    def __init__(self, value: object) -> None:
        self._room = _MAX_TEXT
        self._objects: list[object] = []
        self.value = value if issubclass(type(value), str) else self._copy(value)

    def _copy(self, value: Any) -> object:
        kind = type(value)
        self._room -= 8
        if kind in (str, bytes):
            value = value[: max(self._room, 0) + _CONTEXT]
            self._room -= len(value)
        elif kind in (list, tuple):
            return kind(map(self._copy, self._while_there_is_room(value)))
        elif kind is set and all(type(item) in _PLAIN for item in value):
            return set(map(self._copy, self._while_there_is_room(value)))
        elif kind is dict and all(type(key) in _PLAIN for key in value):  # other keys have a hash of their own
            return {self._copy(key): self._copy(value[key]) for key in self._while_there_is_room(value)}
        elif kind not in _PLAIN:
            self._objects.append(value)
        return value

    def _while_there_is_room(self, items: Any) -> Generator[object, None, None]:
        for item in items:
            if self._room <= 0:
                yield "…"
                return
            yield item

    def text(self) -> str:
        room = _MAX_TEXT
        for item in self._objects:
            if isinstance(item, (dict, set, frozenset, list, tuple)) and len(item) > MAX_SIDE:
                return ""
            text = repr(item)
            if (room := room - len(text)) < 0:  # pprint is slow on large values
                return text if item is self.value else ""
        return pprint.pformat(self.value)


def _sides(left: _Copy, right: _Copy) -> dict[str, str] | None:
    if isinstance(left.value, str) and isinstance(right.value, str):
        texts = [left.value, right.value]
    else:
        texts = [left.text(), right.text()]
        if texts[0] == texts[1] or not all(texts):  # the difference is out of reach
            return None
    if max(map(len, texts)) > MAX_SIDE:
        start = max(0, len(os.path.commonprefix(texts)) - _CONTEXT)  # keep the first difference
        end = start + MAX_SIDE
        texts = [("…" if start else "") + text[start:end] + ("…" if len(text) > end else "") for text in texts]
    # execnet cannot send a lone surrogate or a subclass of str.
    texts = [text.encode(errors="backslashreplace").decode() for text in texts]
    return {"left": texts[0], "right": texts[1]}
