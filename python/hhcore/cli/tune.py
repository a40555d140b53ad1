"""Tune a strategy's settings on some instances, and test the winner on others."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..problems.plain import fields_json
from . import arguments, once, printing, status, wording


def configure(parser: ArgumentParser) -> None:
    once.by_default(parser)
    add = parser.add_argument
    add(
        "tuning",
        type=Path,
        metavar="TUNING.toml",
        help="with strategy, settings, training, test, and work, seconds or calls",
    )
    add("--store", type=Path, required=True, metavar="FILE", help="where the runs are kept")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, metavar="N", help="processes (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    arguments.json(parser)


def run(options: Namespace) -> int:
    from .. import experiments

    try:
        with printing.apart(options.json):
            tuned = experiments.tune(
                options.tuning, options.store, jobs=options.jobs, scheduler=options.scheduler
            )
    except KeyboardInterrupt:
        print("hhcore: interrupted; the same command resumes", file=sys.stderr)
        raise
    printing.show(fields_json(tuned.to_dict()) if options.json else str(tuned))
    if tuned.runs.failed:
        wording.say("'hhcore export' lists the errors. The same command tries those runs again.")
    return status.RUNS_FAILED if tuned.runs.failed else status.DONE
