import subprocess
import sys
import timeit
from pathlib import Path

WINGLINE = Path(sys.executable).parent / "wingline"


def best(work, calls=1, repeats=7):
    """Seconds a call."""
    return min(timeit.repeat(work, number=calls, repeat=repeats)) / calls


# A process inherits its parent's peak memory, so a small parent does the measuring.
MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
assert subprocess.run(sys.argv[1:], capture_output=True).returncode in (0, 1, 3)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def command(*words):
    """The seconds that a wingline command takes, and the peak megabytes of its largest process."""
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, WINGLINE, *map(str, words)])
    return tuple(map(float, printed.split()))
