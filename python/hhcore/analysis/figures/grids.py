"""The effect of one setting across a grid of strategies."""

import json
import math
import re
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._support.display import rounded, shown
from ...errors import InputError
from ...experiments.store.rows import StrategyRow
from .. import costs, intervals
from ..comparison import Comparison
from ..intervals import LEAST_RUNS, Estimate
from ..wording import counted, listed
from . import labels, looks, scales
from .layout import COLUMN, PLOT, X_AXIS, Y_AXIS, layout
from .selection import Names, Runs, Selection

#: Positive values that span this factor get a logarithmic axis.
LOGARITHMIC = 20
MOST_WORDS = 20
#: The share of the x axis by which the points of one value are set apart.
DODGE = 0.012


class Series(NamedTuple):
    """Strategies that differ in nothing but the setting."""

    #: The settings that they share, with `strategy` for their kind.
    shared: dict[str, Any]
    #: Of a user's code, and of the settings that are no plain values.
    checksum: str | None
    #: Each one's value of the setting.
    values: dict[str, Any]


def setting_effect(
    runs: Runs,
    setting: str,
    instances: Names = None,
    *,
    strategies: Names = None,
    width: float = COLUMN,
) -> Figure:
    """The results at each value of a `setting`, with a line for each choice of the other settings.

    On one instance a point is the median objective, with its 95% confidence interval. On several
    it is the mean rank among all points, with its standard error over the instances.
    """
    chosen = Selection(runs, instances, strategies)
    lines = _lines(chosen, setting)
    drawn = {name for line in lines for name in line.values}
    chosen.keep_strategies(drawn, "in no grid of this setting")
    chosen.keep_common()
    with layout(width) as page:
        values = sorted({value for line in lines for value in line.values.values()}, key=_order)
        is_numeric = all(map(_is_number, values))
        if not is_numeric and len(values) > MOST_WORDS:
            raise InputError(f"this figure has room for {MOST_WORDS} values that are not numbers")
        room = (page.width - Y_AXIS) / len(values)
        words = [] if is_numeric else labels.fitted(map(_word, values), PLOT / 2)
        is_upright = labels.widest(words) > room - scales.TICK_GAP / 2
        title = list(chosen.instances.values()) if len(chosen.instances) == 1 else []
        [axes] = page.panels(PLOT + X_AXIS + labels.widest(words) * is_upright, title)
        if is_numeric and values[0] > 0 and values[-1] >= LOGARITHMIC * values[0]:
            axes.set_xscale("log")
        places = {value: value if is_numeric else at for at, value in enumerate(values)}
        points, meaning = _medians(axes, chosen) if title else _ranks(axes, chosen)
        _draw(axes, lines, places, points, is_numeric)
        if not is_numeric:
            axes.set_xticks(range(len(words)), words, rotation=90 * is_upright)
            axes.set_xlim(-0.5, len(words) - 0.5)
        elif axes.get_xscale() == "log":
            scales.powers(axes.xaxis)
            closest = np.diff(np.log(np.array(values, float))).min() / np.ptp(
                np.log(axes.get_xlim())
            )
            if scales.are_apart(values, closest * (page.width - Y_AXIS)):
                axes.set_xticks(values)
        else:
            scales.plain(axes.xaxis, values, page.width - Y_AXIS)
        axes.set_xlabel(labels.fitted([setting], page.width - Y_AXIS)[0])
        handles = [looks.handle(at) for at in range(len(lines))]
        for handle in [] if is_numeric else handles:
            handle.set_linestyle("none")
        page.key(handles, _names(lines, setting))
        page.note(meaning, *chosen.omissions())
    return page.figure


def varied(runs: Comparison, strategies: list[str]) -> list[str]:
    """The settings in which alone two of these strategies differ."""
    settings = _settings(runs, strategies)
    keys = dict.fromkeys(key for own in settings.values() for key in own)
    return [key for key in keys if _series(settings, key)]


_Settings = dict[StrategyRow, dict[str, Any]]


def _settings(runs: Comparison, strategies: list[str]) -> _Settings:
    rows = (runs._strategy_rows[name] for name in strategies if name in runs._strategy_rows)
    return {row: json.loads(row.settings) for row in rows}


def _series(settings: _Settings, setting: str) -> list[Series]:
    """A kind does not tell two functions of one file apart, nor two closures. A checksum does."""
    groups: dict[tuple[Any, ...], Series] = {}
    for row, own in settings.items():
        if setting in own:
            others = {key: value for key, value in own.items() if key != setting}
            shared = {"strategy": row.kind, "heuristics": row.heuristics} | others
            identity = row.kind, row.heuristics, row.checksum, *others.items()
            line = groups.setdefault(identity, Series(shared, row.checksum, {}))
            line.values[row.name] = own[setting]
    return [line for line in groups.values() if len(set(line.values.values())) > 1]


