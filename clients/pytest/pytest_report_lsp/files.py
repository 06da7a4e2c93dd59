"""Names the file of a test outside the rootdir, whose node id lacks its folder or even its file."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest


def runs_outside_rootdir(config: pytest.Config) -> bool:
    """With --pyargs the tests are an installed package's, and its own paths say more than its place."""
    paths = (Path(os.path.abspath(config.invocation_params.dir / argument)) for argument in config.args)
    return not config.getoption("pyargs") and not all(path.is_relative_to(config.rootpath) for path in paths)


class RealFiles:
    """Runs where the tests do. What it adds to a report travels with it from an xdist worker."""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        _add_file((yield), item)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        _add_file((yield), collector)


def _add_file(outcome: Any, node: pytest.Item | pytest.Collector) -> None:
    with contextlib.suppress(ValueError):  # on Windows, another drive
        if not outcome.excinfo:
            vars(outcome.get_result())["real_file"] = Path(os.path.relpath(node.path, node.config.rootpath)).as_posix()
