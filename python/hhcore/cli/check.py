"""Evaluate a solution from nothing, and list the constraints that it breaks."""

import json
from argparse import ArgumentParser, Namespace

from .. import _display
from ..errors import blaming
from . import instance, status, wording

#: A person needs only the first few; `--json` has them all.
VIOLATIONS_SHOWN = 20


def configure(parser: ArgumentParser) -> None:
    instance.configure(parser)
    parser.add_argument(
        "solution", metavar="SOLUTION", help="in the field's format, or JSON with a 'solution' key"
    )


def run(options: Namespace) -> int:
    problem = instance.load(options)
    solution = problem.read_solution(options.solution)
    with blaming(options.solution):
        evaluation = problem.check(solution)
    fields = {
        "instance": problem.name,
        "objective": evaluation.objective,
        "feasible": evaluation.feasible,
    }
    if options.json:
        fields |= {"domain": problem.domain, "objective_name": problem.objective_name}
        print(json.dumps(fields | evaluation.to_dict()))
    else:
        fields["objective"] = wording.objective(problem, evaluation.objective)
        print(_display.document(fields | evaluation.breakdown))
        if evaluation.violations:
            print("\nviolations", *evaluation.violations[:VIOLATIONS_SHOWN], sep="\n  ")
        if (rest := len(evaluation.violations) - VIOLATIONS_SHOWN) > 0:
            print(f"  and {rest:,} more, which --json lists")
    return status.DONE if evaluation.feasible else status.INFEASIBLE
