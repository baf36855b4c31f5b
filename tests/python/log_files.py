"""A known flight, written in each format. FIT, NMEA and MAVLink come from their own encoders."""

import io
import struct
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pynmea2
import pytest
from garmin_fit_sdk import Encoder, Profile
from pymavlink.dialects.v10 import ardupilotmega as mavlink1
from pymavlink.dialects.v20 import ardupilotmega as mavlink2
from scipy.spatial.transform import Rotation

import wingline
from tests.python.flights import AIRSPEED, WIND, soaring

START = "2024-05-11T23:59:00Z"  # so that every clock passes midnight
UNIX = datetime.fromisoformat(START).timestamp()
GPS_WEEK, GPS_SECONDS = 2313, 604_758  # that instant, 18 leap seconds on; the week ends 42 s later
BOOT = 500  # s that the autopilot has been on
FOOT, KNOT = 0.3048, 1852 / 3600
WIND_FROM = np.degrees(np.arctan2(-WIND.real, -WIND.imag)) % 360


@dataclass(frozen=True)
class Fix:
    """Angles are in degrees."""

    t: float
    lat: float
    lon: float
    up: float
    bank: float
    pitch: float
    heading: float

    @property
    def at(self):
        return datetime.fromtimestamp(UNIX + self.t, UTC)

    @property
    def boot_us(self):
        return round((BOOT + self.t) * 1e6)

    @property
    def gps(self):
        """Milliseconds of the week, and the week."""
        weeks, seconds = divmod(GPS_SECONDS + self.t, 604_800)
        return round(seconds * 1e3), GPS_WEEK + int(weeks)


def flight(seconds=200, step=1.0):
    """A glide and a thermal, in the south-west of the world so that every sign counts."""
    truth = soaring(seconds, step)
    air = np.gradient(truth.east + 1j * truth.north, truth.time) - WIND
    pitch = np.degrees(np.gradient(truth.up, truth.time) / AIRSPEED)
    heading = np.degrees(np.arctan2(air.real, air.imag)) % 360
    columns = (truth.time, *truth.degrees(-33, -70), truth.up, truth.bank, pitch, heading)
    return [Fix(*row) for row in np.column_stack(columns).tolist()]


FLIGHT = flight()


def read_back(source, folder, **options):
    """The track of a log, given the keys of [log]."""
    changes = {f"log.{key}": value for key, value in options.items()}
    path = folder / f"{len([*folder.iterdir()])}.h5"
    wingline.load(source, fps=1, overrides=changes).record(path)
    return wingline.open(path)


def assert_is_the_flight(track, instruments="", start=START, name=None):
    """`instruments` are all of those that the log should have."""
    name = name or track.names[0]
    flown = track[name]
    assert (track.start_time, len(track.time)) == (start, len(FLIGHT))
    assert flown.valid.all()
    own = track.read("/log/fixes/logbook") == track.names.index(name)
    times, places = track.read("/log/fixes/clock")[own], track.read("/log/fixes/place")[own]
    truths = [FLIGHT[round(time - times[0])] for time in times]
    assert times - times[0] == pytest.approx([fix.t for fix in truths], abs=1e-3)
    # The coarsest of the formats round to 1e-5 minutes of arc, and to whole feet.
    assert places[:, :2] == pytest.approx(np.array([[f.lat, f.lon] for f in truths]), abs=3e-7)
    assert places[:, 2] == pytest.approx([fix.up for fix in truths], abs=0.16)
    late = FLIGHT[170]  # in the thermal
    truths = {angle: np.radians(getattr(late, angle)) for angle in ("bank", "pitch", "heading")}
    truths |= {"airspeed": AIRSPEED, "wind_east": WIND.real, "wind_north": WIND.imag}
    truths["load_factor"] = 1 / np.cos(truths["bank"])
    found = {
        each: getattr(flown, f"measured_{each}")[170]
        for each in truths
        if hasattr(flown, f"measured_{each}")
    }
    wanted = instruments.replace("wind", "wind_east wind_north").split()
    assert found == pytest.approx({each: truths[each] for each in wanted}, abs=0.02)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def kml_track(fixes):
    times = "".join(f"<when>{fix.at.isoformat()}</when>\n" for fix in fixes)
    places = "".join(f"<gx:coord>{f.lon:.7f} {f.lat:.7f} {f.up:.2f}</gx:coord>\n" for f in fixes)
    return f"<gx:Track><altitudeMode>absolute</altitudeMode>\n{times}{places}</gx:Track>"


