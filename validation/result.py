"""What validation returns."""

import math
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from typing import Literal

from wingline.track import Track

Status = Literal["pass", "fail", "waived", "skipped"]
MOST_BODIES_LISTED = 8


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
    span: tuple[float, float] | None = None  # s: the stretch past the limit that holds `time`
    margin: float | None = None  # room left, as a share of the limit's scale; negative past it
    message: str = ""  # what would mend it, why it is waived, or what is lacking

    def as_json(self) -> dict[str, object]:
        """JSON has no NaN or infinity, so those become null."""
        return {
            key: None if isinstance(value, float) and not math.isfinite(value) else value
            for key, value in asdict(self).items()
        }

    @property
    def figures(self) -> str:
        """Such as "airspeed 17.2 m/s, limit 21.9"."""
        if self.worst is None:
            return ""
        return f"{self.quantity} {self.worst:.3g} {self.unit}, limit {self.limit:.3g}"

    @property
    def when(self) -> str:
        if self.span and self.span[0] != self.span[1]:
            return f"{self.span[0]:.2f} to {self.span[1]:.2f} s"
        return "" if self.time is None else f"{self.time:.2f} s"

    def __str__(self) -> str:
        subject = f"{self.status}: {self.name}" + (f" of {self.body}" if self.body else "")
        return "; ".join(filter(None, (subject, self.when, self.figures, self.message)))


@dataclass(frozen=True)
class Report:
    track: Track = field(compare=False)
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        """No check failed. Some may be waived or skipped."""
        return not self.with_status("fail")

    def with_status(self, status: Status) -> list[Check]:
        return [check for check in self.checks if check.status == status]

    @property
    def digest(self) -> list[Check]:
        """The checks to show. Of many bodies: every failure, and the worst of each other status."""
        if len(self.track.names) <= MOST_BODIES_LISTED:
            return list(self.checks)
        groups: dict[object, list[Check]] = {}
        for index, check in enumerate(self.checks):
            key = index if check.status == "fail" else (check.name, check.status, check.message)
            groups.setdefault(key, []).append(check)
        shown = []
        for group in groups.values():
            worst = min(group, key=lambda check: check.margin or 0)
            shown.append(
                replace(worst, body=f"{worst.body}, worst of {len(group)}") if group[1:] else worst
            )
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

    def as_json(self) -> dict[str, object]:
        checks = [check.as_json() for check in self.checks]
        return {"track": str(self.track.path), "passed": self.passed, "checks": checks}

    def write_html(self, path: str | PathLike[str]) -> None:
        """Writes one self-contained page."""
        from wingline.validation.page import write_page  # matplotlib is slow to import

        write_page([self], path)

    def _repr_html_(self) -> str:
        from wingline.notebook import html_table

        order = ("fail", "waived", "skipped", "pass")
        rows = (
            (check.status, check.name, check.body or "", check.figures, check.when, check.message)
            for check in sorted(self.digest, key=lambda check: order.index(check.status))
        )
        verdict = f"{'Passed' if self.passed else 'Failed'}: {self.track.title}"
        return html_table(
            verdict, [self.tally], ("status", "check", "body", "worst", "when", ""), rows
        )

    def __str__(self) -> str:
        lines = [f"{self.track.path}: {'PASSED' if self.passed else 'FAILED'} ({self.tally})"]
        lines += [f"  {check}" for check in self.digest if check.status != "pass"]
        return "\n".join(lines)
