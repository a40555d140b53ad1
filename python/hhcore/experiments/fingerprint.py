"""What a store keeps of a strategy, by which it notices that a name has changed its meaning."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from .._fingerprint import digest
from .._search.search import Search
from .._support import settings as _settings
from ..errors import blaming
from ..scripts import Script
from ..strategies import configured, subset
from ..strategies.configured import Configured, Rules
from ..strategies.scripted import Scripted
from ..strategies.subset import Subset


def definition(strategy: Callable[[Search], object]) -> tuple[str, str, str | None]:
    """Its kind, its settings as JSON, and a checksum if any part of it is a user's.

    The settings of what is built in include the defaults, which a later version may change. The
    checksum leaves out the values that are in the settings, so the points of a grid share it.
    """
    settings, foreign = _divided(strategy)
    return (
        _kind(strategy),
        json.dumps(settings, sort_keys=True),
        digest(foreign) if foreign else None,
    )


def code(strategy: Callable[[Search], object]) -> dict[str, object]:
    """The parts of it that are a user's."""
    return _divided(strategy)[1]


def _kind(source: Any) -> str:
    match source:
        case Subset():
            # A store overlooks a setting that only one side has, so the kind must differ.
            return f"{_kind(source.strategy)} on a subset"
        case Scripted():
            return _kind(source.script)
        case Configured():
            return _kind(source.source)
        case Rules():
            return f"{_kind(source.select)}+{_kind(source.accept)}"
        case Script():
            return Path(source.path).name
    return configured.title(source).partition(":")[0]


def _divided(strategy: Callable[[Search], object]) -> tuple[dict[str, object], dict[str, object]]:
    settings: dict[str, object] = {}
    foreign: dict[str, object] = {}

    def collect(prefix: str, value: Any) -> None:
        if _is_plain(value):
            settings[prefix] = value
        elif type(value).__module__.startswith("hhcore.") and is_dataclass(value):
            paths = _settings.paths(value)
            for field in fields(value):
                item = getattr(value, field.name)
                item = _content(item) if field.name in paths and item is not None else item
                collect(f"{prefix}.{field.name}".lstrip("."), item)
        else:
            foreign[prefix or "strategy"] = value

    prefix = ""
    while isinstance(strategy, Subset):
        prefix, texts = f"{prefix}subset.", strategy._texts()
        settings |= {prefix + key: texts.get(key) for key in subset.KEYS}
        strategy = strategy._inner()
    if isinstance(strategy, Configured):
        source = configured.loaded(strategy.source)
        foreign["strategy"] = source
        for key, value in strategy.settings.items():
            is_plain = _is_plain(value)
            if is_plain:
                settings[key] = value
            # A store overlooks a setting that only one side has, so the checksum has every key.
            foreign[f"the setting {key}"] = None if is_plain else value
        return settings, foreign
    if isinstance(strategy, Scripted):
        # The name of a file does not tell which of the built-in strategies it holds.
        strategy = foreign["strategy"] = strategy.script.load()
    collect("", strategy)
    return settings, foreign


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)


def _content(path: str | Path) -> str:
    """A file counts by what it holds, so that it may move but not change."""
    with blaming(path):
        return f"sha256:{hashlib.sha256(Path(path).read_bytes()).hexdigest()}"
