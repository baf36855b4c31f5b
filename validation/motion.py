"""One body's motion, worked out afresh from its recorded positions.

The kernel differentiates a spline; this module differences samples. Writing it twice is the point.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from wingline import _sim
from wingline.track import Track
from wingline.validation import vectors
from wingline.validation.limits import cite
from wingline.validation.vectors import UP, G, Mask, Series, across, unit

STENCIL = 5  # frames in a difference


class MissingDataError(Exception):
    """A check cannot be made; it is reported as skipped, with this message."""


def differentiate(series: Series, dt: float) -> Series:
    """Fourth-order central differences, second-order at the two frames of each end."""
    rate: Series = np.gradient(series, dt, axis=-1, edge_order=2)
    near, far = series[..., 3:-1] - series[..., 1:-3], series[..., 4:] - series[..., :-4]
    rate[..., 2:-2] = (8 * near - far) / (12 * dt)
    return rate


class Motion:
    """A body over the frames in which it is valid. Vectors are [3, frame].

    Accelerations are read over a window of data/limits.toml, so that a scenario cannot smooth its
    way inside a limit.
    """

    type_name: str  # of its airframe or species
    span: float  # m

    def __init__(
        self,
        track: Track,
        film: _sim.Film,
        name: str,
        figures: Mapping[str, _sim.Figure],
        window: float,
    ) -> None:
        self.track, self.film, self.name, self.window = track, film, name, window
        self.index = track.index_of(name)
        self._body = track[name]
        self._figures = figures
        self.steady_wind = np.zeros((3, 1))
        self.frames = slice(0, track.frame_count)
        if hasattr(self._body, "valid"):
            valid = np.flatnonzero(self._body.valid)
            self.frames = slice(valid[0], valid[-1] + 1) if len(valid) else slice(0, 0)
        self.time: Series = track.time[self.frames]
        self.dt = 1 / track.fps

    @cached_property
    def _series(self) -> dict[str, Series]:
        return {}

    def recorded(self, field: str) -> Series:
        if field not in self._series:
            self._series[field] = np.ascontiguousarray(getattr(self._body, field)[self.frames].T)
        return self._series[field]

    def figures(self, name: str) -> list[float]:
        if name not in self._figures:
            raise MissingDataError(f"the airframe gives no {name}")
        return self._figures[name].values

    def figure(self, name: str) -> float:
        return self.figures(name)[0]

    def source(self, name: str) -> str:
        return cite(self._figures[name].source, self._figures[name].assumed)

    @cached_property
    def cuts(self) -> Mask:
        """True at a frame that the body did not fly to from the one before."""
        return np.zeros(len(self.time), dtype=bool)

    @cached_property
    def judged(self) -> Mask:
        """The frames at which any check applies."""
        return np.ones(len(self.time), dtype=bool)

    @cached_property
    def position(self) -> Series:
        position = self.recorded("position")
        if not np.isfinite(position).all():
            raise MissingDataError("its positions are not all finite")
        return position

    @cached_property
    def axes(self) -> tuple[Series, Series, Series]:
        """Port, up and nose, from the recorded orientation."""
        return vectors.axes_of_quaternion(self.recorded("orientation"))

    @cached_property
    def axes_by_angles(self) -> tuple[Series, Series, Series]:
        return vectors.axes_of_angles(*map(self.recorded, ("heading", "pitch", "bank")))

    @cached_property
    def velocity(self) -> Series:
        if len(self.time) < STENCIL:
            raise MissingDataError(f"it has fewer than {STENCIL} frames")
        if self.dt > self.window / 6 + 1e-12:
            raise MissingDataError(
                f"frames are too far apart to resolve it; record at {np.ceil(6 / self.window):g} "
                "fps or more"
            )
        return differentiate(self.position, self.dt)

    def _window_ends(self, window: float) -> tuple[Series, Series]:
        early, late = self.time - window / 2, self.time + window / 2
        return np.maximum(early, self.time[0]), np.minimum(late, self.time[-1])

    def at_window_ends(self, series: Series, window: float | None = None) -> tuple[Series, Series]:
        early, late = (
            np.array([np.interp(end, self.time, part) for part in series])
            for end in self._window_ends(window or self.window)
        )
        return early, late

    @cached_property
    def window_length(self) -> Series:
        early, late = self._window_ends(self.window)
        return late - early

    @cached_property
    def whole_window(self) -> Mask:
        """False within half a window of either end of the flight."""
        return self.window_length > self.window - 1e-9

    @cached_property
    def flow(self) -> Series:
        """The velocity that the nose should point along."""
        return self.velocity - self.steady_wind

    @cached_property
    def nose(self) -> Series:
        return unit(self.flow)

    @cached_property
    def _flow_at_ends(self) -> tuple[Series, Series]:
        return self.at_window_ends(self.flow)

    @cached_property
    def force(self) -> Series:
        """Specific force over the window. The change of velocity is measured along its arc."""
        before, after = self._flow_at_ends
        change = after - before
        turned = np.minimum(vectors.angle_between(before, after), 2)
        change += across(change, self.nose) * (1 / np.sinc(turned / (2 * np.pi)) - 1)
        return change / self.window_length + UP * G

    def turn_rate_over(self, window: float) -> Series:
        """Of the flow's heading, positive to the right."""
        ends = (
            self._flow_at_ends if window == self.window else self.at_window_ends(self.flow, window)
        )
        before, after = (np.arctan2(flow[0], -flow[2]) for flow in ends)
        early, late = self._window_ends(window)
        rate: Series = ((after - before + np.pi) % (2 * np.pi) - np.pi) / (late - early)
        return rate
