"""Apprenticeship learning: a strategy fitted to the logs of another."""

from .apprentice import Apprentice

__all__ = ["Apprentice"]
