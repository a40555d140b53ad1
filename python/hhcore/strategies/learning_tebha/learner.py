"""What a TeBHA-HH that keeps learning believes, and when it revises that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._search.search import Search
from . import draws
from .memory import Memory
from .strategy import LearningTeBHA
from .turns import Turns
from .wheel import Wheel


class Mixture(NamedTuple):
    """How a naive turn uses its group."""

    #: The share of the draws that go to the group. The rest are drawn as in a strict turn.
    dose: float
    #: The probability of keeping a worse move.
    worse: float


class Length(NamedTuple):
    """Of a naive turn: so many moves of the group, all kept, or so many times a strict turn."""

    moves: int = 0
    turns: int = 0


MIXTURES = (Mixture(1.0, 0.5), Mixture(0.3, 0.5), Mixture(0.3, 0.05))
NO_TURN = Length()
LENGTHS = (NO_TURN, Length(moves=3), Length(turns=2), Length(turns=12))

#: A round logs its first moves, and has one revision. The first round has this many turns, and each
#: later one ends when their total has grown by `GROWTH`. So a search of any length learns early.
FIRST_ROUND, GROWTH = 8, 1.5
#: No round lasts for more than this share of the budget, so that the search learns to its end.
LONGEST_ROUND = 0.1
#: The draws of strict turns are brought up to date after this much work, and in every cycle.
FRESH_WORK = 3e-3
#: Under a limit of seconds, revisions stop once they have taken this share of it.
MOST_SECONDS = 0.1


class Choice(NamedTuple):
    """The naive turn of one cycle."""

    group: tuple[int, ...]
    mixture: Mixture
    length: Length


class Learner:
    """The tensor proposes groups and shares the work. Two wheels choose among naive turns."""

    def __init__(self, search: Search, settings: LearningTeBHA) -> None:
        self._search, self._settings = search, settings
        self.heuristics = search.indices()
        self._memory = Memory(self.heuristics, int(settings.rank), search.random)
        self.turns = Turns(search, self._memory, settings.intensity, settings.depth)
        #: What each revision found, as plain data.
        self.revisions: list[dict[str, Any]] = []
        self._groups = [tuple(self.heuristics)]
        self._shares = dict.fromkeys(self.heuristics, 1 / len(self.heuristics))
        self._uses: Wheel[tuple[tuple[int, ...], Mixture]] = Wheel(search.random)
        self._lengths: Wheel[Length] = Wheel(search.random)
        self._last_turn, self._last_used = float(FIRST_ROUND), search.used + LONGEST_ROUND
        # At the last revision but one, and at the last.
        self._earlier_usage = self._usage = search.usage
        self._entries: list[int] = []
        self._entries_expire = 0.0
        self._seconds_spent = self._longest_revision = 0.0

    def choose(self) -> Choice:
        self._entries_expire = 0.0
        uses = [(group, mixture) for group in self._groups for mixture in MIXTURES]
        return Choice(*self._uses.draw(uses), self._lengths.draw(LENGTHS))

    def credit(self, choice: Choice, wins: float, work: float) -> None:
        """Lengths are judged per cycle: by work, short ones win by undoing their own losses."""
        self._lengths.credit(choice.length, wins, 1)
        if choice.length != NO_TURN:
            self._uses.credit((choice.group, choice.mixture), wins, work)

    def strict_entries(self) -> list[int]:
        search = self._search
        if search.work >= self._entries_expire:
            self._entries = draws.by_shares(self._shares, search.usage, self._earlier_usage)
            self._entries_expire = search.work + FRESH_WORK
        return self._entries

    def revise_if_due(self) -> None:
        """Revise as soon as the round's log is full, or else at the end of the round."""
        search, turns = self._search, self.turns
        if not search.running:
            return
        is_round_over = turns.played >= self._last_turn or search.used >= self._last_used
        if turns.is_logging and (turns.is_log_full or is_round_over):
            self._revise_in_time()
        if is_round_over:
            self._last_turn, self._last_used = turns.played * GROWTH, search.used + LONGEST_ROUND
            turns.begin_log()

    def _revise_in_time(self) -> None:
        began = self._search._seconds()
        if not self._has_time(began):
            self.turns.close()
            return
        self.turns.end_log()
        self._revise()
        took = self._search._seconds() - began
        self._seconds_spent += took
        self._longest_revision = max(self._longest_revision, took)

    def _has_time(self, now: float) -> bool:
        """A fit cannot be cut short, so none begins unless there is time for two."""
        limit = self._search.budget.seconds
        return limit is None or (
            self._seconds_spent <= MOST_SECONDS * limit and now + 2 * self._longest_revision < limit
        )

    def _revise(self) -> None:
        if lesson := self._memory.lesson():
            self._groups, self._shares = lesson.groups, lesson.shares
            if self._settings.partition == "random":
                self._groups = [self._random_group(len(group)) for group in lesson.groups]
            self.revisions.append(
                {
                    "work": self._search.work,
                    "fitness": lesson.fitness,
                    "groups": [self._names(group) for group in self._groups],
                    "shares": list(self._shares.values()),
                }
            )
        for record in (self._memory, self._uses, self._lengths):
            record.fade(1 - self._settings.forgetting)
        self._earlier_usage, self._usage = self._usage, self._search.usage
        self._entries_expire = 0.0

    def _random_group(self, size: int) -> tuple[int, ...]:
        return tuple(sorted(sorted(self.heuristics, key=lambda _: self._search.random())[:size]))

    def _names(self, indices: Sequence[int]) -> list[str]:
        return [self._search.heuristics[index].name for index in indices]
