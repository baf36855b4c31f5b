"""A swarm's insects, stepped by hand."""

from collections.abc import Mapping

from wingline import _sim
from wingline._sim import vicsek_order
from wingline.errors import WinglineError
from wingline.scenario import load

__all__ = ["Swarm", "vicsek_order"]


class Swarm(_sim.Insects):
    """The shipped locust model, in a cloud sized to keep its density, with the stick centred.

    `overrides` changes the model as it does a scenario, as in ``{"insects.noise": 9}``. Given a
    film's `pilot` instead, these are that swarm's insects, as its track has them.
    """

    def __init__(
        self,
        count: int = 100_000,
        seed: int = 0,
        *,
        overrides: Mapping[str, object] | None = None,
        pilot: _sim.Pilot | None = None,
    ) -> None:
        if pilot is None:
            plain = {"swarm": [{"name": "Swarm", "count": count, "warm_up": 0}], "shot": []}
            pilot = load("locusts", seed=seed, overrides=plain | {**(overrides or {})}).swarms[0]
        super().__init__(pilot)
        self._flown_by = pilot

    def seek(self, steps: int, *checkpoints: _sim.Checkpoint) -> None:
        """Goes to a step, from the nearest before it of here, the checkpoints and the start."""
        if steps < 0:
            raise WinglineError(f"cannot seek to step {steps}; they count from 0")
        earlier = [each for each in checkpoints if each.steps <= steps]
        latest = max(earlier, key=lambda each: each.steps, default=None)
        if self.steps > steps or (latest and latest.steps > self.steps):
            self.restore(latest or _sim.Insects(self._flown_by).checkpoint())
        self.step(steps - self.steps)
