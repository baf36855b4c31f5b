"""Figures for the report and the notebooks. Each returns a matplotlib Figure."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from wingline.validation import attitude, energy, envelope, handling
from wingline.validation.criteria import Criterion
from wingline.validation.flight import Flight
from wingline.validation.motion import MissingDataError, Motion
from wingline.validation.result import Check
from wingline.validation.vectors import G, Mask, Series, norm

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED, SKY, PINK = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#56b4e9",
    "#cc79a7",
)
INK, GREY = "#22262b", "#8b929a"
MOST_POINTS = 6000  # in a line; a longer one keeps each stretch's extremes

P = ParamSpec("P")
Panel = tuple[str, Callable[[Axes, Any], None]]  # a title, and what draws a flight there


def styled(plot: Callable[P, Figure]) -> Callable[P, Figure]:
    """Draws in Wingline's style, in which a dollar sign in a name is no formula."""

    @wraps(plot)
    def draw(*args: P.args, **kwargs: P.kwargs) -> Figure:
        with (
            mpl.rc_context(
                {
                    "axes.edgecolor": GREY,
                    "axes.grid": True,
                    "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, GREEN, PINK, SKY]})",
                    "axes.spines.right": False,
                    "axes.spines.top": False,
                    "axes.titlelocation": "left",
                    "axes.titlesize": 10.5,
                    "axes.axisbelow": True,
                    "figure.constrained_layout.use": True,
                    "figure.dpi": 110,
                    "font.size": 9.5,
                    "grid.color": "#e9ebee",
                    "legend.frameon": False,
                    "lines.linewidth": 1.4,
                    "text.parse_math": False,
                }
            ),
            np.errstate(all="ignore"),
        ):
            return plot(*args, **kwargs)

    return draw


