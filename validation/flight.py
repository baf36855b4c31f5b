"""One body's motion, worked out afresh from its recorded positions.

The kernel differentiates a spline; this module differences samples. Writing it twice is the point.
"""

from functools import cached_property

import numpy as np

from wingline import _sim
from wingline.track import Track
from wingline.validation import vectors
from wingline.validation.limits import cite, limit
from wingline.validation.vectors import UP, G, Mask, Series, across, dot, norm, unit

SEA_LEVEL_DENSITY = 1.225  # kg/m3
STENCIL = 5  # frames in a difference
WEAKEST_LIFT = 0.25 * G  # below this the lift has no direction worth checking
SLOWEST_FLIGHT = 1.0  # m/s, likewise
SETTLING_WINDOWS = 3.5  # time to ease back onto the model after it had no answer


class MissingDataError(Exception):
    """A check cannot be made; it is reported as skipped, with this message."""


def differentiate(series: Series, dt: float) -> Series:
    """Fourth-order central differences, second-order at the two frames of each end."""
    rate: Series = np.gradient(series, dt, axis=-1, edge_order=2)
    near, far = series[..., 3:-1] - series[..., 1:-3], series[..., 4:] - series[..., :-4]
    rate[..., 2:-2] = (8 * near - far) / (12 * dt)
    return rate


class Flight:
    """A body over the frames in which it is valid. Vectors are [3, frame].

    Accelerations are read over the window of data/limits.toml, so that a scenario cannot smooth its
    way inside a limit.
    """

    def __init__(
        self, track: Track, film: _sim.Film, name: str, window: float | None = None
    ) -> None:
        self.track, self.film, self.name = track, film, name
        self._body = track[name]
        self._series: dict[str, Series] = {}
        self._figures = film[name].airframe.figures
        path = film[name].path
        self.coordinated = path.attitude == "coordinated"
        self.window = window or limit("window").value
        self.steady_wind = np.zeros((3, 1)) if self.coordinated else path.wind[:, None]
        valid = np.flatnonzero(self._body.valid)
        self.frames = slice(valid[0], valid[-1] + 1) if len(valid) else slice(0, 0)
        self.time: Series = track.time[self.frames]
        self.dt = 1 / track.fps

    @property
    def as_modelled(self) -> "Flight":
        """The same flight over its attitude model's own window, to compare with the record."""
        own = self.film[self.name].path.window
        return self if own == self.window else Flight(self.track, self.film, self.name, own)

    def recorded(self, field: str) -> Series:
        if field not in self._series:
            self._series[field] = np.ascontiguousarray(getattr(self._body, field)[self.frames].T)
        return self._series[field]

    def outline(self, field: str) -> float:
        return float(
            self.track.read(f"/aircraft/outline/{field}")[self.track.names.index(self.name)]
        )

    def figures(self, name: str) -> list[float]:
        if name not in self._figures:
            raise MissingDataError(f"the airframe gives no {name}")
        return self._figures[name].values

    def figure(self, name: str) -> float:
        return self.figures(name)[0]

    def source(self, name: str) -> str:
        return cite(self._figures[name].source, self._figures[name].assumed)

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
        if self.dt > self.window / 6:
            raise MissingDataError(
                f"frames are too far apart to resolve it; record at {np.ceil(6 / self.window):g} "
                "fps or more"
            )
        return differentiate(self.position, self.dt)

    @cached_property
    def _window_ends(self) -> tuple[Series, Series]:
        half = self.window / 2
        return np.maximum(self.time - half, self.time[0]), np.minimum(
            self.time + half, self.time[-1]
        )

    def at_window_ends(self, series: Series) -> tuple[Series, Series]:
        early, late = (
            np.array([np.interp(end, self.time, part) for part in series])
            for end in self._window_ends
        )
        return early, late

    @cached_property
    def window_length(self) -> Series:
        return self._window_ends[1] - self._window_ends[0]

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

    @cached_property
    def turn_rate(self) -> Series:
        """Of the flow's heading, positive to the right."""
        before, after = (np.arctan2(flow[0], -flow[2]) for flow in self._flow_at_ends)
        rate: Series = ((after - before + np.pi) % (2 * np.pi) - np.pi) / self.window_length
        return rate

    @cached_property
    def theory_bank(self) -> Series:
        """Coordinated-turn theory: atan(speed x turn rate / g)."""
        return np.arctan(norm(self.flow) * self.turn_rate / G)

    @cached_property
    def lift(self) -> Series:
        """What the attitude model lays the up axis along, or against."""
        if not self.coordinated:
            return across(self.force, self.nose)
        right = unit(vectors.cross(self.nose, UP))
        return G * (vectors.cross(right, self.nose) + right * np.tan(self.theory_bank))

    @cached_property
    def airborne(self) -> Mask:
        return np.abs(self.position[1]) > 1e-3

    @cached_property
    def attitude_defined(self) -> Mask:
        """In the air, and clear of stops, of 0 g and of the easing that follows them."""
        lost = (
            ~self.airborne | (norm(self.flow) < SLOWEST_FLIGHT) | (norm(self.lift) < WEAKEST_LIFT)
        )
        if self.coordinated:
            lost |= (np.abs(self.nose[1]) > 0.98) | (np.abs(self.turn_rate) * self.window > 2.5)
        frames = self.window / self.dt
        near_lost = vectors.widen(lost, int(frames / 2) + 1, int(frames * SETTLING_WINDOWS))
        return self.whole_window & ~near_lost

    @cached_property
    def density(self) -> Series:
        """Of the standard atmosphere, with the ground at sea level."""
        return SEA_LEVEL_DENSITY * (1 - 2.25577e-5 * np.clip(self.position[1], 0, 4e4)) ** 4.25588

    @cached_property
    def air_velocity(self) -> Series:
        """Through the mean wind: steady wind, thermals and drafts."""
        return self.velocity - self.recorded("wind")

    @cached_property
    def equivalent_airspeed(self) -> Series:
        """What the wing and the airspeed indicator feel, gusts included."""
        through_gusts = norm(self.air_velocity - self.recorded("gust"))
        return through_gusts * np.sqrt(self.density / SEA_LEVEL_DENSITY)

    @cached_property
    def load(self) -> Series:
        """What the wing must carry to fly the path: negative if it pushes the body down."""
        carried = across(self.force, unit(self.air_velocity))
        return np.copysign(norm(carried), dot(carried, self.axes[1])) / G
