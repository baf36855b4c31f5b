"""Tracks in, pictures out."""

import math
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, islice
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from wingline import _sim
from wingline.errors import WinglineError
from wingline.frame_folder import FrameFolder
from wingline.highlights import highlights as best_shots
from wingline.highlights import subjects
from wingline.notebook import Clip, Still
from wingline.parts import Parts, film_key
from wingline.readout import figures_at, with_readout
from wingline.track import Track, TrackLike
from wingline.track import open as open_track

if TYPE_CHECKING:
    from wingline import _render

Pixels = NDArray[np.uint8]  # [row, column, RGBA]
Size = tuple[int, int]
Pins = Mapping[str, float | Sequence[float]]
Device = int | str | None  # a number from 1 in the order of `devices()`, or a part of a name
Progress = Callable[[int, int], None]  # frames done, and frames in all

LEAST_PNG_BYTES = 0.5  # a pixel
LEAST_FILM_BYTES = 0.002  # a pixel, in its part and again in the whole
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
    device: str

    @staticmethod
    def of(
        quality: str,
        size: Size | None,
        flash: float | None,
        pins: Pins | None,
        device: Device = None,
    ) -> "Look":
        _load_renderer()
        lists = {name: np.ravel(value).tolist() for name, value in (pins or {}).items()}
        return Look(
            quality,
            _render.picture_size(quality, size),
            flash,
            lists,
            "" if device is None else str(device),
        )

    def stage(self, track: Path) -> "_render.Stage":
        _load_renderer()
        return _render.Stage(track, self.flash, self.pins)

    def renderer(self, track: Path) -> "_render.Renderer":
        stage = self.stage(track)
        return _render.Renderer(stage, self.quality, self.size, self.device)

    def key(self, track: Path, readout: bool) -> str:
        """The same for all the frames of one film, and for no others."""
        return film_key(track, f"{self} {readout}")


def devices() -> list[str]:
    """The names of the graphics devices that can draw. The first is the default."""
    _load_renderer()
    return _render.device_names()


def device_name(device: Device = None) -> str:
    """Of the device that would draw."""
    _load_renderer()
    return _render.device_name("" if device is None else str(device))


def frames_of(track: Track, start: float | None, end: float | None, shot: int | None) -> range:
    """The film's frames from `start` up to but not at `end`, or those of one shot."""
    if shot is not None:
        if start is not None or end is not None:
            raise WinglineError("give a shot, or a start and an end, but not both")
        if not 1 <= shot <= (count := len(track.shots.start)):
            raise WinglineError(
                f"{track.path}: there is no shot {shot}; they run from 1 to {count}"
            )
        own = np.searchsorted(track.camera.shot, [shot, shot + 1])
        first, stop = (own * track.subframes).tolist()
    else:
        times = (track.start if start is None else start, track.end if end is None else end)
        for time in times:
            track.frame_at(time)  # refuses a time outside the film
        first, stop = (
            math.ceil((time - track.start) * track.fps * track.subframes - 1e-6) for time in times
        )
    if first >= stop:
        raise WinglineError(f"{track.path}: that stretch of the film holds no frame")
    return range(first, stop)


def film_frame(track: Track, time: float) -> int:
    """The frame of the film that is nearest to a time."""
    track.frame_at(time)  # refuses a time outside the film
    nearest = math.floor((time - track.start) * track.fps * track.subframes + 0.5)
    return min(nearest, track.frame_count * track.subframes - 1)


def _captioner(track: Track, readout: bool) -> Callable[[int, Pixels], Pixels]:
    if not readout:
        return lambda _, pixels: pixels
    subject = subjects(track)

    def caption(frame: int, pixels: Pixels) -> Pixels:
        own = frame // track.subframes
        return with_readout(pixels, figures_at(track, own, subject[own]))

    return caption


def still(
    track: TrackLike,
    at: float,
    *,
    quality: str = "standard",
    size: Size | None = None,
    flash: float | None = None,
    pins: Pins | None = None,
    readout: bool = False,
    device: Device = None,
) -> Still:
    """The frame nearest to a time, as sRGB bytes shaped [row, column, RGB].

    `flash` forces the discharge's level, from 0 to 1. `pins` holds settings of the photograph,
    as in ``{"ev": 1.5}``.
    """
    track = open_track(track)
    frame = film_frame(track, at)
    pixels = Look.of(quality, size, flash, pins, device).renderer(track.path).draw(frame)
    return _captioner(track, readout)(frame, pixels)[..., :3].view(Still)


