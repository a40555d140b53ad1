"""A Gymnasium environment in which an agent directs a search, and its policy as a strategy."""

from .._support import extras as _extras

try:
    import gymnasium as _gymnasium  # noqa: F401
except ModuleNotFoundError as error:
    error.add_note(_extras.advice("hhcore.gym", "gym"))
    raise

from .environment import SearchEnv
from .episode import Step

__all__ = ["SearchEnv", "Step"]
