"""What validation returns. Findings are data, and all text is made from them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from typing import Any, Literal

from wingline.track import Track
from wingline.validation.cures import Edit, name_keys

Status = Literal["pass", "fail", "waived", "skipped"]
Verdict = Literal["passed", "failed", "incomplete"]
Bound = Literal["maximum", "minimum"]
MOST_BODIES_LISTED = 8


def _as_json(value: Any) -> Any:
    """JSON has no NaN or infinity, so those become null."""
    if isinstance(value, tuple):
        return list(map(_as_json, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value.as_json() if hasattr(value, "as_json") else value


def _fields_as_json(record: Any) -> dict[str, object]:
    return {each.name: _as_json(getattr(record, each.name)) for each in fields(record)}


def _figures(quantity: str, worst: float, unit: str, bound: Bound, limit: float) -> str:
    """With as many digits as it takes to tell the value from its limit."""
    if abs(worst) < 1e-3 * abs(limit):
        worst = 0
    digits = next((n for n in range(3, 7) if f"{worst:.{n}g}" != f"{limit:.{n}g}"), 3)
    value, edge = (
        f"{each:.0f}" if 1e3 <= abs(each) < 1e9 else f"{each:z.{digits}g}"
        for each in (worst, limit)
    )
    return f"{quantity} {value} {unit}, {bound} {edge}"


def _when(start: float, end: float) -> str:
    return f"{start:.2f} s" if start == end else f"{start:.2f} to {end:.2f} s"


@dataclass(frozen=True)
class Stretch:
    """An unbroken run of frames that are past a limit, and its worst moment."""

    start: float  # s
    end: float
    time: float  # of the worst moment
    quantity: str
    worst: float
    limit: float
    unit: str
    bound: Bound
    problem: str  # what is wrong there
    keys: tuple[int, int] | None = None  # the first and the last around it, counted from 1

    def as_json(self) -> dict[str, object]:
        return _fields_as_json(self)

    @property
    def figures(self) -> str:
        return _figures(self.quantity, self.worst, self.unit, self.bound, self.limit)

    @property
    def where(self) -> str:
        """Such as "2.10 to 3.50 s, keys 3 to 5"."""
        return _when(self.start, self.end) + (f", {name_keys(*self.keys)}" if self.keys else "")

    def __str__(self) -> str:
        return f"{self.where}: {self.figures}"


@dataclass(frozen=True)
class Assumption:
    """A value of the scenario that nothing vouches for, and without which a check would fail."""

    key: str
    value: float
    unit: str

    def as_json(self) -> dict[str, object]:
        return _fields_as_json(self)

    def __str__(self) -> str:
        return f"{self.key} = {self.value:g} {self.unit}"


@dataclass(frozen=True)
class Check:
    """One check's verdict on one body, or on the whole track if `body` is None."""

    name: str
    body: str | None
    status: Status
    worst: float | None = None  # the value nearest to its limit, or furthest past it
    limit: float | None = None  # at that time
    unit: str = ""
    time: float | None = None  # s
    source: str = ""  # of the limit
    quantity: str = ""  # what `worst` measures
    bound: Bound | None = None  # which kind of limit it is
    margin: float | None = None  # room left, as a share of the limit's scale; negative past it
    judged: float = 1.0  # the share of the frames to which it applies
    stretches: tuple[Stretch, ...] = ()  # all that are past the limit, in order of time
    reason: str = ""  # what is wrong, why it is waived, or why it could not be judged
    cure: tuple[Edit, ...] = ()  # edits of the scenario that, made together, were seen to pass it
    assumes: tuple[Assumption, ...] = ()

    def as_json(self) -> dict[str, object]:
        return _fields_as_json(self) | {"span": _as_json(self.span), "message": self.message}

    @property
    def span(self) -> tuple[float, float] | None:
        """The start and the end of the worst stretch, in seconds."""
        worst = next((each for each in self.stretches if each.time == self.time), None)
        return (worst.start, worst.end) if worst else None

    @property
    def advice(self) -> str:
        """The cure, in words."""
        return f"To cure it, {', and '.join(map(str, self.cure))}." if self.cure else ""

    @property
    def message(self) -> str:
        return " ".join(filter(None, (self.reason, self.advice)))

    @property
    def figures(self) -> str:
        """Such as "airspeed 17.2 m/s, minimum 21.9"."""
        if self.worst is None or self.limit is None or self.bound is None:
            return ""
        return _figures(self.quantity, self.worst, self.unit, self.bound, self.limit)

    @property
    def when(self) -> str:
        return "" if self.time is None else _when(*self.span or (self.time, self.time))

    @property
    def share(self) -> str:
        """Such as "97%". It is rounded down, so that 100% means every frame."""
        return f"{math.floor(100 * self.judged + 1e-9)}%"

    def __str__(self) -> str:
        subject = f"{self.status}: {self.name}" + (f" of {self.body}" if self.body else "")
        return "; ".join(filter(None, (subject, self.when, self.figures, self.message)))


