"""Lets a benchmark wait for the witness, which pytest leaves running in the background. It needs Linux."""

import ctypes
import os

PR_SET_CHILD_SUBREAPER = 36


def adopt() -> None:
    """From now on, a process that outlives its parent becomes this one's child."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)


def wait() -> float:
    """Returns once no child is left to slow the next run, with the seconds of CPU time that they took."""
    seconds = 0.0
    while True:
        try:
            seconds += sum(os.wait3(0)[2][:2])
        except ChildProcessError:
            return seconds
