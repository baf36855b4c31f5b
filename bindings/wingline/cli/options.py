"""The options that commands share, and how their words are read."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wingline.errors import WinglineError


class Quality(StrEnum):
    DRAFT = "draft"
    STANDARD = "standard"
    HIGH = "high"


Source = Annotated[
    str, Argument(help="green-sky, swallows, locusts, a scenario, or an .igc, .gpx or .csv log.")
]
TrackPath = Annotated[Path, Argument(metavar="TRACK.h5")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, in SI units and radians.")]
QualityOption = Annotated[Quality, Option(case_sensitive=False)]
SizeOption = Annotated[
    str | None, Option(metavar="WxH", help="640x360, 1280x720 or 1920x1080, by quality.")
]
Start = Annotated[float | None, Option("--from", metavar="S", help="Start at this time.")]
End = Annotated[float | None, Option("--to", metavar="S", help="Stop before this time.")]
Changes = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a scenario's value.")
]
Readout = Annotated[bool, Option("--readout", help="Show speed, height, climb, bank and load.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]


def parse_pairs(option: str, words: list[str] | None) -> dict[str, str]:
    for word in words or []:
        if "=" not in word:
            raise WinglineError(f"{option} {word}: it must be KEY=VALUE")
    return {key.strip(): value for key, value in (word.split("=", 1) for word in words or [])}


def parse_size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (sides := re.fullmatch(r"(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})", text.strip())):
        raise WinglineError(f"--size {text}: it must be WIDTHxHEIGHT, such as 1280x720")
    return int(sides[1]), int(sides[2])


def parse_pins(words: list[str] | None) -> dict[str, list[float]]:
    pins = {}
    for name, value in parse_pairs("--pin", words).items():
        try:
            pins[name] = [float(part) for part in value.strip("[]").split(",")]
        except ValueError:
            raise WinglineError(f"--pin {name}: '{value}' is not a number or R,G,B") from None
    return pins
