"""Each export against the time that it took to record the same track."""

from functools import partial

import wingline
from tests.benchmarks.timing import best, command
from tests.python.conftest import SMALLEST
from tests.python.flights import igc_text, soaring


def run(folder):
    (folder / "tiny.toml").write_text(SMALLEST)
    (folder / "log.igc").write_text(igc_text(soaring(7 * 3600)))
    track = folder / "track.h5"
    for name, source, options in (
        ("three keys", folder / "tiny.toml", {}),
        ("green-sky", "green-sky", {}),
        ("green-sky, 240 fps", "green-sky", {"fps": 240}),
        ("7 h log", folder / "log.igc", {}),
        ("swallows", "swallows", {}),
        ("240 swallows", "swallows", {"overrides": {"colony.count": 240}}),
        ("locusts", "locusts", {}),
    ):
        repeats = 1 if name == "locusts" else 3
        recording = best(partial(wingline.load(source, **options).record, track), repeats=repeats)
        shares = []
        for ending in ("glb", "czml", "acmi", "csv"):
            seconds = best(partial(wingline.export, track, folder / f"out.{ending}"), repeats=3)
            shares.append(f"{ending} {seconds / recording:.2f}")
        _, megabytes = command("export", track, "-o", folder / "out.glb")
        print(
            f"  {name:20} records in {recording:5.2f} s; "
            f"{', '.join(shares)} of that; {megabytes:.0f} MB"
        )
