"""Notes which of the project's functions run, with sys.monitoring. docs/dev/ran.md explains the method.

A point is a module, a function, or a line of a function. A point keeps another if it may hold on to that one's work:
a module keeps what it imports, and a function with a cache keeps what it called to fill it.
"""

from __future__ import annotations

import os
import sys
import threading
from collections import defaultdict
from types import CodeType, FrameType
from typing import Any

from . import memos
from .edits import Edits, name_of

MODULE, TEXT, PROCESS = "", "<text>", "<process>"

# 0, 1, 2 and 5 are meant for debuggers, coverage, profilers and optimisers.
_FINDER, _NOTER = 3, 4
# A function with a cache is followed for so many calls in one test. More would slow down the test's loops.
_MAX_CALLS = 200

_AUDITED = frozenset(
    ("open", "subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.startfile")
)
# These hand work to another process and raise no audit event.
_USES_PROCESS = frozenset(("BaseProcess.start", "ProcessPoolExecutor.submit", "Pool._check_running"))
# What these read is not the test's input.
_TOOLS = ("_pytest", "importlib", "_frozen_importlib", "_frozen_importlib_external", "coverage", __package__)
_LIBRARIES = (os.path.dirname(threading.__file__) + os.sep, os.path.dirname(__file__) + os.sep)
_realpath, _getframe = os.path.realpath, sys._getframe  # Tests replace these.
_monitoring: Any = getattr(sys, "monitoring", None)


