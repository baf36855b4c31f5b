"""The picture and the sound, measured."""

import json
import shutil
import subprocess
import sys

import h5py
import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

import wingline
from tests.python.conftest import BIN, aircraft, refusal, run
from wingline.filming import Look

SMALL = ("--quality", "draft", "--size", "192x108")
# With these the last pass can be undone, to measure light.
PLAIN = {"ev": 0, "contrast": 1, "saturation": 1, "vignette": 0, "grain": 0, "lift": 0, "gain": 1}
LUMA = [0.2126, 0.7152, 0.0722]


def luminance(pixels):
    """Linear, as a screen shows it."""
    value = pixels / 255
    return np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def light(track, at, size=(320, 180), flash=None, **pins):
    shown = luminance(
        wingline.still(track, at, quality="draft", size=size, flash=flash, pins=PLAIN | pins)
    )
    return shown / np.sqrt(1 - np.minimum(shown, 0.999) ** 2)


def rays(track, at, size):
    """The world direction of each pixel."""
    frame, (width, height) = track.frame_at(at), size
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, np.arange(height) + 0.5 - height / 2)
    local = np.dstack([-x, -y, np.full_like(x, height / 2 / np.tan(track.camera.fov[frame] / 2))])
    world = local @ Rotation.from_quat(track.camera.orientation[frame]).as_matrix().T
    return world / np.linalg.norm(world, axis=2, keepdims=True)


def pixel_of(track, at, point, size):
    """Column and row, where a pixel's centre is at a half."""
    frame = track.frame_at(at)
    camera = Rotation.from_quat(track.camera.orientation[frame])
    seen = camera.inv().apply(point - track.camera.position[frame])
    return np.array(size) / 2 - seen[:2] / seen[2] * size[1] / 2 / np.tan(
        track.camera.fov[frame] / 2
    )


def decode(path, *options):
    words = ["ffmpeg", "-v", "error", "-i", path, *options, "-"]
    return subprocess.run(words, check=True, capture_output=True).stdout


@pytest.mark.parametrize("at", [60.25, 82.125, 102.25])
def test_a_still_equals_that_frame_of_a_run(green_sky, tmp_path, at):
    run(
        "render",
        green_sky,
        "-o",
        f"{tmp_path}/frames/",
        "--from",
        at - 0.75,
        "--to",
        at + 0.01,
        *SMALL,
    )
    run("render", green_sky, "-o", tmp_path / "still.png", "--at", at, *SMALL)
    frames = sorted((tmp_path / "frames").iterdir())
    assert (len(frames), frames[-1].name) == (19, f"frame-{round(at * 24):05}.png")
    assert frames[-1].read_bytes() == (tmp_path / "still.png").read_bytes()
    assert frames[-2].read_bytes() != frames[-1].read_bytes()


def test_a_film_is_h264_with_sound_and_shows_the_stills(green_sky, tmp_path):
    path = tmp_path / "-odd: name; %d $(x).mp4"
    run("render", green_sky, "-o", path, "--shot", 2, *SMALL)
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{path}"]
    video, audio = json.loads(subprocess.check_output(probe))["streams"]
    assert [video[key] for key in ("codec_name", "pix_fmt", "nb_frames", "r_frame_rate")] == [
        "h264",
        "yuv420p",
        "72",
        "24/1",
    ]
    assert float(audio["duration"]) == pytest.approx(3, abs=0.03)
    first = np.frombuffer(
        decode(f"file:{path}", "-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgb24"), np.uint8
    )
    wanted = wingline.still(green_sky, 5, quality="draft", size=(192, 108))
    assert np.abs(first.reshape(wanted.shape) - wanted.astype(int)).mean() < 4
    assert [*tmp_path.iterdir()] == [path]


