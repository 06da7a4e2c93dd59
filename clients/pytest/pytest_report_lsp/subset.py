"""Says whether a run's options or paths may leave out tests that plain pytest in the rootdir would run."""

from __future__ import annotations

import contextlib
import fnmatch
import glob
import os
import re
from pathlib import Path

import pytest

# -k, -m and --deselect are not here: pytest counts what they leave out.
_FILTERS = ("lf", "stepwise")
_MAX_ENTRIES = 10_000


def is_subset(config: pytest.Config) -> bool:
    with contextlib.suppress(Exception):
        return _leaves_out_tests(config)
    return True


def _leaves_out_tests(config: pytest.Config) -> bool:
    typed = [*map(str, config.invocation_params.args), *os.environ.get("PYTEST_ADDOPTS", "").split()]
    if any(config.getoption(name, None) for name in _FILTERS) or any(word.startswith("--ignore") for word in typed):
        return True
    chosen = {Path(os.path.abspath(config.invocation_params.dir / argument)) for argument in config.args}
    root = glob.escape(str(config.rootpath))
    patterns = config.getini("testpaths")
    whole = [Path(path) for pattern in patterns for path in glob.glob(os.path.join(root, pattern), recursive=True)]
    outside = [path for path in whole or [config.rootpath] if chosen.isdisjoint([path, *path.parents])]
    if not outside:
        return False
    # `pytest tests` is a whole run, if no test is anywhere else.
    inside = all(path.exists() and path.is_relative_to(config.rootpath) for path in chosen)
    return not inside or _collects_other_files(config) or _may_hold_tests(config, outside, set(map(str, chosen)))


def _collects_other_files(config: pytest.Config) -> bool:
    collectors = config.pluginmanager.hook.pytest_collect_file.get_hookimpls()
    doctests = config.getoption("doctestmodules", None) or config.getoption("doctestglob", None)
    return bool(doctests) or any(not hook.function.__module__.startswith("_pytest.") for hook in collectors)


def _may_hold_tests(config: pytest.Config, folders: list[Path], chosen: set[str]) -> bool:
    tests = _any_of([*config.getini("python_files"), "test*.txt"])
    skipped = _any_of([*config.getini("norecursedirs"), "__pycache__"])
    queue, seen = list(map(str, folders)), 0
    for folder in queue:
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing if entry.path not in chosen}
        except OSError:
            return True
        if "pyvenv.cfg" in entries and Path(folder) not in folders:
            continue
        seen += len(entries)
        # A conftest.py that this run does not load can make tests of any file.
        unread = "conftest.py" in entries and not any(path.startswith(folder + os.sep) for path in chosen)
        if unread or seen > _MAX_ENTRIES or any(map(tests.match, entries)):
            return True
        queue += [entry.path for name, entry in entries.items() if entry.is_dir() and not skipped.match(name)]
    return False


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(pattern) for pattern in patterns))
