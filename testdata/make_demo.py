#!/usr/bin/env python3
"""Write demo/report again, by running pytest on eight states of the demo project.

Needs pytest and pytest-html-reporter. The only change to what the plugin wrote
is that absolute paths become relative. Its HTML report is left out, because
that bundles about a megabyte of third-party scripts; any run of pytest writes it.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

DEMO = Path(__file__).resolve().parent / "demo"

# One build each. Charges time out over 500 ms and refunds over 2000 ms, which
# makes two tests flaky. The last value is the project's default.
GATEWAY_LATENCIES_MS = [120, 90, 2600, 140, 110, 2300, 160, 800]


class Change(NamedTuple):
    """An edit that was made just before a build. Builds count from 1."""

    build: int
    path: str
    before: str
    after: str


# They break the inventory fixture, fix test_code_ignores_case, and break
# test_free_shipping_from_fifty. The program in replay/ makes them too.
CHANGES = [Change(**edit) for edit in json.loads(DEMO.with_name("demo-edits.json").read_bytes())]


def check_out(project: Path, build: int) -> None:
    """Put the sources in project as they were at that build."""
    generated = shutil.ignore_patterns("report", "__pycache__", ".*_cache")
    shutil.copytree(DEMO, project, ignore=generated, dirs_exist_ok=True)
    for change in CHANGES:
        if build < change.build:
            file = project / change.path
            text = file.read_text(encoding="utf-8")
            if text.count(change.after) != 1:
                sys.exit(f"{change.path} should hold {change.after!r} once")
            file.write_text(text.replace(change.after, change.before), encoding="utf-8")


def run_pytest(project: Path, latency_ms: int) -> None:
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:randomly"]
    environment = {**os.environ, "GATEWAY_LATENCY_MS": str(latency_ms)}
    run = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)
    if run.returncode != 1:  # Every build has failing tests.
        sys.exit(run.stdout + run.stderr)


def keep_reports(project: Path) -> None:
    reports: dict[Path, str] = {}
    for file in project.glob("report/**/output*.json"):
        text = file.read_text(encoding="utf-8").replace(f"{project}/", "")
        for path in (str(project), str(Path.home()), sys.prefix, sys.base_prefix):
            if path in text:
                sys.exit(f"{file.name} names {path}")
        reports[DEMO / file.relative_to(project)] = text
    shutil.rmtree(DEMO / "report", ignore_errors=True)
    for file, text in reports.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder).resolve()
        for build, latency_ms in enumerate(GATEWAY_LATENCIES_MS, start=1):
            check_out(project, build)
            run_pytest(project, latency_ms)
        keep_reports(project)


if __name__ == "__main__":
    main()
