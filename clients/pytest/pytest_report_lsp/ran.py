"""Records what each test ran, in a file beside the log. docs/dev/ran.md gives the format."""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
import zlib
from array import array
from collections import defaultdict
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Any

import pytest

from .edits import Edits
from .logfile import folder_of, replace_file
from .tracer import MODULE, PROCESS, TEXT, Tracer

OPTION = "report_lsp_record"
MAX_RUNS = 8  # The program copies those that are still needed as each run starts.

_ANY_MODULE = "<any module>"
_IMPORTS_BY_NAME = frozenset(("import_module", "__import__", "import_string", "load_entry_point", "entry_points"))
_WORDS = re.compile(r"\w+")


class Ran:
    """Made before the first conftest.py is imported. No hook here raises."""

    def __init__(self, config: pytest.Config) -> None:
        self.run = ""  # the id of the run
        self._config = config
        self._edits_name = f"edits-{sys.implementation.cache_tag}.json"
        self._off = "option" if not config.getini(OPTION) else "" if hasattr(sys, "monitoring") else "python"
        self._sets: dict[bytes, int] = {}
        self._tests: list[tuple[pytest.Item, int, int, tuple[object, ...]]] = []
        self._fixtures: defaultdict[object, set[int]] = defaultdict(set)
        self._collected: set[Path] = set()
        self._item: pytest.Item | None = None
        self._used: tuple[object, ...] = ()
        if not self._off:
            self._edits = Edits(folder_of(config) / "ran" / self._edits_name)
            self._tracer = Tracer(self._edits)
            self._off = "" if self._tracer.start() else "busy"
            config.add_cleanup(self._tracer.stop)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["report_lsp_run"] = self.run
        if not self._off:
            self._tracer.stop()  # xdist's controller runs no tests

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self._collected.add(collector.path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        if not self._off:
            self._end_test()
            self._item = item
            self._tracer.switch(set())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        if self._fixtures:
            self._used = self._fixtures_of(getattr(item, "_request", None))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: pytest.FixtureRequest) -> Generator[None, Any, None]:
        if self._off or fixturedef.scope == "function":
            yield
            return
        outer, own = self._tracer.ran, self._fixtures[fixturedef]
        self._tracer.switch(own)
        yield
        self._tracer.switch(outer)
        # Later tests do not ask for the fixtures that this one may have asked for as it ran.
        if "request" in fixturedef.argnames:
            own.update(*(self._fixtures[used] for used in self._fixtures_of(request)))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self) -> Generator[None, Any, None]:
        yield
        with contextlib.suppress(Exception):
            self._save()

    def _fixtures_of(self, request: object) -> tuple[object, ...]:
        """Those that outlast a test and that it has used so far. All of them, if pytest does not say."""
        used = getattr(request, "_fixture_defs", None)
        return tuple(self._fixtures if used is None else filter(self._fixtures.__contains__, used.values()))

    def _end_test(self) -> None:
        if self._item is not None:
            # With the test's own function set apart, the rest is often the same as other tests'.
            code = getattr(getattr(self._item, "_obj", None), "__code__", None)
            own = {self._tracer.codes[id(code)][1]} if id(code) in self._tracer.codes else set()
            self._tests.append((self._item, self._set(own), self._set(self._tracer.ran - own), self._used))
        self._item, self._used = None, ()

    def _set(self, points: Iterable[int]) -> int:
        members = array("I", sorted(points))
        if sys.byteorder == "big":
            members.byteswap()
        return self._sets.setdefault(members.tobytes(), len(self._sets))

    def _save(self) -> None:
        worker = getattr(self._config, "workerinput", {})
        run, header = worker.get("report_lsp_run", self.run), {"version": 1, "off": self._off}
        folder = folder_of(self._config) / "ran"
        if not self._off:
            self._end_test()
            self._tracer.stop()
            if self._tests and (edits := self._edits.to_save()):
                replace_file(self._config, folder / self._edits_name, edits)
            if self._tracer.failed or not self._tests:
                run = ""
            else:
                header.update(self._header())
        if run:
            data = json.dumps(header, separators=(",", ":")).encode() + b"\n" + b"".join(self._sets)
            name = f"{run}.{worker.get('workerid', 'main')}.ran"
            replace_file(self._config, folder / name, zlib.compress(data, 1))
        files = [(path.name.partition(".")[0], path) for path in folder.glob("*.ran")]
        newest = sorted({run for run, _ in files})[-MAX_RUNS:]
        for run, path in files:
            if run not in newest:
                path.unlink(missing_ok=True)

    def _header(self) -> dict[str, object]:
        tracer = self._tracer
        modules = {path: point for (path, name, _), point in list(tracer.points.items()) if name == MODULE}
        files = {file: os.path.realpath(file) for file in {item.path for item, *_ in self._tests}}
        shared = self._set(self._link(modules))
        around = {path: self._set(_above(path, "conftest.py", modules)) for path in files.values()}
        fixtures = {fixture: self._set(points) for fixture, points in self._fixtures.items()}
        tests: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        for item, own, rest, used in self._tests:
            path, name = files[item.path], item.nodeid.partition("::")[2]
            if "@" in name:  # xdist's --dist loadgroup adds it
                name = re.sub(r"@[^\]]*$", "", name)
            sets = tests[path].setdefault(name, [shared, around[path]])
            sets += (own, rest, *(fixtures[fixture] for fixture in used))
            if not isinstance(item, pytest.Function):  # a doctest or a linter, whose input is its file
                sets.append(self._set([tracer.point(path, TEXT)]))
        keeps = [(point, self._set(kept)) for point, kept in tracer.keeps.items()]
        paths = {path: i for i, path in enumerate({*tests, *(path for path, _, _ in tracer.points)})}
        return {
            "files": list(paths),
            "pointFiles": [paths[path] for path, _, _ in tracer.points],
            "pointNames": [name for _, name, _ in tracer.points],
            "pointLines": [line for _, _, line in tracer.points],
            "keeps": keeps,
            "unwatched": self._unwatched(modules),
            "tests": {paths[path]: named for path, named in tests.items()},
            "sizes": [len(members) // 4 for members in self._sets],
        }

    def _link(self, modules: dict[str, int]) -> set[int]:
        """Has code keep the modules that it names. Returns the points that bear on every test."""
        tracer, keeps, shared = self._tracer, self._tracer.keeps, set()
        named = defaultdict(list)
        for path, point in modules.items():
            folder, name = os.path.split(path)
            named[os.path.basename(folder) if name == "__init__.py" else name[:-3]].append(point)
            keeps[point].update(_above(path, "__init__.py", modules))
        for code, point, _ in list(tracer.codes.values()):
            words = {*code.co_names, *_WORDS.findall(" ".join(_strings(code.co_consts)))}
            for word in named.keys() & words:
                keeps[point].update(named[word])
            if not _IMPORTS_BY_NAME.isdisjoint(words):
                keeps[point].add(tracer.point("", _ANY_MODULE))
            if code.co_name == "<module>" and any(_is_hook(self._config, name) for name in code.co_names):
                shared.add(point)
        for (path, name, line), point in list(tracer.points.items()):
            if point in tracer.outside and not line:
                is_loose = name in (TEXT, PROCESS) or path not in modules
                (shared if is_loose else keeps[modules[path]]).add(point)
        # A module that nothing imports, such as a framework's settings, was loaded for all.
        imported = {point for keeper, kept in keeps.items() for point in kept if point != keeper}
        collected = {os.path.realpath(path) for path in self._collected}
        for path, point in modules.items():
            if point not in imported and path not in collected and os.path.basename(path) != "conftest.py":
                shared.add(point)
        return shared

    def _unwatched(self, modules: dict[str, int]) -> list[str]:
        packages = set(sys.stdlib_module_names)
        for name, module in list(sys.modules.items()):
            if (package := name.partition(".")[0]) not in packages:
                with contextlib.suppress(AttributeError, KeyError):  # A lazy module would load itself for getattr.
                    file = object.__getattribute__(module, "__dict__")["__file__"]
                    if isinstance(file, str) and self._tracer.path_of(file) not in modules:
                        packages.add(package)
        return sorted(packages - sys.stdlib_module_names)


def _above(path: str, name: str, modules: dict[str, int]) -> list[int]:
    """A file's own module, and those of one name in the folders above it."""
    paths = [path, *(os.path.join(folder, name) for folder in Path(path).parents)]
    return [modules[path] for path in paths if path in modules]


def _is_hook(config: pytest.Config, name: str) -> bool:
    return name.startswith("pytest_") and hasattr(config.hook, name)


def _strings(constants: Iterable[object]) -> Iterable[str]:
    """Those that could name a module, as in mock.patch("shop.cart.RATE")."""
    for value in constants:
        if isinstance(value, str):
            if " " not in value and len(value) < 200:
                yield value
        elif isinstance(value, tuple):
            yield from _strings(value)
