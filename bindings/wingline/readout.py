"""Figures and words, drawn over a picture."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from wingline.track import Track

PANEL, BRIGHT, DIM = (12, 14, 18, 150), (245, 246, 248), (176, 183, 192)


@cache
def font(pixels: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(pixels, 8))


def figures(speed: float, height: float, climb: float, bank: float, load: float) -> list[tuple[str, str]]:
    """Labels and values, from SI units and radians."""
    side = "" if abs(bank) < math.radians(0.5) else " R" if bank > 0 else " L"
    return [
        ("SPEED", f"{3.6 * speed:.{int(speed < 5)}f} km/h"),
        ("HEIGHT", f"{height:.{int(abs(height) < 10)}f} m"),
        ("CLIMB", f"{round(climb, 1) + 0:+.1f} m/s"),
        ("BANK", f"{abs(math.degrees(bank)):.0f}\u00b0{side}"),
        ("LOAD", f"{load:.2f} g"),
    ]


def figures_at(track: Track, frame: int, body: int) -> list[tuple[str, str]]:
    """At one of the track's own frames."""

    def own(field: str) -> NDArray[np.float64]:
        return track.read_frames(f"/{track.kind}/{field}", frame, 1)[0, body]

    if track.kind == "aircraft" and not own("valid"):
        return [("SPEED", "no fix")]
    values = own("speed"), own("position")[1], own("velocity")[1], own("bank"), own("load_factor")
    return figures(*map(float, values))


def draw_figures(picture: Image.Image, shown: Sequence[tuple[str, str]], bottom: float) -> None:
    """A strip at the left of an RGB picture, down to the row `bottom`."""
    unit = picture.height / 72
    pen = ImageDraw.Draw(picture, "RGBA")
    left, top, pitch = 2.5 * unit, bottom - 6.6 * unit, 11.5 * unit
    pen.rounded_rectangle((left, top, left + pitch * len(shown) + unit, bottom), unit, PANEL)
    for index, (label, value) in enumerate(shown):
        x = left + 1.5 * unit + index * pitch
        pen.text((x, top + 2.3 * unit), label, DIM, font(1.35 * unit), "ls")
        pen.text((x, top + 5.2 * unit), value, BRIGHT, font(2.3 * unit), "ls")


def with_readout(pixels: NDArray[np.uint8], shown: Sequence[tuple[str, str]]) -> NDArray[np.uint8]:
    picture = Image.fromarray(pixels).convert("RGB")
    draw_figures(picture, shown, picture.height * (1 - 2.5 / 72))
    return np.asarray(picture.convert("RGBA"))
