"""Selection hyper-heuristics on a Rust core.

Each name is loaded when it is first used, and so are NumPy, TensorLy and Matplotlib.
"""

# Even `typing` is left out: until this file has run, the command line cannot answer Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import accept as accept
    from . import analysis as analysis
    from . import experiments as experiments
    from . import gym as gym
    from . import hyflex as hyflex
    from . import model as model
    from . import problems as problems
    from . import select as select
    from . import theory as theory
    from ._api import *  # noqa: F403
    from ._log import MoveLog as MoveLog
    from .analysis.plot import plot as plot
    from .model import Expression as Expression
    from .model import Model as Model
    from .model import all_different as all_different

    __version__: str
del TYPE_CHECKING

#: The names that need NumPy, which those of `_api` must not load.
_HOMES = {
    "plot": ".analysis.plot",
    "MoveLog": "._log",
    "Expression": ".model",
    "Model": ".model",
    "all_different": ".model",
}


def _exported() -> list[str]:
    from ._api import __all__ as names

    return [*names, *_HOMES, "accept", "problems", "select"]


def __getattr__(name: str) -> object:
    from importlib import import_module
    from importlib.util import find_spec

    if name == "__version__":
        return import_module("._native", __name__).VERSION
    if name == "__all__":
        return _exported()
    if name.isidentifier() and not name.startswith("_"):
        if find_spec(f".{name}", __name__):
            return import_module(f".{name}", __name__)
        home = import_module(_HOMES.get(name, "._api"), __name__)
        if hasattr(home, name):
            return globals().setdefault(name, getattr(home, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    """For completion. `help` fetches all of these, so `gym`, which needs an extra, is not one."""
    modules = ["analysis", "experiments", "hyflex", "model", "theory"]
    return sorted({*globals(), *_exported(), *modules, "__version__"})
