"""Exact runtimes of one-bit flips on a function of the number of ones."""

import math
from dataclasses import replace

import numpy as np

from .. import strategies
from ..errors import InputError
from ..problems.resolving import ProblemLike
from ..strategies.mahh import MAHH, Metropolis
from . import process
from .bignumber import BigNumber
from .process import StrategyLike

#: Parameters that are tried before the best of them is refined.
GRID = 40
MAX_ALPHA = 1e300


def _moment(
    problem: ProblemLike, strategy: StrategyLike, start: int | None, *, variance: bool
) -> BigNumber:
    function = process.function(problem)
    chain = process.native(function, strategy)
    return BigNumber(chain.log10_moment(process.first_level(function, start), variance))


def expected_runtime(
    problem: ProblemLike, strategy: StrategyLike, *, start: int | None = None
) -> BigNumber:
    """The mean runtime, which is infinite if some runs never reach an optimum.

    This is Lemma 8, extended to Markov acceptance and to optima at any numbers of ones. It takes
    time linear in `n`. Raises `InputError` for other mutations than one-bit flips, and for
    functions that depend on more than the number of ones.
    """
    return _moment(problem, strategy, start, variance=False)


def runtime_variance(
    problem: ProblemLike, strategy: StrategyLike, *, start: int | None = None
) -> BigNumber:
    """The variance of the runtime, wherever `expected_runtime` gives its mean."""
    return _moment(problem, strategy, start, variance=True)


def best_parameter(
    problem: ProblemLike, strategy: StrategyLike, *, start: int | None = None
) -> MAHH | Metropolis:
    """`strategy` with the `p` (MAHH) or `alpha` (Metropolis) of the least expected runtime.

    The search covers the whole range on a logarithmic grid, and refines the best point. An `alpha`
    of 1e300 means that it is best never to accept a loss.
    """
    from scipy.optimize import minimize_scalar

    function, given = process.function(problem), strategies.resolve(strategy)
    if not isinstance(given, MAHH | Metropolis):
        name = strategies.name_of(given)
        raise InputError(f"the best parameter is known for mahh and metropolis, not {name}")
    n, level = function.size, process.first_level(function, start)
    chain = process.native(function, given)

    def tuned(rate: float) -> MAHH | Metropolis:
        """`rate` is `-ln p` or `ln alpha`."""
        if isinstance(given, MAHH):
            return replace(given, p=math.exp(-rate), eps=MAHH.eps)
        return replace(given, alpha=MAX_ALPHA if rate >= math.log(MAX_ALPHA) else math.exp(rate))

    def cost(rate: float) -> float:
        rule = process.recipe(tuned(rate)._acceptance(n))
        return chain.with_rule(rule).log10_moment(level, False)

    losses = np.abs(np.diff(function.arrays()["values"])) if isinstance(given, Metropolis) else [1]
    scales = [max(losses), min(filter(None, losses))] if any(losses) else [1, 1]
    highest = min((3 * math.log(n) + 10) / scales[1], math.log(MAX_ALPHA))
    grid = [0, *np.geomspace(min(0.01 / n / scales[0], highest / 100), highest, GRID)]
    place = int(np.argmin([cost(rate) for rate in grid]))
    around = grid[max(place - 1, 0)], grid[min(place + 1, GRID)]
    refined = minimize_scalar(cost, bounds=around, options={"xatol": 1e-7 * around[1]}).x
    # The ends come first, so that they win a tie.
    return tuned(min([math.inf, 0, grid[place], float(refined)], key=cost))
