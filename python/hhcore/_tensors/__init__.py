"""Logs as tensors, and their CP models, for both the analysis and the strategy that learns by them.

The table of strategies imports this file, so it must not load NumPy.
"""

MOST_COMPONENTS = 100
#: BLAS differs between machines in the last digits, which must not change a search.
DECIMALS = 6
