"""Whether a track is whole: `finite`, `continuity` and `determinism`."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wingline import _sim
from wingline.track import Track
from wingline.validation.criteria import Criterion, at_most
from wingline.validation.limits import limit
from wingline.validation.motion import MissingDataError, Motion
from wingline.validation.result import Check
from wingline.validation.vectors import Series, norm

AGAIN = "simulate the scenario again"


class Fault(NamedTuple):
    """Wrong values in a dataset. `first` and `last` count through all of it."""

    dataset: str
    values: int
    first: int
    last: int


def _verdict(name: str, track: Track, faults: list[Fault], quantity: str, source: str) -> Check:
    """Counts every fault, and locates the first."""
    count = float(sum(fault.values for fault in faults))
    check = Check(name, None, "pass", count, 0.0, "values", source=source, quantity=quantity)
    if not faults:
        return check
    dataset, _, first, last = faults[0]
    check = replace(check, status="fail", message=f"first in {dataset}; {AGAIN}")
    shape = track.shape(dataset) if dataset in track.datasets else ()
    if shape[:1] != (track.frame_count,):
        return check
    frames, *others = np.unravel_index([first, last], shape)
    start, end = (frames / track.fps).tolist()
    body = (
        track.names[others[0][0]]
        if shape[1:2] == (len(track.names),) and dataset.startswith(f"/{track.kind}/")
        else None
    )
    return replace(check, body=body, time=start, span=(start, end))


def finite(track: Track) -> Check:
    faults = []
    for name in track.datasets:
        if name == "/swarm/insects/offset":  # whole numbers, and more than memory may hold
            continue
        values = track.read(name)
        if values.dtype.kind == "f" and len(wrong := np.flatnonzero(~np.isfinite(values))):
            faults.append(Fault(name, len(wrong), wrong[0], wrong[-1]))
    return _verdict("finite", track, faults, "not finite:", "every number in a track is finite")


def determinism(track: Track, film: _sim.Film) -> Check:
    """Simulates the stored scenario again and compares every value, bit for bit."""
    faults = [Fault(d.dataset, d.count, d.first, d.last) for d in track.differences(film)]
    if (film.fps, film.seed) != (track.fps, track.seed):
        faults.append(Fault("the root attributes", 1, 0, 0))
    source = "a track is a function of its scenario, to the bit"
    return _verdict("determinism", track, faults, "changed:", source)


def _per_frame(steps: Series) -> Series:
    return np.concatenate([[0.0], steps])


def continuity(flight: Motion) -> list[Criterion]:
    """No jump in place or attitude, and no two fields that tell different stories."""
    if len(flight.time) < 2:
        raise MissingDataError("it has fewer than 2 frames")
    velocity, q = flight.recorded("velocity"), flight.recorded("orientation")
    unexplained = np.diff(flight.position) - (velocity[:, 1:] + velocity[:, :-1]) * (flight.dt / 2)
    hardest = limit("hardest_acceleration")
    # Taking no absolute value makes a flip of the quaternion's sign a whole turn.
    turned = 2 * np.arccos(np.clip((q[:, 1:] * q[:, :-1]).sum(axis=0), -1, 1))
    disagreement = np.maximum.reduce(
        [
            np.abs(np.diff(flight.time, prepend=flight.time[0] - flight.dt) - flight.dt),
            np.abs(norm(velocity) - flight.recorded("speed")),
            *(norm(a - b) for a, b in zip(flight.axes, flight.axes_by_angles, strict=True)),
        ]
    )
    return [
        Criterion(
            "jump",
            _per_frame(norm(unexplained)),
            hardest.value * flight.dt**2 / 4,
            "m",
            hardest.source,
            lambda _: "the position leaps between two frames; space the keys there further apart",
            ~flight.cuts,
        ),
        at_most(
            "fastest_rotation",
            "rotation",
            _per_frame(np.degrees(turned) / flight.dt),
            "the attitude leaps between two frames; round the corner there",
        ),
        at_most(
            "agreement",
            "disagreement",
            disagreement,
            f"time, speed or the angles disagree with fps, velocity or orientation; {AGAIN}",
        ),
    ]
