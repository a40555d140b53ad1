"""From logs to their model."""

from collections.abc import Callable, Iterable
from random import Random

import numpy as np

from ..._log import Log
from ..._support import checks
from ..._tensors import MOST_COMPONENTS, counts
from ..._tensors.counts import Array
from ...errors import InputError
from .factorisation import Factorisation
from .tally import Tally, tally

WEIGHINGS: dict[str, Callable[[Tally], Array]] = {
    "balanced": lambda found: counts.balanced(found.moves),
    "moves": lambda found: found.moves,
    "work": lambda found: found.work,
}
MOST_PERIODS = 1000
#: A fit has many local optima. So several starts get a few iterations, and the best gets many more.
STARTS, TRIAL_ITERATIONS, ITERATIONS = 16, 40, 500


def factorise(
    logs: Log | Iterable[Log],
    rank: int = 4,
    *,
    periods: int = 10,
    weigh: str = "balanced",
    seed: int = 0,
) -> Factorisation:
    """Find `rank` patterns in the moves of any strategy, by a non-negative CP model.

    `logs` is a `MoveLog` or its file, or several of searches with the same heuristics. Their pairs
    of consecutive moves are counted by previous heuristic, current heuristic, period and effect.
    The budget is cut into that many `periods`.

    With `weigh="balanced"` every heuristic and every effect has about the same say, however common
    it is. With `"moves"` every pair has, and with `"work"` every unit of work. The model is fitted
    to the square roots of the weighed counts, from starts that `seed` fixes. It has fewer
    components if so many cannot be of use.
    """
    from ..._tensors.components import fit, random_start

    rank = checks.whole("rank", rank, 1, MOST_COMPONENTS)
    checks.choice("weigh", weigh, WEIGHINGS)
    random = Random(checks.whole("seed", seed)).random
    found = tally(logs, checks.whole("periods", periods, 1, MOST_PERIODS))
    tensor = np.sqrt(WEIGHINGS[weigh](found))
    if not tensor.any():
        raise InputError("these moves cost no work, so weigh them in another way")
    # A component for each fibre that is not zero, along any one mode, would be an exact model.
    rank = min(rank, *(int(tensor.any(mode).sum()) for mode in range(tensor.ndim)))
    starts = (random_start(tensor.shape, rank, random) for _ in range(STARTS))
    trials = (fit(tensor, start, TRIAL_ITERATIONS) for start in starts)
    best = max(trials, key=lambda trial: trial.fitness)
    model = fit(tensor, best.as_start(), ITERATIONS)
    return Factorisation(found, weigh, tensor / np.linalg.norm(tensor), model)
