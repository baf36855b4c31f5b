"""A ground station's MAVLink telemetry, in which each packet follows the time when it arrived.

Each vehicle that sends GLOBAL_POSITION_INT is a body.
"""

import re
from collections import defaultdict
from operator import attrgetter

import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from wingline import _sim
from wingline.errors import WinglineError
from wingline.readers.files import MIB, File
from wingline.readers.fixes import (
    Body,
    Numbers,
    attitude_readings,
    clock_offset,
    make_log,
    wind_velocity,
)
from wingline.readers.options import Options

LARGEST = 512 * MIB
REBOOT = 5  # s; chosen: a vehicle's clock that steps back by more than this has started again
POSITION, ATTITUDE, CLOCK, WIND = 33, 30, 2, 168  # the messages' numbers
FIELDS = {
    POSITION: attrgetter("time_boot_ms", "lat", "lon", "alt"),
    ATTITUDE: attrgetter("time_boot_ms", "roll", "pitch", "yaw"),
    CLOCK: attrgetter("time_boot_ms", "time_unix_usec"),
    WIND: attrgetter("speed", "direction"),
}
# The headers of those messages in MAVLink 1 and 2. Most packets are never decoded, and damage
# costs only the packets that it touches.
_NUMBERS = b"[" + re.escape(bytes(FIELDS)) + b"]"
HEADERS = (rb"(?s)\xfe(?=....%b)" % _NUMBERS, rb"(?s)\xfd(?=.[\0\1]....%b\0\0)" % _NUMBERS)


def _decode(content: bytes) -> dict[tuple[int, int], Numbers]:
    """By sender, rows of: the message's number, the time of its arrival in s, and its fields."""
    decoder = mavlink.MAVLink(None)
    senders = defaultdict(list)
    for at in sorted(match.start() for each in HEADERS for match in re.finditer(each, content)):
        signed = content[at + 2] * mavlink.MAVLINK_SIGNATURE_BLOCK_LEN
        length = content[at + 1] + (8 if content[at] == mavlink.PROTOCOL_MARKER_V1 else 12 + signed)
        try:
            message = decoder.decode(bytearray(content[at : at + length]))
        except mavlink.MAVError:
            continue  # its checksum is wrong, so it is damaged or is no packet
        arrived = int.from_bytes(content[at - 8 : at]) / 1e6
        row = (message.id, arrived, *FIELDS[message.id](message), 0, 0)
        senders[message.get_srcSystem(), message.get_srcComponent()].append(row[:6])
    return {sender: np.array(rows) for sender, rows in senders.items()}


def _times(rows: Numbers) -> Numbers:
    """The vehicle's own stamps, which the radio has not delayed, in UTC."""
    number, arrived, own, unix = rows[:, 0], rows[:, 1], rows[:, 2] / 1e3, rows[:, 3] / 1e6
    times = arrived.copy()
    stamped = np.flatnonzero(number != WIND)
    for run in np.split(stamped, np.flatnonzero(np.diff(own[stamped]) < -REBOOT) + 1):
        clocks = run[number[run] == CLOCK]
        offset = clock_offset(unix[clocks], own[clocks]) or np.median(arrived[run] - own[run])
        times[run] = own[run] + offset
    # WIND has no stamp, so it takes that of the message before it.
    return times[
        stamped[np.maximum(np.searchsorted(stamped, np.arange(len(rows)), "right") - 1, 0)]
    ]


def _body(rows: Numbers, name: str) -> Body:
    times = _times(rows)
    fixes, attitudes, winds = (rows[:, 0] == number for number in (POSITION, ATTITUDE, WIND))
    winds &= rows[:, 2] > 0  # it is zero until it has been estimated
    readings = attitude_readings(times[attitudes], *rows[attitudes, 3:].T)
    for side, speeds in wind_velocity(rows[winds, 2], np.radians(rows[winds, 3])).items():
        readings[side] = times[winds], speeds
    places = rows[fixes, 3:] / [1e7, 1e7, 1e3]
    return Body(times[fixes], places, np.ones(len(places), bool), readings, name)


def read(file: File, _: Options) -> _sim.Log:
    flown: dict[int, Numbers] = {}
    # A gimbal or a camera shares its vehicle's number, but not its clock or attitude.
    for (system, _component), rows in sorted(_decode(file.content(LARGEST)).items()):
        if POSITION in rows[:, 0]:
            flown.setdefault(system, rows)
    if not flown:
        raise WinglineError(f"{file.name}: it holds no position (GLOBAL_POSITION_INT)")
    bodies = (
        _body(rows, f"Vehicle {system}" if len(flown) > 1 else "") for system, rows in flown.items()
    )
    return make_log(file.name, bodies, dated=True)
