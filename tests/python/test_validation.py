"""Every check must be able to fail, and must not on a clean flight."""

import re

import h5py
import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

import wingline
from tests.python.conftest import SMALLEST, aircraft
from wingline.validation import envelope, flights_of
from wingline.validation.suite import BODY_CHECKS

G = 9.80665


def circle(radius, speed, climb=-1, height=500, **options):
    leg = f"circle = 'right', until = 20, radius = {radius}, speed = {speed}, climb = {climb}"
    return aircraft(f"[[0, 0, {height}, 0], {{ {leg} }}]", **options)


def line(start, velocity, seconds=10, **options):
    return aircraft(
        [[0, *start], [seconds, *np.add(start, np.multiply(velocity, seconds))]], **options
    )


def failures(track):
    return {check.name: check for check in wingline.validate(track).with_status("fail")}


def glide(seed):
    """A random flight that a point mass with an LS4's drag really flies, in a random wind."""
    random = np.random.default_rng(seed)
    wind, phase = random.uniform(-8, 8, 3) * [1, 0, 1], random.uniform(0, 7, 3)
    most_bank, period = random.uniform(0.2, 0.85), random.uniform(14, 30)

    def rates(time, state):
        speed, heading, climb = state[3:]
        bank = most_bank * np.sin(2 * np.pi * time / period + phase[0])
        wanted = 32 + 4 * np.sin(time / 5 + phase[1])
        load = (np.cos(climb) + 0.03 * (speed - wanted) - 1.5 * (climb + 0.03)) / np.cos(bank)
        drag = G * (1.7e-5 * speed**2 + 9 * load**2 / speed**2)
        level = np.cos(climb)
        nose = np.array([level * np.sin(heading), np.sin(climb), -level * np.cos(heading)])
        turn, pull = load * np.sin(bank) / level, load * np.cos(bank) - level
        return [
            *(speed * nose + wind),
            -drag - G * np.sin(climb),
            *np.array([turn, pull]) * G / speed,
        ]

    times = np.concatenate([[0], np.cumsum(random.uniform(0.3, 0.8, 70))])
    start = [0, 800, 0, 32, phase[2], -0.03]
    flown = solve_ivp(rates, times[[0, -1]], start, t_eval=times, rtol=1e-9, atol=1e-9)
    return aircraft(np.column_stack([times, flown.y[:3].T])) + f"[air]\nwind = {wind.tolist()}\n"


@pytest.mark.parametrize("seed", range(20))
def test_a_clean_random_flight_raises_no_alarm(fly, seed):
    calm = {"air.unmapped_lift": 0.5, "air.unmapped_sink": 0}
    report = wingline.validate(fly(glide(seed), fps=(24, 25, 60)[seed % 3], overrides=calm))
    assert report.passed, str(report)
    assert [check.name for check in report.with_status("skipped")] == ["separation"]


def test_the_smallest_scenario_passes(fly):
    report = wingline.validate(fly())
    assert report.passed, str(report)
    assert [check.name for check in report.checks] == [
        "finite",
        *BODY_CHECKS["aircraft"],
        "separation",
        "determinism",
    ]


def test_a_loop_and_a_push_over_keep_their_attitude_checks(fly):
    t = np.arange(0, 11.5, 0.5)
    loop = np.column_stack([t, 70 * np.sin(t * 4 / 7), 570 - 70 * np.cos(t * 4 / 7), 0 * t])
    bump = np.column_stack([t, 60 * t, 500 + 30 * np.exp(-((t - 6) ** 2) / 4), 0 * t])
    for keys in (loop, bump):
        assert set(failures(fly(aircraft(keys)))) == {"energy"}, "no glider holds its speed so"


# Faults in a good track's file.


def shallow_bank(share, with_orientation):
    def plant(group):
        group["bank"][...] = group["bank"][...] * (1 - share)
        if with_orientation:
            angles = [np.pi - group["heading"][:, 0], -group["pitch"][:, 0], group["bank"][:, 0]]
            q = Rotation.from_euler("YXZ", np.column_stack(angles)).as_quat()
            same_side = np.sign(np.vecdot(q, group["orientation"][:, 0]))
            group["orientation"][:, 0] = q * same_side[:, None]

    return plant


def nudge(dataset, where, change):
    def plant(group):
        group[dataset][where] = change(group[dataset][where])

    return plant


