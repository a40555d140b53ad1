"""The winner against the start, on the test instances."""

from __future__ import annotations

from statistics import fmean
from typing import TYPE_CHECKING

from . import ranking
from .outcome import HeldOut
from .ranking import Mark

if TYPE_CHECKING:
    from ...analysis import Verdict

#: With fewer pairs of runs, even winning them all has a two-sided p-value above 0.05.
LEAST_PAIRS = 6


def compared(
    instances: list[str], winner: list[Mark], start: list[Mark]
) -> tuple[Verdict, list[HeldOut]]:
    """Wilcoxon's signed-rank test of all pairs of runs, and of those on each instance.

    A run counts by its rank among both strategies' runs on its instance. Exchanging the two runs of
    a pair leaves those ranks as they are, so the test stays exact.
    """
    from ...analysis import statistics

    size = len(winner) // len(instances)
    samples = [(winner[at : at + size], start[at : at + size]) for at in range(0, len(start), size)]
    pooled = [ranking.doubled_ranks([*ours, *theirs]) for ours, theirs in samples]
    ranks = [(both[:size], both[size:]) for both in pooled]
    verdicts = [statistics.signed_rank(*pair) for pair in ranks]
    adjusted = statistics.holm([verdict.p for verdict in verdicts]).tolist()

    rows = []
    for instance, marks, pair, p in zip(instances, samples, ranks, adjusted, strict=True):
        winner_median, start_median = map(_median, marks, pair)
        won = sum(ours < theirs for ours, theirs in zip(*pair, strict=True))
        lost = sum(ours > theirs for ours, theirs in zip(*pair, strict=True))
        rows.append(HeldOut(instance, start_median, winner_median, won, size - won - lost, lost, p))
    overall = statistics.signed_rank(
        [rank for ours, _ in ranks for rank in ours],
        [rank for _, theirs in ranks for rank in theirs],
    )
    # The effect compares every run with every other, which has a meaning only within an instance.
    return overall._replace(effect=fmean(verdict.effect for verdict in verdicts)), rows


def _median(marks: list[Mark], ranks: list[int]) -> tuple[float, ...] | None:
    """The objectives of the middle run, or of the worse of two: ranked objectives have no mean."""
    order = sorted(range(len(marks)), key=ranks.__getitem__)
    return marks[order[len(order) // 2]].objectives or None
