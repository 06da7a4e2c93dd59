"""Where a run's log goes, how it is written, and which old logs are kept."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import sys
import time
import warnings
from pathlib import Path

import pytest

MAX_FILES = 50
MAX_BYTES = 200_000_000


class LogFile:
    """A file of JSON lines, each of which can be read as soon as it is written."""

    def __init__(self, config: pytest.Config, start: float, environment: str) -> None:
        folder = _make_folder(config)
        stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime(start)) + f"-{int(start % 1 * 1e6):06}"
        label = re.sub(r"[^\w.-]+", "_", environment, flags=re.ASCII)[:60]
        self.size = 0
        self.path = folder / f"{stamp}-{label}.jsonl"
        # Captured output can hold secrets, so only the owner may read it.
        self._file = io.FileIO(self.path, "x", opener=lambda path, flags: os.open(path, flags, 0o600))
        _give_away(self._file.fileno(), config.rootpath)

    def lock(self) -> str | None:
        """Holds a lock that ends with this process, and names the running kernel that knows of it.

        A process id cannot say whether a run in a container is alive.
        """
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(OSError):
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                os.register_at_fork(after_in_child=self._file.close)  # a child could outlive the run
                return Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii").strip()
        return None

    def write(self, record: dict[str, object]) -> None:
        self.write_line(json.dumps(record, default=str, separators=(",", ":")) + "\n")

    def write_line(self, line: str) -> None:
        data = line.encode()
        self.size += len(data)
        if self._file.write(data) != len(data):
            raise OSError("the disk is full")

    def close(self, *, keep: bool) -> None:
        self._file.close()
        if not keep:
            self.path.unlink()

    def remove_old_logs(self) -> None:
        others = sorted((path for path in self.path.parent.glob("*.jsonl") if path != self.path), reverse=True)
        size = 0
        for count, path in enumerate(others, start=2):
            with contextlib.suppress(OSError):  # another run may be doing the same
                size += path.stat().st_size
                if count > MAX_FILES or size > MAX_BYTES:
                    path.unlink()


def folder_of(config: pytest.Config) -> Path:
    setting = str(config.getini("cache_dir"))
    tox = os.environ.get("TOX_ENV_DIR")
    if tox and Path(setting) == Path(tox, ".pytest_cache"):
        setting = ".pytest_cache"  # tox's folders can be anywhere, and are wiped when it rebuilds them
    return config.rootpath / os.path.expandvars(os.path.expanduser(setting)) / "d" / "report-lsp"


def replace_file(config: pytest.Config, path: Path, data: bytes) -> None:
    """Writes a file in a folder beside the logs. A reader never sees a part of it."""
    _make_folder(config)
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.write_bytes(data)
    for made in (path.parent, partial):
        _give_away(made, config.rootpath)
    partial.replace(path)


def _make_folder(config: pytest.Config) -> Path:
    folder = folder_of(config)
    cache = folder.parent.parent
    missing = [path for path in (cache, folder.parent, folder) if not path.exists()]
    if cache in missing:
        # pytest adds its .gitignore only to a cache folder that it makes itself.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            pytest.Cache(cache, config, _ispytest=True).set("report-lsp/created", True)
    folder.mkdir(parents=True, exist_ok=True)
    for path in missing:
        _give_away(path, config.rootpath)
    return folder


def _give_away(made: Path | int, project: Path) -> None:
    """What root makes, as in a container, goes to the project's owner, who must read it and add to it."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with contextlib.suppress(OSError):
            owner = project.stat()
            os.chown(made, owner.st_uid, owner.st_gid, follow_symlinks=isinstance(made, int))
