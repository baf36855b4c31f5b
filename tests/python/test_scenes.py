"""The pictures of the hall and of the farm."""

import shutil
import statistics

import h5py
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import wingline
from tests.python.conftest import refusal, run
from wingline.filming import Look

SIZE = (320, 180)
PLAIN = {"grain": 0, "vignette": 0, "bloom": 0}


def picture(path, at, size=SIZE):
    return wingline.still(path, at, quality="draft", size=size, pins=PLAIN).astype(float)


def pixel_of(track, at, point, size=SIZE):
    """The row and column, from the track's camera alone."""
    camera, frame = track.camera, track.frame_at(at)
    x, y, z = (
        Rotation.from_quat(camera.orientation[frame]).inv().apply(point - camera.position[frame])
    )
    scale = size[1] / 2 / np.tan(camera.fov[frame] / 2) / z
    return int(size[1] / 2 - y * scale), int(size[0] / 2 - x * scale)


def altered(path, tmp_path, dataset, value, where=...):
    with h5py.File(copy := shutil.copy(path, tmp_path / "altered.h5"), "r+") as file:
        file[dataset][where] = value
    return copy


@pytest.mark.parametrize(
    ("film", "frames"), [("swallows", (1075, 400, 1076)), ("locusts", (400, 90, 401))]
)
def test_a_still_equals_that_frame_of_a_run(request, film, frames):
    path = request.getfixturevalue(film)
    renderer = Look.of("draft", SIZE, None, None).renderer(path)
    last = [renderer.draw(frame) for frame in frames][-1]
    assert np.array_equal(
        last[..., :3], wingline.still(path, frames[-1] / 24, quality="draft", size=SIZE)
    )


@pytest.mark.parametrize("film", ["swallows", "locusts"])
def test_a_clip_is_made_and_supersampling_keeps_the_picture(request, film, tmp_path):
    path = request.getfixturevalue(film)
    run(
        "render",
        path,
        "-o",
        tmp_path / "clip.mp4",
        "--size",
        "96x54",
        "--quality",
        "draft",
        "--to",
        0.2,
    )
    fine = wingline.still(path, 3, quality="high", size=SIZE, pins=PLAIN)
    assert np.abs(fine - picture(path, 3)).mean() < 4


def test_a_swallow_has_its_colours_where_the_track_puts_it(swallows, tmp_path):
    track, at, size = wingline.open(swallows), 71, (640, 360)
    index = track.index_of("Baluster")
    gone = altered(swallows, tmp_path, "birds/position", [0, 50, 90], np.s_[at * 24, index])
    seen = picture(swallows, at, size)
    bird = np.abs(seen - picture(gone, at, size)).max(axis=2) > 25
    assert bird[pixel_of(track, at, track["Baluster"].position[at * 24], size)]
    assert 0.002 < bird.mean() < 0.1
    red, green, blue = seen[bird].T
    assert ((red > 1.6 * green) & (red > 70)).mean() > 0.02, "a red throat"
    assert ((blue > red) & (blue < 130)).mean() > 0.1, "a blue-black back"
    assert (np.minimum(red, blue) > 110).mean() > 0.05, "a pale belly"


def test_the_sun_lands_where_the_window_lets_it(swallows, tmp_path):
    track, at = wingline.open(swallows), 64
    frame = track.frame_at(at)
    bearing, elevation = track.sky.sun_bearing[frame], track.sky.sun_elevation[frame]
    to_sun = np.array([np.sin(bearing), np.tan(elevation), -np.cos(bearing)])
    seen, darker = (
        picture(path, at) for path in (swallows, altered(swallows, tmp_path, "sky/light/sun", 0))
    )

    def gain(x, y):
        on_floor = np.array([x, y, 14]) - to_sun * y / to_sun[1]
        return (seen - darker)[pixel_of(track, at, on_floor)].mean()

    assert gain(0.68, 7) > 2 * gain(-3.2, 7), "through the broken pane, and not beside the window"


def test_a_birds_shadow_lies_on_the_counter(swallows, tmp_path):
    track, at, size = wingline.open(swallows), 47.8, (640, 360)
    frame = track.frame_at(at)
    bearing, elevation = track.sky.sun_bearing[frame], track.sky.sun_elevation[frame]
    to_sun = np.array([np.sin(bearing), np.tan(elevation), -np.cos(bearing)])
    bird = track["Shadow"].position[frame]
    shadow = pixel_of(track, at, bird - to_sun * (bird[1] - 1.1) / to_sun[1], size)
    gone = altered(
        swallows, tmp_path, "birds/position", [0, 50, 90], np.s_[frame, track.index_of("Shadow")]
    )
    assert picture(swallows, at, size)[shadow].mean() < picture(gone, at, size)[shadow].mean() - 25


def test_the_swarm_is_drawn_where_its_insects_are_and_casts_a_shadow(locusts, tmp_path):
    track, at = wingline.open(locusts), 8
    frame = track.frame_at(at)
    gone = altered(locusts, tmp_path, "swarm/insects/origin", [0, 3000, 0], np.s_[frame, 0])
    change = picture(locusts, at) - picture(gone, at)
    insects = track.insects(frame)
    middle = np.median(insects, axis=0)
    thickest = statistics.mode(pixel_of(track, at, insect) for insect in insects)
    assert np.abs(change[thickest]).max() > 8
    assert np.abs(change[pixel_of(track, at, middle + np.array([0, 40, 0]))]).max() < 2
    bearing, elevation = track.sky.sun_bearing[frame], track.sky.sun_elevation[frame]
    to_sun = np.array([np.sin(bearing), np.tan(elevation), -np.cos(bearing)])
    assert change[pixel_of(track, at, middle - to_sun * middle[1] / to_sun[1])][1] < -8


def test_the_crop_is_stripped_where_and_when_it_was_eaten(locusts, tmp_path):
    track, uneaten = wingline.open(locusts), altered(locusts, tmp_path, "farm/eaten", -1)
    assert np.array_equal(picture(locusts, 1), picture(uneaten, 1))
    rows, columns = np.nonzero((track.read("/farm/eaten") > 0) & (track.read("/farm/eaten") < 15))
    trail = pixel_of(track, 31, np.array([columns.mean() * 1.5 - 280, 0, rows.mean() * 1.5 - 210]))
    (red, green, _), (lush_red, lush_green, _) = (
        picture(locusts, 31)[trail],
        picture(uneaten, 31)[trail],
    )
    assert red > green
    assert lush_red < lush_green


@pytest.mark.parametrize(
    ("film", "dataset", "value"),
    [
        ("swallows", "hall/size", 1e9),
        ("locusts", "farm/patch", 0),
        ("locusts", "swarm/insects/swarm", 3),
    ],
)
def test_a_damaged_set_is_refused(request, tmp_path, film, dataset, value):
    path = altered(request.getfixturevalue(film), tmp_path, dataset, value)
    assert "damaged" in refusal(
        "render", path, "--at", 1, "--size", "32x32", "-o", tmp_path / "still.png"
    )
