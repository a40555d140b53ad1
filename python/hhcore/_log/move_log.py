"""The log that users hold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._support import checks, writing
from ..errors import InputError, blaming
from ..heuristics import KINDS, Heuristic
from . import archive, rows
from .rows import Block
from .sample import LONGEST_BLOCK, Sample

if TYPE_CHECKING:
    from pandas import DataFrame

    from .._search.search import Search

DEFAULT_LIMIT = 1_000_000
LEAST_LIMIT = 100
ABOUT = ("instance", "domain", "strategy", "seed", "jobs")
#: The logs that are being written, by their files.
_WRITING: dict[Path, MoveLog] = {}


class _NoMoveError(Exception):
    """Leaves a log's file unwritten."""


class MoveLog:
    """The moves of one search. Pass it to `solve` as `log`, or to `Search.logged`.

    It keeps at most `limit` moves in memory, or all of them if that is None. Of a longer search it
    keeps stretches of consecutive moves, evenly spaced from the start to the end. With a `path`,
    every move is also streamed to that file, which `read` opens again.
    """

    def __init__(
        self, path: str | PathLike[str] | None = None, *, limit: int | None = DEFAULT_LIMIT
    ) -> None:
        if not isinstance(path, str | PathLike | None):
            raise InputError(f"a log's path is a file's name, not {path!r}; did you mean limit=?")
        self._path = path
        self._limit = None if limit is None else checks.whole("limit", limit, LEAST_LIMIT)
        #: The search's heuristics, by index.
        self.heuristics: tuple[Heuristic, ...] = ()
        #: From `solve`: the `instance`, `domain`, `strategy`, `seed` and `jobs`.
        self.about: dict[str, Any] = {}
        self._samples: list[Sample] = []
        self._writer: archive.Writer | None = None

    @classmethod
    def read(cls, path: str | PathLike[str], *, limit: int | None = DEFAULT_LIMIT) -> Self:
        """Open a log's file, and keep as much of it as `limit` allows."""
        if not isinstance(path, str | PathLike):
            raise InputError(f"a log is read from a file's name, not from a {type(path).__name__}")
        log = cls(limit=limit)
        with archive.reading(path) as (about, blocks):
            log.heuristics = tuple(Heuristic(**fields) for fields in about["heuristics"])
            if any(not isinstance(h.name, str) or h.kind not in KINDS for h in log.heuristics):
                raise ValueError("a heuristic has no name, or an unknown kind")
            log.about = {key: about["search"][key] for key in ABOUT if about["search"]}
            log._begin(checks.whole("its members", about["members"], 1, 2**16))
            for block in blocks:
                log._check(block)
                log._samples[block.member].add(block)
        return log

    def __len__(self) -> int:
        """The moves that it keeps."""
        return sum(sample.kept for sample in self._samples)

    @property
    def moves(self) -> int:
        """The moves that the search made, kept or not."""
        return sum(sample.moves for sample in self._samples)

    def __repr__(self) -> str:
        whose = " of {strategy} on {instance}".format(**self.about) if self.about else ""
        return f"<MoveLog{whose}: {len(self):,} of {self.moves:,} moves>"

    def arrays(self) -> dict[str, NDArray[Any]]:
        """A NumPy array for each column. The manual's page on logs describes them."""
        return rows.columns([block for sample in self._samples for block in sample.blocks])

    def to_frame(self) -> DataFrame:
        """The same as a pandas table, with each heuristic's `name` and `kind` as well."""
        import pandas as pd

        frame = pd.DataFrame(self.arrays(), copy=False).astype({"phase": "category"})
        for place, field in enumerate(["name", "kind"], list(frame).index("heuristic") + 1):
            labels = [*(getattr(h, field) for h in self.heuristics), *rows.OTHER_MOVES]
            column = pd.Categorical(labels)[frame["heuristic"].to_numpy()]
            frame.insert(place, field, pd.Series(column))
        return frame

    def _packed(self) -> list[bytes]:
        """The moves of each member's strategy, as native code reads them."""
        return [
            rows.joined(blocks)[rows.phases(blocks) != rows.MEETING].tobytes()
            for blocks in (sample.blocks for sample in self._samples)
        ]

    def _check(self, block: Block) -> None:
        indices = block.rows["heuristic"]
        is_known = (indices >= -len(rows.OTHER_MOVES)) & (indices < len(self.heuristics))
        if not is_known.all():
            raise ValueError("a move has an unknown heuristic")

    def _begin(self, members: int) -> None:
        if self._samples:
            raise InputError("a log holds one search; make a new MoveLog for the next")
        share = self._limit and max(1, self._limit // members)
        self._samples = [Sample(share) for _ in range(members)]

    @contextmanager
    def _claiming(self, path: Path) -> Iterator[None]:
        """Of two logs in one file, as a strategy on several cores may open, one would be lost."""
        if _WRITING.setdefault(path, self) is not self:
            raise InputError(f"{self._path}: another log is being written to this file")
        try:
            yield
        finally:
            _WRITING.pop(path, None)

    @contextmanager
    def _open(self, members: int, about: dict[str, Any]) -> Iterator[None]:
        """A search that ends by an error or by Ctrl-C leaves its file too, if it made a move."""
        failure = None
        # Raised within the stack, the search's own error would be blamed on the file.
        with suppress(_NoMoveError), ExitStack() as stack:
            file = None
            if self._path is not None:
                stack.enter_context(self._claiming(Path(self._path).resolve()))
                file = stack.enter_context(writing.whole(self._path))
            self._begin(members)
            self.about, self._lock = about, Lock()
            self._writer = None if file is None else archive.Writer(file)
            try:
                yield
            except BaseException as error:
                failure = error
            writer, self._writer = self._writer, None
            del self._lock
            if writer:
                heuristics = [heuristic._asdict() for heuristic in self.heuristics]
                writer.close({"search": about, "members": members, "heuristics": heuristics})
            if failure and not self.moves:
                self._samples = []
                raise _NoMoveError
        if failure:
            raise failure

    @contextmanager
    def _following(self, search: Search, member: int) -> Iterator[None]:
        sample, phase = self._samples[member], search._phases[-1].name if search._phases else ""

        def take(first: int, packed: bytes, marks: Sequence[tuple[int, str]]) -> None:
            nonlocal phase
            phases = list({first: phase, **dict(marks)}.items())
            block, phase = (
                Block(member, first, np.frombuffer(packed, rows.ROW), phases),
                phases[-1][1],
            )
            if packed:
                sample.add(block)
                with self._lock, blaming(self._path):
                    if self._writer:
                        self._writer.add(block)

        self.heuristics = search.heuristics
        search._open_log(take, LONGEST_BLOCK if self._writer else sample.block_length, phase)
        try:
            yield
        finally:
            search._close_log()


Log: TypeAlias = MoveLog | str | PathLike[str]


def opened(logs: Log | Iterable[Log]) -> Iterator[MoveLog]:
    """One at a time, so that many files need no more memory than one."""
    several: Iterable[object] = [logs]
    # A table of moves iterates over the names of its columns, which would pass for paths.
    if isinstance(logs, Iterable) and not (isinstance(logs, str | bytes) or hasattr(logs, "keys")):
        several = logs
    for log in several:
        if isinstance(log, str | PathLike):
            yield MoveLog.read(log)
        elif not isinstance(log, MoveLog):
            raise InputError(f"a log is a MoveLog or its file, not a {type(log).__name__}")
        elif not log._samples:
            raise InputError("no search has used this log; a file is opened with MoveLog.read")
        else:
            yield log


def require_log(log: object) -> None:
    if not isinstance(log, MoveLog):
        raise InputError(f"log must be a MoveLog, as in log=hh.MoveLog(), not {log!r}")
