"""Settings as `key=value` text, the form in which users name strategies and rules."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from typing import Any

from ..errors import InputError


def defaults(kind: Any) -> dict[str, Any]:
    return {field.name: field.default for field in fields(kind)}


def paths(kind: Any) -> set[str]:
    """A built-in's fields that name a file to read, as `Path` or `PathLike` in their type says."""
    # Stores know a user's subclass by a name that is all in lower case.
    if not kind.__module__.startswith("hhcore."):
        return set()
    return {field.name for field in fields(kind) if re.search(r"\bPath(Like)?\b", str(field.type))}


def guessed(text: str) -> Any:
    """The number or the flag that `text` spells, or else itself."""
    for convert in (int, float):
        with suppress(ValueError):
            return convert(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def pairs(text: str) -> Iterator[tuple[str, str]]:
    """Each key and its value as they are written, unchecked."""
    for setting in filter(str.strip, text.split(",")):
        key, _, value = setting.partition("=")
        yield key.strip(), value.strip()


def known(key: str, keys: Collection[str]) -> str:
    """The one of `keys` that `key` stands for. Letter case counts only where it must."""
    if not keys:
        raise InputError("it has no settings")
    found = [key] if key in keys else [other for other in keys if other.lower() == key.lower()]
    if len(found) != 1:
        raise InputError(f"its settings are {', '.join(keys)}, not {key!r}")
    return found[0]


def enter(values: dict[str, Any], key: str, value: Any) -> None:
    if (isinstance(value, str) and not value) or key in values:
        raise InputError(f"{key} needs one value, as in {key}=VALUE")
    values[key] = value


def parse(text: str, keys: Collection[str], verbatim: Collection[str] = ()) -> dict[str, Any]:
    """Read a built-in's settings. They are taken in lower case, but for the `verbatim` ones."""
    values: dict[str, Any] = {}
    for given, value in pairs(text):
        key = known(given.lower(), keys)
        enter(values, key, value if key in verbatim else guessed(value.lower()))
    return values


def changed(instance: Any) -> dict[str, Any]:
    """The fields that are not at their defaults."""
    values = {key: (getattr(instance, key), default) for key, default in defaults(instance).items()}
    return {key: value for key, (value, default) in values.items() if value != default}


def spell(name: str, values: dict[str, Any], verbatim: Collection[str] = ()) -> str:
    texts = {k: str(value) if k in verbatim else str(value).lower() for k, value in values.items()}
    settings = ",".join(f"{key}={text}" for key, text in texts.items())
    return f"{name}:{settings}" if settings else name


def word(value: Any) -> str:
    """A user's value as it stands in a name, which must be the same in every process."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    text = " ".join(str(getattr(value, "__name__", value)).splitlines())
    return re.sub(r"<(?:function )?(?:\S*\.)?(\S+)(?: object)? at 0x\w+>", r"\1", text)


def extended(name: str, values: Mapping[str, Any]) -> str:
    """`name`, which may have settings already, with these after them or in their place."""
    head, *rest = re.split(r":(?=\w+=)", name, maxsplit=1)
    kept = [part for text in rest for part in text.split(",") if part.split("=")[0] not in values]
    settings = ",".join([*kept, *(f"{key}={word(value)}" for key, value in values.items())])
    return f"{head}:{settings}" if settings else head
