"""A TeBHA-HH that keeps learning: its settings, and its account of a run."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ..._search.search import Search
from ..._support import checks
from ..._tensors import MOST_COMPONENTS
from ...budget import Budget
from ..strategy import Strategy


@dataclass(frozen=True, kw_only=True)
class LearningTeBHA(Strategy):
    """TeBHA-HH that factorises the log of its own recent moves again and again.

    Each of the `rank` components proposes a group of heuristics for naive acceptance, and the
    groups that pay are played most. The tensor also shares the work under improving-or-equal
    acceptance. At each revision it loses the share `forgetting` of what it knew.

    After each naive turn and the descent that follows, the search may keep a loss of up to
    `tolerance` mean gains, and otherwise goes back. `partition="random"` is a control, whose
    groups have the same sizes but are drawn by chance.
    """

    name = "learning-tebha"

    rank: int = 5
    forgetting: float = 0.3
    tolerance: float = 1.0
    partition: str = "tensor"

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.whole("rank", self.rank, 1, MOST_COMPONENTS)
        checks.number("forgetting", self.forgetting, 0, 1)
        checks.number("tolerance", self.tolerance, 0)
        checks.choice("partition", self.partition, ["tensor", "random"])

    def prepare(self, budget: Budget) -> None:
        import_module(".cycles", __package__)

    def __call__(self, search: Search) -> None:
        from .cycles import Cycles

        Cycles(search, self).run()

    @staticmethod
    def explain(details: dict[str, Any]) -> list[tuple[str, str]]:
        if not details.get("revisions"):
            return [("learned", "nothing: the search ended before its first revision")]
        last = details["revisions"][-1]
        shares = sorted(
            zip(details["heuristics"], last["shares"], strict=True), key=lambda p: -p[1]
        )
        return [
            ("cycles", f"{details['cycles']:,}"),
            ("revisions", f"{len(details['revisions'])}, last model fitness {last['fitness']:.3f}"),
            *((f"naive group {k}", ", ".join(group)) for k, group in enumerate(last["groups"], 1)),
            ("improving or equal", ", ".join(f"{name} {share:.0%}" for name, share in shares)),
        ]
