"""Runtime theory on bit strings: exact runtimes, drift bounds and simulation.

A runtime is the number of iterations until an optimum is first the current string, from a
uniformly random string or from `start` ones. Problems and strategies may be given by name. The
numbered theorems are those of Lissovoi, Oliveto and Warwicker (AAAI 2019).
"""

from .bignumber import BigNumber
from .bounds import (
    NegativeDrift,
    additive_drift_bounds,
    drift,
    negative_drift,
    onemax_bound,
    variable_drift_bound,
)
from .exact import best_parameter, expected_runtime, runtime_variance
from .reproduction import Finding, reproduce
from .sample import Sample
from .sampling import sample_runtimes
from .studies import Scaling, scaling
from .theorems import Bound

__all__ = [
    "BigNumber",
    "Bound",
    "Finding",
    "NegativeDrift",
    "Sample",
    "Scaling",
    "additive_drift_bounds",
    "best_parameter",
    "drift",
    "expected_runtime",
    "negative_drift",
    "onemax_bound",
    "reproduce",
    "runtime_variance",
    "sample_runtimes",
    "scaling",
    "variable_drift_bound",
]
