"""Ctrl-C at the worst moment: while the main thread holds the locks of a pool's futures."""

import signal
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from hhcore import theory
from hhcore.experiments import Experiment, Summary, local, run
from hhcore.theory import sampling

EXPERIMENT = Experiment(instances=["sat:n=60"], strategies=["sr-ie"], runs=2, calls=50)


@pytest.fixture(autouse=True)
def _default_handler():
    """A shell makes its background jobs ignore Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("module", [local, sampling])
def test_it_takes_effect_after_the_wait(module, tmp_path, monkeypatch):
    waits = []

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        waits.append(wait(*arguments))
        return waits[-1]

    monkeypatch.setattr(module, "wait", interrupted)
    job = {
        local: lambda: run(EXPERIMENT, tmp_path / "runs.sqlite", jobs=1),
        sampling: lambda: theory.sample_runtimes("onemax:n=9", "mahh:p=0.01", runs=4),
    }[module]
    with pytest.raises(KeyboardInterrupt):
        job()
    assert len(waits) == 1
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_another_thread_can_run_an_experiment(tmp_path):
    with ThreadPoolExecutor(1) as pool:
        summary = pool.submit(run, EXPERIMENT, tmp_path / "runs.sqlite", jobs=1).result()
    assert summary == Summary(0, 2, 0)
