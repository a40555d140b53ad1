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
    from ..._log import MoveLog

#: benches/learning.py writes it.
SHIPPED = Path(__file__).with_name("shipped.json")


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
            vars(self)["_trees"] = trees.parsed(files.text(path))

    @classmethod
    def fit(
        cls,
        logs: Iterable[MoveLog | str | PathLike[str]],
        file: str | PathLike[str],
        *,
        levels: int = 8,
    ) -> Self:
        """Learn from these logs, or files of logs, write the result to `file`, and return it.

        A tree has at most `levels` splits from its root to a leaf. This needs the `learn` extra.
        """
        from ..._log import MoveLog
        from .fitting import fitted

        levels = checks.whole("levels", levels, 1, trees.DEEPEST)
        with blaming(file):
            writing.probe(file)

        def opened(log: object) -> MoveLog:
            if isinstance(log, MoveLog):
                return log
            if not isinstance(log, str | PathLike):
                raise InputError(f"a log is a MoveLog or the name of its file, not {log!r}")
            if Path(log).resolve() == Path(file).resolve():
                raise InputError("the apprentice would overwrite this log", str(log))
            return MoveLog.read(log)

        several = [logs] if isinstance(logs, MoveLog | str | PathLike) else logs
        writing.write_text(file, trees.text(*fitted(map(opened, several), levels)))
        return cls(file=file)

    def __call__(self, search: Search) -> None:
        search.details.update(_native.Policy(vars(self)["_trees"]).run(search))
