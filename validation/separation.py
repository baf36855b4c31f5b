"""Whether two bodies meet: `separation`."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wingline.validation.criteria import Criterion
from wingline.validation.limits import limit
from wingline.validation.motion import MissingDataError, Motion
from wingline.validation.vectors import Indices, Series, dot, norm

FEW = 8  # bodies; up to here every pair is measured, however far apart
POINTS_AT_ONCE = 100_000


class Traffic:
    """Each body's closest call at each frame, found once for all of them."""

    def __init__(self, bodies: Sequence[Motion]) -> None:
        self._bodies = bodies
        self._bound = limit("separation")
        self._spans = np.array([body.span for body in bodies])

    def _candidates(self, middles: Series, present: NDArray[np.bool_], reach: float) -> Indices:
        """Rows of frame, body and body, for steps whose middles may be within `reach`."""
        if len(self._bodies) <= FEW:
            later = np.triu(np.ones((len(self._bodies),) * 2, dtype=bool), 1)
            return np.argwhere(present[:, :, None] & present[:, None, :] & later)
        from scipy.spatial import KDTree  # slow to import

        frame, body = np.nonzero(present)
        points = np.column_stack([frame * (2 * reach), middles[frame, body]])
        tree = KDTree(points, balanced_tree=False, compact_nodes=False)
        one, other = tree.query_pairs(reach, output_type="ndarray").T
        return np.column_stack([frame[one], body[one], body[other]])

    @cached_property
    def _closest(self) -> tuple[Series, Indices]:
        """The least gap from each frame to the next, in limits, and to whom; each [frame, body]."""
        track = self._bodies[0].track
        position = track.read(f"/{track.kind}/position")
        present = np.zeros(position.shape[:2], dtype=bool)
        for body in self._bodies:
            present[body.frames, body.index] = body.judged
        present &= np.isfinite(position).all(axis=2)
        gaps = np.full(present.shape, np.inf if len(self._bodies) <= FEW else 2.0)
        nearest = np.zeros(present.shape, dtype=np.intp)

        run = max(POINTS_AT_ONCE // len(self._bodies), 1)
        for first in range(0, len(position), run):
            now = np.arange(first, min(first + run, len(position)))
            later = np.minimum(now + 1, len(position) - 1)
            moving = (present[now] & present[later])[..., None]
            start, step = position[now], np.where(moving, position[later] - position[now], 0)
            reach = 2 * self._bound.value * self._spans.max() + norm(step.T).max()
            frame, one, other = self._candidates(start + step / 2, present[now], reach).T
            offset, change = ((each[frame, one] - each[frame, other]).T for each in (start, step))
            share = np.clip(-dot(offset, change) / np.maximum(dot(change, change), 1e-12), 0, 1)
            gap = norm(offset + change * share) / self._needed(one, other)
            for own, theirs in ((one, other), (other, one)):
                np.minimum.at(gaps, (first + frame, own), gap)
                least = gap == gaps[first + frame, own]
                nearest[first + frame[least], own[least]] = theirs[least]
        return gaps, nearest

    def _needed(self, one: Indices | int, other: Indices) -> Series:
        return self._bound.value * (self._spans[one] + self._spans[other]) / 2

    def separation(self, body: Motion) -> list[Criterion]:
        if len(self._bodies) < 2:
            raise MissingDataError("it flies alone")
        if body.track.logged:
            body.figure("mass")  # an unknown aircraft has no known span
        gaps = self._closest[0][body.frames, body.index]
        nearest = self._closest[1][body.frames, body.index]
        needed = self._needed(body.index, nearest)
        gap = gaps * needed

        def mend(frame: int) -> str:
            other = self._bodies[nearest[frame]].name
            return f"needs {needed[frame] - gap[frame]:.2g} m more from {other}"

        never_near = len(self._bodies) > FEW and (gaps == 2).all()
        quantity = "distance over" if never_near else "distance"
        return [Criterion(quantity, gap, needed, "m", self._bound.source, mend, floor=True)]
