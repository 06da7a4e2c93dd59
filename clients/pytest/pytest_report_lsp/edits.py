"""Knows which functions have changed lately, as only their lines are worth recording."""

from __future__ import annotations

import contextlib
import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from time import time
from types import CodeType

_LATELY = 24 * 3600
_IS_FUNCTION = 1  # CO_OPTIMIZED, which the code of a module or a class lacks


class Edits:
    """Compares each module, as it is imported, with what an earlier run imported."""

    def __init__(self, path: Path) -> None:
        self._now = time()
        self._changed = False
        # For each file: its time, and for each function a digest and when that last changed.
        self._files: dict[str, tuple[int, dict[str, tuple[int, float]]]] = {}
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            stored = json.loads(path.read_bytes())
            self._files = {file: (written, dict(functions)) for file, (written, functions) in stored.items()}

    def note(self, path: str, module: CodeType) -> None:
        try:
            written = os.stat(path).st_mtime_ns
        except OSError:
            return
        known, before = self._files.get(path, (None, {}))
        if written == known:
            return
        digests: dict[str, int] = {}
        for code in _functions(module):
            constants = [value for value in code.co_consts if isinstance(value, (str, int, float, tuple))]
            name = name_of(code)
            with contextlib.suppress(ValueError):  # a number too long to print
                content = code.co_code + ascii((code.co_names, constants)).encode()
                digests[name] = zlib.crc32(content, digests.get(name, 0))
        changed = self._now if known else 0
        functions = {}
        for name, digest in digests.items():
            was, since = before.get(name, (None, 0))
            functions[name] = (digest, since if was == digest else changed)
        self._files[path], self._changed = (written, functions), True

    def is_recent(self, path: str, name: str) -> bool:
        function = path in self._files and self._files[path][1].get(name)
        return bool(name and function and self._now - function[1] < _LATELY)

    def to_save(self) -> bytes | None:
        """Nothing, if no file has changed."""
        if not self._changed:
            return None
        return json.dumps({path: file for path, file in self._files.items() if os.path.exists(path)}).encode()


def name_of(code: CodeType) -> str:
    """A lambda or a generator expression counts as the function around it."""
    qualified: str = code.co_qualname
    if "<" not in qualified:
        return qualified
    return ".".join(part for part in qualified.split(".") if not part.startswith("<"))


def _functions(code: CodeType) -> Iterator[CodeType]:
    if code.co_flags & _IS_FUNCTION:
        yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _functions(inner)
