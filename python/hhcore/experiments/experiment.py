"""What an experiment asks for."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from .._search.search import Search
from .._support import checks
from ..errors import InputError, blaming
from ..heuristics import DEFAULT_SET, SETS
from ..problems import files
from .names import BACKSLASH

MAX_RUNS = 10**6
#: What word processors and Windows put into a line that TOML then refuses.
HINTS = {
    "[\u2018-\u201e]": "quotes must be straight",
    r'"[^"]*\\': BACKSLASH,
    "[\u00a0\u202f]": "the line has a no-break space, where a plain one is needed",
    "\r.": "lines must end in LF or CRLF, not in CR alone",
}


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """Every strategy, `runs` times, on every instance. The fields are the keys of the TOML file.

    An instance is a problem, anything that `load` takes, a pattern such as `"files/*.tsp"`, or
    `"chesc"`. A mapping gives it settings: `{"instance": ..., "name": ..., "work": 5}`, and also
    `domain`, `objective`, `vehicles`, `seconds`, `calls` and `target`.

    A strategy is anything that `solve` takes. A mapping gives it a `name`, its own `heuristics`,
    or a grid of settings: `{"strategy": "tebha", "noise": ["auto", "none"], "t_p": [0.05, 0.1]}`.
    """

    instances: Sequence[Any]
    strategies: Sequence[str | Callable[[Search], object] | Mapping[str, Any]]
    heuristics: str = DEFAULT_SET
    runs: int = 31
    seconds: float | None = None
    calls: int | None = None
    work: float | None = None
    target: float | None = None
    seed: int = 1
    #: The file that it was read from. Relative paths start at its folder.
    source: Path | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for key in ("instances", "strategies"):
            check_list(key, getattr(self, key))
        checks.choice("heuristics", self.heuristics, SETS)
        object.__setattr__(self, "runs", checks.whole("runs", self.runs, 1, MAX_RUNS))
        object.__setattr__(self, "seed", checks.whole("seed", self.seed, 0, 2**63 - 1))

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read a TOML file."""
        with blaming(path):
            table = read_table(path)
            for key in table:
                checks.choice("a key", key, [f.name for f in fields(cls) if f.name != "source"])
            return cls(**{"instances": [], "strategies": [], **table}, source=Path(path))


def check_list(key: str, entries: object) -> None:
    if isinstance(entries, str) or not isinstance(entries, Sequence) or not entries:
        raise InputError(f'{key} must be a list of one or more, as in {key} = ["..."]')


def read_table(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A TOML file, with its top keys in lower case."""
    return checks.lowered(_parsed(files.text(path)))


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("the lists or tables are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
    number = int(found[1]) if found else None
    line = text.split("\n")[number - 1] if number else ""
    hints = [hint for pattern, hint in HINTS.items() if re.search(pattern, line)]
    raise InputError("; ".join([f"this is not TOML: {cause}", *hints]), line=number)
