"""What the strategies that stand for another one have in common."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .._search.search import Search
from ..budget import Budget
from ..heuristics import Heuristic
from .strategy import Named


@dataclass(frozen=True, kw_only=True)
class Wrapper(Named):
    """Hands everything on to the strategy within it."""

    @abstractmethod
    def _inner(self) -> Callable[[Search], object]: ...

    def _around(self, inner: Callable[[Search], object]) -> Callable[[Search], object]:
        """`inner`, with whatever this one does to its own inner strategy in a search."""
        return inner

    def __call__(self, search: Search) -> None:
        self._inner()(search)

    def prepare(self, budget: Budget) -> None:
        if isinstance(inner := self._inner(), Named):
            inner.prepare(budget)

    def subset(self, offered: Sequence[Heuristic]) -> Sequence[int] | None:
        return inner.subset(offered) if isinstance(inner := self._inner(), Named) else None

    def explain(self, details: dict[str, Any]) -> list[tuple[str, str]]:  # type: ignore[override]
        return (inner if isinstance(inner := self._inner(), Named) else Named).explain(details)
