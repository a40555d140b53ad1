"""A Python problem's solutions, to JSON's types and back.

A file names no type, so reading one runs no code of its choosing. The types come from a *model*:
another solution of the same problem.
"""

import copy
import dataclasses
import json
from collections import deque
from collections.abc import Iterable, Mapping
from enum import Enum
from itertools import chain, repeat
from typing import Any

import numpy as np

from ..errors import InputError

_SCALARS = str | int | float | np.generic | None
_COLLECTIONS = (list, tuple, set, frozenset, deque)


def _attributes(value: Any) -> dict[str, Any] | None:
    if callable(value):
        return None
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return getattr(value, "__dict__", None)


def _key(key: Any) -> str:
    return key if isinstance(key, str) else json.dumps(flattened(key))


def flattened(value: Any) -> Any:
    """An object becomes its attributes, and one that has none its `repr`."""
    if isinstance(value, Enum):
        return flattened(value.value)
    if hasattr(value, "tolist"):
        return flattened(value.tolist())
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, Mapping):
        return {_key(key): flattened(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [flattened(item) for item in value]
    return repr(value) if (own := _attributes(value)) is None else flattened(own)


def restored(data: Any, model: Any) -> Any:
    """`data` in the types that `model` has at the same places, or else in its first item."""
    try:
        return _restored(data, model)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"this does not fit the solutions that initial makes: {error}") from None


def _restored(data: Any, model: Any) -> Any:
    if isinstance(model, Enum) and data is not None:
        return type(model)(_restored(data, model.value))
    if data is None or isinstance(model, _SCALARS):
        return data
    if isinstance(model, np.ndarray) and isinstance(data, list):
        array = np.array(data)
        with np.errstate(all="ignore"):
            cast = array.astype(model.dtype)
        return cast if np.array_equal(cast, array) else array
    if isinstance(model, dict):
        return _dictionary(data, model) if isinstance(data, dict) else data
    if isinstance(model, _COLLECTIONS):
        return _collection(data, model) if isinstance(data, list) else data
    if isinstance(model, Iterable) and isinstance(data, list | dict):
        # There is no general way to build one, and its items may serve.
        return data
    own = _attributes(model)
    if own is None and data == repr(model):
        return model
    if own is None or not isinstance(data, dict) or not own.keys() <= data.keys():
        expected = f"with {', '.join(own)}" if own else "in JSON"
        raise ValueError(f"there is no {type(model).__name__} {expected}")
    twin = copy.copy(model)
    for name, item in data.items():
        # This also sets the fields of a frozen dataclass.
        object.__setattr__(twin, name, _restored(item, own.get(name)))
    return twin


def _dictionary(data: dict[str, Any], model: dict[Any, Any]) -> dict[Any, Any]:
    known = {_key(key): key for key in model}
    first_key, first_item = next(iter(model.items()), ("", None))
    twin = copy.copy(model)
    twin.clear()
    for text, item in data.items():
        if text in known:
            key = known[text]
        else:
            key = text if isinstance(first_key, str) else _restored(json.loads(text), first_key)
        twin[key] = _restored(item, model.get(key, first_item))
    return twin


def _collection(data: list[Any], model: Any) -> Any:
    items = map(_restored, data, chain(model, repeat(next(iter(model), None))))
    return getattr(type(model), "_make", type(model))(items)


def outline(value: Any) -> Any:
    """What is equal for two solutions just if they have the same values in the same types."""
    if isinstance(value, _SCALARS | Enum):
        return value
    if isinstance(value, Mapping):
        return type(value), {key: outline(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return type(value), value
    if isinstance(value, _COLLECTIONS):
        return type(value), [outline(item) for item in value]
    own = None if isinstance(value, Iterable) else _attributes(value)
    return type(value), flattened(value) if own is None else outline(own)
