"""The figures of `published.toml`, by the names that users give to instances."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def medians() -> dict[str, dict[str, float]]:
    """By instance, in the competition's order, and then by entrant."""
    entrants, rows = _table()["entrants"], _table()["medians"]
    return {name: dict(zip(entrants, map(float, row), strict=True)) for name, row in rows.items()}


def _by_index(key: str) -> dict[str, float]:
    return {
        f"hyflex/{domain}/{index}": float(value)
        for domain, values in _table()[key].items()
        for index, value in enumerate(values)
    }


@cache
def best_known() -> dict[str, float]:
    return _by_index("best_known")


def best_medians() -> dict[str, float]:
    """The lowest published median on each instance of the competition and of its extension."""
    return {name: min(row.values()) for name, row in medians().items()} | _by_index("best_medians")
