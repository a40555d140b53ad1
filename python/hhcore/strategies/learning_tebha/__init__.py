"""A TeBHA-HH that keeps learning, from the tensor of its own recent moves."""

from .strategy import LearningTeBHA

__all__ = ["LearningTeBHA"]