def kml_of(placemarks):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<kml xmlns="http://www.opengis.net/kml/2.2" '
        f'xmlns:gx="http://www.google.com/kml/ext/2.2"><Document>\n{placemarks}\n</Document></kml>\n'
    ).encode()


def kml(fixes):
    return kml_of(f"<Placemark><name>Ours</name>{kml_track(fixes)}</Placemark>")


def nmea(fixes):
    lines = []
    for fix in fixes:
        clock = f"{fix.at:%H%M%S.%f}"[:9]
        place = []
        for degrees, width, sides in ((fix.lat, 2, "NS"), (fix.lon, 3, "EW")):
            whole, minutes = divmod(round(abs(degrees) * 60, 5), 60)
            place += [f"{whole:0{width}.0f}{minutes:08.5f}", sides[degrees < 0]]
        quality = ("1", "09", "0.9", f"{fix.up:.1f}", "M", "30.1", "M", "", "")
        lines += [
            pynmea2.GGA("GN", "GGA", (clock, *place, *quality)),
            pynmea2.RMC("GN", "RMC", (clock, "A", *place, "52", "80", f"{fix.at:%d%m%y}", "", "")),
            pynmea2.HDT("HE", "HDT", (f"{fix.heading:.1f}", "T")),
        ]
    return "".join(f"{line}\r\n" for line in lines).encode()


def fit(fixes, altitude="enhanced_altitude"):
    encoder = Encoder()
    encoder.on_mesg(Profile["mesg_num"]["FILE_ID"], {"type": "activity", "manufacturer": "garmin"})
    for fix in fixes:
        place = {"position_lat": fix.lat, "position_long": fix.lon}
        record = {key: round(degrees / 180 * 2**31) for key, degrees in place.items()}
        record |= {"timestamp": fix.at, altitude: fix.up, "heart_rate": 90}
        encoder.on_mesg(Profile["mesg_num"]["RECORD"], record)
    return bytes(encoder.close())


def tlog(fixes, version=2, sender=(1, 1), boot=BOOT, filler=0):
    """The ground station's clock is 7 s slow, and the radio delays each packet by up to 0.3 s."""
    link = {1: mavlink1, 2: mavlink2}[version].MAVLink(None, *sender)
    unwanted = link.raw_imu_encode(1, 2, 3, 4, 5, 6, 7, 8, 9, 10).pack(link)
    delays = np.random.default_rng(1).uniform(0, 0.3, len(fixes))
    packets = []
    for fix, delay in zip(fixes, delays, strict=True):
        ms = round((boot + fix.t) * 1e3)
        place = round(fix.lat * 1e7), round(fix.lon * 1e7), round(fix.up * 1e3)
        messages = (
            link.system_time_encode(round((UNIX + fix.t) * 1e6), ms),
            link.global_position_int_encode(ms, *place, 0, 0, 0, 0, 0),
            link.attitude_encode(ms, *np.radians([fix.bank, fix.pitch, fix.heading]), 0, 0, 0),
            link.wind_encode(WIND_FROM - 360, abs(WIND), 0),
        )
        arrived = struct.pack(">Q", round((UNIX + fix.t + delay - 7) * 1e6))
        packets += [arrived + message.pack(link) for message in messages]
        packets.append((arrived + unwanted) * filler)
    return b"".join(packets)


# Each message's number, its fields' types in DataFlash's letters and in struct's, and their names.
DATAFLASH = {
    "GPS": (130, "QBBIHLLeB", "<QBBIHiiiB", "TimeUS,I,Status,GMS,GWk,Lat,Lng,Alt,U"),
    "ATT": (131, "QccC", "<QhhH", "TimeUS,Roll,Pitch,Yaw"),
    "XKF2": (132, "QBcc", "<QBhh", "TimeUS,C,VWN,VWE"),
    "ARSP": (133, "QBf", "<QBf", "TimeUS,I,Airspeed"),
    "CTUN": (134, "Qf", "<Qf", "TimeUS,E2T"),
    "IMU": (135, "QBffffff", "<QBffffff", "TimeUS,I,GyrX,GyrY,GyrZ,AccX,AccY,AccZ"),
}