def draw_line(
    axes: Axes, time: Series, values: Series, label: str | None, colour: str, style: str = "-"
) -> None:
    if len(time) > MOST_POINTS:
        size = -(-2 * len(time) // MOST_POINTS)
        blocks = np.resize(values, (-(-len(time) // size), size))
        picks = np.sort([blocks.argmin(axis=1), blocks.argmax(axis=1)], axis=0)
        keep = np.minimum((picks + np.arange(len(blocks)) * size).T.ravel(), len(time) - 1)
        time, values = time[keep], values[keep]
    axes.plot(
        time, values, style, color=colour, label=label, linewidth=1.4 if style == "-" else 1.1
    )


def only(values: Series | float, where: Mask | bool) -> Series:
    return np.where(where, values, np.nan)


def legend_above(axes: Axes) -> None:
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=5, borderaxespad=0)


@styled
def route(flights: Sequence[Motion], checks: Sequence[Check] = ()) -> Figure:
    """The paths in plan and in height, with failed stretches marked."""
    figure = Figure(figsize=(10, 4))
    plan, height = figure.subplots(1, 2, width_ratios=[1.15, 1])
    lines = []
    for flight in flights:
        x, y, z = only(flight.recorded("position"), flight.judged)
        lines += plan.plot(x, -z)
        plan.plot(x[:1], -z[:1], "o", color=lines[-1].get_color(), markersize=4)
        height.plot(flight.time, y, color=lines[-1].get_color())
        for check in checks:
            if check.body == flight.name and check.status == "fail":
                span = np.zeros(len(flight.time), dtype=bool)
                for stretch in check.stretches:
                    span[
                        slice(*np.searchsorted(flight.time, [stretch.start, stretch.end + 1e-9]))
                    ] = True
                for axes, points in ((plan, (x, -z)), (height, (flight.time, y))):
                    axes.plot(*(part[span] for part in points), ".", color=RED, zorder=3)
    plan.set(title="From above", xlabel="east (m)", ylabel="north (m)")
    plan.set_aspect("equal", adjustable="datalim")
    height.set(title="Height", xlabel="time (s)", ylabel="height (m)")
    if len(flights) <= 8:
        height.legend(lines, [flight.name for flight in flights])
    return figure


@styled
def bank_against_theory(flight: Flight) -> Figure:
    """The recorded bank beside atan(speed x turn rate / g), worked out from the positions."""
    figure = Figure(figsize=(10, 4.3))
    (series, curve), (series_error, curve_error) = figure.subplots(
        2, 2, sharex="col", sharey="row", width_ratios=[1.75, 1], height_ratios=[3.2, 1]
    )
    demand = flight.demand
    flying = demand.has_bank & ~demand.breaks
    bank, theory = np.degrees(flight.recorded("bank")), np.degrees(demand.theory_bank)
    pull = norm(flight.velocity) * demand.turn_rate

    series.plot(flight.time, only(theory, flying), color=ORANGE, linewidth=4.5, label="theory")
    series.plot(flight.time, bank, color=BLUE, label="recorded")
    series.set(title=f"{flight.name}'s bank against coordinated-turn theory", ylabel="bank (deg)")
    series.legend(loc="upper left")
    series_error.plot(flight.time, only(bank - theory, flying), color=BLUE, linewidth=0.9)
    series_error.set(xlabel="time (s)", ylabel="residual (deg)")

    span = np.linspace(pull[flying].min(initial=-1) - 2, pull[flying].max(initial=1) + 2, 200)
    curve.plot(span, np.degrees(np.arctan(span / G)), color=ORANGE, linewidth=4.5)
    curve.plot(pull[flying], bank[flying], ".", color=BLUE, markersize=2.5)
    curve.set_title("bank = atan(speed \u00d7 turn rate / g)")
    curve_error.plot(pull[flying], (bank - theory)[flying], ".", color=BLUE, markersize=2)
    curve_error.set_xlabel("speed \u00d7 turn rate (m/s\u00b2)")
    return figure


def _load_panel(axes: Axes, flight: Flight) -> None:
    most, least = envelope.pull(flight)[0], envelope.push(flight)[0]
    for gusty in envelope.gusts(flight)[:1]:
        draw_line(axes, flight.time, gusty.values, "with gusts", SKY)
    draw_line(axes, flight.time, only(flight.load, ~flight.unresolved), "manoeuvre", BLUE)
    _limit(axes, flight, most, "limits")
    _limit(axes, flight, least, None)


def _limit(axes: Axes, flight: Flight, criterion: Criterion, label: str | None) -> None:
    bound = only(np.broadcast_to(criterion.limit, flight.time.shape), criterion.where)
    draw_line(axes, flight.time, bound, label, INK, "--")


def _speed_panel(axes: Axes, flight: Flight) -> None:
    speed = only(flight.equivalent_airspeed, flight.judged)
    draw_line(axes, flight.time, speed, "equivalent airspeed", BLUE)
    stall = only(envelope.stall(flight)[0].limit, flight.airborne & ~flight.unresolved)
    draw_line(axes, flight.time, stall, "stall at this load; never-exceed", INK, "--")
    axes.axhline(flight.figure("never_exceed_speed"), color=INK, linestyle="--", linewidth=1.1)


def _roll_panel(axes: Axes, flight: Flight) -> None:
    (rate,) = handling.roll_rate(flight)
    draw_line(axes, flight.time, only(rate.values, rate.where & ~flight.unresolved), "needed", BLUE)
    _limit(axes, flight, rate, "full aileron")


def _energy_panel(axes: Axes, flight: Flight) -> None:
    clean, braked = energy.energy(flight)
    least, most = (only(criterion.limit, clean.where) for criterion in (braked, clean))
    axes.fill_between(
        flight.time, least, most, color=GREEN, alpha=0.3, linewidth=0, label="on offer"
    )
    draw_line(axes, flight.time, only(clean.values, clean.where), "least that flies it", BLUE)
    axes.margins(y=0.15)
    axes.autoscale_view()
    axes.set_autoscaley_on(False)  # airbrakes at speed would dwarf the rest
    draw_line(axes, flight.time, only(braked.values, clean.where), "most, brakes out", SKY)


def _drift_panel(axes: Axes, flight: Flight) -> None:
    (drift,) = attitude.reflight(flight)
    draw_line(axes, flight.time, only(drift.values, drift.where), "drift", BLUE)
    _limit(axes, flight, drift, "limit")


PANELS: dict[str, Panel] = {
    "load-factor": ("Load (g)", _load_panel),
    "speed": ("Airspeed (m/s)", _speed_panel),
    "roll-rate": ("Roll rate (deg/s)", _roll_panel),
    "energy": ("Rise of the air (m/s)", _energy_panel),
    "re-flight": ("Drift of the re-flight (m)", _drift_panel),
}


def against_limits(
    flight: Flight, checks: Sequence[Check] = (), names: Sequence[str] = (*PANELS,)
) -> Figure:
    """A panel over time for each named check. Failed stretches are red and waived ones amber."""
    return panels(flight, checks, {name: PANELS[name] for name in names})


@styled
def panels(flight: Motion, checks: Sequence[Check], by_check: Mapping[str, Panel]) -> Figure:
    figure = Figure(figsize=(10, 1.4 + 1.7 * len(by_check)))
    column = figure.subplots(len(by_check), sharex=True, squeeze=False)[:, 0]
    for (name, (title, draw)), axes in zip(by_check.items(), column, strict=True):
        axes.set_title(title)
        try:
            draw(axes, flight)
            legend_above(axes)
        except MissingDataError as lack:
            axes.text(
                0.5, 0.5, f"Not judged, because {lack}", ha="center", transform=axes.transAxes
            )
        for check in checks:
            if (check.name, check.body) == (name, flight.name):
                spans = [(each.start, each.end - each.start) for each in check.stretches]
                style = {
                    "color": RED if check.status == "fail" else ORANGE,
                    "alpha": 0.2,
                    "zorder": 0,
                }
                axes.broken_barh(spans, (0, 1), transform=axes.get_xaxis_transform(), **style)
    column[-1].set_xlabel("time (s)")
    return figure


@styled
def vn_diagram(flight: Flight) -> Figure:
    """Load against equivalent airspeed, inside the airframe's manoeuvring envelope."""
    figure = Figure(figsize=(10, 4.2))
    axes = figure.subplots()
    axes.set(title="V-n diagram", xlabel="equivalent airspeed (m/s)", ylabel="load (g)")
    try:
        speeds = np.linspace(0, flight.figure("never_exceed_speed"), 400)
        least, most = envelope.load_limits(flight, speeds)
        most = np.minimum(most, (speeds / flight.figure("stall_speed")) ** 2)
        least = np.maximum(least, -((speeds / flight.figure("inverted_stall_speed")) ** 2))
        speed, flying = flight.equivalent_airspeed, flight.airborne
        gusty = flight.load + envelope.gust_load(flight)
    except MissingDataError as lack:
        axes.text(0.5, 0.5, f"Not drawn, because {lack}", ha="center", transform=axes.transAxes)
        return figure
    axes.fill_between(speeds, least, most, facecolor="#009e7314", edgecolor=INK, label="envelope")
    if flight.recorded("gust").any():
        axes.plot(speed[flying], gusty[flying], ".", color=SKY, markersize=2, label="with gusts")
    axes.plot(speed[flying], flight.load[flying], ".", color=BLUE, markersize=3, label="manoeuvre")
    axes.legend(loc="upper left", markerscale=3)
    return figure


@styled
def comparison(
    time: ArrayLike, panels: dict[str, tuple[ArrayLike, dict[str, ArrayLike]]], truth: str
) -> Figure:
    """For each titled panel, a true series and its named estimates, with their errors beside it."""
    figure = Figure(figsize=(10, 0.5 + 2.3 * len(panels)))
    rows = figure.subplots(len(panels), 2, sharex=True, squeeze=False)
    for (values, errors), (title, (known, estimates)) in zip(rows, panels.items(), strict=True):
        values.plot(time, known, color=ORANGE, linewidth=4.5, label=truth)
        for (name, estimate), colour in zip(
            estimates.items(), (GREY, BLUE)[-len(estimates) :], strict=True
        ):
            values.plot(time, estimate, color=colour, linewidth=1.1, label=name)
            errors.plot(time, np.subtract(estimate, known), color=colour, linewidth=1.1)
        values.set_title(title)
        errors.set_title("Difference")
    figure.legend(*rows[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    for axes in rows[-1]:
        axes.set_xlabel("time (s)")
    return figure


@styled
def pass_rate(values: ArrayLike, passed: ArrayLike, margins: ArrayLike, label: str) -> Figure:
    """A batch's pass rate and margins against one varied key; each array has one entry a case."""
    values, passed = np.asarray(values), np.asarray(passed)
    levels = np.unique(values)
    figure = Figure(figsize=(10, 3.6))
    rate, room = figure.subplots(1, 2, sharex=True)
    rate.plot(levels, [100 * passed[values == level].mean() for level in levels], "o-")
    rate.set(title="Cases that pass", xlabel=label, ylabel="%", ylim=(-4, 104))
    room.scatter(values, 100 * np.asarray(margins), s=14, c=np.where(passed, BLUE, RED), alpha=0.7)
    room.axhline(0, color=INK, linestyle="--", linewidth=1.1)
    room.set(title="Each case's least margin", xlabel=label, ylabel="% of the limit")
    return figure
