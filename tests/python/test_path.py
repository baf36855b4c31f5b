"""Paths through the Python interface, against SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation

import wingline

seeds = st.integers(0, 2**32)


def wander(seed):
    random = np.random.default_rng(seed)
    count = random.integers(2, 30)
    times = np.cumsum(random.uniform(0.05, 4, count))
    return (
        random,
        times,
        np.cumsum(random.normal(0, 40, (count, 3)), axis=0) + np.array([0, 2000, 0]),
    )


@given(seeds)
def test_given_tangents_make_scipys_hermite_curve(seed):
    random, times, places = wander(seed)
    tangents = random.normal(0, 30, places.shape)
    asked = random.uniform(times[0], times[-1], 101)
    pose, spline = (
        wingline.Path(times, places, tangents).pose(asked),
        CubicHermiteSpline(times, places, tangents),
    )
    np.testing.assert_allclose(pose.position, spline(asked), atol=1e-8)
    np.testing.assert_allclose(pose.velocity, spline(asked, 1), atol=1e-7)


@given(seeds, st.sampled_from(["lift", "coordinated"]))
def test_orientation_is_the_documented_product_of_the_angles(seed, model):
    random, times, places = wander(seed)
    pose = wingline.Path(times, places, attitude=model).pose(random.uniform(*times[[0, -1]], 101))
    angles = np.column_stack([np.pi - pose.heading, -pose.pitch, pose.bank])
    difference = Rotation.from_euler("YXZ", angles).inv() * Rotation.from_quat(pose.orientation)
    assert difference.magnitude().max() < 1e-7


def test_an_array_gives_the_bits_of_its_numbers_in_its_own_shape(film):
    times = np.random.default_rng(0).uniform(0, 122, (7, 3))
    poses = film["BRAVO"].pose(times)
    for field in (name for name in dir(poses) if not name.startswith("_")):
        alone = [[getattr(film["BRAVO"].pose(time), field) for time in row] for row in times]
        assert np.array_equal(getattr(poses, field), alone), field
    assert np.array_equal(film["BRAVO"].position(times.T), poses.position.swapaxes(0, 1))


def test_any_kind_of_number_is_a_time(film):
    kilo = film["KILO"]
    for time in (25, np.float32(25), np.int64(25), np.array(25.0)):
        assert kilo.pose(time).bank == kilo.pose(25.0).bank
    assert kilo.pose([25]).bank.shape == (1,)
    assert kilo.pose([]).position.shape == (0, 3)


def test_later_fields_do_not_follow_a_changed_array_or_a_freed_film():
    times = np.array([16.0])
    poses = wingline.load("green-sky")["KILO"].pose(times)
    times[0] = 3
    assert poses.aileron[0] > 0.05


@pytest.mark.parametrize("time", [-1, 122.1, np.nan, np.r_[np.zeros(50_000), 200]])
def test_a_time_outside_the_path_is_refused(film, time):
    with pytest.raises(wingline.WinglineError, match="outside the path, which runs from 0 to 122"):
        film["KILO"].pose(time)


def test_wrong_arguments_name_the_cause(film):
    with pytest.raises(wingline.WinglineError, match="the film has KILO, BRAVO, CHARLIE"):
        film["kilo "]
    with pytest.raises(wingline.WinglineError, match=r"positions must have the shape \(2, 3\)"):
        wingline.Path([0, 1], [0, 1])
    with pytest.raises(wingline.WinglineError, match="window"):
        wingline.Path([0, 1], np.eye(3)[:2], window=0)
    with pytest.raises(AttributeError, match="needs an aircraft"):
        _ = wingline.Path([0, 1], np.eye(3)[:2]).pose(0).aileron
