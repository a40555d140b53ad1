"""hhcore's own strategy, and the default."""

from dataclasses import dataclass
from typing import Any

from .. import _native
from .._search.search import Search
from .strategy import Named

COUNTS = {
    "strict": ("strict search", "chains of moves"),
    "cooling": ("cooling search", "chains of moves"),
    "annealing": ("annealing", "moves"),
    "breeding": ("breeding", "solutions"),
}


@dataclass(frozen=True, kw_only=True)
class Auto(Named):
    """Iterated local search that learns which moves to chain, and how hard. Nothing to set.

    Annealing or a population takes over where it proves better.
    """

    name = "auto"

    def __call__(self, search: Search) -> None:
        search.details.update(_native.auto(search, list(range(len(search.heuristics)))))

    @staticmethod
    def explain(details: dict[str, Any]) -> list[tuple[str, str]]:
        return [
            (label, f"{details[key]:,} {unit}")
            for key, (label, unit) in COUNTS.items()
            if details.get(key)
        ]
