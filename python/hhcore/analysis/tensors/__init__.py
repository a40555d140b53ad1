"""Tensor analysis of logs: which heuristics a strategy chains, when, and with what effect."""

from .factorisation import Factorisation
from .fitting import factorise

__all__ = ["Factorisation", "factorise"]
