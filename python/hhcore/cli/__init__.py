"""The `hhcore` command. Each subcommand is a module with `configure` and `run`."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from .. import __version__
from ..errors import InputError
from . import status

__all__ = ["main"]

#: The module of each command, in the order of `--help`.
COMMANDS = {
    "solve": "solve",
    "check": "check",
    "describe": "describe",
    "list": "listing",
    "data": "data",
    "run": "run",
    "report": "report",
    "export": "export",
    "merge": "merge",
    "theory": "theory",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(status.BAD_INPUT, f"{self.prog}: {message} (see '{self.prog} --help')\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="hhcore",
        description="Solve combinatorial problems with selection hyper-heuristics.",
        epilog="Try: hhcore solve taillard/51 --seconds 2",
    )
    parser.add_argument("--version", action="version", version=f"hhcore {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, module_name in COMMANDS.items():
        module = import_module(f"{__name__}.{module_name}")
        # An abbreviation that works today would break when another flag is added.
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def _say(message: object, *_: object) -> None:
    print(f"hhcore: {message}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, by default this process's own, and return its exit status."""
    # A pipe on Windows takes only the letters of one code page, and names may have any.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parser().parse_args(arguments)
        with warnings.catch_warnings():
            warnings.showwarning = _say  # type: ignore[assignment]
            code: int = options.run(options)
        sys.stdout.flush()
    except InputError as error:
        _say(error)
        return status.BAD_INPUT
    except KeyboardInterrupt:
        return status.INTERRUPTED
    except BrokenPipeError:
        # The reader has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return status.DONE
    return code
