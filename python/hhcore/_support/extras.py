"""What to tell someone who lacks an optional package."""

#: The package that each extra of `pyproject.toml` adds.
PACKAGES = {"cluster": "distributed", "gym": "gymnasium", "learn": "scikit-learn", "tune": "optuna"}


def advice(feature: str, extra: str) -> str:
    """hhcore is in no package index, so the command cannot be `pip install hhcore[extra]`."""
    return (
        f"{feature} needs an optional package; run 'pip install {PACKAGES[extra]}',"
        f" or in a clone of hhcore 'pip install \".[{extra}]\"'"
    )
