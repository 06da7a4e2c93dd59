"""Put each bug of some trials among the hunks of a real upgrade, and print its place in `changes`.

Usage: upgrade.py NEW TRIALS PACKAGE TESTS PROGRAM RUNS OLD

OLD and NEW are two releases, and the trials are NEW's. OLD's tests are run throughout. Those that the upgrade breaks by
itself are left out. The place is 0 if the bug is not listed, and negative if it was cleared.
"""

import json
import sys
from pathlib import Path

from benchmark import REPORTS, Bench
from edits import Edit
from trials import apply, sources


def main(new: str, trials: str, package: str, tests: str, program: str, runs: str, old: str) -> None:
    texts = sources(Path(new).resolve(), package)
    lines = Path(trials).read_text(encoding="utf-8").splitlines()
    bench = Bench(old, package, tests, program, runs)

    def upgrade(name: str, bugs: list[Edit]) -> None:
        if not (bench.runs / name).exists():
            bench.restore("green")
            apply(texts, bugs)
            bench.run(name)
        bench.restore(name)

    upgrade("upgrade", [])
    broken = {test["name"] for test in bench.failures("record")}
    places: dict[str, list[int]] = {report: [] for report in REPORTS}
    for number, trial in enumerate(map(json.loads, lines)):
        if len(trial["bugs"]) > 1:
            continue
        upgrade(str(number), [bug := Edit(**trial["bugs"][0])])
        for report, found in places.items():
            if bench.exit() == 1 and (failed := [test for test in bench.failures(report) if test["name"] not in broken]):
                node = "::".join(filter(None, (failed[0][part] for part in ("file", "class", "name"))))
                command = (program, "explain", "--format", "json", node, *REPORTS[report])
                changes = json.loads(bench.call(report, *command).stdout)["tests"][0]["changes"]
                with_bug = (
                    -place if change.get("cleared") else place
                    for place, change in enumerate(changes, 1)
                    if change["file"] == bug.file and change["line"] <= bug.line and f"\n+{bug.text}\n" in change["diff"]
                )
                found.append(next(with_bug, 0))
        print(places, file=sys.stderr)
    print(json.dumps(places))


if __name__ == "__main__":
    main(*sys.argv[1:])
