"""Exact flights, and the ways in which real loggers spoil them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import CubicSpline
from scipy.signal import lfilter

from tests.python.flights import G

SECONDS = 360
Array = NDArray[np.float64]


@dataclass
class Flight:
    """Coordinated turns at a steady level airspeed, in a steady wind."""

    place: CubicSpline  # east, north, up
    bank: CubicSpline  # deg


def wandering(random: np.random.Generator) -> Flight:
    """Straight legs and turns of up to 45 degrees, joined by rolls of 4 to 7 s."""
    t = np.arange(-10, SECONDS + 20, 0.05)
    airspeed = random.uniform(22, 60)
    bank, climb, now, last = 0 * t, 0 * t, 0.0, np.zeros(2)
    for leg in range(100):
        turn = random.choice([-1, 1]) * random.uniform(15, 45) * (leg % 2)
        goal = np.array([turn, random.uniform(-2, 3)])
        share = np.clip((t - now) / random.uniform(4, 7), 0, 1)
        bank, climb = np.array([bank, climb]) + np.outer(goal - last, share**2 * (3 - 2 * share))
        now, last = now + random.uniform(20, 60), goal
    heading = random.uniform(0, 7) + cumulative_trapezoid(
        G * np.tan(np.radians(bank)) / airspeed, t, initial=0
    )
    wind = random.normal(0, 3, 2)
    velocity = [airspeed * np.sin(heading) + wind[0], airspeed * np.cos(heading) + wind[1], climb]
    place = cumulative_trapezoid(velocity, t, initial=0).T + np.array([0, 0, 1500])
    return Flight(CubicSpline(t, place), CubicSpline(t, bank))


@dataclass
class Rows:
    """What a logger wrote, and when each row's position was true."""

    stamp: Array
    place: Array
    true: Array
    least_valid: float = 0.97

    def keep(self, kept: NDArray[np.bool_]) -> "Rows":
        return Rows(self.stamp[kept], self.place[kept], self.true[kept], self.least_valid)


def taken(flight: Flight, random: np.random.Generator, times: Array | float = 1.0) -> Rows:
    """Fixes at some times, or so many seconds apart, with a receiver's white noise."""
    t = np.arange(0, SECONDS, times) if isinstance(times, float) else times
    noise = random.normal(0, random.uniform(0.05, 0.5), (len(t), 3))
    return Rows(t.copy(), flight.place(t) + noise, t)


def skipping_and_repeating_stamps(flight: Flight, random: np.random.Generator) -> Rows:
    rows = taken(flight, random)
    rows.stamp = np.floor(rows.true + random.normal(0, 0.02, len(rows.true)).clip(-0.1, 0.1) + 1.01)
    return rows


def whole_second_stamps(flight: Flight, random: np.random.Generator) -> Rows:
    rows = taken(flight, random, float(random.choice([0.1, 0.25, 0.98, 1.02, 1.1, 1.5])))
    rows.stamp = np.floor(rows.true + random.uniform())
    return rows


def jittering_stamps(flight: Flight, random: np.random.Generator) -> Rows:
    step = float(random.choice([0.2, 1, 2]))
    rows = taken(flight, random, step)
    rows.stamp += step * random.uniform(0.05, 0.45) * random.uniform(-1, 1, len(rows.stamp))
    return rows


def even_stamps_on_uneven_fixes(flight: Flight, random: np.random.Generator) -> Rows:
    t = np.arange(0.0, SECONDS)
    rows = taken(flight, random, t + random.uniform(-0.1, 0.1, len(t)))
    rows.stamp = t
    return rows


def held_positions(flight: Flight, random: np.random.Generator) -> Rows:
    fixes = taken(flight, random, float(random.choice([0.5, 1, 2])))
    t = np.arange(0.3, SECONDS - 2, random.choice([0.1, 0.25, 0.3]))
    latest = np.searchsorted(fixes.true, t, side="right") - 1
    return Rows(t, fixes.place[latest], t)


