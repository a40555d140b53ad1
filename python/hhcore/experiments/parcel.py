"""A problem or a strategy on its way to the workers, where every run must find it the same."""

import io
import pickle
import pkgutil
import random
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from .. import _fingerprint, scripts
from .._fingerprint import data
from .._support import modules
from ..errors import InputError
from ..problems import Instance, identity
from ..scripts import Apart, Script
from . import fingerprint, generators
from .opened import Watch


class Parcel(NamedTuple):
    pickled: bytes
    #: Whether it holds the user's code, which may change what it has captured.
    has_code: bool
    #: The pickle only names these, and a worker loads them for itself.
    imported: dict[_fingerprint.Address, str]
    scripts: tuple[Script, ...]
    #: Looking for them reads all the captured data, which most runs can be spared.
    has_generators: bool


def packed(value: object, code: Mapping[str, Any], sources: Collection[Script]) -> bytes:
    """`code` has the parts of `value` that are a user's, and `sources` are its files."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: object) -> Any:
            """With a copy of a global generator, all runs would draw the same numbers."""
            if address := data.global_generator(part):
                return pkgutil.resolve_name, (":".join(address),)
            return super().reducer_override(part)

    try:
        Pickler(file := io.BytesIO()).dump(value)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(f"it cannot be sent to a worker process: {error}") from None
    addresses = _fingerprint.imported(code) | {(script.module, script.name) for script in sources}
    needed = tuple(filter(None, map(scripts.behind, sorted({module for module, _ in addresses}))))
    states = _fingerprint.states(addresses)
    draws = bool(code and generators.within(code))
    return pickle.dumps(Parcel(file.getvalue(), bool(code or sources), states, needed, draws))


@lru_cache(maxsize=4)
def _opened(parcel: bytes) -> tuple[Parcel, Any]:
    """What is built in never changes, so runs can share it."""
    found: Parcel = pickle.loads(parcel)
    return found, None if found.has_code else pickle.loads(found.pickled)


_modules_in_use = Apart()


@contextmanager
def unpacked(*parcels: bytes, seed: int, watch: Watch) -> Iterator[list[Any]]:
    """The values, in the state that the plan took their checksums of.

    Modules may be slow to load, so they are kept until a run has changed something in them.
    `watch` is on while a user's values are unpickled and used.
    """
    global _modules_in_use
    opened = [_opened(parcel) for parcel in parcels]
    if not any(parcel.has_code for parcel, _ in opened):
        yield [shared for _, shared in opened]
        return
    for is_fresh in (False, True):
        if is_fresh:
            _modules_in_use = Apart()
        with _modules_in_use:
            changed = next(filter(None, (_change(parcel) for parcel, _ in opened)), None)
            if changed is None:
                _reset((parcel for parcel, _ in opened), seed)
                with watch.watching():
                    values = [pickle.loads(p.pickled) if p.has_code else v for p, v in opened]
                pairs = zip(opened, values, strict=True)
                drawing = [value for (parcel, _), value in pairs if parcel.has_generators]
                with (
                    generators.reseeded(generators.within(_code_of(drawing)), seed),
                    watch.watching(),
                ):
                    yield values
                return
    raise InputError(changed or "")


def _code_of(values: list[Any]) -> dict[str, Any]:
    codes = (identity.parts(v) if isinstance(v, Instance) else fingerprint.code(v) for v in values)
    return {f"{at} {key}": part for at, code in enumerate(codes) for key, part in code.items()}


def _reset(parcels: Iterable[Parcel], seed: int) -> None:
    """The state that no checksum covers: caches of functions, and the global generators."""
    import numpy as np

    for address in (address for parcel in parcels for address in parcel.imported):
        if isinstance(function := modules.find(*address), modules.CACHED):
            function.cache_clear()
    random.seed(seed)
    np.random.seed(seed)


def _change(parcel: Parcel) -> str | None:
    """How what this process has loaded differs from what the plan saw."""
    files = {script.module: script.path for script in parcel.scripts}
    try:
        for script in parcel.scripts:
            script.loaded()
        for module, _ in parcel.imported:
            __import__(module)
        found = _fingerprint.states(parcel.imported)
    # An earlier run may have left anything there, and another folder's module be in the way.
    except (InputError, ImportError, AttributeError) as error:
        return f"a worker cannot load the code: {error}"
    for (module, name), expected in parcel.imported.items():
        if found[module, name] != expected:
            return (
                f"{name} of {files.get(module, module)}, or something that it uses, differs in a"
                " worker, which imports it anew; it must not be changed after its import, drawn"
                " without a seed or ordered by a set, and its files must stay as they are"
            )
    return None
