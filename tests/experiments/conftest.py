import json
import signal
import subprocess
import sys
import time

import pytest

from hhcore import InputError
from hhcore.experiments import Store

GATED = """
import os
import time
import hhcore as hh

def walk(search):
    # Each run gets its own copy of this module, so the count is kept by the process.
    os.environ["WALKS"] = os.environ.get("WALKS", "") + "|"
    while len(os.environ["WALKS"]) > 10 and os.path.exists({gate!r}):
        time.sleep(0.01)
    search.run(hh.select.Random(), hh.accept.Naive(0.1))
"""


@pytest.fixture
def toml(tmp_path):
    """Write an experiment of quick runs; a key given as None is left out."""

    def write(name="experiment.toml", **keys):
        usual = {"instances": ["sat:n=60", "flowshop:n=8"], "strategies": ["sr-ie", "sr-na"]}
        keys = {**usual, "runs": 3, "calls": 200, **keys}
        lines = (
            f"{key} = {json.dumps(value)}\n" for key, value in keys.items() if value is not None
        )
        (tmp_path / name).write_text("".join(lines))
        return tmp_path / name

    return write


@pytest.fixture
def store(tmp_path):
    return tmp_path / "runs.sqlite"


@pytest.fixture
def gate(tmp_path):
    """Until this file is deleted, a worker stalls in its eleventh run of `gated.py:walk`.

    An experiment then cannot end before the test has interfered, however slow the test is.
    """
    (path := tmp_path / "gate").touch()
    (tmp_path / "gated.py").write_text(GATED.format(gate=str(path)), encoding="utf-8")
    return path


@pytest.fixture
def contents():
    """All that a store holds of its runs but the real times, which no two runs share."""

    def read(path):
        store, rows = Store(path), []
        for run in store.runs():
            result = store.result(*run[:3])
            trace = [point._replace(seconds=0) for point in result.trace]
            rows.append((run._replace(seconds=0), result.solution, result.details, trace))
        return rows

    return read


@pytest.fixture
def start():
    """Start `python -m ...` in the background, and end it with the test."""
    processes = []

    def launch(*arguments, **options):
        command = [sys.executable, "-m", *map(str, arguments)]
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
        # A shell makes its background jobs ignore Ctrl-C, and they pass that on.
        options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        processes.append(subprocess.Popen(command, text=True, **options))
        return processes[-1]

    yield launch
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.005)

    return wait


@pytest.fixture
def stored():
    """The runs of a store that may not exist yet."""

    def read(path):
        try:
            return Store(path).runs()
        except InputError:
            return []

    return read
