"""The wind of a log: from what it measured, from its turns, or as the user gives it."""

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid
from scipy.spatial.transform import Rotation

from tests.python.conftest import ROOT
from tests.python.flights import G
from tests.python.logs import body, degrees_between, recorded, rms, statuses, table

CASES = ROOT / "tests/cases/logs"
NONE, COURSE, CIRCLES, AIRSPEED, LOGGED, GIVEN = range(6)
WIND = np.array([9.0, -6, 0])  # east, north, up
IN_TRACK = [9, 0, 6]


def cruise(turns):
    """At 60 m/s, with a turn of so many degrees every two minutes. Returns the heading too."""
    time = np.arange(0, 120 * (len(turns) + 1), 0.1)
    heading = np.radians(40) + 0 * time
    for index, turn in enumerate(turns):
        share = np.clip((time - 120 * (index + 1)) / 25, 0, 1)
        heading += np.radians(turn) * share**2 * (3 - 2 * share)
    velocity = 60 * np.column_stack([np.sin(heading), np.cos(heading), 0 * time]) + WIND
    place = cumulative_trapezoid(velocity, time, axis=0, initial=0)[::10] + np.array([0, 0, 900])
    noise = np.random.default_rng(0).normal(0, 0.3, place.shape)
    return table(time[::10], place + noise), heading[::10]


def aerobatics(seed):
    """Five minutes of loops, rolls and steep spirals at up to 4 g, in still air."""
    random, step = np.random.default_rng(seed), 0.1
    attitude, speed, load, roll_rate = Rotation.identity(), 70.0, 1.0, 0.0
    places, until = [np.array([0, 0, 1500.0])], 0.0
    for time in np.arange(0, 300, step):
        nose, port, up = attitude.as_matrix().T
        if time >= until:
            figure, until = random.integers(4), time + random.uniform(6, 16)
            side = random.choice([-1, 1])
        bank = np.arctan2(port[2], up[2])
        pull, roll = [
            (4, 0),
            (3, side / 2),
            (1 - 3 * nose[2], -2 * bank),
            (3, 2 * (1.2 * side - bank)),
        ][figure]
        load += (min(pull, speed / 20) - load) * step / 0.6
        roll_rate += (np.clip(roll, -2, 2) - roll_rate) * step / 0.3
        acceleration = G * (load * up - np.array([0, 0, 1]))
        speed = max(speed + step * (acceleration @ nose + (70 - speed) / 8), 22)
        spin = np.cross(nose, acceleration) / speed + nose * roll_rate
        attitude = Rotation.from_rotvec(spin * step) * attitude
        places.append(places[-1] + speed * nose * step)
    return table(np.arange(len(places[::2])) * 2 * step, np.array(places[::2]))


def source_of(track):
    return track.read("/aircraft/fidelity/wind_source")[0]


def wind_errors(track, true=IN_TRACK):
    return np.linalg.norm(body(track).wind - true, axis=1)


def test_changes_of_course_show_the_wind_within_its_uncertainty(tmp_path):
    rows, heading = cruise([50, -80, 40, 70])
    track = recorded(tmp_path, rows, fps=1)
    assert source_of(track) == COURSE
    assert rms(wind_errors(track)) < 1.5
    assert rms(degrees_between(body(track).heading, heading)) < 1
    assert (wind_errors(track) < body(track).wind_uncertainty).all()
    assert body(track).wind_uncertainty.max() < 5


def test_a_straight_flight_shows_no_wind_and_says_so(tmp_path):
    track = recorded(tmp_path, cruise([0])[0])
    assert (source_of(track), np.abs(body(track).wind).max()) == (NONE, 0)
    assert body(track).wind_uncertainty.min() > 7
    assert any("air.wind" in note for note in track.notes)


def test_figure_eights(tmp_path):
    track = recorded(tmp_path, CASES / "figure-eights.igc")
    assert wind_errors(track, [5, 0, 0]).max() < 0.5
    assert np.median(body(track).airspeed) == pytest.approx(10.5, abs=0.2)


def test_a_logged_wind_or_airspeed_and_heading_come_first(tmp_path):
    rows, heading = cruise([0])
    steady, blows_from = np.ones(len(heading)), np.arctan2(-WIND[0], -WIND[1])
    for columns, source in (
        ({"wndspd (m/s)": np.hypot(9, 6) * steady, "wnddr (rad)": blows_from * steady}, LOGGED),
        ({"airspeed (m/s)": 60 * steady, "true heading (rad)": heading}, AIRSPEED),
    ):
        track = recorded(tmp_path, rows | columns, fps=1)
        assert source_of(track) == source
        assert wind_errors(track).max() < 0.3
        assert body(track).wind_uncertainty.max() < 1
        assert rms(degrees_between(body(track).heading, heading)) < 0.3


def test_a_logged_airspeed_alone_gives_the_wind_along_the_path(tmp_path):
    rows, heading = cruise([0])
    track = recorded(tmp_path, rows | {"airspeed (m/s)": 60 + 0 * heading})
    assert body(track).airspeed == pytest.approx(60, abs=0.5)


def test_a_given_wind_is_obeyed(tmp_path):
    track = recorded(tmp_path, CASES / "backwards-in-wave.csv", fps=1, air__wind=[25, 0, 0])
    assert (source_of(track), wind_errors(track, [25, 0, 0]).max()) == (GIVEN, 0)
    assert np.degrees(body(track).heading) == pytest.approx(270, abs=0.1)
    assert not body(track).on_ground.any()


def test_a_given_calm_is_obeyed_too(tmp_path):
    track = recorded(tmp_path, CASES / "figure-eights.igc", air__wind=[0, 0, 0])
    assert (source_of(track), np.abs(body(track).wind).max()) == (GIVEN, 0)
    assert statuses(track)["determinism"] == "pass"


@pytest.mark.parametrize("seed", range(3))
def test_aerobatics_make_no_gale_and_no_thermals(tmp_path, seed):
    track = recorded(tmp_path, aerobatics(seed))
    assert body(track).valid.all()
    assert body(track).load_factor.max() > 3.5
    assert (wind_errors(track, 0) < 2 * body(track).wind_uncertainty).all()
    assert rms(wind_errors(track, 0)) < 4
    assert not len(track.read("/log/thermals/start"))
