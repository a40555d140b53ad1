"""Selection hyper-heuristics on a Rust core.

Importing this package loads neither NumPy nor TensorLy nor Matplotlib; each waits until it is used.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import accept, problems, select
from ._native import VERSION as _VERSION
from ._native import Saved
from .budget import Budget
from .errors import InputError, Interrupted
from .heuristics import Heuristic, Usage
from .problems import Evaluation, load
from .problems.custom import Problem, Scored
from .result import Improvement, Phase, Progress, Result
from .search import Search
from .solving import solve
from .stage import Proposal
from .strategies.auto import Auto
from .strategies.champions import TSILS, AdapHH, FairShareILS
from .strategies.evolutionary import GRG, RLS, FastEA, OneCommaLambdaEA, OnePlusOneEA
from .strategies.mahh import MAHH, MarkovMAHH, Metropolis
from .strategies.pairs import SelectAccept
from .strategies.simple import SRIE, SRNA
from .strategies.tebha import TeBHA
from .trail import Trail

if _TYPE_CHECKING:
    from . import analysis as analysis
    from . import experiments as experiments
    from . import gym as gym
    from . import hyflex as hyflex
    from . import theory as theory
    from .analysis.plot import plot

__version__ = _VERSION

__all__ = [
    "GRG",
    "MAHH",
    "RLS",
    "SRIE",
    "SRNA",
    "TSILS",
    "AdapHH",
    "Auto",
    "Budget",
    "Evaluation",
    "FairShareILS",
    "FastEA",
    "Heuristic",
    "Improvement",
    "InputError",
    "Interrupted",
    "MarkovMAHH",
    "Metropolis",
    "OneCommaLambdaEA",
    "OnePlusOneEA",
    "Phase",
    "Problem",
    "Progress",
    "Proposal",
    "Result",
    "Saved",
    "Scored",
    "Search",
    "SelectAccept",
    "TeBHA",
    "Trail",
    "Usage",
    "accept",
    "load",
    "plot",
    "problems",
    "select",
    "solve",
]


_LAZY = ("analysis", "experiments", "hyflex", "theory")


def __getattr__(name: str) -> object:
    """What loads heavy libraries is imported when first named."""
    if name == "plot":
        return _import_module(f"{__name__}.analysis.plot").plot
    if name in (*_LAZY, "gym"):
        return _import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    """For completion. `help` fetches all of these, so `gym`, which needs an extra, is not one."""
    return sorted({*globals(), *__all__, *_LAZY})