def stale_positions(flight: Flight, random: np.random.Generator) -> Rows:
    rows = taken(flight, random)
    for first in np.arange(5, SECONDS - 10, 12) + random.integers(0, 6):
        rows.place[first + 1 : first + random.integers(2, 4)] = rows.place[first]
    return rows


def interpolated_positions(flight: Flight, random: np.random.Generator) -> Rows:
    fixes = taken(flight, random, float(random.choice([1, 2, 3])))
    t = np.arange(0.3, SECONDS - 3, random.choice([0.1, 0.2, 0.3]))
    lines = np.transpose([np.interp(t, fixes.true, axis) for axis in fixes.place.T])
    return Rows(t, lines.round(random.integers(2, 5)), t)


def splined_positions(flight: Flight, random: np.random.Generator) -> Rows:
    fixes, t = taken(flight, random), np.arange(0, SECONDS - 1, 0.1)
    return Rows(t, CubicSpline(fixes.true, fixes.place)(t), t)


def correlated_noise(flight: Flight, random: np.random.Generator) -> Rows:
    step = float(random.choice([0.1, 0.2, 1]))
    rows = taken(flight, random, step)
    kept = np.exp(-step / random.uniform(2, 30))
    drift = lfilter([np.sqrt(1 - kept**2)], [1, -kept], random.normal(size=(3, len(rows.true))))
    rows.place += random.uniform(0.5, 2) * drift.T
    return rows


def changing_rate(flight: Flight, random: np.random.Generator) -> Rows:
    """Every 5 s in cruise and every second in turns, as XCSoar logs."""
    times = [0.0]
    while times[-1] < SECONDS:
        times.append(times[-1] + (1 if abs(flight.bank(times[-1])) > 5 else 5))
    return taken(flight, random, np.array(times))


def missing_fixes(flight: Flight, random: np.random.Generator) -> Rows:
    rows = taken(flight, random)
    return rows.keep((random.uniform(size=SECONDS) > 0.25) | (rows.true % 3 == 0))


def missing_heights(flight: Flight, random: np.random.Generator) -> Rows:
    rows = taken(flight, random)
    rows.place[random.uniform(size=SECONDS) < 0.3, 2] = np.nan
    rows.place[100 : 100 + random.integers(5, 60), 2] = np.nan
    return rows


def steps_in_position(flight: Flight, random: np.random.Generator) -> Rows:
    rows = taken(flight, random, float(random.choice([0.1, 0.5, 1])))
    for at in np.array([70, 170, 290]) + random.uniform(0, 40, 3):
        rows.place[rows.true > at] += random.normal(0, random.choice([5, 30, 300]), 3)
    return rows


def spikes(flight: Flight, random: np.random.Generator) -> Rows:
    rows = taken(flight, random)
    for at in range(int(random.integers(20)), SECONDS, 70):
        rows.place[at : at + random.integers(1, 3)] += random.normal(0, random.choice([10, 500]), 3)
    return rows


def leading_zero_altitudes(flight: Flight, random: np.random.Generator) -> Rows:
    rows = taken(flight, random, float(random.choice([0.1, 1])))
    rows.place[: random.integers(1, 40), 2] = 0
    return rows


def bursts_between_rests(flight: Flight, random: np.random.Generator) -> Rows:
    rows = taken(flight, random)
    rows.least_valid = 0.3
    return rows.keep((rows.true % 120 < random.integers(30, 50)) | (rows.true % 120 == 85))


DEGRADATIONS: tuple[Callable[[Flight, np.random.Generator], Rows], ...] = (
    skipping_and_repeating_stamps,
    whole_second_stamps,
    jittering_stamps,
    even_stamps_on_uneven_fixes,
    held_positions,
    stale_positions,
    interpolated_positions,
    splined_positions,
    correlated_noise,
    changing_rate,
    missing_fixes,
    missing_heights,
    steps_in_position,
    spikes,
    leading_zero_altitudes,
    bursts_between_rests,
)
