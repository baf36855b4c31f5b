"""Variants of GREEN SKY on one worker and on two, and memory as a batch grows."""

from tests.benchmarks.timing import command
from tests.python.conftest import SMALLEST

PLAN = """
scenarios = ["{scenario}"]
seeds = {{ count = {count} }}
random."air.unmapped_sink" = [3, 4]
"""


def measure(folder, count, workers, scenario="green-sky"):
    plan = folder / f"{count}-{workers}.toml"
    plan.write_text(PLAN.format(count=count, scenario=scenario))
    seconds, megabytes = command("batch", plan, "-o", plan.with_suffix(""), "--workers", workers)
    print(f"  {count} cases, {workers} workers: {seconds:.0f} s, {megabytes:.0f} MB", flush=True)
    return seconds


def run(folder):
    print(f"  one worker to two: {measure(folder, 1000, 1) / measure(folder, 1000, 2):.2f}x")


def run_long(folder):
    """On a short flight, so that what grows with the number of cases stands out."""
    (folder / "short.toml").write_text(SMALLEST)
    for count in (1000, 10_000):
        measure(folder, count, 2, "short.toml")
