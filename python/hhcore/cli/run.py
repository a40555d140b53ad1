"""Run an experiment, or what is left of it."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from . import status


def shard(text: str) -> tuple[int, int]:
    part, _, parts = text.partition("/")
    if not (part.isdecimal() and parts.isdecimal()):
        raise ArgumentTypeError("the form is I/N, with I from 1 to N")
    return int(part), int(parts)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "experiment",
        type=Path,
        metavar="EXPERIMENT.toml",
        help="with instances, strategies, runs, and work, seconds or calls",
    )
    add("--store", type=Path, required=True, metavar="FILE", help="where the runs are kept")
    add("--shard", type=shard, metavar="I/N", help="only the I-th of N parts, counted from 1")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, metavar="N", help="processes (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(options: Namespace) -> int:
    from .. import experiments

    try:
        summary = experiments.run(
            options.experiment,
            options.store,
            jobs=options.jobs,
            scheduler=options.scheduler,
            shard=options.shard,
        )
    except KeyboardInterrupt:
        print("hhcore: interrupted; the same command resumes", file=sys.stderr)
        raise
    print(f"{options.store}: {summary}")
    if summary.failed:
        print("'hhcore export' lists the errors. The same command tries those runs again.")
    return status.RUNS_FAILED if summary.failed else status.DONE
