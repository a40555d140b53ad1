"""Tests on costs. Lower is better, and infinity stands for an infeasible run."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from .._display import Sheet, printable

ALPHA = 0.05

_MEANINGS = {
    "<": "significantly better",
    "≤": "better, but not significantly",
    "=": "level",
    "≥": "worse, but not significantly",
    ">": "significantly worse",
}

#: Up to this many unequal pairs, every pattern of signs is tried, which is exact under ties too.
ENUMERATED_PAIRS = 13


@printable
class Verdict(NamedTuple):
    """How one strategy did against another on one instance."""

    #: "<" significantly better, "≤" slightly better, "=" level, "≥" and ">" the same for worse.
    symbol: str
    #: Two-sided, and 1 for identical samples.
    p: float
    #: Vargha and Delaney's A: the chance that a run beats one of the other's, a tie counting half.
    effect: float

    def _sheet(self) -> Sheet:
        figures = [("p", f"{self.p:.3g}"), ("effect size A", f"{self.effect:.3g}")]
        return Sheet([("the first is", _MEANINGS[self.symbol]), *figures])


@printable
class Friedman(NamedTuple):
    """Whether strategies differ over many instances."""

    #: By strategy, best first. Rank 1 is the best, and ties share their mean rank.
    ranks: dict[str, float]
    #: That all strategies do equally well.
    p: float
    #: That two do, after Holm's correction; by pair, the better one first.
    pairs: dict[tuple[str, str], float]
    #: Mean ranks that differ by more than this differ significantly; None if there is no such test.
    critical_difference: float | None

    def differ(self, first: str, second: str) -> bool:
        """Whether Friedman's test and the test of this pair are both significant."""
        p = self.pairs.get((first, second), self.pairs.get((second, first), 1.0))
        return self.p < ALPHA and p < ALPHA

    def _sheet(self) -> Sheet:
        critical = self.critical_difference and f"{self.critical_difference:.3g}"
        rows = [
            [name, f"{rank:.4g}", [s for s in self.ranks if self._beats(name, s)]]
            for name, rank in self.ranks.items()
        ]
        fields = [("p", f"{self.p:.3g}"), ("critical difference", critical)]
        return Sheet(fields, ["strategy", "mean rank", "significantly better than"], rows)

    def _beats(self, first: str, second: str) -> bool:
        return (first, second) in self.pairs and self.differ(first, second)


def signed_rank(first: Sequence[float], second: Sequence[float]) -> Verdict:
    """Wilcoxon's test on paired runs. Equal pairs are dropped, as he did."""
    differences = np.array([a - b for a, b in zip(first, second, strict=True) if a != b])
    # Only the order of the differences matters, and ranks are finite where they may not be.
    ranks = np.sign(differences) * scipy.stats.rankdata(np.abs(differences))
    if len(ranks) > ENUMERATED_PAIRS:
        p = float(scipy.stats.wilcoxon(ranks).pvalue)
    else:
        # SciPy gives the same value, but takes up to a second for each such table cell.
        sums = np.zeros(1)
        for rank in ranks:
            sums = np.concatenate([sums + rank, sums - rank])
        p = float(np.mean(np.abs(sums) >= abs(ranks.sum())))
    return _verdict(first, second, p, ahead=bool(ranks.sum() < 0))


def rank_sum(first: Sequence[float], second: Sequence[float]) -> Verdict:
    """The test of Wilcoxon, Mann and Whitney on independent runs."""
    alike = len({*first, *second}) == 1
    p = 1.0 if alike else float(scipy.stats.mannwhitneyu(first, second).pvalue)
    return _verdict(first, second, p, ahead=_effect(first, second) > 0.5)


def _effect(first: Sequence[float], second: Sequence[float]) -> float:
    others = np.sort(second)
    unbeaten = others.searchsorted(first, "left") + others.searchsorted(first, "right")
    return 1 - int(unbeaten.sum()) / (2 * len(first) * len(second))


def _verdict(first: Sequence[float], second: Sequence[float], p: float, *, ahead: bool) -> Verdict:
    """A significant difference points the way the test found it; a slight one follows the means."""
    if p < ALPHA:
        symbol = "<" if ahead else ">"
    else:
        ours, theirs = _average(first), _average(second)
        symbol = "=" if ours == theirs else "≤" if ours < theirs else "≥"
    return Verdict(symbol, p, _effect(first, second))


def _average(costs: Sequence[float]) -> tuple[float, float]:
    """The share of infeasible runs, then the mean of the rest."""
    finite = [cost for cost in costs if cost != math.inf]
    return 1 - len(finite) / len(costs), mean(finite) if finite else 0


def mean(values: Sequence[float]) -> float:
    """Independent of their order, and exactly the value if all are the same."""
    low = min(values)
    return low + math.fsum(value - low for value in values) / len(values)


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's step-down adjustment, in the order given."""
    raw = np.asarray(p_values, dtype=float)
    order = np.argsort(raw, kind="stable")
    adjusted = np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return adjusted.clip(max=1)


def friedman(names: Sequence[str], medians: Sequence[Sequence[float]]) -> Friedman:
    """Friedman's test on a row for each instance, then z-tests on mean ranks (Demšar 2006)."""
    ranks = scipy.stats.rankdata(np.array(medians, dtype=float), axis=1)
    instances, count = ranks.shape
    means = dict(sorted(zip(names, ranks.mean(axis=0).tolist(), strict=True), key=lambda r: r[1]))
    pairs = list(combinations(means, 2))
    if instances < 2 or np.all(ranks == ranks[0, 0]):
        return Friedman(means, 1.0, dict.fromkeys(pairs, 1.0), None)
    if count == 2:
        # For two, Friedman's test approximates the sign test, which can be had exactly.
        wins, losses = (int(np.sum(column == 1)) for column in ranks.T)
        p = float(scipy.stats.binomtest(wins, wins + losses).pvalue)
        return Friedman(means, p, {pairs[0]: p}, None)
    p = float(scipy.stats.friedmanchisquare(*ranks.T).pvalue)
    error = math.sqrt(count * (count + 1) / (6 * instances))
    gaps = np.array([means[worse] - means[better] for better, worse in pairs])
    adjusted = holm(2 * scipy.stats.norm.sf(gaps / error))
    # The threshold of the step at which Holm's procedure stops.
    remaining = max(int(np.sum(adjusted >= ALPHA)), 1)
    critical = float(scipy.stats.norm.isf(ALPHA / 2 / remaining)) * error
    by_pair = dict(zip(pairs, adjusted.tolist(), strict=True))
    return Friedman(means, p, by_pair, critical if p < ALPHA else None)
