"""The log of a search's moves: in memory, within a limit, and whole in a file."""

from .archive import is_log
from .move_log import Log, MoveLog, opened

__all__ = ["Log", "MoveLog", "is_log", "opened"]
