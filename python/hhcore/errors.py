"""The exceptions that hhcore raises of its own."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .result import Result


class InputError(ValueError):
    """An instance, solution or setting that cannot be used.

    `source` is the file or instance name and `line` its line, counted from 1, where they are known.
    """

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(message, source, line)
        self.message = message
        self.source = source
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.message}" if place else self.message


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `solve`. `result` holds the best solution found until then."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[type[Interrupted], tuple[Result]]:
        return type(self), (self.result,)


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Name `source` in errors of input and of the file system."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message, error.source or str(source), error.line) from None
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower(), str(source)) from None
