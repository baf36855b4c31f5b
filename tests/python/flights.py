"""Flights with known truths, and the files that loggers would make of them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.integrate import cumulative_trapezoid

REAL = Path(__file__).parents[3] / "shared/flights"  # public logs, which are not ours to ship
G = 9.80665
AIRSPEED = 27
WIND = 5 + 2j  # east + i north
NOON = 12 * 3600


@dataclass
class Truth:
    time: np.ndarray
    east: np.ndarray
    north: np.ndarray
    up: np.ndarray
    bank: np.ndarray  # deg

    def degrees(self, latitude=47.0, longitude=8.0):
        """Steps in the true east and north, summed on WGS 84."""
        latitudes = np.full(len(self.time), float(latitude))
        for _ in range(3):
            w = np.sqrt(1 - 0.00669438 * np.sin(np.radians(latitudes)) ** 2)
            per_north = np.degrees(w**3 / 6335439.3)
            latitudes = latitude + cumulative_trapezoid(per_north, self.north, initial=0)
        per_east = np.degrees(w / 6378137 / np.cos(np.radians(latitudes)))
        longitudes = longitude + cumulative_trapezoid(per_east, self.east, initial=0)
        return latitudes, (longitudes + 180) % 360 - 180


def soaring(seconds=600, step=1.0):
    """Every 300 s: 150 s of glide, then a thermal at 35 degrees of bank, right and left in turn."""
    t = np.arange(0, seconds + 0.01, 0.05)
    phase = t % 300
    circling = np.clip(np.minimum(phase - 150, 300 - phase) / 4, 0, 1)
    circling = circling**2 * (3 - 2 * circling)
    bank = 35 * circling * np.where(t % 600 < 300, 1, -1)
    heading = 1 + cumulative_trapezoid(G * np.tan(np.radians(bank)) / AIRSPEED, t, initial=0)
    level = cumulative_trapezoid(AIRSPEED * 1j * np.exp(-1j * heading) + WIND, t, initial=0)
    up = 1500 + cumulative_trapezoid(3 * circling - 1.46, t, initial=0)
    return Truth(*(each[:: round(step * 20)] for each in (t, level.real, level.imag, up, bank)))


def circuit():
    """Stands at 400 m for a minute, lifts off at 80 s, lands at 280 s, and stands again."""
    t = np.arange(361.0)
    speed = np.interp(t, [60, 80, 280, 300], [0, 28, 28, 0])
    up = 400 + 150 * np.sin(np.clip((t - 80) / 200, 0, 1) * np.pi)
    return Truth(t, cumulative_trapezoid(speed, t, initial=0), 0 * t, up, 0 * t)


def _angle(degrees, width, sides):
    whole, thousandths = divmod(round(abs(degrees) * 60000), 60000)
    return f"{whole:0{width}}{thousandths:05}{sides[int(degrees < 0)]}"


def b_records(truth, start=NOON, wrap=24, **origin):
    records = []
    for time, latitude, longitude, up in zip(
        truth.time, *truth.degrees(**origin), truth.up, strict=True
    ):
        minutes, seconds = divmod(int(start + time), 60)
        clock = f"{minutes // 60 % wrap:02}{minutes % 60:02}{seconds:02}"
        place = _angle(latitude, 2, "NS") + _angle(longitude, 3, "EW")
        records.append(f"B{clock}{place}A{round(up) - 100:05}{round(up):05}")
    return records


def igc_text(truth, header="HFDTE110524", **options):
    return "\n".join(["AXXX000", header, *b_records(truth, **options), ""])


def gpx_text(truth, name="Ours", clock=lambda t: f"2024-05-11T12:{t // 60:02.0f}:{t % 60:06.3f}Z"):
    points = (
        f'<trkpt lat="{latitude:.7f}" lon="{longitude:.7f}">'
        f"<ele>{up:.2f}</ele><time>{clock(time)}</time></trkpt>\n"
        for time, latitude, longitude, up in zip(
            truth.time, *truth.degrees(), truth.up, strict=True
        )
    )
    return (
        '<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">\n'
        f"<trk><name>{name}</name><trkseg>\n{''.join(points)}</trkseg></trk>\n</gpx>\n"
    )
