"""Instances by strategies by runs, on this computer or a cluster, kept in one file."""

from .experiment import Experiment
from .running import Summary, run
from .store import Run, Store, merge
from .tuning import HeldOut, Trial, Tuned, Tuning, tune

__all__ = [
    "Experiment",
    "HeldOut",
    "Run",
    "Store",
    "Summary",
    "Trial",
    "Tuned",
    "Tuning",
    "merge",
    "run",
    "tune",
]