@pytest.mark.parametrize("at", [22, 68])
def test_a_wingtip_lands_on_the_pixel_that_the_track_predicts(film, tmp_path, at):
    # From above, so that no other part of the ship reaches past a tip. At 68 s the storm shakes it.
    shot, above = film.shot_at(at).number, {"body": "KILO", "axes": "heading", "at": [-9, 22, -5]}
    empty = tmp_path / "empty.h5"
    wingline.load("green-sky", overrides={f"shot.{shot}.eye": above}).record(empty)
    size, track = (960, 540), wingline.open(shutil.copy(empty, tmp_path / "whole.h5"))
    kilo, frame = track["KILO"], track.frame_at(at)
    with h5py.File(empty, "r+") as file:
        file["aircraft/valid"][:, 0] = 0
        file["aircraft/vapour"][...] = 0
    bare = shutil.copy(empty, tmp_path / "no-vapour.h5")
    with h5py.File(bare, "r+") as file:
        file["aircraft/valid"][:, 0] = 1
    with_ship, without = (
        wingline.still(path, at, size=size, quality="draft").astype(int) for path in (bare, empty)
    )
    rows, columns = np.nonzero(np.abs(with_ship - without).max(axis=2) > 12)
    covered = np.column_stack([columns, rows]) + 0.5

    route = Rotation.from_quat(kilo.orientation[frame])
    shaken = route * Rotation.from_quat(kilo.buffet_rotation[frame])
    tips = []
    for tip in (kilo.wingtip_port[frame], kilo.wingtip_starboard[frame]):
        on_body = route.inv().apply(tip - kilo.position[frame]) + np.array(
            [0, kilo.buffet_flex[frame], 0]
        )
        tips.append(
            pixel_of(
                track,
                at,
                kilo.position[frame] + kilo.buffet_offset[frame] + shaken.apply(on_body),
                size,
            )
        )
    for tip, other in (tips, tips[::-1]):
        assert np.linalg.norm(covered - tip, axis=1).min() < 1, "the wing reaches that pixel"
        outward = (tip - other) / np.linalg.norm(tip - other)
        near = covered[np.linalg.norm(covered - tip, axis=1) < 30]
        assert ((near - tip) @ outward).max() < 2, "and ends there, with no halo"


def test_the_bows_stand_at_their_angles_in_the_sky_and_in_the_flood(green_sky):
    size, at, track = (960, 540), 121, wingline.open(green_sky)
    picture, ray = light(track, at, size), rays(track, at, size)
    bearing, elevation = np.radians([115, -9.5])
    antisolar = np.array([np.sin(bearing), np.tan(elevation), -np.cos(bearing)]) * np.cos(elevation)
    south = ray @ [np.cos(bearing), 0, np.sin(bearing)] > 0.45  # clear of the cloud

    def profile(where, axis):
        bins = (np.degrees(np.arccos(ray[where] @ axis)) * 10).astype(int)
        count = np.maximum(np.bincount(bins, minlength=900), 1)
        return np.array([np.bincount(bins, part, 900) / count for part in picture[where].T])

    def peak(values, low, high):
        part = values[low * 10 : high * 10]
        return low + (np.argmax(part - np.linspace(part[0], part[-1], len(part))) + 0.5) / 10

    red, green, blue = sky = profile(south & (ray[..., 1] > 0.1) & (ray[..., 1] < 0.4), antisolar)
    assert peak(LUMA @ sky, 39, 45) == pytest.approx(42, abs=0.5)
    assert peak(LUMA @ sky, 48, 55) == pytest.approx(51, abs=0.5)
    assert peak(blue, 39, 45) < peak(green, 39, 45) < peak(red, 39, 45)
    assert peak(red, 48, 55) < peak(green, 48, 55), "the secondary's colours are reversed"
    assert red[445:485].mean() < min(red[360:390].mean(), red[505:530].mean()), "the dark band"
    flood = profile(south & (ray[..., 1] < -0.05), antisolar * [1, -1, 1])
    assert peak(LUMA @ flood, 39, 45) == pytest.approx(42, abs=0.5)


def test_the_flood_mirrors_a_ship_and_the_sun_casts_its_shadow(fly):
    shot = "[[shot]]\nname = 's'\nseconds = 1\neye.at = [0, 6, 530]\naim.at = [0, 0, 500]\n"
    scene = shot + "[sky]\nsun = { bearing_deg = 90, elevation_deg = 45 }\n"

    def change_at(point, sky):
        """How much the ship's presence multiplies the red at a point's pixel."""
        seen = []
        for x in (900, 0):
            track = wingline.open(
                fly(aircraft([[0, x, 5, 500], [1, x + 30, 5, 500]]) + scene + sky)
            )
            column, row = pixel_of(track, 0, np.array(point), (320, 180)).astype(int)
            seen.append(light(track, 0)[row, column, 0])
        return seen[1] / seen[0]

    assert change_at([-5.6, 0, 500], "") < 0.4
    assert change_at([0.6, -5.5, 500], "") == 1
    assert change_at([0.6, -5.5, 500], "flood = [-2, -1]") > 1.3, "its pale belly, against blue sky"


