"""The whole film at `standard`, encoding included, against Blender's cloud deck."""

import re
import subprocess
from pathlib import Path

import wingline
from tests.benchmarks.timing import command


def blender_seconds(folder):
    script = Path(__file__).parent / "yardsticks/deck_blender.py"
    words = ["xvfb-run", "-a", "blender", "-b", "-P", script, "--", folder / "deck.png"]
    printed = subprocess.run(words, check=True, capture_output=True, text=True).stdout
    return float(re.search(r"seconds a frame: ([\d.]+)", printed)[1])


def run(folder):
    film, track = wingline.load("green-sky"), folder / "film.h5"
    film.record(track)
    peer = min(blender_seconds(folder) for _ in range(2))
    print(f"  Blender: {peer:.2f} s a frame", flush=True)
    _, short = command("render", track, "-o", folder / "short.mp4", "--from", 80, "--to", 83)
    seconds, megabytes = command("render", track, "-o", folder / "film.mp4")
    each = seconds / film.frame_count
    print(f"  standard: {each:.3f} s a frame, {peer / each:.1f}x")
    print(f"  memory: {megabytes:.0f} MB for the film, {short:.0f} MB for 3 s of it")