class Tracer:
    """One tool sees each piece of code start once. The other listens to the project's, once for each test."""

    def __init__(self, edits: Edits) -> None:
        self.points: dict[tuple[str, str, int], int] = {}  # by path, name and line
        self.keeps: defaultdict[int, set[int]] = defaultdict(set)
        self.outside: set[int] = set()  # what ran for no test, or whose result any test may use unseen
        self.ran = self.outside
        self.failed = False
        # By id, as hashing code is slow: the code, which keeps its id in use, its point and its events.
        self.codes: dict[int, tuple[CodeType, int, int]] = {}
        self._edits = edits
        self._paths: dict[str, str] = {}
        self._cached: dict[str, set[str]] = {}
        self._lines: dict[tuple[int, int], int] = {}
        self._off: set[int] = set()  # the code that has run, and is not listened to until the next test
        self._keepers: list[int] = []  # those that are running
        self._calls: dict[int, int] = {}
        self._on = False

    def start(self) -> bool:
        """Reports whether both tool ids were free."""
        if _monitoring.get_tool(_FINDER) or _monitoring.get_tool(_NOTER):
            return False
        for tool in (_FINDER, _NOTER):
            _monitoring.use_tool_id(tool, "pytest-report-lsp")
        self._on = True
        self._register(on=True)
        _monitoring.set_events(_FINDER, _monitoring.events.PY_START)
        sys.addaudithook(self._auditor())
        return True

    def stop(self) -> None:
        if self._on:
            self._on = False
            _monitoring.set_events(_FINDER, 0)
            self._register(on=False)
            for tool in (_FINDER, _NOTER):
                _monitoring.free_tool_id(tool)

    def _register(self, *, on: bool) -> None:
        events = _monitoring.events
        for tool, event, callback in (
            (_FINDER, events.PY_START, self._found),
            (_NOTER, events.PY_START, self._started),
            (_NOTER, events.PY_RESUME, self._started),
            (_NOTER, events.PY_RETURN, self._returned),
            (_NOTER, events.LINE, self._reached),
        ):
            _monitoring.register_callback(tool, event, callback if on else None)

    def switch(self, into: set[int]) -> None:
        """Notes all that runs from now on in another set."""
        self.ran, self._keepers, self._calls = into, [], {}
        self._listen_again()
        if threading.active_count() > 1:  # A thread's loop may have started long ago.
            for frame in sys._current_frames().values():
                self._note_stack(frame)

    def point(self, path: str, name: str, line: int = 0) -> int:
        key = (path, name, line)
        if key not in self.points:
            with _numbering:
                self.points.setdefault(key, len(self.points))
        return self.points[key]

    def path_of(self, filename: str) -> str:
        """The real path of a Python file that is not a library's, or else nothing."""
        path = self._paths.get(filename)
        if path is None:
            # Libraries are told by name alone, as a test may have replaced the functions that look at the disk.
            library = filename.startswith(_LIBRARIES) or "site-packages" in filename or "dist-packages" in filename
            path = self._paths[filename] = _realpath(filename) if filename.endswith(".py") and not library else ""
        return path

    def _listen_again(self) -> None:
        off, self._off = self._off, set()
        for key in tuple(off):
            code, _, events = self.codes[key]
            if events & _LINE:
                _listen(_NOTER, code, 0)  # Unlike restart_events, this touches no other tool and no other code.
            _listen(_NOTER, code, events)

    def _note_stack(self, frame: FrameType | None) -> None:
        while frame:
            if known := self.codes.get(id(frame.f_code)):
                self.ran.add(known[1])
            frame = frame.f_back

    def _found(self, code: CodeType, offset: int) -> object:
        try:
            if code.co_qualname in _USES_PROCESS:
                self._watch(code, self.point("", PROCESS), _START)
            elif self._paths.get(code.co_filename) != "" and id(code) not in self.codes:
                self._meet(code, _getframe(1).f_globals)
        except RecursionError:
            return None  # The code is met again at its next start.
        except Exception:  # noqa: BLE001
            self.failed = True  # It would be raised in the user's code.
        return _DISABLE

    def _meet(self, code: CodeType, namespace: dict[str, Any]) -> None:
        is_module = code.co_name == "<module>"
        real = namespace.get("__file__") if is_module else None
        if isinstance(real, str) and os.path.basename(real) == os.path.basename(code.co_filename):
            self._paths[code.co_filename] = self.path_of(real)  # pytest's bytecode keeps the path from before a move
        path = self.path_of(code.co_filename)
        if not path:
            return
        name = name_of(code)
        point, events = self.point(path, name), _START
        if is_module:
            self._edits.note(path, code)
            self._cached[path] = memos.decorated_in(path)
            self.outside.add(point)
            events |= _RETURN
        elif code.co_name in self._cached.get(path, ()):
            self.outside.add(point)  # A test that finds its result in the cache does not run it.
            events |= _RETURN
        elif memos.may_keep_results(code, namespace):
            events |= _RETURN
        if self._edits.is_recent(path, name):
            events |= _LINE
            for _, _, line in code.co_lines():
                if line and (line != code.co_firstlineno or code.co_name.startswith("<")):
                    self._lines[id(code), line] = self.point(path, name, line)
        self._watch(code, point, events)

    def _watch(self, code: CodeType, point: int, events: int) -> None:
        self.codes[id(code)] = (code, point, events)
        _listen(_NOTER, code, events)
        self._started(code, 0)

    def _started(self, code: CodeType, offset: int) -> None:
        key = id(code)
        known = self.codes.get(key)
        if known is None:  # An earlier session in this process listened to it.
            return
        _, point, events = known
        self.ran.add(point)
        if keepers := self._keepers:
            for keeper in keepers[-1:]:  # Another thread may have emptied the list.
                self.keeps[keeper].add(point)
        if events & _RETURN:
            calls = self._calls[key] = self._calls.get(key, 0) + 1
            if calls == 1 and self._off:
                self._listen_again()  # It may call what the test has run already.
            if calls <= _MAX_CALLS:
                keepers.append(point)
                return
        _listen(_NOTER, code, events & _LINE)
        self._off.add(key)

    def _returned(self, code: CodeType, offset: int, value: object) -> None:
        # One that raised stays in the list, and so keeps too much, which is safe.
        try:
            self._keepers.remove(self.codes[id(code)][1])
        except (KeyError, ValueError):
            return

    def _reached(self, code: CodeType, line: int) -> object:
        if (point := self._lines.get((id(code), line))) is not None:
            self.ran.add(point)
            self._off.add(id(code))
        return _DISABLE

    def _auditor(self) -> Any:
        def hear(event: str, arguments: tuple[Any, ...], audited: frozenset[str] = _AUDITED) -> None:
            if event in audited and self._on:
                try:
                    self._audited(event, arguments)
                except Exception:  # noqa: BLE001
                    self.failed = True

        return hear

    def _audited(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            name = str(arguments[0])
            if not name.endswith(".py") or _is_tool(_getframe(1).f_back) or not self.path_of(os.path.abspath(name)):
                return
            point = self.point(self.path_of(os.path.abspath(name)), TEXT)
        elif self.ran is not self.outside or "fork" in event or "python" in os.path.basename(str(arguments[0])):
            point = self.point("", PROCESS)  # Many libraries ask the system something as they are imported.
        else:
            return
        self.ran.add(point)
        for keeper in self._keepers[-1:]:
            self.keeps[keeper].add(point)


def _is_tool(frame: FrameType | None) -> bool:
    """Whether the first caller outside the standard library is a tool."""
    while frame:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package in _TOOLS or package not in sys.stdlib_module_names:
            return package in _TOOLS
        frame = frame.f_back
    return False


_numbering = threading.RLock()
if _monitoring:
    _DISABLE, _listen = _monitoring.DISABLE, _monitoring.set_local_events
    _START = _monitoring.events.PY_START | _monitoring.events.PY_RESUME
    _RETURN, _LINE = _monitoring.events.PY_RETURN, _monitoring.events.LINE
