"""The units that a table may name, and how they are written in a title."""

import math
import re
import unicodedata


def _spelt(**sizes: tuple[float, str]) -> dict[str, float]:
    return {word: size for first, (size, rest) in sizes.items() for word in (first, *rest.split())}


FOOT = 0.3048  # m
KNOT = 1852 / 3600  # m/s
MPH = 0.44704  # m/s
DEGREE = math.pi / 180
LENGTHS = _spelt(
    m=(1, "mt metre metres meter meters"),
    ft=(FOOT, "feet foot"),
    cm=(1e-2, ""),
    mm=(1e-3, ""),
    km=(1e3, ""),
    inch=(FOOT / 12, "in"),
)
DURATIONS = _spelt(
    s=(1, "sec secs second seconds"),
    ms=(1e-3, "msec millis millisecond milliseconds"),
    us=(1e-6, "\u03bcs usec micros microsecond microseconds"),
    ns=(1e-9, "nanosecond nanoseconds"),
    min=(60, "minute minutes"),
    h=(3600, "hour hours"),
)
CLOCKS = ("hhmmss", "days")  # numbers that are no count of one duration; `days` are a spreadsheet's
ANGLES = _spelt(deg=(DEGREE, "degree degrees \u00b0"), rad=(1, "radian radians"))
SPEEDS = _spelt(
    mps=(1, "m/s"), kmh=(1 / 3.6, "km/h kph"), kt=(KNOT, "kts kn knot knots"), mph=(MPH, "")
) | _spelt(fps=(FOOT, "ft/s"), fpm=(FOOT / 60, "ft/min"))
# Degrees in one unit of a latitude or longitude. In `ddmm`, degrees and minutes are run together.
COORDINATES = {unit: size / DEGREE for unit, size in ANGLES.items()} | {
    "dege7": 1e-7,
    "dege6": 1e-6,
    "dege5": 1e-5,
    "semicircles": 180 / 2**31,
    "ddmm": 1.0,
}
SIZES = LENGTHS | DURATIONS | SPEEDS | COORDINATES
KNOWN = {*SIZES, *CLOCKS}
# Where these appear, a height that names no unit may well be in feet.
IMPERIAL = {
    unit for unit, size in (LENGTHS | SPEEDS).items() if size in (FOOT, KNOT, MPH, FOOT / 60)
}
DATUMS = ("msl", "amsl", "asl", "agl", "gps", "wgs", "wgs84", "baro")  # which are not units


def spelling(title: str) -> str:
    """Only its letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).lower())


def unit_in(cell: str) -> str:
    """The unit of a cell such as "ft msl", "WGS84 ft" or "[deg]", which may be an unknown one."""
    words = unicodedata.normalize("NFKC", cell).lower().strip("#()[] \t").replace("_", " ").split()
    words = [word for word in words if word not in DATUMS and (word != "in" or len(words) == 1)]
    return next((word for word in words if word in KNOWN), words[0] if words else "")


def split_title(title: str) -> tuple[str, str]:
    """The spelling of its name, and its unit, of a title such as "Alt (ft)" or "alt_ft"."""
    title = unicodedata.normalize("NFKC", title[:200]).strip().lower()
    if bracketed := re.fullmatch(r"(.*?)[(\[](.*)[)\]]", title):
        return spelling(bracketed[1]), unit_in(bracketed[2])
    suffixed = re.fullmatch(r"(.+?)(?:\s+in)?[\s_/]+([a-z]+)", title)
    if suffixed and suffixed[2] in KNOWN:
        return spelling(suffixed[1]), suffixed[2]
    return spelling(title), ""
