"""Runs pytest again and again, without the cost of importing it each time.

Each line of input is a JSON object with a session's Dir, Env and Args. The session
runs in a fork, prints to standard error, and is answered with its exit status.
"""

import gc
import importlib
import json
import os
import sys

import pytest
from _pytest.config import default_plugins

for plugin in default_plugins:
    importlib.import_module(f"_pytest.{plugin}")
importlib.import_module("pytest_html_reporter.plugin")
gc.freeze()

for line in sys.stdin:
    session = json.loads(line)
    if os.fork() == 0:
        os.dup2(2, 1)
        os.chdir(session["Dir"])
        os.environ.update(session["Env"])
        status = pytest.main(session["Args"])
        sys.stdout.flush()
        os._exit(status)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
