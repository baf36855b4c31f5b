"""Tables of fixes in, logs out."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from wingline import _sim
from wingline.cells import EPOCH, Cells, Numbers
from wingline.columns import (
    ANGLES,
    DURATIONS,
    LENGTHS,
    SPEEDS,
    Column,
    find_columns,
    place_roles,
    unit_in,
)
from wingline.errors import WinglineError

LARGEST_TABLE = 1 << 30  # bytes
HEADER_WITHIN = 200  # lines
SEPARATORS = ",;\t| "
NEEDED = "time, and latitude, longitude and altitude, or east, north and up, or x, y and z"
# World x, y and z from a right-handed table's, by its up axis.
AXES = {
    "z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    "y": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "-z": [[0, 1, 0], [0, 0, -1], [-1, 0, 0]],
    "-y": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
}


@dataclass(frozen=True)
class Options:
    """What a table may leave unsaid. Each is a key of [log]."""

    up: str = ""
    unit: str = ""
    date_order: str = ""
    time_zone: str = ""

    def __post_init__(self) -> None:
        for key, known in (("up", AXES), ("unit", LENGTHS), ("date_order", ("dmy", "mdy"))):
            if getattr(self, key) not in ("", *known):
                raise WinglineError(f"--set log.{key}: it must be one of: {', '.join(known)}")


def _split(line: str, separator: str) -> list[str]:
    return next(
        csv.reader([line[:100_000].strip(" \r\n\0")], delimiter=separator, skipinitialspace=True),
        [],
    )


def _find_header(source: str, lines: list[str]) -> tuple[int, str]:
    for number, line in enumerate(lines):
        for separator in SEPARATORS:
            columns = find_columns(_split(line.lstrip("# "), separator))
            if "time" in columns and place_roles(columns):
                return number, separator
    raise WinglineError(
        f"{source}: none of its first {HEADER_WITHIN} lines names the columns {NEEDED}"
    )


def _is_units(cells: list[str]) -> bool:
    return sum(unit_in(cell) in LENGTHS | ANGLES | DURATIONS for cell in cells) >= 2


def read_table(path: Path, options: Options) -> _sim.Log:
    """Any text table, with its header wherever it is."""
    source = str(path)
    try:
        if path.stat().st_size > LARGEST_TABLE:
            raise WinglineError(f"{source}: too large; it may have {LARGEST_TABLE >> 20} MiB")
        text = path.read_text(encoding="utf-8-sig", errors="replace").rstrip("\0\x1a")
        text = unicodedata.normalize("NFKC", text)
    except OSError as error:
        raise WinglineError(f"{source}: cannot read: {error.strerror}") from error
    lines = list(islice(io.StringIO(text), HEADER_WITHIN))
    header, separator = _find_header(source, lines)
    titles = _split(lines[header].lstrip("# "), separator)
    above, below = (
        _split("".join(lines[max(i, 0) : i + 1]), separator) for i in (header - 1, header + 1)
    )
    columns = find_columns(titles, below if _is_units(below) else above if _is_units(above) else [])

    # A last line that lacks its ending and some of its cells may end in half a number.
    rows, _, last = text[sum(map(len, lines[: header + 1 + _is_units(below)])) :].rpartition("\n")
    cut = bool(last.strip()) and len(_split(last, separator)) < len(titles)
    # The blank first row keeps pandas from taking the table's width from a short one.
    rows = "\n".join([separator.join(['""'] * len(titles)), rows, "" if cut else last])
    try:
        table = pd.read_csv(
            io.StringIO(rows),
            sep=separator,
            header=None,
            usecols=sorted({column.index for column in columns.values()}),
            dtype={columns["body"].index: str} if "body" in columns else None,
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        raise WinglineError(f"{source}: not a table: {str(error).strip()}") from error
    notes = ["its last line is cut short, and is dropped"] if cut else []
    return _Table(source, table, columns, options, separator, notes).log()


def log_of_arrays(arrays: "Mapping[str, Any] | pd.DataFrame", options: Options) -> _sim.Log:
    try:
        table = pd.DataFrame(arrays)
    except ValueError as error:
        raise WinglineError(f"arrays: {error}") from error
    if table.index.name and table.index.name not in table:
        table = table.reset_index()
    columns = find_columns(list(table.columns))
    if "time" not in columns or not place_roles(columns):
        raise WinglineError(f"arrays: they must be named {NEEDED}")
    table = table.set_axis(range(table.shape[1]), axis=1).reset_index(drop=True)
    return _Table("arrays", table, columns, options, ",", []).log()


class _Table:
    def __init__(
        self,
        source: str,
        table: pd.DataFrame,
        columns: dict[str, Column],
        options: Options,
        separator: str,
        notes: list[str],
    ) -> None:
        self.source, self.columns, self.options, self.notes = source, columns, options, notes
        self.roles = place_roles(columns)
        self.geodetic = self.roles[0] == "latitude"
        self.table = table.dropna(
            how="all", subset=[columns[role].index for role in ("time", *self.roles)]
        )
        if self.table.empty:
            raise WinglineError(f"{source}: it has a header and no rows")
        numeric = [self[role] for role in ("time", *self.roles)]
        self.cells = Cells(source, numeric, separator)

    def __getitem__(self, role: str) -> "pd.Series[Any]":
        return self.table[self.columns[role].index]

    def _in_units(self, role: str, units: Mapping[str, float], otherwise: str) -> Numbers:
        column = self.columns[role]
        if (unit := column.unit or otherwise) not in units:
            self.cells.refuse(column, f"is in '{unit}'; it must be in one of: {', '.join(units)}")
        return self.cells.numbers(self[role]) * units[unit]

    def _length(self, role: str) -> Numbers:
        column = self.columns[role]
        if role == "altitude" and not (column.unit or self.options.unit):
            self.notes.append(f"'{column.title}' is read as metres; for feet, --set log.unit=ft")
        return self._in_units(role, LENGTHS, self.options.unit or "m")

    def _degrees(self, role: str) -> Numbers:
        cells = self[role]
        if self.columns[role].unit == "rad":
            return np.degrees(self.cells.numbers(cells))
        if cells.dtype.kind in "fiu":
            return self.cells.numbers(cells)
        sign = np.where(cells.astype(str).str.contains("[SWsw]"), -1, 1)
        return sign * self.cells.numbers(cells.astype(str).str.strip("NSEWnsew "))

    def _places(self) -> Numbers:
        if self.geodetic:
            return np.column_stack(
                [*map(self._degrees, self.roles[:2]), self._length(self.roles[2])]
            )
        up = "z"
        if self.roles[0] == "x":
            up = self.options.up if self.roles[2] == "z" else up
            unitless = not (
                self.options.unit or all(self.columns[role].unit for role in self.roles)
            )
            asked = [] if up else ["which axis is up with --set log.up=z (or y, -z, -y)"]
            asked += ["their unit with --set log.unit=m (or ft, cm, mm, km)"] if unitless else []
            if asked:
                raise WinglineError(
                    f"{self.source}: x, y and z are ambiguous; say {', and '.join(asked)}"
                )
        places = np.column_stack([self._length(role) for role in self.roles])
        places[:, 2] *= -1 if self.roles[2] == "down" else 1
        return places @ np.transpose(AXES[up])

    def _times(self) -> tuple[Numbers, bool]:
        dates = self["date"] if "date" in self.columns else None
        times, dated, utc = self.cells.times(
            self.columns["time"], self["time"], dates, self.options.date_order
        )
        if utc or not dated:
            return times, dated
        if "offset" in self.columns:
            offsets = self["offset"].astype(str)
            return times - offsets.map({each: _offset(each) for each in offsets.unique()}).to_numpy(
                float
            ), True
        if not (zone := self.options.time_zone):
            self.notes.append("its times name no zone and are read as UTC; see log.time_zone")
            return times, True
        if np.isfinite(offset := _offset(zone)):
            return times - offset, True
        try:
            local = pd.to_datetime(times, unit="s").tz_localize(ZoneInfo(zone), ambiguous="infer")
        except (ZoneInfoNotFoundError, ValueError) as error:
            raise WinglineError(f"--set log.time_zone: {error}") from error
        return np.round(np.asarray((local - EPOCH).total_seconds()), 6), True

    def _measured(self) -> dict[str, Numbers]:
        """Only what has a unit, since nothing else could be compared."""

        def given(role: str, units: Mapping[str, float]) -> bool:
            return role in self.columns and self.columns[role].unit in units

        found = {
            role: self._in_units(role, units, "")
            for role, units in (("bank", ANGLES), ("airspeed", SPEEDS))
            if given(role, units)
        }
        for role, level in (("load_factor", 0), ("excess_load", 1)):
            if role in self.columns:
                found["load_factor"] = self.cells.numbers(self[role]) + level
        if given("wind_speed", SPEEDS) and given("wind_from", ANGLES):
            speed, bearing = (
                self._in_units("wind_speed", SPEEDS, ""),
                self._in_units("wind_from", ANGLES, ""),
            )
            found |= {"wind_east": -speed * np.sin(bearing), "wind_north": -speed * np.cos(bearing)}
        return found

    def _bodies(self) -> dict[str, Any]:
        """The rows of each, by name."""
        if "body" in self.columns:
            names = self["body"].ffill().fillna("Flight").astype(str).str.strip()
            # A column that differs at every row only numbers them.
            if names.nunique() < len(names):
                names = names.str.replace(r"^'(?=['=+\-@])", "", regex=True)
                rows = names.reset_index(drop=True).groupby(names.to_numpy(), sort=False).indices
                return {name: rows[name] for name in names.unique()}
        return {"Flight": np.arange(len(self.table))}

    def log(self) -> _sim.Log:
        places, (times, dated), measured = self._places(), self._times(), self._measured()
        usable = ~np.logical_and.reduce([self[role].isna() for role in self.roles[:2]])
        usable &= self[self.roles[2]].notna().to_numpy()
        for role, words in (("valid", "0|0.0|false|no|v"), ("fix", "nosoln")):
            if role in self.columns:
                usable &= (
                    ~self[role]
                    .astype(str)
                    .str.strip()
                    .str.lower()
                    .isin(words.split("|"))
                    .to_numpy()
                )
        log = _sim.Log(self.source, self.geodetic, dated, int((~usable).sum()), self.notes)
        for name, every in self._bodies().items():
            rows = every[usable[every]]
            log.add(
                name, times[rows], places[rows], {key: each[rows] for key, each in measured.items()}
            )
        return log


def _offset(written: str) -> float:
    """The seconds of "+02:00"; NaN if it is not like that."""
    parts = re.fullmatch(r"(?:UTC)?([-+]?)(\d{1,2})(?::?(\d\d))?(?::00)?", written.strip())
    if not parts:
        return np.nan
    return (3600 * int(parts[2]) + 60 * int(parts[3] or 0)) * (-1 if parts[1] == "-" else 1)
