"""A bird's motion, and the checks that are a bird's own."""

from functools import cached_property

import numpy as np

from wingline import _sim
from wingline.track import Track
from wingline.validation import vectors
from wingline.validation.criteria import Criterion, at_most
from wingline.validation.limits import limit
from wingline.validation.motion import Motion
from wingline.validation.vectors import G, Mask, Series, across, dot, norm

TURN_WINDOW = 0.14  # s over which a bird's bank is read from its turn
STANDING = 0.55  # m/s


class BirdFlight(Motion):
    """Loads and radii are read over `bird_window` of data/limits.toml."""

    def __init__(self, track: Track, film: _sim.Film, body: _sim.Bird) -> None:
        super().__init__(track, film, body.name, body.species.figures, limit("bird_window").value)
        self.type_name = body.species.name
        self.span = self.figure("span")

    @cached_property
    def speed(self) -> Series:
        return norm(self.velocity)

    @cached_property
    def standing(self) -> Mask:
        return self.recorded("speed") < STANDING

    @cached_property
    def under_way(self) -> Mask:
        """Past its take-off and short of its landing, either of which may lie just off the film."""
        frames = int(limit("bird_launch").value / self.dt)
        resting = self.standing.copy()
        resting[[0, -1]] = True
        return ~vectors.widen(resting, frames, frames)

    @cached_property
    def theory_bank(self) -> Series:
        """Coordinated-turn theory over the bird's own window, before the cap."""
        return np.arctan(self.speed * self.turn_rate_over(TURN_WINDOW) / G)

    def smoothed(self, series: Series) -> Series:
        """Frames are too far apart to resolve the kinks at a bird's nodes, so this averages."""
        bell = np.hanning(2 * int(limit("bird_window").value / self.dt) + 3)
        return np.convolve(series, bell / bell.sum())[len(bell) // 2 :][: len(series)]


def coordinated_turn(bird: BirdFlight) -> list[Criterion]:
    cap = bird.figure("bank_cap")
    recorded, wanted = (
        np.degrees(np.arctan(bird.smoothed(np.tan(np.clip(bank, -cap, cap)))))
        for bank in (bird.recorded("bank"), bird.theory_bank)
    )
    slip = limit("slip")
    # Over whole windows the chord of the path lies along the mean of the nose.
    nose, path = (np.array([*map(bird.smoothed, axis)]) for axis in (bird.axes[2], bird.nose))
    pointing = np.degrees(vectors.angle_between(nose, path))
    return [
        Criterion(
            "bank error",
            np.abs(recorded - wanted),
            slip.value,
            slip.unit,
            slip.source,
            lambda frame: (
                f"needs a bank of {wanted[frame]:.1f} degrees; it has {recorded[frame]:.1f}"
            ),
            bird.under_way,
        ),
        at_most(
            "slip", "nose error", pointing, "the nose must point along the path", bird.under_way
        ),
    ]


def bank_cap(bird: BirdFlight) -> list[Criterion]:
    # The cap itself, in degrees, is exact only to rounding.
    bank, cap = np.degrees(np.abs(bird.recorded("bank"))), np.degrees(bird.figure("bank_cap"))
    cure = "the bank was not capped; simulate the scenario again"
    return [Criterion("bank", bank, cap, "deg", bird.source("bank_cap"), lambda _: cure)]


def load_factor(bird: BirdFlight) -> list[Criterion]:
    """A flapping wing pushes along the path too, so this is the whole specific force."""
    load, most = norm(bird.force) / G, bird.figure("max_load")

    def mend(frame: int) -> str:
        return f"needs {np.ceil(100 * (np.sqrt(load[frame] / most) - 1)):.0f}% more time there"

    return [Criterion("load", load, most, "g", bird.source("max_load"), mend)]


def speed(bird: BirdFlight) -> list[Criterion]:
    def bound(name: str, where: Mask | bool, floor: bool) -> Criterion:
        most = bird.figure(name)

        def mend(frame: int) -> str:
            change = np.ceil(100 * abs(bird.speed[frame] / most - 1))
            return f"needs {change:.0f}% {'less' if floor else 'more'} time there"

        return Criterion("speed", bird.speed, most, "m/s", bird.source(name), mend, where, floor)

    return [bound("top_speed", True, False), bound("slowest_flight", bird.under_way, True)]


def turn_radius(bird: BirdFlight) -> list[Criterion]:
    least = bird.figure("least_turn_radius")
    bend = norm(across(bird.force - vectors.UP * G, bird.nose))
    radius = dot(bird.velocity, bird.velocity) / np.maximum(bend, 1e-9)
    return [
        Criterion(
            "radius",
            radius,
            least,
            "m",
            bird.source("least_turn_radius"),
            lambda frame: f"needs a turn {least / radius[frame]:.1f} times as wide",
            bird.under_way,
            floor=True,
        )
    ]


def wingbeat(bird: BirdFlight) -> list[Criterion]:
    """Only the rate can be waived. A phase that slips or a stroke that strobes is no liberty."""
    rate = float(bird.track.read("/birds/wingbeat_frequency")[bird.index])
    phase, rates = bird.recorded("wingbeat_phase"), np.full(len(bird.time), rate)
    frames = limit("frames_a_beat")

    def real(name: str, floor: bool) -> Criterion:
        cure = f"set the species' shown_wingbeat to {'more' if floor else 'less'}, or waive it"
        bound, source = bird.figure(name), bird.source(name)
        return Criterion("wingbeat", rates, bound, "Hz", source, lambda _: cure, floor=floor)

    slip = np.abs(phase - 2 * np.pi * rate * bird.time)
    return [
        real("slowest_wingbeat", floor=True),
        real("fastest_wingbeat", floor=False),
        at_most("phase_slip", "phase error", slip, "simulate the scenario again").firmly(),
        Criterion(
            "beat",
            bird.track.fps / rates,
            frames.value,
            frames.unit,
            frames.source,
            lambda _: (
                f"strobes; needs {np.ceil(frames.value * rate):.0f} frames a second, "
                f"or a beat of {bird.track.fps / frames.value:.1f} Hz"
            ),
            floor=True,
        ).firmly(),
    ]
