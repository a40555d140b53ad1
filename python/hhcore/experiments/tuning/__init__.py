"""Choosing a strategy's settings on some instances, and judging the choice on others."""

from .outcome import HeldOut, Trial, Tuned
from .request import Tuning
from .stages import tune

__all__ = ["HeldOut", "Trial", "Tuned", "Tuning", "tune"]
