"""Whether a pilot could hold the path: `roll-rate`, `airflow` and `ground-roll`."""

import numpy as np

from wingline.validation.criteria import Criterion, at_most
from wingline.validation.flight import GROUND_CONTACT, WEAKEST_LIFT, Flight
from wingline.validation.vectors import UP, G, Series, across, cross, dot, norm, unit


def _turn_about(axis: Series, start: Series, end: Series) -> Series:
    return np.arctan2(dot(cross(start, end), axis), dot(across(start, axis), end))


def _roll_angle(flight: Flight) -> Series:
    """How far the lift has swung about the path since the start, in radians.

    A wing can push either way, so half a turn counts as none. Where the lift is too weak to show
    the roll, it is the least that joins the moments either side.
    """
    ahead = unit(flight.air_velocity)
    lift = np.where(flight.airborne, flight.lift, across(UP * G, ahead))
    # The recorded up axis serves only as a mark to measure from, and its own roll is added back.
    mark = unit(across(flight.axes[1], ahead))
    steps = _turn_about(unit(ahead[:, 1:] + ahead[:, :-1]), mark[:, :-1], mark[:, 1:])
    angle = np.append(0, np.cumsum(steps)) + _turn_about(ahead, mark, lift)
    shown = (norm(lift) >= WEAKEST_LIFT) & (norm(flight.air_velocity) >= flight.slowest)
    if not shown.any():
        return np.zeros(len(flight.time))
    return np.interp(flight.time, flight.time[shown], np.unwrap(angle[shown], period=np.pi))


def roll_rate(flight: Flight) -> list[Criterion]:
    """How fast the path's lift swings about the nose. Full aileron gives a fixed helix angle."""
    helix, speed = flight.figure("roll_helix"), norm(flight.air_velocity)
    rate = np.abs(flight.mean(np.gradient(_roll_angle(flight), flight.dt)))
    ability = 2 * helix * flight.mean(speed) / flight.figure("span")
    lift = np.maximum(flight.mean(norm(flight.lift)), WEAKEST_LIFT)
    return [
        Criterion(
            "roll rate",
            np.degrees(rate),
            np.degrees(ability),
            "deg/s",
            flight.source("roll_helix"),
            "The bank changes faster than full aileron can roll it.",
            flight.airborne & (speed >= flight.slowest),
            blind=flight.unresolved,
            doubt=flight.doubt(np.degrees(2 / lift) / flight.window),
        )
    ]


def airflow(flight: Flight) -> list[Criterion]:
    """The angles at which the recorded attitude meets the steady wind, whatever its model."""
    port, up, nose = flight.axes
    flying = flight.airborne & (norm(flight.flow) >= flight.slowest)
    attack = np.arctan2(np.abs(dot(flight.flow, up)), dot(flight.flow, nose))
    slip = np.arcsin(np.minimum(np.abs(dot(flight.nose, port)), 1))
    # Straight across the wing, the air has no angle of attack to speak of.
    attack = np.where(slip < np.pi / 4, attack, 0)
    return [
        at_most(name, quantity, np.degrees(flight.mean(angle, flying)), problem, where=flying)
        for name, quantity, angle, problem in (
            ("attack", "angle of attack", attack, "The nose does not point into the airflow."),
            ("sideslip", "sideslip", slip, "It flies sideways through the air."),
        )
    ]


def ground_roll(flight: Flight) -> list[Criterion]:
    """What tyres, brakes and a launch can give, and how hard the wheel may meet the ground."""
    rolling, height = ~flight.airborne, flight.position[1]
    if height.min() > GROUND_CONTACT + np.abs(np.diff(height)).max(initial=0):
        return []
    level = np.array([[1], [0], [1]])
    moving = norm(flight.velocity) >= flight.slowest
    ahead = unit(np.where(moving, flight.velocity, flight.axes[2]) * level)
    along = flight.mean(dot(flight.acceleration, ahead), rolling) / G
    sideways = flight.mean(norm(across(flight.acceleration * level, ahead)), rolling) / G
    sink = -flight.velocity[1]
    landing = (height >= -GROUND_CONTACT) & (height <= GROUND_CONTACT + sink * flight.dt)
    on_wheels = {"where": rolling, "doubt": flight.doubt(1 / G)}
    return [
        at_most("grip", "sideways acceleration", sideways, "It would skid.", **on_wheels),
        at_most("grip", "braking", -along, "Its tyres cannot stop it so fast.", **on_wheels),
        at_most("launch", "acceleration", along, "No launch speeds it up so fast.", **on_wheels),
        at_most("touchdown", "sink at touchdown", sink, "It lands too hard.", where=landing),
    ]
