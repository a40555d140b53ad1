"""The files that `hhcore solve` writes."""

from pathlib import Path

from ..errors import InputError, blaming
from ..problems import Instance
from ..problems.plain import fields_json
from ..result import Result

PLOT_SUFFIXES = (".png", ".svg", ".pdf", ".eps", ".jpg", ".jpeg")


def check(
    instance: str, strategies: list[str], *, solution: Path | None, plot: Path | None
) -> None:
    """Refuse now what could not be written after the search, and leave no trace."""
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"a plot's name must end in {', '.join(PLOT_SUFFIXES)}", str(plot))
    files = [instance, *(instance.rpartition(mark)[0] or instance for mark in "#:")]
    files += [name.rpartition(":")[0] for name in strategies if ".py:" in name]
    taken = {Path(name).resolve() for name in files}
    for path in filter(None, [solution, plot]):
        with blaming(f"cannot write {path}"):
            if path.resolve() in taken:
                raise InputError(
                    "that would overwrite the instance, the strategy or the other output"
                )
            taken.add(path.resolve())
            existed = path.exists()
            if not path.is_fifo():
                path.open("ab").close()
            if not existed:
                path.resolve().unlink()


def write(problem: Instance, result: Result, *, solution: Path | None, plot: Path | None) -> None:
    if solution and solution.suffix.lower() == ".json":
        text = fields_json(result.to_dict() | {"solution": problem._for_file(result.solution)})
        with blaming(solution):
            solution.write_text(f"{text}\n", encoding="utf-8")
    elif solution:
        problem.write_solution(result.solution, solution)
    if plot:
        from ..analysis.plot import plot as draw

        with blaming(plot):
            draw(problem, result).savefig(plot)
