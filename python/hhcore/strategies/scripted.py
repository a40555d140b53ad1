"""A strategy from a user's file."""

from collections.abc import Callable
from dataclasses import dataclass

from .._search.search import Search
from ..errors import InputError
from ..scripts import Script
from .wrapper import Wrapper


@dataclass(frozen=True, kw_only=True)
class Scripted(Wrapper):
    """A function or an object as the file has it. `Configured` is for classes and settings."""

    script: Script

    def __post_init__(self) -> None:
        strategy = self.script.load()
        if not callable(strategy) or isinstance(strategy, type):
            raise InputError(f"{self.script.name} is not a function of a Search", self.script.path)

    def _inner(self) -> Callable[[Search], object]:
        strategy: Callable[[Search], object] = self.script.load()
        return strategy

    def __str__(self) -> str:
        return str(self.script)
