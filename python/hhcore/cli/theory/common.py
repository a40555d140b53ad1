"""What several of the theory commands take and show."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .. import arguments


def process(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("instance", metavar="FUNCTION", help="such as cliff:n=100,d=35, or a file with a table")
    add("--strategy", default="mahh", metavar=arguments.STRATEGY, help="default: %(default)s")
    add("--start", type=arguments.number, metavar="ONES", help="default: a uniformly random string")


def simulation(parser: ArgumentParser, runs: int, budget: str) -> None:
    add = parser.add_argument
    add("--runs", type=arguments.number, default=runs, metavar="N", help="default: %(default)s")
    add(
        "--budget",
        type=arguments.number,
        metavar="N",
        help=f"iterations a run may take (default: {budget})",
    )
    arguments.seed(parser)
    add("--jobs", type=int, metavar="N", help="threads (default: all cores)")


def start(ones: float | None) -> str:
    return "a uniformly random string" if ones is None else f"{ones:.0f} ones"


@contextmanager
def progress_bar(runs: float) -> Iterator[Callable[[int], object]]:
    from tqdm import tqdm

    with tqdm(total=runs, unit="run", leave=False, disable=None) as bar:
        yield bar.update