@pytest.mark.parametrize(
    ("plant", "caught_by", "only"),
    [
        (shallow_bank(0.15, False), {"coordinated-turn", "re-flight", "continuity"}, False),
        (shallow_bank(0.15, True), {"coordinated-turn", "re-flight"}, True),
        (shallow_bank(0.04, True), {"coordinated-turn", "re-flight"}, True),
        (nudge("position", np.s_[240:, 0, 0], lambda x: x + 12), {"continuity"}, False),
        (nudge("position", np.s_[240:, 0, 1], lambda x: x + 0.06), {"continuity"}, False),
        (nudge("orientation", np.s_[240:], lambda q: -q), {"continuity"}, True),
        (nudge("speed", np.s_[240], lambda x: x + 0.01), {"continuity"}, True),
        (nudge("position", np.s_[240, 0, 2], lambda _: np.nan), {"finite"}, True),
        (nudge("vapour", np.s_[240], lambda _: np.inf), {"finite"}, True),
        (nudge("load_factor", np.s_[240], lambda n: n + 0.15), {"load-factor"}, True),
        (nudge("load_factor", np.s_[:], lambda n: n * 1.03), {"re-flight"}, True),
        (nudge("position", np.s_[240, 0, 0], lambda x: x + 0.001), set(), True),
        (nudge("rudder", np.s_[240], lambda x: np.nextafter(x, 1)), set(), True),
    ],
)
def test_a_planted_fault_is_caught_by_the_right_check(fly, plant, caught_by, only):
    track = fly(circle(110, 30))
    assert not failures(track)
    with h5py.File(track, "r+") as file:
        plant(file["aircraft"])
    failed = failures(track)
    assert failed.keys() >= caught_by | {"determinism"}
    assert not only or failed.keys() == caught_by | {"determinism"}
    assert failed["determinism"].body == "A"


def test_a_jump_is_located_and_measured(fly):
    track = fly(circle(110, 30))
    with h5py.File(track, "r+") as file:
        nudge("position", np.s_[240:, 0, 0], lambda x: x + 12)(file["aircraft"])
    check = failures(track)["continuity"]
    assert (check.body, check.span, check.unit) == ("A", (10, 10), "m")
    assert check.worst == pytest.approx(12, abs=0.01)


# Flights that cannot be flown: gross, subtle, and the nearest one that can.


def radius_for(load, speed):
    return speed**2 / (G * np.sqrt(load**2 - 1))


def reversal(seconds):
    """From 45 degrees of left bank to 45 of right, at 30 m/s."""
    t = np.linspace(0, 16, 1601)
    bank = np.pi / 4 * np.sin(np.pi * np.clip((t - 8) / seconds, -0.5, 0.5))
    heading = np.cumsum(G * np.tan(bank) / 30) * 0.01
    x, z = np.cumsum(np.sin(heading)) * 0.3, np.cumsum(-np.cos(heading)) * 0.3
    return aircraft(np.column_stack([t, x, 500 - t, z])[::20])


def crossing(gap):
    return line([-150, 500, 0], [30, 0, 0]) + line([0, 500 + gap, -150], [0, 0, 30], name="B")


@pytest.mark.parametrize(
    ("name", "make", "gross", "subtle", "fine"),
    [
        ("load-factor", lambda n: circle(radius_for(n, 50), 50, 0), 9, 5.45, 5.15),
        ("speed", lambda v: line([0, 20, 0], [v, 0, 0]), 10, 18.5, 19.3),
        ("speed", lambda v: line([0, 20, 0], [v, 0, 0]), 110, 76, 74),
        ("speed", lambda n: circle(radius_for(n, 25), 25, 0, 20), 3, 1.8, 1.7),
        ("speed", lambda n: circle(radius_for(n, 72), 72, 0, 20), 5.2, 4.55, 4.35),
        (
            "speed",
            lambda w: line([0, 20, 0], [30, 0, 0]) + f"[air]\nwind = [{w}, 0, 0]",
            25,
            11.5,
            10.5,
        ),
        ("roll-rate", reversal, 1, 2.7, 3.3),
        ("energy", lambda climb: line([0, 500, 0], [26.4, climb, 0]), 15, 4.6, 4.1),
        ("energy", lambda sink: line([0, 500, 0], [26.4, -sink, 0]), 20, 6.9, 6),
        ("clearance", lambda y: circle(110, 30, 0, y), 1, 3.6, 3.7),
        ("clearance", lambda z: line([-800, 5, z], [30, 0, 0]), -70, -50.7, -50.3),
        ("separation", crossing, 0, 14.8, 15.2),
    ],
)
def test_a_flight_past_a_limit_fails_and_one_just_inside_passes(
    fly, name, make, gross, subtle, fine
):
    for value in (gross, subtle):
        check = failures(fly(make(value)))[name]
        assert check.body == "A" or name == "separation"
        assert check.span[0] <= check.time <= check.span[1]
        assert check.margin < 0
        assert "needs" in check.message
        assert check.source
    assert name not in failures(fly(make(fine)))


