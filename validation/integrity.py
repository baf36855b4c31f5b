"""Whether a track is whole: `finite`, `continuity` and `determinism`."""

import tempfile
from pathlib import Path

import numpy as np

from wingline import _sim
from wingline.track import Track
from wingline.validation.criteria import Criterion, at_most
from wingline.validation.flight import Flight, MissingDataError
from wingline.validation.limits import limit
from wingline.validation.result import Check
from wingline.validation.vectors import Mask, Series, norm

AGAIN = "simulate the scenario again"


def _count(name: str, track: Track, faults: dict[str, Mask], quantity: str, source: str) -> Check:
    """A verdict from the faulty values of each dataset, located at the first of them."""
    count = float(sum(fault.sum() for fault in faults.values()))
    if not faults:
        return Check(name, None, "pass", 0.0, 0.0, "values", source=source, quantity=quantity)
    dataset, fault = next(iter(faults.items()))
    body = span = None
    if fault.shape[:1] == (track.frame_count,):
        frames, *others = np.nonzero(fault)
        span = float(frames[0] / track.fps), float(frames[-1] / track.fps)
        if dataset.startswith("/aircraft/") and others and others[0][0] < len(track.names):
            body = track.names[others[0][0]]
    return Check(
        name,
        body,
        "fail",
        count,
        0.0,
        "values",
        time=span[0] if span else None,
        source=source,
        quantity=quantity,
        span=span,
        message=f"first in {dataset}; {AGAIN}",
    )


def finite(track: Track) -> Check:
    faults = {
        name: ~np.isfinite(values)
        for name in track.datasets
        if (values := track.read(name)).dtype.kind == "f" and not np.isfinite(values).all()
    }
    return _count("finite", track, faults, "not finite:", "every number in a track is finite")


def determinism(track: Track, film: _sim.Film) -> Check:
    """Simulates the stored scenario again and compares every value, bit for bit."""
    faults: dict[str, Mask] = {}
    with tempfile.TemporaryDirectory(prefix="wingline-") as folder:
        film.record(Path(folder) / "again.h5")
        again = Track(Path(folder) / "again.h5")
        if (again.fps, again.seed) != (track.fps, track.seed):
            faults["the root attributes"] = np.array(True)
        for name in again.datasets:
            wanted = again.read_frames(name, 0, 0)
            found = track.read(name) if name in track.datasets else None
            if found is None or found.shape != wanted.shape:
                faults[name] = np.ones(wanted.shape, dtype=bool)
                continue
            if wanted.dtype == found.dtype == np.float64:
                wanted, found = wanted.view(np.int64), found.view(np.int64)
            if not np.array_equal(wanted, found):
                faults[name] = wanted != found
    source = "a track is a function of its scenario, to the bit"
    return _count("determinism", track, faults, "changed:", source)


def _per_frame(steps: Series) -> Series:
    return np.concatenate([[0.0], steps])


def continuity(flight: Flight) -> list[Criterion]:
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
