"""What the benchmark scripts share."""

import argparse
import os
from pathlib import Path

from hhcore.analysis import published
from hhcore.problems import hyflex

RESULTS = Path(__file__).parent / "results"


def parser(description: str | None) -> argparse.ArgumentParser:
    domains = list(dict.fromkeys(entry.domain for entry in hyflex.entries().values()))
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--domains", nargs="+", choices=domains, default=domains, metavar="NAME")
    return parser


def in_competition(domain: str) -> bool:
    """Whether the domain was one of the six of CHeSC 2011, and not of the later extension."""
    return any(entry.domain == domain and entry.competition for entry in hyflex.entries().values())


def benchmark(domain: str) -> list[str]:
    """The instances with published medians: five in a domain of CHeSC 2011, ten in the others."""
    medians = published.best_medians()
    return [e.name for e in hyflex.entries().values() if e.domain == domain and e.name in medians]


def pin_to_one_core() -> None:
    """Child processes inherit this, so the JVM's compiler and collector share that core."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
