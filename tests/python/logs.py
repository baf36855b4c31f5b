"""What the tests of logs share."""

import numpy as np

import wingline
from tests.python.flights import (
    b_records,
    igc_text,
    soaring,
)

GLIDE = soaring(100)
FIXES = b_records(GLIDE)
DATE = "HFDTE110524"
CLEAN = igc_text(GLIDE).encode()


def body(track):
    return track[track.names[0]]


def dropped(track):
    tally = track.group("log/tally")
    return {
        name: count for name in dir(tally) if (count := getattr(tally, name)) and name != "used"
    }


def statuses(track):
    return {check.name: check.status for check in wingline.validate(track).checks}


def failures(track):
    return [name for name, status in statuses(track).items() if status == "fail"]


def rms(errors):
    return np.sqrt(np.mean(np.square(errors)))


def degrees_between(first, second):
    """Of angles in radians, the short way round."""
    return (np.degrees(first - second) + 180) % 360 - 180


def recorded(folder, source, fps=4, **overrides):
    """The track of a file or of arrays. In the names of overrides, `__` stands for a dot."""
    path = folder / f"{len([*folder.iterdir()])}.h5"
    changes = {key.replace("__", "."): value for key, value in overrides.items()}
    wingline.load(source, fps=fps, overrides=changes).record(path)
    return wingline.open(path)


def table(time, place, **columns):
    """`place` has rows of east, north and up."""
    return {"time": time, **dict(zip(("east", "north", "up"), place.T, strict=True)), **columns}
