"""The one process that may write to a store."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import InputError, blaming
from .database import Database, columns
from .rows import InstanceRow, Key, Outcome, Record, RunRow, StrategyRow


class Writer(Database):
    """Holds the lock `STORE.lock`, which the system releases however the process ends."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        from filelock import FileLock, Timeout

        with blaming(os.fspath(path)):
            if not Path(path).resolve().parent.is_dir():
                raise InputError("its folder does not exist")
            self._lock = FileLock(f"{Path(path).resolve()}.lock", blocking=False)
            try:
                self._lock.acquire()
            except Timeout:
                raise InputError(
                    "another hhcore is writing to this store; wait for it, or use a store of your"
                    " own and 'hhcore merge'"
                ) from None
        try:
            super().__init__(path, create=True)
        except BaseException:
            self._lock.release()
            raise

    def close(self) -> None:
        super().close()
        self._lock.release()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self.query("BEGIN IMMEDIATE")
        try:
            yield
            self.query("COMMIT")
        finally:
            with self.explaining():
                self._connection.rollback()

    def finished(self) -> set[Key]:
        return set(self.query("SELECT instance, strategy, run FROM runs WHERE error IS NULL"))

    def versions(self) -> set[str]:
        return {
            row[0] for row in self.query("SELECT DISTINCT version FROM runs WHERE error IS NULL")
        }

    def register(
        self,
        instances: Iterable[InstanceRow],
        strategies: Iterable[StrategyRow],
        plan: Iterable[tuple[str, str, int]],
    ) -> None:
        """Enter all of this, or nothing if it contradicts a finished run."""
        with self.transaction():
            self._define("instances", "instance", instances, self.instances())
            self._define("strategies", "strategy", strategies, self.strategies())
            asked = {(instance, strategy): runs for instance, strategy, runs in self.plan()}
            for pair in plan:
                if pair[2] > asked.get(pair[:2], 0):
                    self._put("plan", "instance, strategy, runs", pair)

    def _define(self, table: str, column: str, rows: Iterable[Any], stored: dict[str, Any]) -> None:
        for row in rows:
            if row.name not in stored:
                self._put(table, columns(row), row)
            elif reason := row.contradiction(stored[row.name]):
                named = f"FROM runs WHERE {column} = ?"
                if self.query(f"SELECT 1 {named} AND error IS NULL LIMIT 1", [row.name]):
                    advice = f"use another store, or give the {column} another name"
                    raise InputError(f"its runs of {row.name} {reason}; {advice}", str(self.path))
                # Nothing rests on the old row: this is how a fault that failed every run is mended.
                self.query(f"DELETE {named}", [row.name])
                change = f"SET ({columns(row)}) = ({_marks(row)})"
                self.query(f"UPDATE {table} {change} WHERE name = ?", [*row, row.name])

    def add(self, outcomes: Iterable[Outcome]) -> None:
        """When this returns, they are on the disk. The caller passes no run that is finished."""
        with self.transaction():
            for row, record in outcomes:
                self._put("runs", columns(RunRow), row)
                if record:
                    names = f"instance, strategy, run, {columns(Record)}"
                    self._put("records", names, (*row[:3], *record))

    def _put(self, table: str, names: str, values: Sequence[Any]) -> None:
        self.query(f"INSERT OR REPLACE INTO {table} ({names}) VALUES ({_marks(values)})", values)


def _marks(values: Sequence[Any]) -> str:
    return ", ".join("?" * len(values))
