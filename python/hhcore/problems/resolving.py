"""A problem as the public functions take it: an object, or anything that `load` takes."""

import os
import reprlib
from typing import TypeAlias

from ..errors import InputError
from .instance import Instance
from .loading import load

ProblemLike: TypeAlias = Instance | str | os.PathLike[str]


def resolve(problem: ProblemLike) -> Instance:
    if isinstance(problem, Instance):
        return problem
    if isinstance(problem, str | os.PathLike):
        return load(problem)
    raise InputError(
        "a problem is a path, a name, or an object such as hh.problems.TSP(coordinates), not"
        f" {reprlib.repr(problem)}"
    )
