"""Write the runs of a store as CSV or JSON lines."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from . import status


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("store", type=Path, metavar="STORE", help="what 'hhcore run' wrote")
    formats = ".csv: a row for each run; .jsonl: with solutions, traces and details"
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help=formats)


def run(options: Namespace) -> int:
    from ..experiments import Store

    print(f"{options.output}: {Store(options.store).export(options.output):,} runs")
    return status.DONE
