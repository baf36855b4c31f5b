"""The `wingline` command. Exit 0: done. 1: a check failed. 2: bad input or a missing part."""

import io
import signal
import sys

from wingline.errors import WinglineError


def main() -> None:
    # Unwinding, unlike dying, removes temporary files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from wingline.cli.commands import (
            app,
        )  # not at the top: a batch's workers import this module

        app(prog_name="wingline")
    except (WinglineError, OSError) as error:
        print(f"wingline: {error}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("wingline: there is not enough memory for this job", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
