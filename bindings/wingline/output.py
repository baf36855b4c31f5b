"""Outputs that take their names only when whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from wingline import _sim
from wingline.errors import WinglineError


@contextmanager
def pending(destination: str | PathLike[str], force: bool = False) -> Iterator[Path]:
    """Yields a temporary path to write, and renames it into place if the block succeeds.

    Without `force`, it refuses to replace a file that Wingline did not write.
    """
    file = _sim.PendingFile(destination, force)
    try:
        yield file.path
        file.commit()
    except OSError as error:
        raise WinglineError(f"{destination}: cannot write: {error.strerror}") from error
    finally:
        del file
