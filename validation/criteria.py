"""From series and their limits to verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wingline.validation.limits import limit
from wingline.validation.motion import Motion
from wingline.validation.result import Check, Status
from wingline.validation.vectors import Mask, Series

Mend = Callable[[int], str]


@dataclass(frozen=True)
class Criterion:
    """A quantity that must stay at most at its limit, or at least at it if `floor`."""

    quantity: str
    values: Series
    limit: Series | float
    unit: str
    source: str
    mend: Mend  # given the worst frame, what would bring it within the limit
    where: Mask | bool = True  # the frames at which it applies
    floor: bool = False
    scale: float | None = None  # of the margin; the limit's own size if None
    note: str = ""  # to show when it passes
    firm: bool = False  # no waiver covers it

    def firmly(self) -> "Criterion":
        return replace(self, firm=True)

    @cached_property
    def margins(self) -> Series:
        """Infinite where it does not apply; a value that is not a number is past any limit."""
        room = self.values - self.limit if self.floor else self.limit - self.values
        share = room / (self.scale or np.maximum(np.abs(self.limit), 1e-12))
        return np.where(self.where, np.where(np.isnan(share), -np.inf, share), np.inf)


def at_most(
    name: str, quantity: str, values: Series, mend: str, where: Mask | bool = True
) -> Criterion:
    """A criterion against a limit of data/limits.toml."""
    bound = limit(name)
    return Criterion(quantity, values, bound.value, bound.unit, bound.source, lambda _: mend, where)


def _worst(
    name: str, flight: Motion, criteria: Sequence[Criterion], among: Mask | bool
) -> Check | None:
    """The verdict over some frames; None if no criterion applies at any of them."""
    margins = np.where(among, [criterion.margins for criterion in criteria], np.inf)
    which, frame = map(int, np.unravel_index(np.argmin(margins), margins.shape))
    criterion, margin = criteria[which], float(margins[which, frame])
    if margin == np.inf:
        return None
    status: Status = "pass" if margin >= 0 else "fail"
    span, message = None, criterion.note
    if status == "fail":
        edges = np.flatnonzero(np.diff((margins < 0).any(axis=0), prepend=False, append=False))
        stretches = edges.reshape(-1, 2)
        first, end = stretches[np.searchsorted(stretches[:, 1], frame, side="right")]
        span = float(flight.time[first]), float(flight.time[end - 1])
        message = criterion.mend(frame)
        if len(stretches) > 1:
            message += f" (the worst of {len(stretches)} stretches)"
    return Check(
        name,
        flight.name,
        status,
        worst=float(criterion.values[frame]),
        limit=float(np.broadcast_to(criterion.limit, flight.time.shape)[frame]),
        unit=criterion.unit,
        time=float(flight.time[frame]),
        source=criterion.source,
        quantity=criterion.quantity,
        span=span,
        margin=margin,
        message=message,
    )


def judge(name: str, flight: Motion, criteria: Sequence[Criterion]) -> list[Check]:
    """One verdict for each waiver that is needed, and one for the rest of the flight."""
    waived = []
    rest = np.ones(len(flight.time), dtype=bool)
    for waiver in flight.film.waivers:
        if waiver.check != name or waiver.body not in ("", flight.name):
            continue
        during = (flight.time >= waiver.start) & (flight.time <= waiver.end)
        check = _worst(
            name, flight, [each for each in criteria if not each.firm], during & flight.judged
        )
        if check and check.status == "fail":
            waived.append(replace(check, status="waived", message=waiver.reason))
            rest &= ~during
    if waived:
        criteria = [
            each if each.firm else replace(each, where=each.where & rest) for each in criteria
        ]
    check = _worst(name, flight, criteria, flight.judged)
    if waived:
        return [check, *waived] if check else waived
    nowhere = "; ".join(filter(None, ["no stretch of the flight tests it", criteria[0].note]))
    return [check or Check(name, flight.name, "skipped", message=nowhere)]
