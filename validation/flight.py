"""An aircraft's motion, with the air that it flies in."""

from functools import cached_property

import numpy as np

from wingline import _sim
from wingline.track import Track
from wingline.validation import vectors
from wingline.validation.limits import limit
from wingline.validation.motion import Motion
from wingline.validation.vectors import UP, G, Mask, Series, across, dot, norm, unit

SEA_LEVEL_DENSITY = 1.225  # kg/m3
WEAKEST_LIFT = 0.25 * G  # below this the lift has no direction worth checking
SLOWEST_FLIGHT = 1.0  # m/s, likewise
SETTLING_WINDOWS = 3.5  # time to ease back onto the model after it had no answer


class Flight(Motion):
    slowest = SLOWEST_FLIGHT

    def __init__(
        self, track: Track, film: _sim.Film, body: _sim.Aircraft, window: float | None = None
    ) -> None:
        figures = body.airframe.figures
        super().__init__(track, film, body.name, figures, window or limit("window").value)
        self._aircraft = body
        self.type_name = body.airframe.name
        self.span = self.outline("span")
        self.coordinated = body.path.attitude == "coordinated"
        if not self.coordinated:
            self.steady_wind = body.path.wind[:, None]

    @property
    def as_modelled(self) -> "Flight":
        """The same flight over its attitude model's own window, to compare with the record."""
        own = self._aircraft.path.window
        return self if own == self.window else Flight(self.track, self.film, self._aircraft, own)

    def outline(self, field: str) -> float:
        return float(self.track.read(f"/aircraft/outline/{field}")[self.index])

    @cached_property
    def turn_rate(self) -> Series:
        return self.turn_rate_over(self.window)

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
        lost = ~self.airborne | (norm(self.flow) < self.slowest) | (norm(self.lift) < WEAKEST_LIFT)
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
