"""The verdict's two error rates, on flights that nobody chose. docs/validation.md gives them."""

from collections import Counter

import pytest

import wingline
from tests.python.point_mass import PUSHES, airframe, integrate, pushed, scenario

AT_ONCE = 250  # flights


def tally(seeds, fly):
    """How often each verdict is given inside the limits, and each status to a pushed check."""
    counts, wrong = Counter(), []
    for flight in integrate(seeds):
        inside = wingline.validate(fly(scenario(flight, airframe(flight))), cures=False)
        push, moved = pushed(flight)
        past = wingline.validate(fly(scenario(flight, moved)), cures=False)
        (check,) = (each for each in past.checks if each.name == PUSHES[push])
        counts.update([f"inside: {inside.verdict}", f"past: {check.status}", push])
        counts["through the vertical"] += abs(flight.climb).max() > 0.98
        counts["negative load"] += flight.load.min() < 0
        if inside.verdict == "failed":
            wrong.append(f"seed {flight.seed}: {inside}")
        if check.status == "pass":
            wrong.append(f"seed {flight.seed}, past {push}: {check}")
    return counts, wrong


def test_a_hundred_flights_get_no_false_verdict(fly):
    counts, wrong = tally(range(100), fly)
    assert wrong == []
    assert min(counts["inside: passed"], counts["past: fail"]) >= 95, "incomplete is rare"
    assert min(counts[kind] for kind in (*PUSHES, "through the vertical", "negative load")) >= 2


@pytest.mark.full
@pytest.mark.parametrize("first", range(0, 10_000, AT_ONCE))
def test_ten_thousand_flights_get_no_false_verdict(fly, first, record_property):
    counts, wrong = tally(range(first, first + AT_ONCE), fly)
    record_property("counts", dict(counts))
    assert wrong == []
    assert min(counts["inside: passed"], counts["past: fail"]) >= 0.95 * AT_ONCE
