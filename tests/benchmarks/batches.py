"""Variants of GREEN SKY on one worker and on two, and memory as a batch grows."""

from tests.benchmarks.timing import command

PLAN = """
scenarios = ["green-sky"]
seeds = {{ count = {count} }}
random."air.squall.turbulence" = [0.5, 2]
"""


def run(folder):
    seconds = {}
    for count, workers in ((1000, 1), (1000, 2), (10_000, 2)):
        plan = folder / f"{count}-{workers}.toml"
        plan.write_text(PLAN.format(count=count))
        taken, megabytes = command("batch", plan, "-o", plan.with_suffix(""), "--workers", workers)
        seconds[count, workers] = taken
        print(f"  {count} cases, {workers} workers: {taken:.0f} s, {megabytes:.0f} MB", flush=True)
    print(f"  one worker to two: {seconds[1000, 1] / seconds[1000, 2]:.2f}x")
