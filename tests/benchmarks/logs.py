"""Reading, smoothing and solving a log, against two libraries that only read it."""

from functools import partial

import aerofiles.igc
import libigc

import wingline
from tests.benchmarks.timing import best, command
from tests.python.flights import REAL, igc_text, soaring


def read_with_aerofiles(path):
    with path.open(encoding="latin-1") as file:
        aerofiles.igc.Reader().read(file)


def solve(path):
    """Everything, down to a full pose at every second."""
    film = wingline.load(path)
    film.aircraft[0].pose(range(int(film.duration)))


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
