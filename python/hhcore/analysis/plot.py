"""One figure for one result."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import InputError, blaming
from ..problems.resolving import ProblemLike, resolve
from ..result import Result
from . import pictures
from .canvas import canvas


def plot(problem: ProblemLike, result: Result) -> Figure:
    """Draw the convergence, the solution and, if the strategy found one, the basic frame.

    `problem` is the one that `result` solves. This is the figure of `hhcore solve --plot`, and its
    `savefig` writes it to a file.
    """
    problem = resolve(problem)
    draw = pictures.painter(problem)
    with blaming(f"this is no result of {problem.name}"):
        if result.domain != problem.domain:
            raise InputError(f"its domain is {result.domain}")
        if draw:
            problem.evaluate(result.solution)
    learned = result.details.get("basic_frame") is not None
    layout = ("CF" if learned else "CC") + (";SS" if draw else "")
    with canvas(12, 9 if draw else 5) as figure:
        axes = figure.subplot_mosaic(layout, width_ratios=[3, 2])
        title = f"{result.instance}: {result.objective:.10g} by {result.strategy}"
        figure.suptitle(title + ("" if result.feasible else " (infeasible)"))
        _convergence(axes["C"], result)
        if draw:
            draw(axes["S"], problem, result.solution)
        if learned:
            _basic_frame(axes["F"], result)
    return figure


def _convergence(axes: Axes, result: Result) -> None:
    finite = [point for point in result.trace if np.isfinite(point.objective)]
    trace = [point for point in finite if point.feasible] or finite
    seconds = np.array([point.seconds for point in trace] + [result.seconds])
    best = np.array([point.objective for point in trace] + [result.objective])
    axes.step(seconds, best, where="post", color="black")
    ends = [phase.seconds for phase in result.phases[1:]] + [result.seconds]
    for number, (phase, end) in enumerate(zip(result.phases, ends, strict=False)):
        axes.axvspan(phase.seconds, end, color=f"C{number}", alpha=0.2, lw=0, label=phase.name)
    if result.phases:
        axes.legend(loc="best")
    # The first instants often improve more than all the rest, and would flatten the curve.
    settled = best[max(int(seconds.searchsorted(result.seconds / 1000)) - 1, 0)]
    if trace and (margin := (settled - result.objective) / 20):
        axes.set_ylim(*sorted([result.objective - margin, settled + margin]))
    axes.set(
        title="Convergence", xlabel="seconds", ylabel=f"best objective ({result.objective_name})"
    )
    axes.ticklabel_format(useOffset=False)
    axes.set_xlim(0, result.seconds)


def _basic_frame(axes: Axes, result: Result) -> None:
    names, naive = result.details["kept"], result.details["naive"] or []
    axes.imshow(result.details["basic_frame"], cmap="Greys", vmin=0)
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right", fontsize="small")
    axes.set_yticks(range(len(names)), names, fontsize="small")
    for label in axes.get_xticklabels() + axes.get_yticklabels():
        label.set_fontweight("bold" if label.get_text() in naive else "normal")
    axes.set_title("Basic frame (bold: naive acceptance)")
    axes.set(xlabel="current heuristic", ylabel="previous heuristic")