def _gravity(check: Check) -> float:
    """Among checks of one status, the worst has the least of this."""
    return check.judged if check.status == "skipped" else check.margin or 0


def verdict_of(checks: Iterable[Check]) -> Verdict:
    statuses = {check.status for check in checks}
    return "failed" if "fail" in statuses else "incomplete" if "skipped" in statuses else "passed"


@dataclass(frozen=True)
class Report:
    """`checks` holds only those that apply to the track."""

    track: Track = field(compare=False)
    checks: tuple[Check, ...]

    @property
    def verdict(self) -> Verdict:
        """Incomplete if no check failed, but one could not be judged."""
        return verdict_of(self.checks)

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"

    def with_status(self, status: Status) -> list[Check]:
        return [check for check in self.checks if check.status == status]

    @property
    def assumes(self) -> tuple[Assumption, ...]:
        return tuple(dict.fromkeys(each for check in self.checks for each in check.assumes))

    @property
    def notes(self) -> list[str]:
        """What a reader of the verdict should know."""
        notes = []
        if self.assumes and self.verdict != "failed":
            given = " and ".join(map(str, self.assumes))
            notes.append(f"This depends on {given}. In still air, the flight would fail.")
        if not self.track.reproducible:
            notes.append(
                f"Determinism is not comparable: release {self.track.models_release} of the models "
                "made this track, and this Wingline has another."
            )
        return notes

    @property
    def digest(self) -> list[Check]:
        """The checks to show. Of many bodies: every failure, and the worst of each other status."""
        if len(self.track.names) <= MOST_BODIES_LISTED:
            return list(self.checks)
        groups: dict[object, list[Check]] = {}
        for index, check in enumerate(self.checks):
            reason = check.reason if check.status == "waived" else ""
            key = index if check.status == "fail" else (check.name, check.status, reason)
            groups.setdefault(key, []).append(check)
        shown = []
        for group in groups.values():
            worst = min(group, key=_gravity)
            body, judged = (
                f"{worst.body}, worst of {len(group)}",
                min(each.judged for each in group),
            )
            shown.append(replace(worst, body=body, judged=judged) if group[1:] else worst)
        return shown

    @property
    def tally(self) -> str:
        """Such as "28 passed, 1 waived"."""
        words: dict[Status, str] = {
            "fail": "failed",
            "pass": "passed",
            "waived": "waived",
            "skipped": "skipped",
        }
        counts = ((len(self.with_status(status)), word) for status, word in words.items())
        return ", ".join(f"{count} {word}" for count, word in counts if count)

    @property
    def headline(self) -> str:
        return f"{self.track.path}: {self.verdict.upper()} ({self.tally})"

    def as_json(self) -> dict[str, object]:
        return {
            "track": str(self.track.path),
            "verdict": self.verdict,
            "passed": self.passed,
            "assumes": _as_json(self.assumes),
            "notes": self.notes,
            "checks": _as_json(self.checks),
        }

    def write_html(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Writes one self-contained page. `force` replaces a file that Wingline did not write."""
        from wingline.validation.page import write_page  # matplotlib is slow to import

        write_page([self], path, force)

    def _repr_html_(self) -> str:
        from wingline.notebook import html_table

        order = ("fail", "skipped", "waived", "pass")
        rows = (
            (c.status, c.name, c.body or "", c.figures, c.when, c.share, c.message)
            for c in sorted(self.digest, key=lambda check: order.index(check.status))
        )
        return html_table(
            f"{self.verdict.capitalize()}: {self.track.title}",
            [self.tally, *self.notes],
            ("status", "check", "body", "worst", "when", "judged", ""),
            rows,
        )

    def __str__(self) -> str:
        findings = (check for check in self.digest if check.status != "pass")
        return "\n  ".join([self.headline, *self.notes, *map(str, findings)])
