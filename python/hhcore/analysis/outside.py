"""Results of other programs, and best known values, from CSV files."""

import os
import re
import warnings
from typing import NamedTuple

from ..errors import InputError, blaming
from ..experiments import names
from ..experiments.store.export import unquoted
from ..problems import files
from .spreadsheet import Record, Table

OPTIONAL = ("run", "feasible", "maximises", "objective_name")
#: A spreadsheet saves a truth value in its user's language.
TRUTH = {
    **dict.fromkeys(["true", "yes", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero"], True),
    **dict.fromkeys(["false", "no", "0", "falsch", "faux", "falso"], False),
}
#: Overlooking one of these columns could reverse a conclusion. Each has its other spellings, and
#: headers that may say the same in another way.
KIN = {
    "feasible": (r"(is[ _])?feasible ?\??", r"(is[ _])?infeasible ?\??|feasibility"),
    "maximises": (r"maximi[sz]e[sd]? ?\??", r"minimi[sz]e[sd]? ?\??|sense|direction"),
}


class Row(NamedTuple):
    line: int
    instance: str
    strategy: str
    run: int | None
    #: None for a run that has no result.
    objective: float | None
    feasible: bool
    maximises: bool | None
    #: Empty if the file does not say.
    objective_name: str


def results(path: str | os.PathLike[str]) -> list[Row]:
    """The columns `instance`, `strategy` and `objective`; optionally the other fields of `Row`."""
    with blaming(path):
        table = Table(files.text(path), ["instance", "strategy", "objective"], OPTIONAL)
        for notice in _adopt_columns(table.records):
            warnings.warn(f"{path}: {notice}", stacklevel=3)
        entries = zip(table.records, table.numbers("objective"), strict=True)
        return [_row(line, cells, objective) for (line, cells), objective in entries]


def best_known(path: str | os.PathLike[str]) -> dict[str, float]:
    """The columns `instance` and `objective`."""
    values: dict[str, float] = {}
    with blaming(path):
        table = Table(files.text(path), ["instance", "objective"])
        for (line, cells), objective in zip(table.records, table.numbers("objective"), strict=True):
            row = _row(line, cells | {"strategy": "best known"}, objective)
            if row.instance in values:
                raise InputError(f"{row.instance} has a value already", line=line)
            if row.objective is not None:
                values[row.instance] = row.objective
    return values


def _adopt_columns(records: list[Record]) -> list[str]:
    """Fill in absent columns from their other spellings, and say which of their kin are ignored."""
    notices = []
    for name, (spelling, related) in KIN.items():
        if name in records[0].cells:
            continue
        kin = [key for key in records[0].cells if re.fullmatch(f"{spelling}|{related}", key)]
        for key in kin:
            is_truth = all(cells[key].lower() in ("", *TRUTH) for _, cells in records)
            if is_truth and re.fullmatch(spelling, key):
                for _, cells in records:
                    cells[name] = cells[key]
                break
            notices.append(f"the column {key!r} is ignored; only {name}, true or false, is read")
    return notices


def _row(line: int, cells: dict[str, str], objective: float | None) -> Row:
    try:
        instance, strategy = (_name(key, cells[key]) for key in ("instance", "strategy"))
        run = cells.get("run", "")
        whole = re.fullmatch(r"([0-9]{1,9})([.,]0*)?", run)
        if run and not whole:
            raise InputError(f"run must be a whole number, not {run!r}")
        return Row(
            line,
            instance,
            strategy,
            int(whole[1]) if whole else None,
            objective,
            _truth("feasible", cells) is not False,
            _truth("maximises", cells),
            cells.get("objective_name", ""),
        )
    except InputError as error:
        raise InputError(error.message, line=line) from None


def _name(key: str, cell: str) -> str:
    if not cell:
        raise InputError(f"the {key} is empty")
    return names.checked(" ".join(unquoted(cell).split()))


def _truth(key: str, cells: dict[str, str]) -> bool | None:
    cell = cells.get(key, "")
    if cell and cell.lower() not in TRUTH:
        raise InputError(f"{key} must be true or false, not {cell!r}")
    return TRUTH.get(cell.lower())
