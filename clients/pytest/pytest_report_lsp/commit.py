"""Reads the commit that is checked out from git's own files, since starting git would slow the run."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path


def commit_of(folder: Path) -> str | None:
    with contextlib.suppress(OSError, ValueError, StopIteration):
        git = next(path / ".git" for path in (folder, *folder.parents) if (path / ".git").exists())
        if git.is_file():  # a worktree or a submodule
            git = git.parent / _read(git).removeprefix("gitdir: ")
        head = _read(git / "HEAD")
        if head.startswith("ref: "):
            shared = git / _read(git / "commondir") if (git / "commondir").exists() else git
            head = _branch(shared, head.removeprefix("ref: "))
        if re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", head):
            return head
    return None


def _branch(git: Path, name: str) -> str:
    if (git / name).is_file():
        return _read(git / name)
    before, found, _ = (_read(git / "packed-refs") + "\n").partition(f" {name}\n")
    return before.rpartition("\n")[2] if found else ""


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="surrogateescape").strip()
