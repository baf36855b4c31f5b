"""How tracks, reports, stills and clips show in Jupyter."""

import base64
import io
import os
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import PosixPath
from typing import Any
from urllib.parse import quote

import numpy as np

from wingline.track import Track

MOST_LISTED = 12  # bodies
LARGEST_EMBEDDED = 30_000_000  # bytes; a longer clip is linked


def html_table(
    title: str, lines: Iterable[str], header: Sequence[str], rows: Iterable[Sequence[str]]
) -> str:
    """All of it is plain text."""

    def row(tag: str, cells: Sequence[str]) -> str:
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
            + "</tr>"
        )

    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(title)}</b>'
        + "".join(f"<br>{escape(line)}" for line in lines)
        + f"<table>{row('th', header)}{''.join(row('td', cells) for cells in rows)}</table></div>"
    )


def track_html(track: Track) -> str:
    def ranges(name: str) -> list[str]:
        body = track[name]
        series = (
            (body.position[:, 1], 1),
            (body.speed, 1),
            (np.degrees(body.bank), 0),
            (body.load_factor, 2),
        )
        valid = getattr(body, "valid", slice(None))
        return [
            f"{shown.min():z.{digits}f} to {shown.max():z.{digits}f}"
            if len(shown := values[valid])
            else ""
            for values, digits in series
        ]

    count = len(track.names)
    lines = [
        f"{track.path.name}: {track.duration:g} s at {track.fps:g} fps, seed {track.seed}",
        *([f"From {track.start_time}"] if track.start_time else []),
        *track.notes,
        *([f"The first {MOST_LISTED} of {count} {track.kind}:"] if count > MOST_LISTED else []),
    ]
    header = (track.kind, "height (m)", "speed (m/s)", "bank (deg)", "load (g)")
    return html_table(
        track.title, lines, header, ([name, *ranges(name)] for name in track.names[:MOST_LISTED])
    )


class Still(np.ndarray[Any, np.dtype[np.uint8]]):
    """sRGB bytes, as [row, column, RGB]. What is computed from them is a plain array."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def _repr_png_(self) -> bytes | None:
        from PIL import Image

        if self.shape[2:] != (3,) or self.dtype != np.uint8 or not self.size:
            return None
        Image.fromarray(self).save(file := io.BytesIO(), "PNG")
        return file.getvalue()


class Clip(PosixPath):
    """The path of a film, or of its frames."""

    def _repr_html_(self) -> str | None:
        if self.suffix.lower() != ".mp4" or not self.is_file():
            return None
        source = "./" + quote(os.fsencode(os.path.relpath(self)))
        if self.stat().st_size <= LARGEST_EMBEDDED:
            source = "data:video/mp4;base64," + base64.b64encode(self.read_bytes()).decode()
        return f'<video controls style="max-width:100%" src="{source}"></video>'
