"""Scenarios in, films out."""

import json
from collections.abc import Mapping
from importlib.resources import files
from os import PathLike
from pathlib import Path

from wingline import _sim

DATA = Path(str(files("wingline.data") / "limits.toml")).parent


def load(
    source: str | PathLike[str],
    *,
    seed: int | None = None,
    fps: float | None = None,
    overrides: Mapping[str, object] | None = None,
) -> _sim.Film:
    """Builds the film of a scenario file, or of a shipped name such as "green-sky".

    `overrides` replaces values by dotted key, as in ``{"aircraft.KILO.attitude": "lift"}``.
    A string is read as a TOML value if it is one, and as bare text if not.
    """
    changes = {**(overrides or {})}
    if seed is not None:
        changes["film.seed"] = seed
    if fps is not None:
        changes["film.fps"] = fps
    pairs = [(key, new if isinstance(new, str) else _toml(new)) for key, new in changes.items()]
    return _sim.load_film(source, DATA, pairs)


def _toml(value: object) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(new)}" for key, new in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    return str(value)
