"""Plot an evaluation: a line a method along a sweep, or else a bar a method."""

import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from likethis.evaluation.measures import MEASURES

if TYPE_CHECKING:
    from likethis.evaluation.results import Row

_MARKERS = "os^Dv<>PX*h"
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def plot(
    rows: Sequence["Row"],
    measures: Sequence[str],
    aspects: Sequence[str],
    file: BinaryIO,
    kind: str,
) -> None:
    """One panel a measure, with 95% intervals. The same rows always give the same bytes."""
    points = [{"words": row.words, "examples": row.examples, **row.settings} for row in rows]
    keys = dict.fromkeys(key for point in points for key in point)
    swept = [key for key in keys if len({point[key] for point in points if key in point}) > 1]
    with rc_context({"text.parse_math": False, "svg.hashsalt": "likethis", "font.size": 9}):
        height = 3.0 if swept else 0.9 + 0.28 * len(rows)
        across, down = min(len(measures), 2), (len(measures) + 1) // 2
        figure = Figure((3 + 3.2 * across, 0.4 + height * down), layout="constrained")
        for place, measure in enumerate(measures):
            panel = figure.add_subplot(down, across, place + 1)
            if swept:
                _lines(panel, rows, points, swept, measure)
            else:
                _bars(panel, rows, measure)
                panel.tick_params(labelleft=place % across == 0)
            panel.spines[["top", "right"]].set_visible(False)
        if swept:
            handles = figure.axes[0].get_legend_handles_labels()
            figure.legend(*handles, loc="outside right center", frameon=False)
        title = aspects[0] if len(aspects) == 1 else f"Mean over {', '.join(aspects)}"
        figure.suptitle(textwrap.shorten(title, 80, placeholder=" ..."))
        figure.savefig(file, format=kind, dpi=100, metadata=_UNDATED.get(kind))


def _estimates(rows: Sequence["Row"], measure: str) -> Any:
    """(3, n_rows): means, lows and highs."""
    return np.array([row.scores.get(measure, (np.nan,) * 3) for row in rows]).T


def _bars(panel: Axes, rows: Sequence["Row"], measure: str) -> None:
    mean, low, high = _estimates(rows, measure)
    panel.barh(-np.arange(len(rows)), mean, xerr=(mean - low, high - mean), color="#7fa8d1")
    panel.set_yticks(-np.arange(len(rows)), [row.label for row in rows])
    panel.set_xlabel(MEASURES[measure])


def _lines(
    panel: Axes, rows: Sequence["Row"], points: list[dict[str, Any]], swept: list[str], measure: str
) -> None:
    """The first swept value runs along the axis; the others tell lines apart."""
    along, *others = swept
    every = list(dict.fromkeys(point[along] for point in points if along in point))
    is_number = all(type(value) in (int, float) for value in every)
    lines: dict[str, dict[Any, Row]] = {}
    for row, point in zip(rows, points, strict=True):
        label = " ".join([row.method, *(f"{key}={point[key]}" for key in others if key in point)])
        for value in [point[along]] if along in point else every:  # Without the setting, level.
            lines.setdefault(label, {})[value if is_number else every.index(value)] = row
    for (label, line), marker in zip(lines.items(), cycle(_MARKERS)):
        places = sorted(line)
        mean, low, high = _estimates([line[place] for place in places], measure)
        (drawn,) = panel.plot(places, mean, marker=marker, markersize=4, label=label)
        panel.fill_between(places, low, high, color=drawn.get_color(), alpha=0.1, linewidth=0)
    panel.set_xticks(every if is_number else range(len(every)), [str(value) for value in every])
    panel.set(xlabel=along, ylabel=MEASURES[measure])
    panel.set_ylim(bottom=0)
