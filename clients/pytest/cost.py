"""Prints the plugin's cost on 5,000 empty tests. Run it with a Python that has the package installed."""

import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path


def cpu_seconds(folder: str, *options: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-m", "pytest", "-q", *options], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


with tempfile.TemporaryDirectory() as project:
    for file in range(50):
        Path(project, f"test_{file}.py").write_text("".join(f"def test_{i}(): pass\n" for i in range(100)))
    cpu_seconds(project)  # compiles the tests
    costs = []
    for _ in range(int(sys.argv[1]) if sys.argv[1:] else 20):
        off, on = cpu_seconds(project, "-p", "no:report-lsp"), cpu_seconds(project)
        costs.append(on / off - 1)
        print(f"off {off:.3f} s, on {on:.3f} s", flush=True)
    print(f"median {statistics.median(costs):+.1%}, from {min(costs):+.1%} to {max(costs):+.1%}")
