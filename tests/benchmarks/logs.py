"""Reading, smoothing and solving a log, against two libraries that only read it.

Then each format through the command line, at its usual size and at ten times that.
"""

import gzip
from functools import partial

import aerofiles.igc
import libigc
import numpy as np

import wingline
from tests.benchmarks.timing import best, command
from tests.python import log_files, log_tables
from tests.python.flights import REAL, gpx_text, igc_text, soaring

HOUR = 3600


def flown(write, step=1.0, **options):
    return lambda seconds: write(log_files.flight(seconds, step), **options)


def igc(seconds):
    return igc_text(soaring(seconds)).encode()


def gpx(seconds):
    start = np.datetime64("2024-05-11T12:00:00")
    return gpx_text(soaring(seconds), clock=lambda t: f"{start + int(t)}Z").encode()


# By file name: the seconds of a usual log, and what writes one. A track may have 48 hours, so the
# soaring flights are of 4. The autopilots' logs are mostly filler, as real ones are mostly sensors.
FORMATS = {
    "flight.igc": (4 * HOUR, igc),
    "flight.igc.gz": (4 * HOUR, lambda seconds: gzip.compress(igc(seconds))),
    "flight.zip": (4 * HOUR, lambda seconds: log_files.zipped({"a.igc": igc(seconds)})),
    "flight.gpx": (4 * HOUR, gpx),
    "flight.kml": (4 * HOUR, flown(log_files.kml)),
    "flight.kmz": (
        4 * HOUR,
        flown(lambda fixes: log_files.zipped({"doc.kml": log_files.kml(fixes)})),
    ),
    "flight.nmea": (4 * HOUR, flown(log_files.nmea)),
    "flight.fit": (4 * HOUR, flown(log_files.fit)),
    "flight.ulg": (900, flown(log_files.ulog, 0.2, filler=100)),
    "flight.bin": (900, flown(log_files.dataflash, 0.2, filler=100)),
    "flight.tlog": (900, flown(log_files.tlog, 0.25, filler=20)),
    "garmin.csv": (1.5 * HOUR, flown(log_tables.g1000, engine=60)),
    "foreflight.csv": (1.5 * HOUR, flown(log_tables.foreflight)),
    "airdata.csv": (1200, flown(log_tables.airdata, 0.1)),
    "edgetx.csv": (600, flown(log_tables.edgetx, 0.2)),
    "flysight.csv": (1200, flown(log_tables.flysight_2, 0.2)),
}


def read_with_aerofiles(path):
    with path.open(encoding="latin-1") as file:
        aerofiles.igc.Reader().read(file)


def solve(path):
    """Everything, down to a full pose at every second."""
    film = wingline.load(path)
    film.aircraft[0].pose(range(int(film.duration)))


def time_formats(folder):
    for name, (seconds, write) in FORMATS.items():
        figures = []
        for times in (1, 10):
            size = (folder / name).write_bytes(write(times * seconds)) / 1e6
            words = ("simulate", folder / name, "-o", folder / "format.h5")
            took, megabytes = min(command(*words) for _ in range(3))
            figures.append(f"{size:6.1f} MB in {took:5.2f} s, {megabytes:4.0f} MB of memory")
            (folder / name).unlink()
        print(f"  simulate {name:15} {figures[0]};  x10: {figures[1]}")
    for count in (2, 20):
        logs = [folder / f"pilot-{number}.igc" for number in range(count)]
        for path in logs:
            path.write_bytes(igc(4 * HOUR))
        took, megabytes = command("simulate", *logs, "-o", folder / "format.h5")
        print(f"  simulate {count} IGC files of 4 h: {took:.2f} s, {megabytes:.0f} MB of memory")


def run(folder):
    paths = {hours: folder / f"{hours}.igc" for hours in (0.1, 4, 7, 40)}
    for hours, path in paths.items():
        path.write_text(igc_text(soaring(int(3600 * hours))))
    if REAL.is_dir():
        paths["a real 6.9"] = REAL / "js3-with-roll.igc"
    for hours, path in paths.items():
        own = best(partial(solve, path)) * 1e3
        peers = [
            best(partial(read, path), repeats=3) * 1e3
            for read in (read_with_aerofiles, libigc.Flight.create_from_file)
        ]
        print(
            f"  {hours} h: {own:.1f} ms; "
            f"aerofiles {peers[0]:.0f}, libigc {peers[1]:.0f}; {min(peers) / own:.1f}x"
        )
    track = folder / "log.h5"
    for words in (("simulate", paths[7], "-o", track), ("validate", track)):
        print("  {} of 7 h: {:.2f} s, {:.0f} MB".format(words[0], *command(*words)))
    time_formats(folder)
