"""The strategy that a file of trees stands for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ... import _native
from ..._search.search import Search
from ..._support import checks, writing
from ...errors import InputError, blaming
from ...problems import files
from ..strategy import Named
from . import trees

if TYPE_CHECKING:
    from ..._log import Log

#: benches/learning.py writes it.
SHIPPED = Path(__file__).with_name("shipped.json")
#: A file with such a name would be unpacked when it is read.
_PACKED = (".gz", ".xz", ".bz2", ".zst")


@dataclass(frozen=True, kw_only=True)
class Apprentice(Named):
    """Selects, sets parameters and accepts as an expert did, by trees fitted to the expert's logs.

    `file` is one that `fit` wrote. Without it, this is the apprentice that comes with hhcore.
    """

    name = "apprentice"

    file: str | PathLike[str] | None = None

    def __post_init__(self) -> None:
        path = SHIPPED if self.file is None else self.file
        if not isinstance(path, str | PathLike):
            raise InputError(f"file must be the name of a file, not {path!r}")
        # They travel with the object, so a worker needs no file.
        with blaming(path):
            vars(self)["_trees"] = trees.parsed(_text(path))

    @classmethod
    def fit(
        cls,
        logs: Log | Iterable[Log],
        file: str | PathLike[str],
        *,
        levels: int = 8,
    ) -> Self:
        """Learn from these logs, or files of logs, write the result to `file`, and return it.

        A tree has at most `levels` splits from its root to a leaf. This needs the `learn` extra.
        """
        from ..._log import is_log, opened
        from .fitting import fitted

        levels = checks.whole("levels", levels, 1, trees.DEEPEST)
        if not isinstance(file, str | PathLike):
            raise InputError(f"file must be the name of the file to write, not {file!r}")
        with blaming(file):
            if is_log(file):
                raise InputError("the apprentice would overwrite this log; list the logs in [ ]")
            if Path(file).suffix.lower() in _PACKED:
                raise InputError("an apprentice is written as plain JSON; end the name in .json")
            writing.probe(file)
        writing.write_text(file, trees.text(*fitted(opened(logs), levels)))
        return cls(file=file)

    def __call__(self, search: Search) -> None:
        search.details.update(_native.Policy(vars(self)["_trees"]).run(search))


def _text(path: str | PathLike[str]) -> str:
    try:
        return files.text(path)
    except InputError:
        from ..._log import is_log

        if is_log(path):
            raise InputError("this is a log; Apprentice.fit makes an apprentice of it") from None
        raise
