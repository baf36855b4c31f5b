from collections.abc import Mapping, Sequence
from os import PathLike

import numpy as np
from numpy.typing import NDArray

def default_size(quality: str) -> tuple[int, int]: ...

class Stage:
    def __init__(
        self, track: str | PathLike[str], flash: float | None, pins: Mapping[str, Sequence[float]]
    ) -> None: ...

class Renderer:
    def __init__(self, stage: Stage, quality: str, size: tuple[int, int]) -> None: ...
    @property
    def driver(self) -> str: ...
    def draw(self, frame: int) -> NDArray[np.uint8]: ...

class Encoder:
    def __init__(
        self,
        path: str | PathLike[str],
        size: tuple[int, int],
        quality: str,
        stage: Stage,
        first: int,
        count: int,
    ) -> None: ...
    def write(self, pixels: NDArray[np.uint8]) -> None: ...
    def finish(self) -> None: ...
