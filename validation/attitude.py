"""Whether attitude and path agree: `coordinated-turn`, `re-flight` and `roll-rate`."""

from dataclasses import replace

import numpy as np

from wingline import _sim
from wingline.validation.criteria import Criterion, at_most
from wingline.validation.flight import Flight
from wingline.validation.vectors import Mask, Series, angle_between, dot, norm, unit

LEG = 3.0  # s between restarts of the re-flight
# A leg is steady if speed, climb and turn rate each vary by less than this.
STEADY_SPEED = 0.1  # m/s
STEADY_TURN_RATE = 0.002  # rad/s


def coordinated_turn(flight: Flight) -> list[Criterion]:
    """The recorded attitude, both as angles and as a quaternion, against the path's own."""
    flight = flight.as_modelled
    lift, where = unit(flight.lift), flight.attitude_defined
    both = (flight.axes, flight.axes_by_angles)
    slip = np.maximum(*(np.abs(dot(lift, port)) for port, _, _ in both))
    pointing = np.maximum(*(angle_between(flight.nose, nose) for _, _, nose in both))

    def mend_bank(frame: int) -> str:
        port, up, _ = (axis[:, frame] for axis in flight.axes_by_angles)
        bank = flight.recorded("bank")[frame]
        wanted = bank - np.arctan(lift[:, frame] @ port / (lift[:, frame] @ up))
        return f"needs a bank of {np.degrees(wanted):.1f} degrees; it has {np.degrees(bank):.1f}"

    bank_error = np.degrees(np.arcsin(np.minimum(slip, 1)))
    return [
        replace(at_most("slip", "bank error", bank_error, "", where), mend=mend_bank),
        at_most(
            "slip", "nose error", np.degrees(pointing), "the nose must point along the path", where
        ),
    ]


def _judged_frames(flight: Flight, first: int, frames: int) -> tuple[Mask, Mask]:
    """Each leg as far as its attitude is defined, and the legs that are steady throughout."""
    count = len(flight.time)
    starts = np.arange(first, count - 1, frames)
    legs = np.minimum(starts[:, None] + np.arange(frames + 1), count - 1)
    so_far = np.logical_and.accumulate(flight.attitude_defined[legs], axis=1)
    even = (
        (np.ptp(norm(flight.flow)[legs], axis=1) < STEADY_SPEED)
        & (np.ptp(flight.flow[1][legs], axis=1) < STEADY_SPEED)
        & (np.ptp(flight.turn_rate[legs], axis=1) < STEADY_TURN_RATE)
    )
    flown, steady = np.zeros((2, count), dtype=bool)
    flown[legs[:, 1:]], steady[legs[:, 1:]] = so_far[:, 1:], so_far[:, 1:] & even[:, None]
    return flown, steady


def reflight(flight: Flight) -> list[Criterion]:
    """`coordinated` is exact only in steady flight, so there the rest is reported, not judged."""
    flight = flight.as_modelled
    first, frames = int(np.argmax(flight.attitude_defined)), max(round(LEG / flight.dt), 1)
    # Bank and load are means over the window, so a leg starts along the window's mean direction.
    early, late = flight.at_window_ends(flight.position)
    direction = unit((late - early) / flight.window_length - flight.steady_wind)
    drift = np.zeros(len(flight.time))
    drift[first:] = _sim.reflight_drift(
        flight.dt,
        flight.position.T[first:],
        (direction * norm(flight.flow) + flight.steady_wind).T[first:],
        _quaternion_of_angles(flight).T[first:],
        flight.recorded("load_factor")[first:],
        flight.steady_wind[:, 0],
        frames,
    )
    flown, steady = _judged_frames(flight, first, frames)
    criterion = at_most(
        "drift",
        "drift",
        drift,
        "this bank and load do not fly this path; ease the change there over more time",
        steady if flight.coordinated else flown,
    )
    if flight.coordinated and (rest := flown & ~steady).any():
        frame = np.argmax(np.where(rest, drift, 0))
        note = f"outside steady flight it drifts {drift[frame]:.1f} m at {flight.time[frame]:.1f} s"
        criterion = replace(criterion, note=note)
    return [criterion]


def _quaternion_of_angles(flight: Flight) -> Series:
    """Ry(pi - heading) Rx(-pitch) Rz(bank), so that it is the recorded bank that steers."""
    heading, pitch, bank = map(flight.recorded, ("heading", "pitch", "bank"))
    halves = np.array([np.pi - heading, -pitch, bank]) / 2
    (sy, sx, sz), (cy, cx, cz) = np.sin(halves), np.cos(halves)
    return np.array(
        [
            cy * sx * cz + sy * cx * sz,
            sy * cx * cz - cy * sx * sz,
            cy * cx * sz - sy * sx * cz,
            cy * cx * cz + sy * sx * sz,
        ]
    )


def roll_rate(flight: Flight) -> list[Criterion]:
    """How fast the path's lift swings about the nose. Full aileron gives a fixed helix angle."""
    helix, span = flight.figure("roll_helix"), flight.figure("span")
    lift = unit(flight.lift)
    up = lift * np.sign(dot(lift, flight.axes[1]))
    swing = np.gradient(up, flight.dt, axis=1)
    rate = np.sqrt(np.maximum(dot(swing, swing) - dot(swing, flight.nose) ** 2, 0))
    ability = 2 * helix * norm(flight.air_velocity) / span

    def mend(frame: int) -> str:
        return (
            f"needs {rate[frame] / ability[frame]:.1f} times as long to roll, "
            f"or {rate[frame] * span / (2 * helix):.0f} m/s"
        )

    return [
        Criterion(
            "roll rate",
            np.degrees(rate),
            np.degrees(ability),
            "deg/s",
            flight.source("roll_helix"),
            mend,
            flight.attitude_defined,
        )
    ]
