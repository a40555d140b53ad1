"""The settings of a user's function or class, which are the parameters of its signature."""

import inspect
import re
from collections.abc import Callable
from inspect import Parameter
from keyword import iskeyword
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from . import checks, settings

_BY_KEYWORD = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_BY_POSITION = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.POSITIONAL_ONLY)


class Parameters(NamedTuple):
    named: dict[str, Parameter]
    #: Those that have no default.
    required: list[str]
    #: Whether it has `**keywords`, so that no key is unknown.
    takes_any: bool


def of(target: Callable[..., Any]) -> Parameters:
    """A class's parameters, or those of a function after the one that it is called with."""
    outer = _read(target, follow_wrapped=False)
    # A decorator's wrapper hands its keywords on, but may fill in some parameters itself.
    return _read(target, follow_wrapped=True)._replace(required=[]) if outer.takes_any else outer


def plain(key: str) -> Parameter:
    """A parameter of which nothing is known but its name."""
    if not key.isidentifier() or iskeyword(key):
        raise InputError(f"{key!r} cannot be the name of a setting")
    return Parameter(key, Parameter.KEYWORD_ONLY)


def _read(target: Callable[..., Any], follow_wrapped: bool) -> Parameters:
    try:
        listed = list(inspect.signature(target, follow_wrapped=follow_wrapped).parameters.values())
    # A compiled function need not tell.
    except (TypeError, ValueError):
        return Parameters({}, [], False)
    if listed and listed[0].kind in _BY_POSITION and not isinstance(target, type):
        del listed[0]
    named = {parameter.name: parameter for parameter in listed if parameter.kind in _BY_KEYWORD}
    required = [key for key, parameter in named.items() if parameter.default is Parameter.empty]
    return Parameters(named, required, any(p.kind == Parameter.VAR_KEYWORD for p in listed))


def value(text: str, parameter: Parameter) -> Any:
    """What `text` means to a parameter, by its annotation or else by its default."""
    types, key, is_none = _types(parameter), parameter.name, text.lower() == "none"
    if is_none and (not types or "None" in types or parameter.default is None):
        return None
    guess = settings.guessed(text)
    match sorted(types - {"None"}):
        case ["str"] | ["Path", "str"] | ["PathLike", "str"]:
            return text
        case ["Path"]:
            return Path(text)
        case ["bool"]:
            return checks.flag(key, guess)
        case ["int"]:
            return checks.whole(key, guess, -(2**64))
        case ["float"]:
            return guess if isinstance(guess, float) else checks.number(key, guess)
        case _:
            return guess


def _types(parameter: Parameter) -> set[str]:
    """The names in its annotation, which may be text and is never evaluated."""
    annotation = parameter.annotation
    if annotation is Parameter.empty:
        # A number for a default does not tell whether others, or words, are wrong.
        return {kind.__name__ for kind in (str, bool, Path) if isinstance(parameter.default, kind)}
    text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    names = {dotted.rpartition(".")[2] for dotted in re.findall(r"[\w.]+", text)}
    return {"None" if name in ("Optional", "NoneType") else name for name in names} - {"Union"}