def test_thunder_arrives_after_distance_over_the_speed_of_sound(fly, tmp_path):
    shot = "[[shot]]\nname = 's'\nseconds = 8\neye = { at = [0, 2, 0] }\naim = { body = 'A' }\n"
    for distance in (400, 2000):
        strike = f"{{ time = 1, frames = 3, position = [{distance}, 2, 0], energy = 1 }}"
        track = fly(
            aircraft([[0, 0, 500, 90], [8, 240, 495, 90]]) + shot + f"[sky]\nstrikes = [{strike}]"
        )
        due, start = 1 + distance / 343, round(distance / 343)
        wingline.render(
            track, tmp_path / "t.mp4", quality="draft", size=(32, 18), start=start, end=start + 2
        )
        sound = np.frombuffer(
            decode(tmp_path / "t.mp4", "-f", "f32le", "-ac", "1", "-ar", "48000"), np.float32
        )
        onset = np.argmax(np.abs(sound) > 2 * np.abs(sound[:24000]).max())
        assert start + onset / 48000 == pytest.approx(due, abs=1 / 24)


def test_a_flash_stops_the_scene_down(fly):
    # With no light of its own, all that is left of a flash is the stop-down.
    track = fly(overrides={"light.flash": {"sun": [0, 0, 0], "cloud_sun": [0, 0, 0]}})
    before = light(track, 5, bloom=0, ev=-1)
    for level in (0.5, 1):
        ratio = np.median(light(track, 5, flash=level, bloom=0, ev=-1) / before)
        assert ratio == pytest.approx(2 ** (-1.2 * level), rel=0.02)


def test_a_strike_lights_cloud_and_ground_and_flares(green_sky):
    dark, lit = (light(green_sky, 59, flash=level, flare=0) @ LUMA for level in (0, 1))
    assert lit[:100].max() > 10 * dark[:100].max()
    assert lit[165:].mean() > 1.3 * dark[165:].mean(), "the ground, despite the stop-down"
    assert (light(green_sky, 59, flare=0.5) @ LUMA - lit).max() > 0.05


def test_the_sky_blooms_and_sunlit_salt_does_not(green_sky):
    glow = (light(green_sky, 17, bloom=1) - light(green_sky, 17, bloom=0)) @ LUMA
    assert glow[:90].mean() > 0.03
    looking_down = light(green_sky, 23, bloom=1) - light(green_sky, 23, bloom=0)
    assert abs(looking_down[165:].mean()) < 0.01 < light(green_sky, 23)[165:].mean() / 50


def test_act_two_is_a_legible_green_grey_over_near_black_ground(green_sky):
    picture = wingline.still(green_sky, 61.5, quality="draft", size=(320, 180))
    red, green, blue = picture[:100].mean(axis=(0, 1))
    assert green > max(red, blue)
    assert 50 < green < 130
    assert picture[:100, :, 1].std() > 8
    assert picture[160:].mean() < 35