def dataflash(fixes, filler=0):
    """It has a second GPS, which is not in use and is far out."""

    def message(name, *values):
        number, _, layout, _ = DATAFLASH[name]
        return bytes([0xA3, 0x95, number]) + struct.pack(layout, *values)

    formats = {"FMT": (128, "BBnNZ", "<BB4s16s64s", "Type,Length,Name,Format,Columns")} | DATAFLASH
    parts = [
        b"\xa3\x95\x80"
        + struct.pack(
            "<BB4s16s64s",
            number,
            struct.calcsize(layout) + 3,
            *map(str.encode, (name, types, names)),
        )
        for name, (number, types, layout, names) in formats.items()
    ]
    for fix in fixes:
        us, place = fix.boot_us, (round(fix.lat * 1e7), round(fix.lon * 1e7), round(fix.up * 100))
        parts += [
            message("GPS", us, 0, 3, *fix.gps, place[0] + 9000, *place[1:], 0),
            message("GPS", us, 1, 3, *fix.gps, *place, 1),
            message("ATT", us, *(round(100 * a) for a in (fix.bank, fix.pitch, fix.heading))),
            message("XKF2", us, 0, round(100 * WIND.imag), round(100 * WIND.real)),
            message("ARSP", us, 0, AIRSPEED / 1.08),
            message("CTUN", us, 1.08),
            message("IMU", us, 0, 0.1, 0.2, 0.3, 0.4, 0.5, -9.8) * filler,
        ]
    return b"".join(parts)


def ulog(fixes, fix_type=3, filler=0):
    """With the names that PX4 has used since 1.14."""
    topics = {
        "vehicle_gps_position": (
            "<QQdddB",
            "uint64_t time_utc_usec;double latitude_deg;double longitude_deg;"
            "double altitude_msl_m;uint8_t fix_type;",
        ),
        "vehicle_attitude": ("<Q4f", "float[4] q;"),
        "airspeed_validated": ("<Qf", "float true_airspeed_m_s;"),
        "wind": ("<Qff", "float windspeed_north;float windspeed_east;"),
        "vehicle_local_position": ("<Q3f??", "float x;float y;float z;bool xy_valid;bool z_valid;"),
        "sensor_combined": ("<Q6f", "float[3] gyro_rad;float[3] accelerometer_m_s2;"),
    }

    def message(kind, payload):
        return struct.pack("<Hc", len(payload), kind) + payload

    parts = [b"ULog\x01\x12\x35\x01" + bytes(8), message(b"B", bytes(40))]
    for name, (_, fields) in topics.items():
        parts.append(message(b"F", f"{name}:uint64_t timestamp;{fields}".encode()))
    parts += [message(b"A", struct.pack("<BH", 0, i) + n.encode()) for i, n in enumerate(topics)]
    angles = [(fix.heading, fix.pitch, fix.bank) for fix in fixes]
    turns = Rotation.from_euler("ZYX", angles, degrees=True).as_quat()
    for fix, (x, y, z, w) in zip(fixes, turns, strict=True):
        rows = (
            (round((UNIX + fix.t) * 1e6), fix.lat, fix.lon, fix.up, fix_type),
            (w, x, y, z),
            (AIRSPEED,),
            (WIND.imag, WIND.real),
            (20 * fix.t, 10 * fix.t, -fix.up, True, True),
            (0.1, 0.2, 0.3, 0.4, 0.5, -9.8),
        )
        for i, ((layout, _), row) in enumerate(zip(topics.values(), rows, strict=True)):
            data = message(b"D", struct.pack("<H", i) + struct.pack(layout, fix.boot_us, *row))
            parts.append(data * (filler if i == len(rows) - 1 else 1))
    return b"".join(parts)
