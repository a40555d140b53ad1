"""Search for a good solution."""

import atexit
import gc
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import _display, strategies
from ..errors import Interrupted, blaming
from ..heuristics import DEFAULT_SET, SETS
from ..problems import Instance
from ..problems.plain import fields_json
from ..result import Progress, Result
from ..solving import solve
from . import arguments, instance, outputs, status, wording


def configure(parser: ArgumentParser) -> None:
    instance.configure(parser)
    add = parser.add_argument
    add(
        "--strategy",
        default=strategies.DEFAULT,
        metavar=arguments.STRATEGY,
        help="one of 'hhcore list strategies', or FILE.py:NAME (default: %(default)s)",
    )
    add("--heuristics", choices=SETS, default=DEFAULT_SET, help="the set (default: %(default)s)")
    arguments.seed(parser)
    add("--jobs", type=int, default=1, metavar="N", help="parallel searches that share their best")
    add("--initial", type=Path, metavar="SOLUTION", help="a solution file to start from")
    add("--output", type=Path, metavar="FILE", help="write the solution; as JSON if FILE is .json")
    add("--plot", type=Path, metavar="FILE", help="draw the run and the solution: .png, .svg, .pdf")
    add = parser.add_argument_group("limits", "The first one reached ends the search.").add_argument
    add(
        "--seconds",
        type=arguments.number,
        metavar="S",
        help="default: 10, without --calls or --work",
    )
    add("--calls", type=arguments.number, metavar="N", help="heuristic calls")
    add("--work", type=arguments.number, metavar="W", help="about seconds, but exactly repeatable")
    add("--target", type=arguments.number, metavar="VALUE", help="an objective that is good enough")


def run(options: Namespace) -> int:
    strategy = strategies.named(options.strategy)
    outputs.check(options.instance, [options.strategy], solution=options.output, plot=options.plot)
    problem = instance.load(options)
    initial = None
    if options.initial:
        initial = problem.read_solution(options.initial)
        with blaming(options.initial):
            problem._source.to_saved(initial, "--initial")
    # The summary's library loads now, so that Ctrl-C is answered at once.
    _display.table([])
    try:
        with _progress_bar() as progress:
            result = solve(
                problem,
                strategy,
                seconds=options.seconds,
                calls=options.calls,
                work=options.work,
                target=options.target,
                seed=options.seed,
                heuristics=options.heuristics,
                jobs=options.jobs,
                initial=initial,
                progress=progress,
            )
    except Interrupted as interruption:
        result = interruption.result

    # Python's last collection would go through every object of SciPy, for a tenth of a second.
    atexit.register(gc.freeze)
    # A closed pipe must not cost the files, nor a full disk the printed result.
    try:
        as_json = options.json and fields_json(result.to_dict())
        print(as_json or _summary(problem, strategy, result), flush=True)
    finally:
        outputs.write(problem, result, solution=options.output, plot=options.plot)
    if result.stopped_by == "interrupt":
        return status.INTERRUPTED
    return status.DONE if result.feasible else status.INFEASIBLE


@contextmanager
def _progress_bar() -> Iterator[Callable[[Progress], None]]:
    from tqdm import tqdm

    form = "{percentage:3.0f}% |{bar}| {elapsed} {desc}"
    with tqdm(total=1, bar_format=form, leave=False, disable=None, miniters=0) as bar:

        def show(progress: Progress) -> None:
            text = f"best {_display.shown(progress.objective)}, {progress.calls:,} calls"
            bar.set_description_str(text, refresh=False)
            bar.update(progress.used - bar.n)

        yield show


def _summary(problem: Instance, strategy: strategies.Named, result: Result) -> str:
    lines = result._lines() | {
        "instance": wording.instance(problem),
        "objective": wording.objective(problem, result.objective),
    }
    return _display.table([*lines.items(), *strategy.explain(result.details)])
