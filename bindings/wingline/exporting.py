"""Tracks out, to other programs and to Python's tables."""

from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING

from wingline import _sim
from wingline.errors import WinglineError
from wingline.track import Track, TrackLike

if TYPE_CHECKING:
    from pandas import DataFrame
    from xarray import Dataset

COMPONENTS = {3: "xyz", 4: "xyzw"}


def export(
    track: TrackLike,
    output: str | PathLike[str],
    *,
    insects: int | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Writes a .glb, .czml, .acmi or .csv file.

    A swarm's .glb has that many of its `insects`, or 500. `force` replaces a file that Wingline did
    not write.
    """
    if insects is not None and not 0 <= insects < 2**63:
        raise WinglineError(f"{output}: it cannot hold {insects} insects")
    _sim.export_track(
        track.path if isinstance(track, Track) else track, output, insects, progress, force
    )


def _axes(track: Track) -> dict[str, tuple[str, ...]]:
    """Of each of the bodies' fields."""
    shapes = {
        field: track.shape(f"/{track.kind}/{field}")
        for field in dir(track.group(track.kind))
        if field not in ("name", "type")
    }
    return {
        field: ("time", "name", *map(COMPONENTS.__getitem__, shape[2:])) if shape[1:] else ("name",)
        for field, shape in shapes.items()
    }


def to_xarray(track: Track) -> "Dataset":
    try:
        import xarray
    except ImportError as error:
        raise WinglineError("a Dataset needs xarray: pip install 'wingline[xarray]'") from error
    fields = {
        field: (
            axes,
            track.read(path := f"/{track.kind}/{field}").copy(),
            {"units": track.units(path)},
        )
        for field, axes in _axes(track).items()
    }
    labels = {name: list(name) for name in COMPONENTS.values()}
    about = {"title": track.title, "fps": track.fps, "seed": track.seed}
    return xarray.Dataset(
        fields,
        {"time": ("time", track.time, {"units": "s"}), "name": track.names, **labels},
        about | ({"start_time": track.start_time} if track.start_time else {}),
    )


def to_pandas(track: Track) -> "DataFrame":
    import numpy as np
    import pandas as pd

    frames, bodies = track.frame_count, len(track.names)
    columns = {
        "time": np.repeat(track.time, bodies),
        "name": pd.Categorical.from_codes(
            np.tile(np.arange(bodies), frames), pd.Index(track.names)
        ),
    }
    units = {"time": "s"}
    for field, axes in _axes(track).items():
        values = track.read(path := f"/{track.kind}/{field}")
        parts = [f"{field}_{part}" for part in axes[2]] if axes[2:] else [field]
        rows = np.tile(values, frames) if values.ndim == 1 else values
        columns |= zip(parts, rows.reshape(frames * bodies, -1).T, strict=True)
        units |= dict.fromkeys(parts, track.units(path))
    table = pd.DataFrame(columns)
    table.attrs["units"] = units
    return table
