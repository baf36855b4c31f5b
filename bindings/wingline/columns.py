"""What the columns of a table of fixes mean, from their names and units."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

FOOT = 0.3048  # m
LENGTHS = {"m": 1.0, "mt": 1.0, "km": 1e3, "cm": 1e-2, "mm": 1e-3, "ft": FOOT, "in": FOOT / 12}
LENGTHS |= dict.fromkeys(("metre", "metres", "meter", "meters"), 1.0) | {"feet": FOOT}
DURATIONS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "min": 60.0, "h": 3600.0}
ANGLES = {"rad": 1.0} | dict.fromkeys(("deg", "degrees", "\u00b0"), math.pi / 180)
SPEEDS = {"m/s": 1.0, "km/h": 1 / 3.6, "kt": 1852 / 3600, "kts": 1852 / 3600, "mph": 0.44704}

# The spellings of each role, best first, in lower case and with only their letters and digits.
ROLES = {
    "time": "time timestamp datetime utc timeutc utctime gpstime lcltime t seconds elapsed clock",
    "date": "date lcldate utcdate dateutc day",
    "offset": "utcofst utcoffset",
    "latitude": "latitude lat",
    "longitude": "longitude lon lng long",
    "altitude": "altgps gpsalt gpsaltitude altitude alt altmsl altitudemsl elevation ele height",
    "east": "east easting",
    "north": "north northing",
    "up": "up",
    "down": "down",
    "body": "name body id object callsign trackid track aircraft individual",
    "valid": "valid",
    "fix": "gpsfix",
    "bank": "roll bank",
    "load_factor": "loadfactor",
    "excess_load": "normac",
    "airspeed": "tas airspeed",
    "wind_speed": "wndspd",
    "wind_from": "wnddr",
}
AXIS = re.compile(r"(?:pos(?:ition)?)?([xyz])(?:pos(?:ition)?|coord|splined|smoothed|filtered)?")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    unit: str  # in lower case; empty if none is given


def unit_in(cell: str) -> str:
    """The unit of a cell such as "ft msl" or "[deg]"."""
    words = cell.lower().strip("#()[] \t").replace("_", " ").split()
    return words[0] if words else ""


def _name_and_unit(title: str) -> tuple[str, str]:
    title = title.strip().lower()
    if bracketed := re.fullmatch(r"(.*?)[(\[](.*)[)\]]", title):
        return bracketed[1], unit_in(bracketed[2])
    suffixed = re.fullmatch(r"(.+?)[\s_/]+([a-z]+)", title)
    if suffixed and suffixed[2] in LENGTHS | DURATIONS | ANGLES | SPEEDS:
        return suffixed[1], suffixed[2]
    return title, ""


def find_columns(titles: Sequence[object], units: Sequence[str] = ()) -> dict[str, Column]:
    """By role. `units` is a row of them that stands beside the header."""
    spelt: dict[str, Column] = {}
    for index, title in enumerate(map(str, titles)):
        name, unit = _name_and_unit(title)
        name = re.sub(r"[\W_]", "", name)
        unit = unit or (unit_in(units[index]) if index < len(units) else "")
        axis = AXIS.fullmatch(name)
        spelt.setdefault(axis[1] if axis else name, Column(index, title.strip(), unit))
    found = {axis: spelt[axis] for axis in "xyz" if axis in spelt}
    for role, spellings in ROLES.items():
        if name := next((each for each in spellings.split() if each in spelt), ""):
            found[role] = spelt[name]
    if "latitude" in found and "track" in spelt and found["body"] is spelt["track"]:
        del found["body"]  # to an aviator, a track is a direction
    if "time" not in found and "date" in found:
        found["time"] = found.pop("date")
    return found


def place_roles(columns: dict[str, Column]) -> tuple[str, ...]:
    """The three roles that give a place; empty if the columns do not."""
    heights = ("altitude", "up", "z", "down")
    for level in (("east", "north"), ("latitude", "longitude"), ("x", "y")):
        order = ("z", *heights) if "x" in level else heights
        height = next((role for role in order if role in columns), None)
        if height and all(role in columns for role in level):
            geodetic = "latitude" in columns and "longitude" in columns and "altitude" in columns
            return ("latitude", "longitude", "altitude") if geodetic else (*level, height)
    return ()
