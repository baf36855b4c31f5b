"""Whether the air can pay for the path: `energy`.

A sailplane has no engine, so the specific force f along its path through the air is drag alone:
f . v + g x sink = 0, with the sink anywhere from the clean polar's to that with airbrakes out.
"""

import numpy as np

from wingline.validation.criteria import Criterion
from wingline.validation.flight import SEA_LEVEL_DENSITY, SLOWEST_FLIGHT, Flight
from wingline.validation.vectors import UP, G, Series, dot, norm

LEAST_LEVERAGE = 0.25  # g; near 0 g rising air does no work, and the figure would have no bound
SOURCE = "the scenario's [air]: its thermals and drafts there, with its unmapped lift and sink"


def sink_rate(flight: Flight, speed: Series, load: Series) -> Series:
    """The clean sink at an equivalent airspeed and a load, at sea level.

    It is a V^3 + b n^2 / V, which unlike a parabola holds at low speed and at any load, scaled so
    that it passes through each point of the polar at that point's lift coefficient.
    """
    speeds, sinks = (np.array(flight.figures(name)) for name in ("polar_speeds", "polar_sinks"))
    terms = np.column_stack([speeds**3, 1 / speeds]) / sinks[:, None]
    fit, *_ = np.linalg.lstsq(terms, np.ones(len(sinks)))
    scale = np.interp(speed / np.sqrt(np.maximum(load, 1e-6)), speeds, 1 / (terms @ fit))
    sink: Series = scale * (fit[0] * speed**3 + fit[1] * load**2 / speed)
    return sink


def energy(flight: Flight) -> list[Criterion]:
    loading = flight.figure("mass") * G / flight.figure("wing_area")
    brakes = flight.figure("airbrake_drag") * SEA_LEVEL_DENSITY / (2 * loading)
    thinness = flight.density / SEA_LEVEL_DENSITY
    air = flight.film.air_settings

    # The power that is lacking, as a rate of climb, in the best and in the worst air on offer.
    clean, braked = [], []
    for extra in (air.unmapped_lift, -air.unmapped_sink):
        velocity = flight.air_velocity - UP * extra
        speed = np.maximum(norm(velocity), SLOWEST_FLIGHT)
        gained = dot(flight.force, velocity) / G
        load = np.sqrt(
            np.maximum(dot(flight.force, flight.force) / G**2 - (gained / speed) ** 2, 0)
        )
        sink = sink_rate(flight, speed * np.sqrt(thinness), load) / np.sqrt(thinness)
        clean.append(gained + sink)
        braked.append(gained + sink + brakes * thinness * speed**3)
    leverage = np.maximum(np.abs(flight.force[1]) / G, LEAST_LEVERAGE)
    lacking: Series = np.minimum(*clean) / leverage
    spare: Series = -np.maximum(*braked) / leverage

    where = flight.airborne & flight.whole_window
    most = flight.recorded("wind")[1] + air.unmapped_lift
    least = flight.recorded("wind")[1] - air.unmapped_sink
    return [
        Criterion(
            "rise of the air",
            most + lacking,
            most,
            "m/s",
            SOURCE,
            lambda frame: (
                f"needs {lacking[frame]:.1f} m/s more lift there, or that much less climb; "
                "gaining speed costs height too"
            ),
            where,
            scale=10,
        ),
        Criterion(
            "rise of the air, brakes out",
            least - spare,
            least,
            "m/s",
            SOURCE,
            lambda frame: (
                f"needs {spare[frame]:.1f} m/s more sink there, or that much less descent"
            ),
            where,
            floor=True,
            scale=10,
        ),
    ]