def test_a_long_window_hides_no_load_and_a_short_one_skips_no_limit(fly):
    for window in (0.1, 10):
        assert "load-factor" in failures(fly(circle(35, 50, 0, extra=f"window = {window}")))


def test_the_hangar_is_not_missed_between_frames(fly):
    assert (
        "hangar" in failures(fly(line([-685, 5, -70], [50, 0, 0], 4), fps=1))["clearance"].quantity
    )


def test_the_advice_mends_the_flight(fly):
    failed = failures(fly(circle(35, 50, 0)))
    assert "re-flight" not in failed, "attitude and path agree even at 7 g"
    check = failed["load-factor"]
    radius, speed = map(
        float, re.fullmatch(r"needs a radius of (\d+) m, or (\d+) m/s", check.message).groups()
    )
    assert radius == pytest.approx(radius_for(5.3, 50), abs=1.5)
    assert "load-factor" not in failures(fly(circle(radius, 50, 0)))
    assert "load-factor" not in failures(fly(circle(35, speed, 0)))


def test_a_thermal_pays_for_a_climb_that_still_air_cannot(fly):
    still = circle(60, 24, 1, 700) + "[air]\nunmapped_lift = 0\n"
    thermal = "thermal = [{ centre = [60, 0], convective_speed = 4, layer_height = 2500 }]"
    assert "energy" in failures(fly(still))
    assert not failures(fly(still + thermal))


@pytest.mark.parametrize(
    ("airframe", "kilometres_an_hour", "sink"),
    [("ls4", 148, 1.426), ("ls8", 70, 0.51), ("ls8", 173, 2), ("discus-2a", 110, 0.728)],
)
def test_level_flight_needs_the_published_sink(fly, airframe, kilometres_an_hour, sink):
    level = line([0, 2, 0], [kilometres_an_hour / 3.6, 0, 0]).replace("ls4", airframe)
    check = failures(fly(level + "[air]\nunmapped_lift = 0\nunmapped_sink = 0"))["energy"]
    assert check.worst == pytest.approx(sink, rel=1e-3)


def test_gusts_add_the_load_of_the_standard(fly):
    (flight,) = flights_of(fly(line([0, 1, 0], [50, 0, 0]) + "[air]\nturbulence = 1"))
    # CS 22.341 by hand for an LS4 at sea level: mu = 12.47, k = 0.618, so 0.361 g per m/s.
    assert envelope.gust_load(flight) == pytest.approx(
        0.361 * flight.recorded("gust")[1], abs=0.003
    )
    fast = line([0, 900, 0], [65, -4, 0], 60)
    assert "load-factor" not in failures(fly(fast))
    assert "gust" in failures(fly(fast + "[air]\nturbulence = 7"))["load-factor"].message


def test_a_waiver_covers_one_check_one_body_and_one_span(fly):
    slow = line([0, 500, 0], [10, 0, 0]) + line([0, 900, 0], [10, 0, 0], name="B")
    waiver = '[[waiver]]\ncheck = "speed"\nbody = "A"\nduring = [0, {}]\nreason = "It is a dream."'

    def speed_checks(end):
        report = wingline.validate(fly(slow + waiver.format(end)))
        return [check for check in report.checks if check.name == "speed"]

    waived, other = speed_checks(10)
    assert (waived.status, waived.message, other.status) == ("waived", "It is a dream.", "fail")
    assert waived.worst == pytest.approx(9.76, abs=0.01)
    assert [check.status for check in speed_checks(5)] == ["fail", "waived", "fail"]


def test_a_check_without_its_data_is_skipped(fly):
    bare = '[airframe.bare]\nname = "Bare"\nspan = { value = 15, unit = "m", source = "tape" }\n'
    report = wingline.validate(fly(SMALLEST.replace("ls4", "bare") + bare))
    skipped = {check.name: check.message for check in report.with_status("skipped")}
    assert skipped.keys() == {"load-factor", "speed", "roll-rate", "energy", "separation"}
    assert skipped["load-factor"] == "the airframe gives no max_load"
    coarse = wingline.validate(fly(fps=2)).with_status("skipped")
    assert "record at 8 fps or more" in coarse[0].message
