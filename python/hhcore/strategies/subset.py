"""Any strategy on some of a problem's heuristics."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from .._search.search import Search
from .._support import checks
from .._support import settings as _settings
from ..errors import InputError
from ..heuristics import KINDS, Heuristic
from .wrapper import Wrapper

#: The settings that every strategy has.
KEYS = ("only", "without")
#: It stands between heuristics in text. No shell, TOML string or list of settings makes more of it.
SEPARATOR = "+"

#: Names, kinds and indices of heuristics: one, several, or text with `SEPARATOR` between them.
Listed: TypeAlias = str | int | Iterable[str | int]


@dataclass(frozen=True)
class Subset(Wrapper):
    """Runs `strategy` with `only` these heuristics, or `without` those, or both.

    Each lists names, kinds or indices, as in `["swap", "local-search", 3]` or
    `"swap+local-search+3"`. The search then has no other heuristics. They keep their order, and are
    numbered from 0 again.
    """

    strategy: str | Callable[[Search], object]
    only: Listed | None = field(default=None, kw_only=True)
    without: Listed | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        from . import resolve

        object.__setattr__(self, "strategy", resolve(self.strategy))
        if self.only is None and self.without is None:
            raise InputError("a subset needs only= or without=")
        for key in KEYS:
            if (given := getattr(self, key)) is not None:
                object.__setattr__(self, key, entries(key, given))

    def _inner(self) -> Callable[[Search], object]:
        assert callable(self.strategy), "a name was resolved when the subset was made"
        return self.strategy

    def _around(self, inner: Callable[[Search], object]) -> Callable[[Search], object]:
        return replace(self, strategy=inner)

    def subset(self, offered: Sequence[Heuristic]) -> Sequence[int]:
        kept = set(range(len(offered))) if self.only is None else _found("only", self.only, offered)
        if self.without is not None:
            kept -= _found("without", self.without, offered)
        if not kept:
            wish = ",".join(f"{key}={text}" for key, text in self._texts().items())
            raise InputError(f"{wish} leaves no heuristic; {_listing(offered)}")
        indices = sorted(kept)
        inner = super().subset([offered[index] for index in indices])
        return indices if inner is None else [indices[place] for place in inner]

    def __call__(self, search: Search) -> None:
        # Only the start of a search can withhold heuristics. Ignoring the subset would mislead.
        if not search._is_subset or self._is_exceeded(search.heuristics):
            raise InputError(
                "a subset holds for a whole search, so give it to solve; within a strategy, pass"
                " the heuristics to search.run"
            )
        super().__call__(search)

    def _is_exceeded(self, present: Sequence[Heuristic]) -> bool:
        """Indices are those of the whole set, so here they can only be counted."""
        only, without = (getattr(self, key) or () for key in KEYS)
        others = [h for h in present if not any(_is_called(h, entry) for entry in only)]
        if only and len(others) > sum(isinstance(entry, int) for entry in only):
            return True
        return any(_is_called(h, entry) for entry in without for h in present)

    def _texts(self) -> dict[str, str]:
        given = {key: getattr(self, key) for key in KEYS}
        return {key: joined(listed) for key, listed in given.items() if listed is not None}

    def __str__(self) -> str:
        from . import name_of

        name = name_of(self._inner())
        # A subset of a subset counts its indices within the outer one, so both must show.
        if any(f"{mark}{key}=" in name for mark in ":," for key in KEYS):
            return _settings.spell(f"({name})", self._texts(), KEYS)
        return _settings.extended(name, self._texts())


def entries(key: str, given: Listed) -> tuple[str | int, ...]:
    """Each name or kind as text, and each index as a number."""
    if isinstance(given, str):
        words = [word.strip() for word in given.split(SEPARATOR)]
        listed = [int(word) if word.isdecimal() else word for word in words]
    else:
        listed = list(given) if isinstance(given, Iterable) else [given]
    if not listed or "" in listed:
        raise InputError(f"{key} needs heuristics, as in {key}=swap{SEPARATOR}local-search")
    return tuple(e if isinstance(e, str) else checks.whole(f"an index in {key}", e) for e in listed)


def joined(listed: Iterable[str | int]) -> str:
    return SEPARATOR.join(map(str, listed))


def _is_called(heuristic: Heuristic, entry: str | int) -> bool:
    return isinstance(entry, str) and entry.lower() in (heuristic.name.lower(), heuristic.kind)


def _found(key: str, listed: Listed, offered: Sequence[Heuristic]) -> set[int]:
    found: set[int] = set()
    for entry in entries(key, listed):
        matches = {i for i, h in enumerate(offered) if i == entry or _is_called(h, entry)}
        # A kind may be absent, so that `without=crossover` suits every problem.
        if not matches and str(entry).lower() not in KINDS:
            raise InputError(f"{key} names {entry!r}, which the problem lacks; {_listing(offered)}")
        found |= matches
    return found


def _listing(offered: Sequence[Heuristic]) -> str:
    groups = {
        kind: ", ".join(f"{i} {h.name}" for i, h in enumerate(offered) if h.kind == kind)
        for kind in KINDS
    }
    return "it has " + ", ".join(f"{kind} ({names})" for kind, names in groups.items() if names)