def contact_sheet(
    track: TrackLike,
    *,
    quality: str = "standard",
    size: Size | None = None,
    flash: float | None = None,
    pins: Pins | None = None,
    readout: bool = False,
    device: Device = None,
) -> Still:
    """The middle frame of every shot, or of the highlights among very many. `size` is a frame's."""
    track = open_track(track)
    shots = track.shots
    shown = list(range(len(shots.start)))
    if len(shown) > MOST_SHOTS_ON_A_SHEET:
        shown = best_shots(track)[:MOST_SHOTS_ON_A_SHEET]
    look = Look.of(quality, size or (640, 360), flash, pins, device)
    renderer, with_figures = look.renderer(track.path), _captioner(track, readout)
    gap, caption = look.size[0] // 64, max(look.size[1] // 11, 12)
    width, height = look.size[0] + gap, look.size[1] + gap + caption
    columns = min(SHEET_COLUMNS, len(shown))
    rows = math.ceil(len(shown) / columns)
    sheet = Image.new("RGB", (columns * width + gap, rows * height + gap), (16, 17, 19))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(caption * 0.62)
    for place, index in enumerate(shown):
        name = shots.name[index]
        middle = min(shots.start[index] + shots.seconds[index] / 2, track.end)
        left, top = gap + place % columns * width, gap + place // columns * height
        frame = film_frame(track, middle)
        sheet.paste(
            Image.fromarray(with_figures(frame, renderer.draw(frame))[..., :3]), (left, top)
        )
        line = top + look.size[1] + caption * 0.55
        pen.text((left, line), f"{index + 1}   {name}", (225, 226, 228), font, "lm")
        pen.text((left + look.size[0], line), f"{middle:.1f} s", (140, 143, 148), font, "rm")
    return np.asarray(sheet).view(Still)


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
    highlights: bool = False,
    readout: bool = False,
    device: Device = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Clip:
    """Writes a film with its sound to an .mp4 file, or numbered PNG frames into a folder.

    With `scheduler`, the address of a Dask scheduler, its workers draw the frames. A film that
    was stopped carries on from its finished parts when it is asked for again. `force` replaces a
    file that Wingline did not write.
    """
    track, path = open_track(track), Path(output)
    to_folder = fspath(output).endswith("/") or path.is_dir()
    if not to_folder and path.suffix.lower() != ".mp4":
        raise WinglineError(f"{output}: a film goes to an .mp4 file, or to a folder ending in '/'")
    _sim.refuse_overwrite(track.path, path)
    if highlights and (start, end, shot) != (None, None, None):
        raise WinglineError("highlights choose their own shots, so give no shot, start or end")
    runs = [frames_of(track, start, end, shot)]
    if highlights:
        runs = [frames_of(track, None, None, index + 1) for index in best_shots(track)]
    look, caption = Look.of(quality, size, flash, pins, device), _captioner(track, readout)
    stage = look.stage(track.path)  # refuses bad input here, and not on a worker
    total, key = sum(map(len, runs)), look.key(track.path, readout)

    def pictures(wanted: Sequence[range]) -> Generator[Pixels, None, None]:
        frames = [frame for run in wanted for frame in run]
        drawn: Iterator[Pixels]
        if scheduler:
            from wingline.render_farm import draw_on_cluster  # it imports this module

            drawn = draw_on_cluster(scheduler, key, track.path, look, frames)
        else:
            drawn = map(look.renderer(track.path).draw, frames)
        for done, (frame, pixels) in enumerate(zip(frames, drawn, strict=True), 1):
            if progress:
                progress(total - len(frames) + done, total)
            yield caption(frame, pixels)

    if to_folder:
        _sim.require_room(path, total * math.prod(look.size) * LEAST_PNG_BYTES)
        digits = max(5, len(str(track.frame_count * track.subframes)))
        folder = FrameFolder(path, key, chain(*runs), digits, force)
        for frame, pixels in zip(chain(*runs), pictures(runs), strict=True):
            folder.write(frame, pixels)
        folder.finish()
        return Clip(path)

    _sim.require_replaceable(path, force)
    with Parts(path, key, runs) as parts:
        missing = parts.missing()
        _sim.require_room(
            path, (total + sum(map(len, missing))) * math.prod(look.size) * LEAST_FILM_BYTES
        )
        with closing(pictures(missing)) as stream:
            for run in missing:
                encoder = None
                try:
                    for pixels in islice(stream, len(run)):
                        encoder = encoder or _render.Encoder(
                            parts.path_of(run),
                            path,
                            look.size,
                            quality,
                            track.fps * track.subframes,
                        )
                        encoder.write(pixels)
                    if encoder:
                        encoder.finish()
                finally:
                    del encoder  # a traceback would keep ffmpeg and its temporary files alive
        listed = [(parts.path_of(run).name, run.start, len(run)) for run in parts.runs]
        _render.join_parts(path, parts.folder, listed, stage, force)
    return Clip(path)
