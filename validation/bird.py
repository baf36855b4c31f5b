"""A bird's motion, and the checks that are a bird's own."""

from functools import cached_property

import numpy as np

from wingline import _sim
from wingline.track import Track
from wingline.validation import vectors
from wingline.validation.criteria import Criterion, Doubt, at_most
from wingline.validation.integrity import AGAIN
from wingline.validation.limits import limit
from wingline.validation.motion import MissingDataError, Motion
from wingline.validation.sampling import recorded_frames
from wingline.validation.vectors import G, Mask, Series, across, dot, norm

TURN_WINDOW = 0.14  # s over which a bird's bank is read from its turn
FLOWN_ON = 0.4  # s; the kernel flies a bird for 0.5 s past the end of its film
STANDING = 0.55  # m/s


class BirdFlight(Motion):
    """Loads and radii are read over `bird_window` of data/limits.toml."""

    def __init__(self, track: Track, film: _sim.Film, body: _sim.Bird) -> None:
        super().__init__(
            recorded_frames(track, body.name),
            film,
            body.species.figures,
            limit("bird_window").value,
        )
        self.type_name, self._body = body.species.name, body
        self.span = self.figure("span")

    def require_chords(self) -> None:
        if self.dt > self.window + 1e-12:
            raise MissingDataError("its frames are too far apart; record at 24 fps or more")

    @cached_property
    def speed(self) -> Series:
        return norm(self.velocity)

    @cached_property
    def standing(self) -> Mask:
        return self.recorded("speed") < STANDING

    def _near(self, moments: Mask) -> Mask:
        frames = int(limit("bird_launch").value / self.dt)
        return vectors.widen(moments, frames, frames)

    @cached_property
    def under_way(self) -> Mask:
        """Past its take-off and short of its landing."""
        return ~self._near(self.standing)

    @cached_property
    def near_ends(self) -> Mask:
        """Where it may be taking off or landing, just outside the film."""
        ends = np.zeros(len(self.time), dtype=bool)
        ends[[0, -1]] = True
        return self._near(ends)

    @property
    def launch_doubt(self) -> Doubt:
        cause = "the rest is so near an end of the film that it may be taking off or landing"
        return Doubt(np.where(self.near_ends, np.inf, 0), cause, expected=True)

    @cached_property
    def theory_bank(self) -> Series:
        """Coordinated-turn theory over the bird's own window, before the cap."""
        onward, own = self._flown_on(), slice(len(self.time))
        return np.arctan(norm(onward.velocity) * onward.turn_rate_over(TURN_WINDOW) / G)[own]

    def _flown_on(self) -> Motion:
        """With a little of what follows the film, so that its last frames have whole windows."""
        if not self.track.reproducible:
            return self
        after = self.time[-1] + self.dt * np.arange(1, int(FLOWN_ON / self.dt) + 1)
        onward = Motion(self.frames, self.film, self._figures, self.window)
        onward.time = np.append(self.time, after)
        onward.position = np.hstack([self.position, self._body.position(after).T])
        return onward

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
    # Over whole windows the chord of the path lies along the mean of the nose.
    nose, path = (np.array([*map(bird.smoothed, axis)]) for axis in (bird.axes[2], bird.nose))
    pointing = np.degrees(vectors.angle_between(nose, path))
    return [
        at_most(
            "slip",
            f"{name} error",
            error,
            f"The recorded {name} is not the one that the path demands.",
            where=bird.under_way,
            doubt=bird.launch_doubt,
        )
        for name, error in (("bank", np.abs(recorded - wanted)), ("nose", pointing))
    ]


def bank_cap(bird: BirdFlight) -> list[Criterion]:
    # The cap itself, in degrees, is exact only to rounding.
    bank, cap = np.degrees(np.abs(bird.recorded("bank"))), np.degrees(bird.figure("bank_cap"))
    problem = f"The bank was not capped. {AGAIN}"
    return [Criterion("bank", bank, cap, "deg", bird.source("bank_cap"), problem)]


def load_factor(bird: BirdFlight) -> list[Criterion]:
    """A flapping wing pushes along the path too, so this is the whole specific force."""
    load, most = norm(bird.window_force) / G, bird.figure("max_load")
    problem = "The turn or the change of speed is too sharp for its wings."
    return [Criterion("load", load, most, "g", bird.source("max_load"), problem)]


def top_speed(bird: BirdFlight) -> list[Criterion]:
    try:
        speed = bird.speed
    except MissingDataError:
        speed = norm(bird.chord_velocity)
    most, source = bird.figure("top_speed"), bird.source("top_speed")
    return [Criterion("speed", speed, most, "m/s", source, "It is faster than its species flies.")]


def slowest_flight(bird: BirdFlight) -> list[Criterion]:
    return [
        Criterion(
            "speed",
            bird.speed,
            bird.figure("slowest_flight"),
            "m/s",
            bird.source("slowest_flight"),
            "It is too slow to stay in the air.",
            bird.under_way,
            floor=True,
            doubt=bird.launch_doubt,
        )
    ]


def turn_radius(bird: BirdFlight) -> list[Criterion]:
    least = bird.figure("least_turn_radius")
    bend = norm(across(bird.window_force - vectors.UP * G, bird.nose))
    radius = dot(bird.velocity, bird.velocity) / np.maximum(bend, 1e-9)
    return [
        Criterion(
            "radius",
            radius,
            least,
            "m",
            bird.source("least_turn_radius"),
            "The turn is tighter than its species flies.",
            bird.under_way,
            floor=True,
            doubt=bird.launch_doubt,
        )
    ]


def wingbeat(bird: BirdFlight) -> list[Criterion]:
    """Only the rate can be waived. A phase that slips or a stroke that strobes is no liberty."""
    rate = float(bird.track.read("/birds/wingbeat_frequency")[bird.index])
    phase, rates = bird.recorded("wingbeat_phase"), np.full(len(bird.time), rate)
    frames = limit("frames_a_beat")

    def real(name: str, floor: bool) -> Criterion:
        problem = (
            f"The species' shown_wingbeat is {'slower' if floor else 'faster'} than a real one."
        )
        bound, source = bird.figure(name), bird.source(name)
        return Criterion("wingbeat", rates, bound, "Hz", source, problem, floor=floor)

    slip = np.abs(phase - 2 * np.pi * rate * bird.time)
    return [
        real("slowest_wingbeat", floor=True),
        real("fastest_wingbeat", floor=False),
        at_most("phase_slip", "phase error", slip, f"The wingbeat slips. {AGAIN}").firmly(),
        Criterion(
            "beat",
            bird.track.fps / rates,
            frames.value,
            frames.unit,
            frames.source,
            f"The wingbeat strobes at under {np.ceil(frames.value * rate):.0f} frames a second.",
            floor=True,
        ).firmly(),
    ]
