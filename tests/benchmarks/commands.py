"""Whole commands, start-up included, on the film and on 10 and 42 times its frames."""

from tests.benchmarks.timing import command


def show(name, *words):
    seconds, megabytes = min(command(*words) for _ in range(3))
    print(f"  {name:32} {seconds:6.2f} s  {megabytes:5.0f} MB")


def run(folder):
    track = folder / "film.h5"
    show("--help", "--help")
    for fps in (24, 240, 1000):
        show(f"simulate, {fps} fps", "simulate", "green-sky", "-o", track, "--fps", fps)
        show(f"validate, {fps} fps", "validate", track)
        show(f"info --at, {fps} fps", "info", track, "--at", 61)
