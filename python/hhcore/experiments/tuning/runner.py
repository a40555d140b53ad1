"""The runs that a tuning needs: taken from the store, or made and stored first."""

import json
import math
from collections.abc import Collection, Sequence
from pathlib import Path

from ...errors import InputError
from .. import running
from ..plan import Task
from ..running import Crew, Summary
from ..store.rows import StrategyRow
from ..store.writer import Writer
from .candidates import Candidates
from .instances import Arena
from .ranking import Mark, Standing

_RUNS = """
SELECT run, error, feasible, objective, exact_objective, typed
FROM runs LEFT JOIN records USING (instance, strategy, run)
WHERE instance = ? AND strategy = ? AND run BETWEEN ? AND ? ORDER BY run
"""


class Runner:
    def __init__(
        self, writer: Writer, candidates: Candidates, arenas: list[Arena], folder: Path, crew: Crew
    ) -> None:
        self._writer, self._candidates, self._folder, self._crew = writer, candidates, folder, crew
        self._instances = [arena.case.row for arena in arenas]
        self._strategies: dict[str, StrategyRow] = {}
        self._done = writer.finished()
        self.summary = Summary(0, 0, 0)

    def marks(
        self, texts: Sequence[str], arenas: list[Arena], numbers: range, label: str
    ) -> dict[str, list[Mark]]:
        """For each strategy, the runs of these numbers on one instance after another."""
        start = self._candidates.start
        # Every batch loads the start anew and last. The store refuses it if the user's code has
        # changed since its runs, and so trials of other code never meet it.
        self._candidates.reload()
        entrants = {text: self._candidates.entrant(text) for text in [*texts, start]}
        self._strategies |= {text: entrant.row for text, entrant in entrants.items()}
        pairs = [(arena.name, text, numbers[-1]) for arena in arenas for text in texts]
        # With all the names so far, a change in a file that any of them has read is refused too.
        rows = list(self._strategies.values())
        ledger = running.enter(self._writer, self._instances, rows, pairs, self._folder)

        tasks = [Task(a.case, entrants[text], n) for n in numbers for a in arenas for text in texts]
        todo = [t for t in tasks if (t.case.row.name, t.entrant.row.name, t.run) not in self._done]
        failed = running.make(
            self._writer, ledger, self._folder, todo, len(tasks), self._crew, label
        )
        counts = (len(tasks) - len(todo), len(todo) - failed, failed)
        self.summary = Summary(*map(sum, zip(self.summary, counts, strict=True)))
        return {
            text: [mark for arena in arenas for mark in self._stored(arena, text, numbers)]
            for text in texts
        }

    def strategies_on(self, instances: Collection[str]) -> set[str]:
        """Those that had a finished run on one of these instances when the tuning began."""
        return {strategy for instance, strategy, _ in self._done if instance in instances}

    def _stored(self, arena: Arena, text: str, numbers: range) -> list[Mark]:
        from ..store import values

        marks = []
        rows = self._writer.query(_RUNS, (arena.name, text, numbers[0], numbers[-1]))
        for run, error, feasible, objective, digits, typed in rows:
            if error is not None and text == self._candidates.start:
                raise InputError(
                    f"nothing can be compared with the start, since run {run} of {text} on"
                    f" {arena.name} failed: {error.splitlines()[0]}"
                )
            if error is not None:
                marks.append(Mark(Standing.FAILED))
            elif not (feasible and math.isfinite(objective)):
                marks.append(Mark(Standing.INFEASIBLE))
            else:
                lesser = json.loads(typed or "{}").get("lesser_objectives")
                rest = values.read(lesser) if lesser else ()
                objectives = (objective if digits is None else int(digits), *rest)
                marks.append(Mark(Standing.FEASIBLE, (*arena.minimised(objectives),), objectives))
        return marks
