"""Statistics, scores and reports of experiments, and tensors of logs.

SciPy, TensorLy and Matplotlib load when they are used.
"""

from .comparison import Comparison
from .reporting import report
from .scoring import formula_one
from .statistics import Friedman, Verdict
from .tensors import Factorisation, factorise

__all__ = [
    "Comparison",
    "Factorisation",
    "Friedman",
    "Verdict",
    "factorise",
    "formula_one",
    "report",
]
