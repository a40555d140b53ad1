"""What the named strategies have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from .._search.search import Search
from .._support import checks
from .._support import settings as _settings
from ..budget import Budget
from ..errors import blaming
from ..heuristics import Heuristic


@dataclass(frozen=True, kw_only=True)
class Named(ABC):
    """A function of a `Search` with a name. Its fields are its settings."""

    name: ClassVar[str]

    @abstractmethod
    def __call__(self, search: Search) -> None: ...

    def prepare(self, budget: Budget) -> None:  # noqa: B027 (most have nothing to prepare)
        """Load libraries and check the settings against `budget`, before the clock starts."""

    def subset(self, offered: Sequence[Heuristic]) -> Sequence[int] | None:
        """The indices of the only heuristics that its search is to have, or None for all."""
        return None

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        """Its settings, each with its default."""
        return _settings.defaults(cls)

    @classmethod
    def parse(cls, settings: str) -> Self:
        """Build the strategy from `key=value,...`."""
        with blaming(cls.name):
            return cls(**_settings.parse(settings, cls.defaults(), _settings.paths(cls)))

    def __str__(self) -> str:
        """The text that names this strategy, with the settings that are not at their defaults."""
        return _settings.spell(self.name, _settings.changed(self), _settings.paths(self))

    @staticmethod
    def explain(details: dict[str, Any]) -> list[tuple[str, str]]:
        """What a run learned, as labelled lines for a person."""
        return [(key.replace("_", " "), str(value)) for key, value in details.items()]


@dataclass(frozen=True, kw_only=True)
class Strategy(Named):
    """A named strategy that runs every heuristic at one intensity and depth."""

    intensity: float = 0.2
    depth: float = 0.2

    def __post_init__(self) -> None:
        checks.number("intensity", self.intensity, 0, 1)
        checks.number("depth", self.depth, 0, 1)
