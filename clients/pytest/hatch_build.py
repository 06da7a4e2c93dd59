"""Puts the server's binary in the wheel as a script, and tags the wheel. The sdist gets its Go source."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so it runs with any C library. Go itself needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


def _go_source(repository: Path) -> list[Path]:
    """The files that the program is built from on any platform."""
    lists = ("GoFiles", "IgnoredGoFiles", "EmbedFiles")
    template = "".join('{{range .LIST}}{{$.Dir}}/{{.}}{{"\\n"}}{{end}}'.replace("LIST", name) for name in lists)
    listed = subprocess.check_output(["go", "list", "-f", template, "./..."], cwd=repository, encoding="utf-8")
    files = [Path(line).resolve() for line in listed.splitlines() if line and not line.endswith("_test.go")]
    return files + [repository / name for name in ("go.mod", "go.sum", "LICENSE")]


class ServerBinary(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        in_sdist = Path(self.root, "go")
        repository = in_sdist if (in_sdist / "go.mod").exists() else Path(self.root).resolve().parent.parent
        if not shutil.which("go") or not (repository / "go.mod").exists():
            raise RuntimeError("Building pytest-report-lsp needs Go on PATH, and its sdist or the whole repository.")
        if self.target_name == "sdist":
            for path in _go_source(repository):
                build_data["force_include"][str(path)] = f"go/{path.relative_to(repository).as_posix()}"
            return

        system, machine = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], cwd=repository, text=True).split()
        name = "pytest-report-lsp.exe" if system == "windows" else "pytest-report-lsp"

        # The release hands over the binary that its archives hold.
        binary = os.environ.get("PYTEST_REPORT_LSP_BINARY")
        if not binary:
            self.scratch = tempfile.TemporaryDirectory()
            binary = os.path.join(self.scratch.name, name)
            flags = f"-ldflags=-s -w -X main.version={self.metadata.version}"
            command = ["go", "build", "-trimpath", "-buildvcs=false", flags, "-o", binary, "./cmd/pytest-report-lsp"]
            subprocess.run(command, cwd=repository, env={**os.environ, "CGO_ENABLED": "0"}, check=True)

        build_data["shared_scripts"][binary] = name
        build_data["extra_metadata"][str(repository / "LICENSE")] = "LICENSE"
        build_data["pure_python"] = False
        if platform := PLATFORMS.get(f"{system}/{machine}"):
            build_data["tag"] = f"py3-none-{platform}"
        else:
            build_data["infer_tag"] = True
