"""Moves as native code packs them, and the columns that users see."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native import TICKS_PER_WORK

_VALUES = ["intensity", "depth", "current", "before", "after", "best"]
#: The layout of `rust/bindings/src/log.rs`. Files hold it too, so a change needs a new format.
ROW = np.dtype(
    [
        *((name, "<f8") for name in [*_VALUES, "ticks", "clock", "used"]),
        ("heuristic", "<i4"),
        ("decision", "u1"),
        ("new_best", "?"),
        ("feasible", "?"),
        ("known_idle", "?"),
    ]
)
#: In the place of a heuristic's index, these count from the end: a restart is -1.
OTHER_MOVES = ("restore", "restart")
#: A decision stands on the last move of its chain. A rejection is 2.
NO_DECISION, ACCEPTED = 0, 1
#: The phase of the moves by which a team trades solutions. They are no strategy's doing.
MEETING = "meeting"


class Block(NamedTuple):
    """Consecutive moves of one member of a team."""

    member: int
    #: The number of its first move.
    first: int
    rows: NDArray[Any]
    #: Each phase with the number of its first move. The first of them is at `first`.
    phases: list[tuple[int, str]]

    def pieces(self, length: int) -> Iterator["Block"]:
        """Shorter blocks, which end with a chain unless that is over twice `length` long."""
        if len(self.rows) <= 2 * length:
            yield self
            return
        ends, start = np.flatnonzero(self.rows["decision"]) + 1, 0
        while start < len(self.rows):
            later = ends[np.searchsorted(ends, start + length) :]
            stop = min(int(later[0]) if len(later) else len(self.rows), start + 2 * length)
            first = self.first + start
            opening = [name for move, name in self.phases if move <= first][-1]
            others = [mark for mark in self.phases if first < mark[0] < self.first + stop]
            rows = self.rows[start:stop].copy()
            yield Block(self.member, first, rows, [(first, opening), *others])
            start = stop


def joined(blocks: Sequence[Block]) -> NDArray[Any]:
    return np.concatenate([np.empty(0, ROW), *(block.rows for block in blocks)])


def last_moves(opens: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each move, the place of its chain's last one, given which moves open a chain."""
    # Rolling brings the first move's flag, which is always set, to the last move.
    return np.flatnonzero(np.roll(opens, -1)).take(np.cumsum(opens) - 1)


def phases(blocks: Sequence[Block]) -> NDArray[np.object_]:
    """The name of each move's phase."""
    starts, names, count = [], [], 0
    for block in blocks:
        starts += [count + number - block.first for number, _ in block.phases]
        names += [name for _, name in block.phases]
        count += len(block.rows)
    return np.array(names, object)[np.searchsorted(starts, np.arange(count), "right") - 1]


def columns(blocks: Sequence[Block]) -> dict[str, NDArray[Any]]:
    """The blocks must be in the order of their members and moves."""
    rows, lengths = joined(blocks), np.array([len(block.rows) for block in blocks], int)
    places, starts = np.arange(len(rows)), np.cumsum(lengths) - lengths
    member = np.repeat(np.array([block.member for block in blocks], int), lengths)
    move = places + np.repeat(np.array([block.first for block in blocks], int) - starts, lengths)

    decided = rows["decision"] != NO_DECISION
    opens = np.ones(len(rows), bool)
    opens[1:] = decided[:-1] | (np.diff(move) != 1) | (np.diff(member) != 0)

    return {
        "member": member,
        "move": move,
        "chain": move[opens][np.cumsum(opens) - 1],
        "phase": phases(blocks),
        "heuristic": rows["heuristic"].astype(int),
        **{name: rows[name].copy() for name in _VALUES},
        "feasible": rows["feasible"].copy(),
        "new_best": rows["new_best"].copy(),
        "decided": decided,
        "accepted": rows["decision"][last_moves(opens)] == ACCEPTED,
        "work": rows["ticks"] / TICKS_PER_WORK,
        "total_work": rows["clock"] / TICKS_PER_WORK,
        "used": rows["used"].copy(),
    }
