"""Numbers and times, as people and spreadsheets write them in a table."""

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wingline.columns import DURATIONS, Column
from wingline.errors import WinglineError

Numbers = NDArray[np.float64]
DAY = 86400  # s
SPREADSHEET_EPOCH = 25569  # days from a spreadsheet's day 0 to 1970
EPOCH = pd.Timestamp(0, tz="UTC")
CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[AaPp][Mm]|Z)?"
SHORT_DATE = r"^(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)\b"


def _is_text(cells: "pd.Series[Any]") -> bool:
    return cells.dtype.kind in "OUST"


def _texts(cells: "pd.Series[Any]") -> "pd.Series[str]":
    return cells.fillna("").astype(str).str.strip()


class Cells:
    """Reads the cells of one table, which has one decimal mark and one order of dates."""

    def __init__(self, source: str, numeric: Sequence["pd.Series[Any]"], separator: str) -> None:
        self.source = source
        texts = [_texts(cells) for cells in numeric if _is_text(cells)]
        # A mark is decimal if it is not followed by exactly three digits, or could not be grouping.
        commas, points = (
            any(
                text.str.contains(
                    rf"^[-+]?(?:\d*{mark}(?:\d\d?|\d{{4,}})|(?:0|\d{{4,}}|[\d{other}]*{other}\d{{3}})"
                    rf"{mark}\d+)(?:[eE].*)?$"
                ).any()
                for text in texts
            )
            for mark, other in ((",", r"\."), (r"\.", ","))
        )
        points |= any(cells.dtype.kind == "f" and (cells % 1 > 0).any() for cells in numeric)
        self.decimal_comma = commas or (separator == ";" and not points)
        self._mixed = commas and points

    def refuse(self, column: Column, cause: str) -> NoReturn:
        raise WinglineError(f"{self.source}: column '{column.title}' {cause}")

    def numbers(self, cells: "pd.Series[Any]") -> Numbers:
        """NaN for what is no number."""
        if _is_text(cells):
            text = _texts(cells).str.replace("\u2212", "-")
            text = text.str.replace("[ \u00a0\u202f'\u2019\u00b0]", "", regex=True)
            if text.str.endswith((")", "-")).any():  # an accountant's minus
                text = text.str.replace(r"^\((.+)\)$|^(.+)-$", r"-\1\2", regex=True)
            if not self.decimal_comma:
                text = text.str.replace(r",(?=\d{3}\b)", "", regex=True)
            elif not self._mixed:
                text = text.str.replace(r"\.(?=\d{3}\b)(?=.*,)", "", regex=True)
            cells = pd.to_numeric(text.str.replace(",", "."), errors="coerce")
        return np.asarray(cells.astype(float), dtype=float)

    def times(
        self, column: Column, cells: "pd.Series[Any]", dates: "pd.Series[Any] | None", order: str
    ) -> tuple[Numbers, bool, bool]:
        """Seconds; whether they count from 1970; and whether they are known to be UTC."""
        if cells.dtype.kind == "m":
            return np.asarray(cells.dt.total_seconds()), False, True
        if cells.dtype.kind == "M":
            return self._since_epoch(pd.to_datetime(cells, utc=True)), True, bool(cells.dt.tz)
        numbers = self.numbers(cells.head(200))
        if np.isfinite(numbers).sum() > (_texts(cells.head(200)) != "").sum() / 2:
            return self._counted(column, self.numbers(cells))

        text = _texts(cells).str.replace(r"(:\d\d),(\d)", r"\1.\2", regex=True)
        clock = text.head(200).str.fullmatch(CLOCK).mean() > 0.5
        if clock and dates is None:
            if text.str.fullmatch(r"\d+:\d\d\.\d+").mean() > 0.5:
                text = "0:" + text  # a spreadsheet's minutes and seconds
            seconds = self._instants(column, "1970-01-01 " + text, order)
            known = np.isfinite(seconds)
            seconds[known] = np.unwrap(seconds[known], period=DAY)
            return seconds, False, True
        if clock and dates is not None:
            text = _texts(dates).str.replace(r"[ T]0?0:00(:00)?$", "", regex=True) + " " + text
        zoned = text.head(200).str.contains(r":\d\d(?:\.\d+)?\s*(?:Z|UTC|GMT|[-+]\d\d:?\d{0,2})$")
        utc = bool(zoned.any()) or "utc" in column.title.lower()
        return self._instants(column, text, order), True, utc

    @staticmethod
    def _since_epoch(instants: "pd.Series[Any]") -> Numbers:
        return np.array((instants - EPOCH).dt.total_seconds(), dtype=float)

    def _counted(self, column: Column, numbers: Numbers) -> tuple[Numbers, bool, bool]:
        usual = np.nanmedian(numbers)
        if column.unit not in (*DURATIONS, "", "utc"):
            self.refuse(column, f"is in '{column.unit}'; times are in {', '.join(DURATIONS)}")
        if (
            column.unit not in DURATIONS
            and 2e4 < usual < 8e4
            and ("date" in column.title.lower() or 0 < np.nanmedian(np.diff(numbers)) < 1e-3)
        ):
            # A spreadsheet's days: as seconds, these would be thousands of fixes in each.
            return np.round((numbers - SPREADSHEET_EPOCH) * DAY, 3), True, False
        if column.unit not in DURATIONS and usual > 1e11:
            self.refuse(column, "is too large to be seconds; give its unit, as in 'time (ms)'")
        scale = DURATIONS.get(column.unit, 1)
        return numbers * scale, bool(usual * scale > 3e8), True

    def _instants(self, column: Column, text: "pd.Series[str]", order: str) -> Numbers:
        if text.head(200).str.contains(SHORT_DATE.replace("(", "(?:").replace(r"\2", ".")).any():
            text = self._year_first(column, text, order)
        text = text.str.replace(r"^(\d{4})[./](\d+)[./]", r"\1-\2-", regex=True)
        instants = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
        if instants.isna().mean() > 0.5:
            instants = pd.to_datetime(text, format="mixed", utc=True, errors="coerce")
        if instants.isna().all():
            self.refuse(column, f"holds no time that can be read; its first is '{text.iloc[0]}'")
        if instants.duplicated().any() and not text.str.contains(r":\d\d:\d\d").any():
            self.refuse(column, "has lost its seconds, as a spreadsheet's dates do when saved")
        return self._since_epoch(instants)

    def _year_first(self, column: Column, text: "pd.Series[str]", order: str) -> "pd.Series[str]":
        parts = text.str.extract(SHORT_DATE + "(.*)")
        first, second, year = (pd.to_numeric(parts[i]) for i in (0, 2, 3))
        if not order and (first.max() > 12 or (parts[1] == ".").any()):
            order = "dmy"
        if not order and (second.max() > 12 or (first == second)[first.notna()].all()):
            order = "mdy"
        if not order:
            self.refuse(
                column,
                f"has dates such as '{text[first.notna()].iloc[0]}', which may be day or month "
                "first; say which with --set log.date_order=dmy or mdy",
            )
        day, month = (parts[0], parts[2]) if order == "dmy" else (parts[2], parts[0])
        century = np.where(year > 99, "", np.where(year < 80, "20", "19"))
        written = century + parts[3] + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + parts[4]
        return written.fillna("")
