"""Outputs that take their names only when whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from wingline import _sim
from wingline.errors import WinglineError


@contextmanager
def pending(destination: str | PathLike[str]) -> Iterator[Path]:
    """Yields a temporary path to write, and renames it into place if the block succeeds."""
    file = _sim.PendingFile(destination)
    try:
        yield file.path
        file.commit()
    except OSError as error:
        raise WinglineError(f"{destination}: cannot write: {error.strerror}") from error
    finally:
        del file
