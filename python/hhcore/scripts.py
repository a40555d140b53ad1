"""Users' own problems and strategies, named as `file.py:name`."""

import hashlib
import importlib
import linecache
import sys
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Self

from ._support import modules as _modules
from .errors import InputError, blaming

#: How the name of a script's module begins.
PREFIX = "_hhcore_script_"


@dataclass
class _Loaded:
    """What scripts have added to this process."""

    #: By path and source.
    scripts: dict[tuple[str, bytes], ModuleType] = field(default_factory=dict)
    #: The scripts, and the user's modules that they imported, by name.
    modules: dict[str, ModuleType] = field(default_factory=dict)
    #: By the name of its module.
    origins: dict[str, "Script"] = field(default_factory=dict)
    #: On `sys.path`.
    folders: list[str] = field(default_factory=list)

    def add_imports(self, before: Set[str]) -> None:
        for name in sys.modules.keys() - before:
            module = sys.modules[name]
            # Some of PyTorch's modules make up any attribute that they are asked for.
            space = getattr(module, "__dict__", {})
            # An extension module cannot be loaded twice.
            file = space.get("__file__") or ""
            is_source = file.endswith(".py") or (not file and "__path__" in space)
            if is_source and name != "__mp_main__" and _modules.is_own(space):
                self.modules[name] = module


_loaded = _Loaded()


def behind(module: str) -> "Script | None":
    """The script that has run as the module of this name."""
    return _loaded.origins.get(module)


def _exchange(other: _Loaded) -> _Loaded:
    global _loaded
    former, _loaded = _loaded, other
    for name in former.modules:
        sys.modules.pop(name, None)
    sys.modules.update(other.modules)
    sys.path[:] = [folder for folder in sys.path if folder not in former.folders] + other.folders
    return former


class Apart:
    """In its blocks, scripts and what they import are loaded anew, once, and stay out of sight.

    They then read today's data, and two folders can each have a `helpers.py`.
    """

    def __init__(self) -> None:
        self._other = _Loaded()
        importlib.invalidate_caches()

    def __enter__(self) -> None:
        self._other = _exchange(self._other)
        self._before = set(sys.modules)

    def __exit__(self, *_: object) -> None:
        _loaded.add_imports(self._before)
        self._other = _exchange(self._other)


class Script(NamedTuple):
    """A name in a Python file. It holds the source, so it also works where the file is absent."""

    path: str
    name: str
    source: bytes

    @classmethod
    def find(cls, text: str) -> Self | None:
        """The script that `text` names, if it has that form."""
        if text.endswith(".py"):
            raise InputError(f"name what to take from this file, as in {text}:NAME")
        path, _, name = text.rpartition(":")
        if not path.endswith(".py"):
            return None
        with blaming(path):
            return cls(path, name, Path(path).read_bytes())

    def __str__(self) -> str:
        return f"{self.path}:{self.name}"

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.source + self.name.encode()).hexdigest()

    @property
    def module(self) -> str:
        """It is named for its content, so that its classes pickle between processes."""
        return f"{PREFIX}{hashlib.sha256(self.source).hexdigest()[:16]}"

    def load(self) -> Any:
        module = self.loaded()
        if not hasattr(module, self.name):
            raise InputError(f"it defines no {self.name!r}", self.path)
        return getattr(module, self.name)

    def loaded(self) -> ModuleType:
        # Copies of one file may each read the data of their own folder.
        key = str(Path(self.path).absolute()), self.source
        # Tracebacks and checksums need the lines that ran, whatever the file holds by then.
        path = Path(self.path).resolve()
        with suppress(SyntaxError, UnicodeError):
            lines = decode_source(self.source).split("\n")
            linecache.cache[str(path)] = (0, None, [f"{line}\n" for line in lines], str(path))
        if key not in _loaded.scripts:
            _loaded.scripts[key] = self._run(path)
        module = sys.modules[self.module] = _loaded.modules[self.module] = _loaded.scripts[key]
        _loaded.origins[self.module] = self
        return module

    def _run(self, path: Path) -> ModuleType:
        try:
            code = compile(self.source, path, "exec")
        except SyntaxError as error:
            raise InputError(error.msg, self.path, error.lineno) from None
        # The file can import its neighbours.
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
            _loaded.folders.append(str(path.parent))
        before = set(sys.modules)
        module = sys.modules[self.module] = ModuleType(self.module)
        module.__file__ = str(path)
        try:
            exec(code, vars(module))
        except BaseException:
            del sys.modules[self.module]
            raise
        finally:
            _loaded.add_imports(before)
        return module
