"""The finished parts of a film, kept beside it until it is whole."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

import wingline
from wingline.errors import WinglineError

FRAMES_A_PART = 240


def film_key(track: Path, settings: str) -> str:
    """It is the same only for renders of the same track's bytes with the same settings."""
    with track.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(f"{wingline.__version__} {settings}".encode())
    return digest.hexdigest()[:16]


class Parts:
    """A part is reused only by a render with the same `film_key`."""

    def __init__(self, film: Path, key: str, runs: Sequence[range]) -> None:
        self.film = film
        self.runs = [
            run[i : i + FRAMES_A_PART] for run in runs for i in range(0, len(run), FRAMES_A_PART)
        ]
        name = hashlib.sha256(os.fsencode(film.name)).hexdigest()[:12]
        self.folder = film.absolute().parent / f".wingline-{name}.parts"
        self._key = key

    def path_of(self, run: range) -> Path:
        return self.folder / f"{self._key}-{run.start}-{len(run)}.mp4"

    def missing(self) -> list[range]:
        return [run for run in self.runs if not self.path_of(run).exists()]

    def __enter__(self) -> Self:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WinglineError(f"{self.film}: cannot write: {error.strerror}") from error
        self._lock = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(self._lock)
            raise WinglineError(f"{self.film}: another render is writing it") from None
        for stale in set(self.folder.iterdir()) - set(map(self.path_of, self.runs)):
            stale.unlink()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if kind is None:
            shutil.rmtree(self.folder)
        with suppress(OSError):
            self.folder.rmdir()  # only if no part was finished
        os.close(self._lock)
