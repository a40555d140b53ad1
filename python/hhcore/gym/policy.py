"""A trained policy as a strategy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .._search.search import Search
from .._support import checks
from ..errors import InputError
from ..heuristics import Heuristic
from ..strategies import Named
from .controls import Controls
from .episode import Episode


@dataclass(frozen=True, kw_only=True)
class Policy(Named):
    """Plays a whole search as one episode. `SearchEnv.as_strategy` makes one."""

    #: A function of an observation, or an object with Stable-Baselines' `predict`.
    agent: Any
    controls: Controls
    label: str
    deterministic: bool

    def __post_init__(self) -> None:
        checks.flag("deterministic", self.deterministic)
        if isinstance(self.agent, type) or not (callable(self.agent) or _predicts(self.agent)):
            raise InputError(
                "a policy is a function of an observation, or an object with a method predict,"
                f" not {self.agent!r}"
            )

    def subset(self, offered: Sequence[Heuristic]) -> Sequence[int] | None:
        """Its actions mean the heuristics that it was trained on, whatever else there is."""
        trained = self.controls.heuristics
        kept = [index for index, heuristic in enumerate(offered) if heuristic.name in trained]
        self._require([offered[index] for index in kept], offered)
        return None if len(kept) == len(offered) else kept

    def _require(self, found: Sequence[Heuristic], offered: Sequence[Heuristic]) -> None:
        if tuple(heuristic.name for heuristic in found) != self.controls.heuristics:
            raise InputError(
                f"{self} was trained on the heuristics {', '.join(self.controls.heuristics)}, but"
                f" this search has {', '.join(heuristic.name for heuristic in offered)}"
            )

    def __call__(self, search: Search) -> None:
        self._require(search.heuristics, search.heuristics)
        if not search.running:
            return
        episode, act = Episode(search, self.controls), self._actor()
        while not episode.is_over:
            episode.act(act(episode.observation()))

    def _actor(self) -> Callable[[Any], Any]:
        # A network is callable too, but on tensors.
        if not _predicts(self.agent):
            return lambda observation: self.agent(observation)
        memory: dict[str, Any] = {}

        def act(observation: Any) -> Any:
            answer = self.agent.predict(observation, deterministic=self.deterministic, **memory)
            if not (isinstance(answer, tuple) and len(answer) == 2):
                raise InputError(f"predict must return an action and a state, not {answer!r}")
            # Only a recurrent policy has a state, and it begins each search without one.
            if answer[1] is not None:
                memory["state"] = answer[1]
            return answer[0]

        return act

    def __str__(self) -> str:
        return self.label


def _predicts(agent: Any) -> bool:
    return callable(getattr(agent, "predict", None))


def acting_part(agent: Any) -> Any:
    """Of a Stable-Baselines model, the network: its environment and logs cannot go to a worker."""
    is_model = any(base.__name__ == "BaseAlgorithm" for base in type(agent).__mro__)
    return agent.policy if is_model and _predicts(getattr(agent, "policy", None)) else agent
