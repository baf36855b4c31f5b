"""Whether the airframe can take it: `load-factor` and `speed`."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from wingline.validation.criteria import Criterion, at_most
from wingline.validation.flight import SEA_LEVEL_DENSITY, Flight
from wingline.validation.motion import MissingDataError
from wingline.validation.vectors import UP, G, Series, across, dot, norm


def gust_load(flight: Flight) -> Series:
    """The load that the recorded gusts add, by CS 22.341, up to what the wing can lift."""
    gust = dot(flight.recorded("gust"), flight.axes[1])
    if not gust.any():
        return gust
    loading = flight.figure("mass") / flight.figure("wing_area")
    chord, slope = flight.figure("wing_area") / flight.figure("span"), flight.figure("lift_slope")
    mass_ratio = 2 * loading / (flight.density * chord * slope)
    r = mass_ratio / (12.17 + 0.191 * mass_ratio)
    alleviation = 0.96 * r / (0.475 + r)
    added = alleviation * flight.density * gust * norm(flight.air_velocity) * slope
    most = 1.25 * (flight.equivalent_airspeed / flight.figure("stall_speed")) ** 2
    bound = np.maximum(most, np.abs(flight.load))
    return np.clip(flight.load + added / (2 * loading * G), -bound, bound) - flight.load


def _ease_curve(flight: Flight, frame: int, load: float) -> str:
    """The radius at this speed, or the speed on this radius, that would need only `load`."""
    at = slice(frame, frame + 1)
    nose, speed = flight.nose[:, at], float(norm(flight.flow[:, at])[0])
    weight = across(UP * G, nose)[:, 0]
    turning = across(flight.force[:, at], nose)[:, 0] - weight
    # Solve |weight + share x turning| = load x g for the share of the curvature that may stay.
    a, b, c = turning @ turning, weight @ turning, weight @ weight - (load * G) ** 2
    share = (np.sqrt(b * b - a * c) - b) / a if a > 0 and b * b >= a * c else 0
    if not 0 < share < 1:
        return "needs a gentler curve"
    radius = speed**2 / np.sqrt(a)
    return f"needs a radius of {np.ceil(radius / share):.0f} m, or {int(speed * share**0.5)} m/s"


def _recorded_load(flight: Flight) -> Criterion:
    return at_most(
        "load_agreement",
        "error of the recorded load",
        np.abs(dot(flight.force, flight.axes[1]) / G - flight.recorded("load_factor")),
        "the recorded load is not the path's; simulate the scenario again",
        flight.attitude_defined,
    )


def load_factor(flight: Flight) -> list[Criterion]:
    gusts = gust_load(flight)
    total = flight.load + gusts

    def bound(name: str, floor: bool) -> Criterion:
        most = flight.figure(name)

        def mend(frame: int) -> str:
            if abs(flight.load[frame]) < abs(most):
                return f"a gust adds {gusts[frame]:.1f} g; needs calmer air or less speed"
            return _ease_curve(flight, frame, abs(most))

        return Criterion(
            "load", total, most, "g", flight.source(name), mend, flight.airborne, floor
        )

    limits = [bound("max_load", floor=False), bound("min_load", floor=True)]
    with suppress(MissingDataError):
        # A record that agrees would only hide the load, which is the figure that people want.
        if ((recorded := _recorded_load(flight.as_modelled)).margins < 0).any():
            limits.append(recorded)
    return limits


def load_limits(flight: Flight, speed: Series) -> tuple[Series, Series]:
    """The least and the most manoeuvring load at an equivalent airspeed (CS 22.337)."""
    corners = [flight.figure("manoeuvre_speed"), flight.figure("dive_speed")]
    least, most = (
        np.interp(speed, corners, [flight.figure(name), flight.figure(f"{name}_in_dive")])
        for name in ("min_load", "max_load")
    )
    return least, most


def stall_speed(flight: Flight) -> Series:
    """The equivalent airspeed at which the wing stalls under its present load."""
    speed = np.full(len(flight.time), flight.figure("stall_speed"))
    if (pushed := flight.airborne & (flight.load < 0)).any():
        speed[pushed] = flight.figure("inverted_stall_speed")
    return speed * np.sqrt(np.abs(flight.load))


def _stall(flight: Flight) -> Iterator[Criterion]:
    speed, stall = flight.equivalent_airspeed, stall_speed(flight)

    def mend(frame: int) -> str:
        true_stall = stall[frame] * np.sqrt(SEA_LEVEL_DENSITY / flight.density[frame])
        faster = f"{np.ceil(true_stall):.0f} m/s at this load"
        bearable = abs(flight.load[frame]) * (speed[frame] / stall[frame]) ** 2
        if bearable <= 1:
            return f"stalls; needs {faster}"
        return f"stalls; {_ease_curve(flight, frame, bearable).partition(',')[0]}, or {faster}"

    source = flight.source("stall_speed")
    yield Criterion("airspeed", speed, stall, "m/s", source, mend, flight.airborne, floor=True)


def _never_exceed(flight: Flight) -> Iterator[Criterion]:
    speed, most = flight.equivalent_airspeed, flight.figure("never_exceed_speed")
    yield Criterion(
        "airspeed",
        speed,
        most,
        "m/s",
        flight.source("never_exceed_speed"),
        lambda frame: f"needs {np.ceil(100 * (speed[frame] / most - 1)):.0f}% more time there",
    )


def _manoeuvre(flight: Flight) -> Iterator[Criterion]:
    least, most = load_limits(flight, flight.equivalent_airspeed)
    fast = flight.airborne & (flight.equivalent_airspeed > flight.figure("manoeuvre_speed"))

    def mend(frame: int) -> str:
        bound = most[frame] if flight.load[frame] > 0 else -least[frame]
        return f"outside the V-n envelope; {_ease_curve(flight, frame, bound)}"

    source = flight.source("max_load_in_dive")
    yield Criterion("load at speed", flight.load, most, "g", source, mend, fast)
    yield Criterion("load at speed", flight.load, least, "g", source, mend, fast, floor=True)


def speed(flight: Flight) -> list[Criterion]:
    """Stall, never-exceed and the V-n envelope. Part of the data can fail it, but never pass it."""
    known: list[Criterion] = []
    lacking = None
    for part in (_stall, _never_exceed, _manoeuvre):
        try:
            known.extend(part(flight))
        except MissingDataError as error:
            lacking = error
    if lacking and not any((criterion.margins < 0).any() for criterion in known):
        raise lacking
    return known
