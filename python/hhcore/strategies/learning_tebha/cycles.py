"""The search of a TeBHA-HH that keeps learning: a naive turn, strict turns, and a verdict."""

import math
from contextlib import closing

from ... import accept
from ..._search.search import Search
from ...heuristics import LOCAL_SEARCH
from . import draws
from .learner import MIXTURES, NO_TURN, Choice, Learner
from .memory import NAIVE, STRICT
from .strategy import LearningTeBHA

#: A cycle that ends below its start wins 1, and one that finds a new best wins this much more.
NEW_BEST_WINS = 6
#: In the mean gain of cycles, each one weighs this much of the one after it.
GAIN_DECAY = 0.9


class Cycles:
    def __init__(self, search: Search, settings: LearningTeBHA) -> None:
        self._search, self._tolerance = search, settings.tolerance
        self._learner = Learner(search, settings)
        self._all_moves, self._strict = accept.AllMoves(), accept.ImprovingOrEqual()
        self._naive = {mixture: accept.Naive(mixture.worse) for mixture in MIXTURES}
        self._local_searches = search.indices(LOCAL_SEARCH)
        self._gain_total = self._gain_count = 0.0

    def run(self) -> None:
        search, learner = self._search, self._learner
        names = [search.heuristics[index].name for index in learner.heuristics]
        search.details.update(heuristics=names, cycles=0, revisions=learner.revisions)
        with closing(learner.turns):
            learner.turns.begin_log()
            self._descend()
            while search.running:
                self._cycle(learner.choose())
                search.details["cycles"] += 1

    def _cycle(self, choice: Choice) -> None:
        search = self._search
        start, record = search.save(), search.save_best()
        work, jumps = search.work, search.jumps
        self._explore(choice)
        self._descend()
        # The scale of values may have changed meanwhile, so the old solutions are valued again.
        before, after = search.value_of(start), search.current
        has_new_best = search.best < search.value_of(record)
        # What came with a jump is no merit of the choice.
        if search.jumps == jumps:
            wins = (after < before) + NEW_BEST_WINS * has_new_best
            self._learner.credit(choice, wins, search.work - work)
            if choice.length != NO_TURN and 0 < before - after < math.inf:
                self._gain_total = GAIN_DECAY * self._gain_total + before - after
                self._gain_count = GAIN_DECAY * self._gain_count + 1
        if has_new_best and search.best < after:
            search.restore(search.save_best())
            search.accept()
        elif after > before and not self._tolerates(after - before):
            search.restore(start)
            search.accept()

    def _explore(self, choice: Choice) -> None:
        learner, (group, mixture, length) = self._learner, choice
        if length.moves:
            learner.turns.play(NAIVE, self._all_moves, group, moves=length.moves)
        elif length.turns:
            entries = draws.mixed(group, mixture.dose, learner.strict_entries())
            learner.turns.play(NAIVE, self._naive[mixture], entries, length=length.turns)
        learner.revise_if_due()

    def _descend(self) -> None:
        """Play strict turns until they stop gaining, and every local search has failed too.

        A turn may end long before a dear local search is drawn, so those get turns of their own.
        """
        search, learner = self._search, self._learner
        last_gain, calls_then = search.calls, self._calls()
        while search.running:
            before, jumps = search.current, search.jumps
            if search.calls - last_gain < len(learner.heuristics):
                learner.turns.play(STRICT, self._strict, learner.strict_entries(), length=1)
            elif untried := [h for h, _ in sorted(self._calls() & calls_then)]:
                learner.turns.play(STRICT, self._strict, untried, moves=1)
            else:
                return
            if search.current < before and search.jumps == jumps:
                last_gain, calls_then = search.calls, self._calls()
            learner.revise_if_due()

    def _calls(self) -> set[tuple[int, int]]:
        """Each local search with the number of its calls."""
        # `Search.usage` is too slow to build after every turn.
        usage = self._search._usage()
        return {(h, usage[h][0]) for h in self._local_searches}

    def _tolerates(self, loss: float) -> bool:
        """The chance falls in a line, since `math.exp` may differ between machines."""
        mean_gain = self._gain_total / max(self._gain_count, 1)
        return loss < self._search.random() * self._tolerance * mean_gain
