"""A log as a file: NumPy's `.npz`, with an array for each block, and `about.json`."""

import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.lib.format import read_array, write_array

from ..errors import InputError, blaming
from .rows import ROW, Block

FORMAT = 1
ABOUT = "about.json"
#: One changed bit can make an archive seem encrypted, or packed by an unknown method, and `zipfile`
#: calls those a RuntimeError.
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, TypeError, ValueError)


def _entry(member: int, first: int) -> str:
    return f"moves-{member:03}-{first:015}.npy"


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._archive = ZipFile(file, "w")
        self._blocks: list[tuple[int, int, list[tuple[int, str]]]] = []

    def add(self, block: Block) -> None:
        with self._archive.open(_entry(block.member, block.first), "w") as entry:
            write_array(entry, block.rows, allow_pickle=False)
        self._blocks.append((block.member, block.first, block.phases))

    def close(self, about: dict[str, Any]) -> None:
        with self._archive:
            listed = {"hhcore_log": FORMAT, **about, "blocks": sorted(self._blocks)}
            self._archive.writestr(ABOUT, json.dumps(listed))


def is_log(path: str | PathLike[str]) -> bool:
    """Whether it is a stored file with a log, of this version or another."""
    if Path(path).is_file():
        with suppress(OSError, *_DAMAGE), ZipFile(path) as archive:
            return "hhcore_log" in json.loads(archive.read(ABOUT))
    return False


@contextmanager
def reading(path: str | PathLike[str]) -> Iterator[tuple[dict[str, Any], Iterator[Block]]]:
    """What the file says of its search, and its blocks. Errors within the block blame the file."""

    def blocks(archive: ZipFile, listed: list[Any]) -> Iterator[Block]:
        for member, first, phases in listed:
            # Only reading an entry to its end checks its checksum. A damaged header could else
            # pass for that of a shorter array.
            entry = io.BytesIO(archive.read(_entry(member, first)))
            rows = read_array(entry, allow_pickle=False)
            marks = [(int(move), str(name)) for move, name in phases]
            if rows.dtype != ROW or rows.ndim != 1 or marks[0][0] != first:
                raise ValueError("a block is no table of moves")
            yield Block(member, first, np.asarray(rows), marks)

    with blaming(path):
        try:
            with ZipFile(path) as archive:
                about = json.loads(archive.read(ABOUT))
                if about["hhcore_log"] != FORMAT:
                    raise InputError("a later version of hhcore wrote this log")
                yield about, blocks(archive, about["blocks"])
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"this is no log of moves, or it is damaged ({error})") from None
