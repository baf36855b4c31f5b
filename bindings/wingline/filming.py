"""Tracks in, pictures out."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from wingline import _sim
from wingline.errors import WinglineError
from wingline.output import pending
from wingline.track import Track, TrackLike
from wingline.track import open as open_track

if TYPE_CHECKING:
    from wingline import _render

Pixels = NDArray[np.uint8]  # [row, column, RGBA]
Size = tuple[int, int]
Pins = Mapping[str, float | Sequence[float]]
Progress = Callable[[int, int], None]  # frames done, and frames in all

SHEET_COLUMNS = 3
MOST_SHOTS_ON_A_SHEET = 120


def _load_renderer() -> None:
    """Only rendering needs a graphics library, so it is loaded here and not at the top."""
    try:
        globals()["_render"] = import_module("wingline._render")
    except ImportError as error:
        raise WinglineError(f"cannot render: the renderer does not load: {error}") from error


@dataclass(frozen=True)
class Look:
    """All that a frame depends on, beside its track."""

    quality: str
    size: Size
    flash: float | None
    pins: dict[str, list[float]]

    @staticmethod
    def of(quality: str, size: Size | None, flash: float | None, pins: Pins | None) -> "Look":
        _load_renderer()
        lists = {name: np.ravel(value).tolist() for name, value in (pins or {}).items()}
        return Look(quality, size or _render.default_size(quality), flash, lists)

    def stage(self, track: Path) -> "_render.Stage":
        _load_renderer()
        return _render.Stage(track, self.flash, self.pins)

    def renderer(self, track: Path) -> "_render.Renderer":
        stage = self.stage(track)
        return _render.Renderer(stage, self.quality, self.size)


def write_png(pixels: Pixels, path: str | PathLike[str]) -> None:
    with pending(path) as temporary:
        Image.fromarray(pixels[..., :3]).save(temporary, "PNG", compress_level=1)


def frames_of(track: Track, start: float | None, end: float | None, shot: int | None) -> range:
    """The frames from `start` up to but not at `end`, or those of one shot."""
    if shot is not None:
        if start is not None or end is not None:
            raise WinglineError("give a shot, or a start and an end, but not both")
        if not 1 <= shot <= (count := len(track.shots.start)):
            raise WinglineError(
                f"{track.path}: there is no shot {shot}; they run from 1 to {count}"
            )
        first, stop = np.searchsorted(track.camera.shot, [shot, shot + 1]).tolist()
    else:
        times = (start or 0.0, track.duration if end is None else end)
        for time in times:
            track.frame_at(time)  # refuses a time outside the film
        first, stop = (math.ceil(time * track.fps - 1e-6) for time in times)
    if first >= stop:
        raise WinglineError(f"{track.path}: that stretch of the film holds no frame")
    return range(first, stop)


def still(
    track: TrackLike,
    at: float,
    *,
    quality: str = "standard",
    size: Size | None = None,
    flash: float | None = None,
    pins: Pins | None = None,
) -> Pixels:
    """The frame nearest to a time, as sRGB bytes shaped [row, column, RGB].

    `flash` forces the discharge's level, from 0 to 1. `pins` holds settings of the photograph,
    as in ``{"ev": 1.5}``.
    """
    track = open_track(track)
    frame = track.frame_at(at)
    return Look.of(quality, size, flash, pins).renderer(track.path).draw(frame)[..., :3]


def contact_sheet(
    track: TrackLike,
    *,
    quality: str = "standard",
    size: Size | None = None,
    flash: float | None = None,
    pins: Pins | None = None,
) -> Pixels:
    """The middle frame of every shot, numbered and named. `size` is that of one frame."""
    track = open_track(track)
    shots = track.shots
    if len(shots.start) > MOST_SHOTS_ON_A_SHEET:
        raise WinglineError(f"{track.path}: a sheet holds at most {MOST_SHOTS_ON_A_SHEET} shots")
    look = Look.of(quality, size or (640, 360), flash, pins)
    renderer = look.renderer(track.path)
    gap, caption = look.size[0] // 64, max(look.size[1] // 11, 12)
    width, height = look.size[0] + gap, look.size[1] + gap + caption
    columns = min(SHEET_COLUMNS, len(shots.start))
    rows = math.ceil(len(shots.start) / columns)
    sheet = Image.new("RGB", (columns * width + gap, rows * height + gap), (16, 17, 19))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(caption * 0.62)
    for index, name in enumerate(shots.name):
        middle = min(shots.start[index] + shots.seconds[index] / 2, track.duration)
        left, top = gap + index % columns * width, gap + index // columns * height
        sheet.paste(Image.fromarray(renderer.draw(track.frame_at(middle))[..., :3]), (left, top))
        line = top + look.size[1] + caption * 0.55
        pen.text((left, line), f"{index + 1}   {name}", (225, 226, 228), font, "lm")
        pen.text((left + look.size[0], line), f"{middle:.1f} s", (140, 143, 148), font, "rm")
    return np.asarray(sheet)


def render(
    track: TrackLike,
    output: str | PathLike[str],
    *,
    quality: str = "standard",
    size: Size | None = None,
    start: float | None = None,
    end: float | None = None,
    shot: int | None = None,
    flash: float | None = None,
    pins: Pins | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Writes a film with its sound to an .mp4 file, or numbered PNG frames into a folder.

    With `scheduler`, the address of a Dask scheduler, its workers draw the frames.
    """
    track, path = open_track(track), Path(output)
    to_folder = fspath(output).endswith("/") or path.is_dir()
    if not to_folder and path.suffix.lower() != ".mp4":
        raise WinglineError(f"{output}: a film goes to an .mp4 file, or to a folder ending in '/'")
    _sim.refuse_overwrite(track.path, path)
    frames, look = frames_of(track, start, end, shot), Look.of(quality, size, flash, pins)

    pictures: Iterator[Pixels]
    if scheduler:
        from wingline.render_farm import draw_on_cluster  # it imports this module

        look.stage(track.path)  # refuses bad input here, not on a worker
        pictures = draw_on_cluster(scheduler, track.path, look, frames)
    else:
        pictures = map(look.renderer(track.path).draw, frames)

    encoder = None
    if not to_folder:
        stage = look.stage(track.path)
        encoder = _render.Encoder(path, look.size, quality, stage, frames.start, len(frames))
    try:
        digits = max(5, len(str(track.frame_count)))
        for done, (frame, pixels) in enumerate(zip(frames, pictures, strict=True), 1):
            if encoder:
                encoder.write(pixels)
            else:
                write_png(pixels, path / f"frame-{frame:0{digits}}.png")
            if progress:
                progress(done, len(frames))
        if encoder:
            encoder.finish()
    finally:
        del encoder  # a traceback would keep ffmpeg and its temporary files alive
