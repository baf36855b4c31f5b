"""What a table's logger measured beside its position."""

from collections.abc import Mapping

import numpy as np

from wingline.readers.fixes import Numbers, wind_velocity
from wingline.readers.table.sheet import Sheet
from wingline.readers.table.units import ANGLES, SPEEDS

LOADS = {"": 1.0, "1": 1.0, "g": 1.0}
UNITS: dict[str, Mapping[str, float]] = {
    **dict.fromkeys(("bank", "pitch", "tilt", "heading", "magnetic_heading"), ANGLES),
    **dict.fromkeys(("variation", "wind_from"), ANGLES),
    **dict.fromkeys(("airspeed", "wind_speed"), SPEEDS),
    **dict.fromkeys(("load_factor", "normal_acceleration"), LOADS),
}


def _in_si(sheet: Sheet) -> dict[str, Numbers]:
    """By role. A column with no unit is left out, since its numbers could mean anything."""
    found = {}
    for role, units in UNITS.items():
        if role not in sheet.layout:
            continue
        column = sheet.layout[role]
        if column.unit in units:
            found[role] = sheet.numbers(column) * units[column.unit]
        elif role in sheet.options.columns:
            example = f"log.columns.{role}='{column.title} ({next(filter(None, units))})'"
            sheet.refuse(
                column, f"needs one of the units {', '.join(units)}, as in --set {example}"
            )
    # Loggers fill the column of a sensor that they lack with zeros.
    return {
        role: values
        for role, values in found.items()
        if np.nan_to_num(values).any() or role == "variation" or not sheet.layout.dialect
    }


def read_instruments(sheet: Sheet) -> dict[str, Numbers]:
    """By the kernel's name for the instrument, a value or NaN for each row."""
    read = _in_si(sheet)
    if "tilt" in read:
        read.setdefault("pitch", read["tilt"])
    if "magnetic_heading" in read and "variation" in read:
        read.setdefault("heading", read["magnetic_heading"] + read["variation"])
    if "heading" in read:
        read["heading"] %= 2 * np.pi
    if np.isfinite(normal := read.get("normal_acceleration", np.array([]))).any():
        # Most of any flight is near 1 g, which one instrument writes as 1 and another as 0.
        read.setdefault("load_factor", normal + (np.nanmedian(normal) < 0.5))
    found: dict[str, Numbers] = {
        name: read[name]
        for name in ("bank", "pitch", "heading", "load_factor", "airspeed")
        if name in read
    }
    if "wind_speed" in read and "wind_from" in read:
        found |= wind_velocity(read["wind_speed"], read["wind_from"])
    return found
