"""Scenarios and logs in, films out."""

from collections.abc import Mapping
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from wingline import _sim
from wingline.toml_text import toml_value

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from pandas import DataFrame

DATA = Path(str(files("wingline.data") / "limits.toml")).parent
TABLE_ENDINGS = (".csv", ".tsv", ".txt")
TABLE_KEYS = ("log.up", "log.unit", "log.date_order", "log.time_zone")


def load(
    source: "str | PathLike[str] | Mapping[str, ArrayLike] | DataFrame",
    *,
    seed: int | None = None,
    fps: float | None = None,
    overrides: Mapping[str, object] | None = None,
) -> _sim.Film:
    """Builds the film of a scenario file, a shipped name such as "green-sky", or a log.

    A log is an .igc, .gpx or .csv file, or arrays by the names that a table's columns would have.

    `overrides` replaces values by dotted key, as in ``{"aircraft.KILO.attitude": "lift"}``.
    A string is read as a TOML value if it is one, and as bare text if not.
    """
    changes = {**(overrides or {})}
    if seed is not None:
        changes["film.seed"] = seed
    if fps is not None:
        changes["film.fps"] = fps
    if isinstance(source, str | PathLike) and Path(source).suffix.lower() not in TABLE_ENDINGS:
        return _sim.load_film(source, DATA, _pairs(changes))

    from wingline import tables  # pandas is slow to import

    options = tables.Options(
        **{key.removeprefix("log."): str(changes.pop(key, "")).strip("\"'") for key in TABLE_KEYS}
    )
    if isinstance(source, str | PathLike):
        log = tables.read_table(Path(source), options)
    else:
        log = tables.log_of_arrays(source, options)
    return _sim.load_log(log, DATA, _pairs(changes))


def _pairs(changes: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(key, new if isinstance(new, str) else toml_value(new)) for key, new in changes.items()]
