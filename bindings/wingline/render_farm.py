"""Draws a film's frames on Dask workers, which need share no file system with the caller."""

import hashlib
import tempfile
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wingline.cluster import capacity, connect
from wingline.errors import WinglineError
from wingline.filming import Look, Pixels

if TYPE_CHECKING:
    from distributed import Future

    from wingline import _render

FRAMES_A_TASK = 24  # a second of film, which shares one pair of cloud volumes

# A worker keeps its last renderer: making one costs as much as several frames.
_renderers: dict[tuple[bytes, str], "_render.Renderer"] = {}
_drawing = threading.Lock()


def _draw(track: bytes, look: Look, frames: Sequence[int]) -> list[Pixels]:
    key = hashlib.sha256(track).digest(), repr(look)
    with _drawing:
        if key not in _renderers:
            _renderers.clear()
            with tempfile.NamedTemporaryFile(prefix="wingline-", suffix=".h5") as copy:
                copy.write(track)
                copy.flush()
                _renderers[key] = look.renderer(Path(copy.name))
        return [_renderers[key].draw(frame) for frame in frames]


def draw_on_cluster(
    address: str, track: Path, look: Look, frames: Sequence[int]
) -> Iterator[Pixels]:
    """Yields the frames in order, with only a few tasks in hand at a time."""
    with connect(address) as client:
        from distributed import KilledWorker

        # A task's result, unlike scattered data, is made again if its worker dies.
        content = client.submit(bytes, track.read_bytes())
        waiting: deque[Future[list[Pixels]]] = deque()
        try:
            for first in range(0, len(frames), FRAMES_A_TASK):
                part = frames[first : first + FRAMES_A_TASK]
                waiting.append(client.submit(_draw, content, look, part))
                while len(waiting) > capacity(client):
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()
        except KilledWorker as error:
            raise WinglineError(f"{address}: workers keep dying on these frames") from error
