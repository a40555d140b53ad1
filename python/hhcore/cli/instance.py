"""The arguments that name an instance, which several commands take."""

from argparse import ArgumentParser, Namespace

from .. import problems
from ..problems.domains import DOMAINS
from . import arguments


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "instance",
        metavar="INSTANCE",
        help="a file, FILE#NAME, hyflex/sat/3, taillard/51, or a random one: sat:n=200,seed=1",
    )
    parser.add_argument(
        "--domain",
        choices=DOMAINS,
        metavar="NAME",
        help=f"what the file holds, if its content does not tell: {', '.join(DOMAINS)}",
    )
    parser.add_argument(
        "--objective", metavar="NAME", help="another of the objectives in 'hhcore list domains'"
    )
    arguments.json(parser)


def load(options: Namespace) -> problems.Instance:
    return problems.load(options.instance, domain=options.domain, objective=options.objective)
