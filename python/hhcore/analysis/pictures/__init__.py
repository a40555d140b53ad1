"""Pictures of solutions. A domain has one if it has a module here, with a function `draw`."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from matplotlib.axes import Axes

from ...problems import Instance
from ...problems.bits import BitFunction


def painter(problem: Instance) -> Callable[[Axes, Instance, Any], None] | None:
    name = "bits" if isinstance(problem, BitFunction) else problem.domain
    exists = any(module.name == name for module in iter_modules(__path__))
    return import_module(f"{__name__}.{name}").draw if exists else None
