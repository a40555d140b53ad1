"""The log of a search's moves: in memory, within a limit, and whole in a file."""

from .move_log import MoveLog

__all__ = ["MoveLog"]
