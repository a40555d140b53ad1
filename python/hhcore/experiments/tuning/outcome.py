"""What a tuning found."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._support.display import Listing, Sheet, printable, rounded
from ...heuristics import DEFAULT_SET
from ..running import Summary

if TYPE_CHECKING:
    from ...analysis import Verdict

_CONCLUSIONS = {
    "gained": "the winner is significantly better than the start on the test instances",
    "lost": "the winner is significantly worse on the test instances, so keep the start",
    "undecided": "no gain is shown: on the test instances, the difference is not significant",
    "unchanged": "no trial beat the start in the final, so there is nothing to test",
}


class Trial(NamedTuple):
    """One choice of the settings, and how it did on the training instances."""

    #: The start is 0.
    number: int
    #: Its name in the store.
    strategy: str
    #: The values of the settings that are tuned.
    settings: dict[str, Any]
    #: Its mean rank among all trials, of which 1 is the best.
    rank: float
    #: Its mean rank among the finalists, on other seeds. None if it was not one of them.
    final_rank: float | None
    #: How many of its runs on the training instances found no feasible solution.
    infeasible: int
    #: How many of them ended with an error.
    failed: int


class HeldOut(NamedTuple):
    """The start and the winner on one test instance."""

    instance: str
    #: The objectives of the start's median run, or None if that has no feasible solution.
    start: tuple[float, ...] | None
    #: Likewise for the winner.
    winner: tuple[float, ...] | None
    #: On how many seeds the winner did better than the start.
    won: int
    tied: int
    lost: int
    #: Of the signed-rank test, with Holm's correction for the number of test instances.
    p: float


@printable
@dataclass(frozen=True)
class Tuned:
    """The winner of a tuning, and whether it beats the start on instances that it has not seen."""

    #: The winner, as `solve` and `--strategy` take it.
    strategy: str
    #: Its values of the settings that were tuned.
    settings: dict[str, Any] = field(repr=False)
    start: str
    heuristics: str = field(repr=False)
    #: "gained", "lost", "undecided" if neither is significant, or "unchanged" if the start won.
    conclusion: str
    #: The winner against the start, over all test instances. None if the start won.
    verdict: Verdict | None = field(repr=False)
    #: Empty if the start won.
    test: tuple[HeldOut, ...] = field(repr=False)
    trials: tuple[Trial, ...] = field(repr=False)
    runs: Summary = field(repr=False)
    #: What a reader of the conclusion should also know.
    notes: tuple[str, ...] = field(repr=False)
    #: Another version may propose other trials.
    optuna_version: str = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `hhcore tune --json` prints."""

        def plain(row: Trial | HeldOut) -> dict[str, Any]:
            return {k: list(v) if isinstance(v, tuple) else v for k, v in row._asdict().items()}

        return vars(self) | {
            "verdict": self.verdict._asdict() if self.verdict else None,
            "test": [plain(row) for row in self.test],
            "trials": [plain(row) for row in self.trials],
            "runs": self.runs._asdict(),
            "notes": list(self.notes),
        }

    def _sheet(self) -> Sheet:
        flags = ["--strategy", self.strategy]
        flags += ["--heuristics", self.heuristics] * (self.heuristics != DEFAULT_SET)
        fields = [
            ("start", self.start),
            ("winner", shlex.join(flags)),
            ("conclusion", _CONCLUSIONS[self.conclusion]),
        ]
        if self.verdict:
            figures = f"p = {self.verdict.p:.3g}, effect size A = {self.verdict.effect:.2f}"
            fields.append(("test", figures))
        fields += [("trials", f"{len(self.trials):,}"), ("store", str(self.runs))]
        fields += [("note", note) for note in self.notes]
        finalists = [
            [own.number, own.strategy, f"{own.rank:.2f}", f"{own.final_rank:.2f}"]
            for own in sorted(self.trials, key=lambda own: own.final_rank or 0)
            if own.final_rank is not None
        ]
        final = Listing.clipped(["trial", "finalist", "mean rank", "in the final"], finalists)
        header = ["median on", "start", "winner", "won", "tied", "lost", "p"]
        rows = [
            [r.instance, _shown(r.start), _shown(r.winner), r.won, r.tied, r.lost, f"{r.p:.2g}"]
            for r in self.test
        ]
        return Sheet(fields, header, rows, [final])


def _shown(objectives: tuple[float, ...] | None) -> list[float] | str:
    return [rounded(value) for value in objectives] if objectives else "no solution"