def _lines(chosen: Selection, setting: str) -> list[Series]:
    if chosen.runs._store is None:
        raise InputError("this figure needs runs from a store; a CSV file has no settings")
    names = list(chosen.strategies)
    if not (
        isinstance(setting, str) and (lines := _series(_settings(chosen.runs, names), setting))
    ):
        others = varied(chosen.runs, names)
        hint = f"; some do in {listed(others, len(others))}" if others else ""
        raise InputError(f"no two strategies differ in {setting!r} alone{hint}")
    advice = "choose some with strategies=[...]"
    if len(lines) > looks.MOST_LINES:
        cause = f"the other settings make {len(lines):,} lines, and {looks.MOST_LINES} have room"
        raise InputError(f"{cause}; {advice}")
    for line in lines:
        first: dict[Any, str] = {}
        for name, value in line.values.items():
            if first.setdefault(value, name) != name:
                raise InputError(f"{first[value]} and {name} have the same settings; {advice}")
    return lines


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _order(value: Any) -> tuple[float, str]:
    return (value, "") if _is_number(value) else (math.inf, _word(value))


def _word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else shown(rounded(value))


def _names(lines: list[Series], setting: str) -> list[str]:
    """Each line's kind, and the settings in which it differs from another of that kind."""
    names = []
    for shared, checksum, values in lines:
        if checksum:
            # Only the names that a user gave tell what a checksum stands for.
            names.append(", ".join(dict.fromkeys(_without(setting, name) for name in values)))
            continue
        alike = [line.shared for line in lines if line.shared["strategy"] == shared["strategy"]]
        telling = [
            f"{key}={_word(value)}"
            for key, value in shared.items()
            if any(key not in other or other[key] != value for other in alike)
        ]
        kind = [shared["strategy"]] * (len(alike) < len(lines) or not telling)
        names.append(", ".join([*kind, *telling]))
    return names


def _without(setting: str, name: str) -> str:
    """A store has a rule's setting as `accept.length`, where a name has `length`."""
    given = rf"{re.escape(setting.rpartition('.')[2])}=[^,]*?"
    return re.sub(rf"(?<=[:,]){given},|[:,]{given}(?= \[|$)", "", name)


def _ranks(axes: Axes, chosen: Selection) -> tuple[dict[str, Estimate], str]:
    medians = chosen.runs._median_costs(chosen.instances, list(chosen.strategies))
    ranks = np.array([costs.doubled_ranks(row) for row in medians]) / 2
    means, errors = ranks.mean(axis=0), ranks.std(axis=0, ddof=1) / math.sqrt(len(ranks))
    axes.set_ylabel("mean rank\n(lower is better)")
    points = map(Estimate, means - errors, means, means + errors)
    meaning = f"Over {counted(len(ranks), 'instance')}. Bars: one standard error each way."
    return dict(zip(chosen.strategies, points, strict=True)), meaning


def _medians(axes: Axes, chosen: Selection) -> tuple[dict[str, Estimate], str]:
    [instance] = chosen.instances
    samples = {name: chosen.runs.objectives(instance, name) for name in chosen.strategies}
    offset = scales.origin([x for own in samples.values() for x in own if math.isfinite(x)])
    points = {
        name: intervals.median_with_confidence(np.array([x - offset for x in own], float))
        for name, own in samples.items()
    }
    if not any(np.isfinite(point.middle) for point in points.values()):
        raise InputError(f"every median on {instance} is infeasible")
    axes.set_ylabel(scales.objective(chosen.runs._maximises[instance], offset, "\n"))
    meaning = "Points: medians. Bars: their 95% CIs"
    if min(map(len, samples.values())) < LEAST_RUNS:
        meaning += f", or the range of fewer than {LEAST_RUNS} runs"
    if not all(np.isfinite(point.middle) for point in points.values()):
        meaning += ". An infeasible median has no point"
    return points, f"{meaning}."


def _draw(
    axes: Axes,
    lines: list[Series],
    places: dict[Any, float],
    points: dict[str, Estimate],
    is_joined: bool,
) -> None:
    finite = [float(y) for point in points.values() for y in point if np.isfinite(y)]
    margin = 0.05 * ((max(finite) - min(finite)) or abs(finite[0]) or 1)
    limits = min(finite) - margin, max(finite) + margin
    scale = axes.xaxis.get_transform()
    span = np.ptp(scale.transform(np.array(list(places.values()), float)))
    for at, line in enumerate(lines):
        names = sorted(line.values, key=lambda name: places[line.values[name]])
        x = scale.transform(np.array([places[line.values[name]] for name in names], float))
        step = DODGE * span if is_joined else 0.5 / len(lines)
        x = scale.inverted().transform(x + (at - (len(lines) - 1) / 2) * step)
        low, middle, high = np.array([points[name] for name in names]).T
        axes.vlines(x, low.clip(*limits), high.clip(*limits), looks.colour(at), linewidth=0.6)
        [drawn] = axes.plot(x, middle, **looks.line(at))
        if not is_joined:
            # Between two words there is nothing for a line to show.
            drawn.set_linestyle("none")
    axes.set_ylim(*limits)
    axes.grid(axis="y")
    scales.plain(axes.yaxis, finite)
