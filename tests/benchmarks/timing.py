import os
import subprocess
import sys
import time
import timeit
from pathlib import Path

WINGLINE = Path(sys.executable).parent / "wingline"


def best(work, calls=1, repeats=7):
    """Seconds a call."""
    return min(timeit.repeat(work, number=calls, repeat=repeats)) / calls


def command(*words):
    """The seconds that a wingline command takes, and the peak megabytes of its largest process."""
    began = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([WINGLINE, *map(str, words)], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), words
    return time.perf_counter() - began, usage.ru_maxrss / 1024
