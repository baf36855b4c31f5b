"""The shipped film against its brief."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.spatial.transform import Rotation

import wingline

NAMES = ("KILO", "BRAVO", "CHARLIE")


def during(film, start, end, name="KILO"):
    return film[name].pose(np.linspace(start, end, 400))


def test_the_clock_and_the_shots(film):
    assert (film.duration, film.fps, film.frame_count) == (122, 24, 2928)
    assert [shot.number for shot in film.shots] == list(range(1, 19))
    assert len({shot.name for shot in film.shots}) == 18
    acts = [shot.act for shot in film.shots]
    assert acts == sorted(acts)
    assert set(acts) == {1, 2, 3}


def test_shot_lengths_are_the_only_timing(film):
    longer = wingline.load("green-sky", overrides={"shot.1.seconds": film.shots[0].seconds + 2})
    assert longer.duration == 124
    assert longer.shots[9].start == film.shots[9].start + 2
    assert longer.shot_at(film.shots[1].start + 1).number == 1


def test_parked_on_a_wingtip_at_the_west_end(film, green_sky):
    parked = during(film, 0, 6.4)
    half_runway = wingline.open(green_sky).read("/site/runway_length") / 2
    assert not parked.speed.any()
    assert parked.on_ground.all()
    assert -half_runway < parked.position[0, 0] < -0.9 * half_runway
    assert parked.heading == approx(np.pi / 2)
    assert film["KILO"].wingtip(-1, 3.0)[1] == approx(0.1)


def test_the_ground_roll_and_climb_out(film):
    roll = during(film, 6.4, 12.4)
    assert roll.position[-1] - roll.position[0] == approx([130, 0, 0])
    assert roll.on_ground.all()
    assert during(film, 10.4, 12.4).bank == approx(0, abs=1e-9)
    climb = during(film, 12.5, 17.5)
    assert not climb.on_ground.any()
    assert (np.diff(climb.position[:, 1]) > 0).all()
    assert 2 < climb.position[-1, 2] < 30, "to the right of an eastward centreline"


def test_the_thermal(film):
    thermal = during(film, 17.5, 39.2)
    assert np.degrees(thermal.bank) == approx(42, abs=0.5)
    assert thermal.velocity[:, 1] == approx(12)
    assert np.hypot(*thermal.velocity[:, ::2].T) == approx(30, abs=1e-3)
    assert np.ptp(thermal.position[:, ::2], axis=0) == approx(220, abs=0.01)


def test_through_the_base_to_the_summit_and_down(film):
    assert (during(film, 39.2, 55).forward[:, 0] > 0.6).all()
    assert film["KILO"].position(55.0)[1] == film.sky(55).cloud_base == 700
    inside = during(film, 55, 76)
    assert inside.position[:, 1].max() == approx(1370, abs=0.01)
    assert inside.velocity[:, 1].max() < 50
    assert inside.velocity[-1, 1] < 0
    descent = during(film, 76, 99)
    assert (descent.velocity[:, 1] < 0).all()
    assert np.cos(descent.heading).max() == approx(1, abs=1e-3), "it turns north"
    assert descent.position[-1, 1] < 300


def test_the_diving_turn_and_the_low_pass(film):
    turn = during(film, 99, 106)
    assert np.degrees(turn.bank).max() > 65
    assert turn.velocity[0, 1] < -30
    for name in NAMES:
        low = during(film, 106, 122, name)
        assert low.speed == approx(68)
        assert low.position[:, 1] == approx(90)
        assert low.heading == approx(np.pi)
        assert low.bank == approx(0, abs=1e-6)
    kilo, bravo, charlie = (film[name].position(115.0) for name in NAMES)
    assert kilo - bravo == approx(bravo - charlie), "in line"


def test_the_wingmen_circle_wider_and_tighter_and_leave_on_kilos_heading(film):
    radius = {name: 30 / film[name].pose(25.0).heading_rate for name in NAMES}
    assert radius["CHARLIE"] < radius["KILO"] < radius["BRAVO"]
    for name in NAMES[1:]:
        assert film[name].pose(0.0).position[1] > 50
        assert film[name].pose(39.2).heading == approx(film["KILO"].pose(39.2).heading, abs=1e-3)


@pytest.mark.parametrize("shot", [3, 9, 12])
def test_kilo_is_framed_in_the_shots_that_follow_it(green_sky, shot):
    track = wingline.open(green_sky)
    frames = track.camera.shot == shot
    offset = (track["KILO"].position - track.camera.position)[frames]
    seen = Rotation.from_quat(track.camera.orientation[frames]).inv().apply(offset)
    assert (np.linalg.norm(offset, axis=1) < 30).all()
    assert (np.hypot(*seen.T[:2]) < seen[:, 2] * np.tan(track.camera.fov[frames] / 2)).all()


def test_all_stays_within_8_km_of_the_camera(green_sky):
    track = wingline.open(green_sky)
    places = [track[name].position for name in NAMES]
    places += [
        track.sky.deck_centre,
        track.read("/site/hangar"),
        *track.read("/sky/strikes/position"),
    ]
    places += [shaft + track.sky.rain_drift for shaft in track.read("/sky/shafts/position")]
    for place in places:
        assert np.linalg.norm(place - track.camera.position, axis=1).max() < 8000


def test_the_sky_keeps_its_schedule(green_sky):
    track = wingline.open(green_sky)
    sky, time, strikes = track.sky, track.time, track.group("sky/strikes")
    assert [sky.coverage[0], sky.coverage.min(), sky.coverage[-1]] == approx([0.47, 0.11, 0.42])
    assert [sky.cloud_base[0], sky.cloud_base.min(), sky.cloud_top.max()] == [1450, 700, 5200]
    assert sky.anvil.max() == 0.95
    assert (np.diff(sky.deck_centre[:, 0]) >= 0).all()
    assert np.degrees([sky.sun_bearing[[0, -1]], sky.sun_elevation[[0, -1]]]) == approx(
        np.array([[292, 295], [58, 9.5]])
    )
    assert len(strikes.time) == 17
    assert set(strikes.frames) == {3, 4, 5}
    assert sky.strobe.sum() == strikes.frames.sum()
    assert track.shape("/sky/shafts/radius") == (6,)
    assert sky.rain_drift[:, 0] == approx(21 * time)
    assert [sky.rain_foot[0], sky.rain_foot[-1]] == [430, 60]
    assert not sky.rain[time >= 113].any()
    assert not sky.rainbow[time <= 101].any()
    assert (sky.rainbow[time >= 112] == 1).all()
    assert track.read("/camera/grade/gain").max() <= 1


def test_it_passes_with_only_the_waivers_that_its_numbers_force(green_sky):
    report = wingline.validate(green_sky)
    assert report.passed
    assert not report.with_status("skipped")
    waived = report.with_status("waived")
    assert [(check.name, check.body) for check in waived] == [
        ("energy", n) for n in ("KILO", *NAMES)
    ]
    assert all(check.worst > check.limit for check in waived)
