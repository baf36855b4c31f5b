"""A bird's poses against a glider's, and recording and validation as a colony grows."""

from functools import partial

import numpy as np

import wingline
from tests.benchmarks.timing import best, command


def run(folder):
    glider, bird = wingline.load("green-sky")["KILO"], wingline.load("swallows")["Cedar"]
    ordered = np.linspace(0, 100, 1_000_000)
    shuffled = np.random.default_rng(0).permutation(ordered)
    for name, times in (("sorted", ordered), ("shuffled", shuffled)):
        ours, theirs = (best(partial(body.pose, times)) * 1e3 for body in (bird, glider))
        print(f"  1M {name}: bird {ours:.0f} ns, glider {theirs:.0f} ns, {ours / theirs:.2f} times")
    track = folder / "colony.h5"
    for count in (24, 250, 500, 1000):
        recording, _ = command(
            "simulate", "swallows", "-o", track, "--set", f"colony.count={count}"
        )
        checking, megabytes = command("validate", track)
        print(
            f"  {count}: simulate {recording:.1f} s, validate {checking:.1f} s, {megabytes:.0f} MB"
        )
