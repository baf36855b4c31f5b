"""What the tests of logs share."""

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