def test_no_second_holds_more_than_three_flashes(green_sky):
    """WCAG 2.3.1, on every frame of the stormiest ten seconds, in each ninth of the picture."""
    renderer = Look.of("draft", (48, 27), None, None).renderer(green_sky)
    frames = np.array([renderer.draw(frame)[..., :3] for frame in range(63 * 24, 73 * 24)])
    assert 1 <= most_flashes_in_a_second(frames) <= 3
    strobe = np.broadcast_to(255 * (np.arange(48) // 3 % 2)[:, None, None, None], (48, 27, 48, 3))
    assert most_flashes_in_a_second(strobe) == 4


def most_flashes_in_a_second(frames):
    count, height, width, _ = frames.shape
    ninths = (luminance(frames) @ LUMA).reshape(count, 3, height // 3, 3, width // 3).mean((2, 4))
    most = 0
    for series in ninths.reshape(count, 9).T:
        swings, extreme, rising = np.zeros(count), series[0], False
        for frame, value in enumerate(series):
            if (value < extreme - 0.1) if rising else (value > extreme + 0.1):
                swings[frame], rising = 1, not rising
            extreme = (
                value if swings[frame] else max(extreme, value) if rising else min(extreme, value)
            )
        most = max(most, np.convolve(swings, np.ones(24)).max() / 2)
    return most


def test_the_contact_sheet_shows_all_eighteen_shots(green_sky, film, tmp_path):
    run("render", green_sky, "-o", tmp_path / "sheet.png", "--sheet", *SMALL)
    sheet = np.asarray(Image.open(tmp_path / "sheet.png"))
    assert sheet.shape == (6 * 123 + 3, 3 * 195 + 3, 3)
    last = film.shots[-1]
    wanted = wingline.still(
        green_sky, last.start + last.seconds / 2, quality="draft", size=(192, 108)
    )
    assert np.array_equal(sheet[618:726, 393:585], wanted)


def test_a_cluster_renders_the_same_film(green_sky, cluster, tmp_path):
    stretch = ("--from", 80, "--to", 82.5, *SMALL)
    run("render", green_sky, "-o", tmp_path / "here.mp4", *stretch)
    run(
        "render",
        green_sky,
        "-o",
        tmp_path / "there.mp4",
        *stretch,
        "--scheduler",
        cluster.scheduler_address,
    )
    assert (tmp_path / "here.mp4").read_bytes() == (tmp_path / "there.mp4").read_bytes()


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("f.mp4", ("--size", "101x57"), "even sides"),
        ("f.mp4", ("--size", "99999x9999"), "from 16 to 8192"),
        ("f.mp4", ("--size", "big"), "WIDTHxHEIGHT"),
        ("f.mp4", ("--shot", 19), "from 1 to 18"),
        ("f.mp4", ("--from", 9, "--to", 3), "holds no frame"),
        ("f.mp4", ("--to", 500), "outside the film"),
        ("f.mp4", ("--at", 3), "name a .png"),
        ("f.avi", (), ".mp4"),
        ("f.png", (), "--at SECONDS or --sheet"),
        ("f.png", ("--at", 3, "--flash", 2), "from 0 to 1"),
        ("f.png", ("--at", 3, "--pin", "iso=400"), "the settings are: ev"),
        ("f.png", ("--at", 3, "--pin", "gain=1.5"), "from 0 to 1"),
    ],
)
def test_a_wrong_request_is_refused(green_sky, tmp_path, output, options, cause):
    assert cause in refusal(
        "render", green_sky, "-o", tmp_path / output, "--quality", "draft", *options
    )
    assert not [*tmp_path.iterdir()]


def test_a_missing_or_failing_part_is_named(green_sky, tmp_path):
    words = ("render", green_sky, "-o", tmp_path / "out/f.mp4", "--to", 1, *SMALL)
    assert "install ffmpeg" in refusal(*words, PATH=str(BIN))
    assert "libegl-mesa0" in refusal(*words, __EGL_VENDOR_LIBRARY_FILENAMES="/dev/null")
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\necho 'Unknown encoder' >&2\nexit 1\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    assert "ffmpeg failed: Unknown encoder" in refusal(*words, PATH=str(tmp_path))
    assert not [*(tmp_path / "out").iterdir()]


def test_a_device_can_be_seen_and_chosen(green_sky, tmp_path):
    number, name = run("devices").stdout.splitlines()[-1].split("  ")
    words = ("render", green_sky, "-o", tmp_path / "a.png", "--at", 1, *SMALL)
    for choice in (number, name[:5].upper()):
        assert run(*words, "--device", choice).stderr == f"Drawn on {name}\n"
    assert f"{number} is {name}" in refusal(*words, "--device", 99)
    assert "no device 'abacus'" in refusal(*words, WINGLINE_DEVICE="abacus")


def test_a_forked_child_draws_after_its_parent_has(green_sky):
    program = f"""
import multiprocessing, wingline
from wingline.filming import Look

def draw(at):
    try:
        return wingline.still({str(green_sky)!r}, at, quality="draft", size=(64, 36)).tobytes()
    except wingline.WinglineError as error:
        return str(error)

def in_a_child():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(draw, [30])

assert draw(30) == in_a_child() == draw(30)
held = Look.of("draft", (64, 36), None, None).renderer({str(green_sky)!r})
assert "forked while its parent was drawing" in in_a_child()
"""
    if "NVIDIA" in wingline.devices()[0]:
        pytest.skip("its driver does not survive a fork")
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
