"""Optuna's proposals, as a function of the seed and the trials so far.

No study is kept. A trial's rank changes as others join it, so each batch gets a new study that is
told all the present ranks. Resuming then only has to ask the same questions again.
"""

import hashlib
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import optuna
from optuna import distributions

from .space import Choices, Point, Range, Space

#: Until there are this many trials, Optuna's tree-structured Parzen estimator draws uniformly.
UNIFORM_TRIALS = 10
#: The draws for one trial that the estimator gets, if they repeat a trial or are refused.
GUIDED_DRAWS = 5
#: The uniform draws after those. If they all fail too, the space counts as used up.
UNIFORM_DRAWS = 1000


class Sampler:
    """The proposals of one batch. `history` has earlier points with their ranks."""

    def __init__(self, space: Space, history: Sequence[tuple[Point, float]], seed: str) -> None:
        self._space = space
        self._distributions = {key: _distribution(own) for key, own in space.items()}
        number = int.from_bytes(hashlib.sha256(seed.encode()).digest()[:4], "big")
        with _quiet():
            # The constant liar takes unfinished trials for bad ones, which spreads a batch out.
            estimator = optuna.samplers.TPESampler(
                n_startup_trials=UNIFORM_TRIALS, seed=number, multivariate=True, constant_liar=True
            )
            self._guided = optuna.create_study(sampler=estimator, direction="minimize")
            # With the estimator's seed it would begin by repeating that one's uniform draws.
            self._uniform = optuna.create_study(sampler=optuna.samplers.RandomSampler(number ^ 1))
            for point, rank in history:
                # The start may lie outside the space.
                if all(key in point and point[key] in own for key, own in space.items()):
                    self._tell(point, rank)

    def draws(self) -> Iterator[Point]:
        """Proposals for one trial, of which the caller takes the first that will do."""
        for study in [self._guided] * GUIDED_DRAWS + [self._uniform] * UNIFORM_DRAWS:
            drawn = study.ask(self._distributions).params
            yield {
                key: own.values[drawn[key]] if isinstance(own, Choices) else own.tidied(drawn[key])
                for key, own in self._space.items()
            }

    def _tell(self, point: Point, rank: float) -> None:
        params: dict[str, Any] = {
            key: own.values.index(point[key]) if isinstance(own, Choices) else point[key]
            for key, own in self._space.items()
        }
        self._guided.add_trial(
            optuna.trial.create_trial(params=params, distributions=self._distributions, value=rank)
        )


def _distribution(own: Range | Choices) -> distributions.BaseDistribution:
    if isinstance(own, Choices):
        return distributions.CategoricalDistribution(range(len(own.values)))
    if own.integer:
        return distributions.IntDistribution(int(own.low), int(own.high), log=own.log)
    return distributions.FloatDistribution(own.low, own.high, log=own.log)


@contextmanager
def _quiet() -> Iterator[None]:
    """Optuna announces each study, and version 4 calls the estimator's options experimental."""
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        with warnings.catch_warnings(
            action="ignore", category=optuna.exceptions.ExperimentalWarning
        ):
            yield
    finally:
        optuna.logging.set_verbosity(verbosity)
