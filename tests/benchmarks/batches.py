"""Variants of GREEN SKY on one worker and on two, and memory as a batch grows."""

from tests.benchmarks.timing import command

PLAN = """
scenarios = ["green-sky"]
seeds = {{ count = {count} }}
random."air.squall.turbulence" = [0.5, 2]
"""


def measure(folder, count, workers):
    plan = folder / f"{count}-{workers}.toml"
    plan.write_text(PLAN.format(count=count))
    seconds, megabytes = command("batch", plan, "-o", plan.with_suffix(""), "--workers", workers)
    print(f"  {count} cases, {workers} workers: {seconds:.0f} s, {megabytes:.0f} MB", flush=True)
    return seconds


def run(folder):
    print(f"  one worker to two: {measure(folder, 1000, 1) / measure(folder, 1000, 2):.2f}x")


def run_long(folder):
    measure(folder, 10_000, 2)
