"""IGC and GPX files with every kind of trouble, and the flight that is recovered from them."""

import json
import shutil

import h5py
import numpy as np
import pytest
from geographiclib.geodesic import Geodesic
from hypothesis import given
from hypothesis import strategies as st

import wingline
from tests.python.conftest import refusal, run
from tests.python.flights import (
    AIRSPEED,
    REAL,
    WIND,
    b_records,
    circuit,
    gpx_text,
    igc_text,
    soaring,
)
from tests.python.test_render import decode
from wingline.highlights import highlights
from wingline.validation import flights_of
from wingline.validation.log_plots import agreements

GLIDE = soaring(100)
FIXES = b_records(GLIDE)
DATE = "HFDTE110524"


@pytest.fixture
def logged(tmp_path):
    """Records lines, a text or bytes as a log, and opens the track."""

    def record(content, name="flight.igc", fps=4, **overrides):
        content = "\n".join(content) if isinstance(content, list) else content
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        changes = {f"log.{key}": value for key, value in overrides.items()}
        path = tmp_path / f"{len([*tmp_path.iterdir()])}.h5"
        wingline.load(tmp_path / name, fps=fps, overrides=changes).record(path)
        return wingline.open(path)

    return record


def body(track):
    return track[track.names[0]]


def dropped(track):
    tally = track.group("log/tally")
    return {
        name: count for name in dir(tally) if (count := getattr(tally, name)) and name != "used"
    }


def statuses(track):
    return {check.name: check.status for check in wingline.validate(track).checks}


def assert_is_the_glide(track, start="2024-05-11T12:00:00Z"):
    assert (track.start_time, track.time[-1]) == (start, 100)
    assert body(track).valid.all()
    assert body(track).position[::4, 1] == pytest.approx(GLIDE.up, abs=0.7)
    assert body(track).latitude[::4] == pytest.approx(GLIDE.degrees()[0], abs=1.5e-5)
    assert np.abs(np.degrees(body(track).bank)).max() < 2


@pytest.mark.parametrize(
    "header",
    [
        DATE,
        "HFDTEDATE:110524",
        "HFDTEDATE:110524,02",
        "HFDTE 110524",
        "HFDTEDate: 11.05.2024",
        "HODTE110524",
        "hfdte11052401",
        "HFDTE2024-05-11",
    ],
)
def test_every_spelling_of_the_date(logged, header):
    assert_is_the_glide(logged([header, *FIXES]))


def test_a_late_date_an_old_one_and_none(logged):
    assert_is_the_glide(logged([*FIXES[:5], DATE, *FIXES[5:]]))
    assert_is_the_glide(logged(["HFDTE110598", *FIXES]), "1998-05-11T12:00:00Z")
    undated = logged(["HFDTE000000", *FIXES])
    assert_is_the_glide(undated, None)
    assert "no date" in undated.notes[0]


@pytest.mark.parametrize(
    ("wrap", "header", "at"),
    [
        (24, "", 0),
        (48, "", 0),
        (24, "HFDTE010125", 50),
        (24, "HFDTE010125", 48),
        (24, "HFDTE010125", 53),
        (24, "HFDTE311224", 50),
        (48, "HFDTE010125", 50),
    ],
)
def test_midnight_however_it_is_marked(logged, wrap, header, at):
    fixes = b_records(GLIDE, start=86350, wrap=wrap)
    track = logged(["HFDTE311224", *fixes[:at], header, *fixes[at:]])
    assert_is_the_glide(track, "2024-12-31T23:59:10Z")
    assert not dropped(track)


@pytest.mark.parametrize("start", [43200, 86350])
def test_repeats_and_a_small_step_back_are_not_midnight(logged, start):
    fixes = b_records(GLIDE, start=start)
    track = logged([DATE, *fixes[:20], *fixes[19:53], *fixes[46:]])
    assert (track.time[-1], dropped(track)) == (100, {"repeated": 8})


def test_fractions_of_a_second_and_further_digits(logged):
    fine = soaring(20, 0.2)
    fixes = [
        f"{fix}{round(t * 10) % 10}70" for fix, t in zip(b_records(fine), fine.time, strict=True)
    ]
    track = logged([DATE, "I033636TDS3737LAD3838LOD", *fixes])
    assert (track.read("/log/tally/used"), track.read("/aircraft/fidelity/interval")) == (
        101,
        pytest.approx(0.2),
    )
    assert track.read("/log/fixes/place")[0, :2] == pytest.approx([47 + 0.7 / 60000, 8], abs=1e-12)


@pytest.mark.parametrize(
    ("latitude", "longitude"),
    [(-33, 151), (-33, -70), (40, -105), (-0.005, -0.01), (-17, 179.99), (78, 15)],
)
def test_any_hemisphere_and_the_date_line(logged, latitude, longitude):
    flown = body(logged(igc_text(GLIDE, latitude=latitude, longitude=longitude)))
    latitudes, longitudes = GLIDE.degrees(latitude, longitude)
    assert flown.latitude[::4] == pytest.approx(latitudes, abs=2e-5)
    assert flown.longitude[::4] == pytest.approx(longitudes, abs=2e-5)
    over_ground = AIRSPEED * 1j * np.exp(-1j) + WIND
    assert flown.velocity[200] == pytest.approx(
        [over_ground.real, -1.46, -over_ground.imag], abs=0.1
    )


def moved(fix, thousandths=0, metres=0):
    return f"{fix[:9]}{int(fix[9:14]) + thousandths:05}{fix[14:30]}{int(fix[30:35]) + metres:05}"


@pytest.mark.parametrize(
    ("where", "change", "counted"),
    [
        ([50], lambda fix: fix.replace("A", "V"), {"invalid": 1}),
        ([50, 51], lambda fix: fix[:7] + "0000000N00000000EA0000000000", {"invalid": 2}),
        ([50], lambda fix: fix[:20], {"malformed": 1}),
        ([50], lambda fix: fix[:10] + "x" + fix[11:], {"malformed": 1}),
        ([50], lambda fix: fix[:7] + "95" + fix[9:], {"malformed": 1}),
        ([50], lambda fix: "B15" + fix[3:], {"stray": 1}),
        ([50], lambda fix: moved(fix, 8), {"spikes": 1}),
        ([50], lambda fix: moved(fix, 30_000), {"spikes": 1}),
        ([50, 51], lambda fix: moved(fix, 300), {"spikes": 2}),
        ([30, 70], lambda fix: moved(fix, metres=400), {"spikes": 2}),
        (range(40, 60), lambda fix: fix[:30] + "00000", {}),
        (range(40, 42), lambda fix: fix[:25] + "0" * 10, {"invalid": 2}),
    ],
)
def test_bad_fixes_are_dropped_counted_and_bridged(logged, where, change, counted):
    track = logged([DATE, *(change(fix) if i in where else fix for i, fix in enumerate(FIXES))])
    assert dropped(track) == counted
    assert_is_the_glide(track)
    assert wingline.validate(track).passed


def test_the_track_runs_from_the_first_usable_fix_to_the_last(logged):
    track = logged(
        [
            DATE,
            moved(FIXES[0], 900),
            FIXES[1].replace("A", "V"),
            *FIXES[2:-1],
            moved(FIXES[-1], 900),
        ]
    )
    assert (track.start_time, track.time[-1]) == ("2024-05-11T12:00:02Z", 97)


def test_a_dead_altitude_channel(logged):
    assert_is_the_glide(logged([DATE, *(fix[:25] + "00000" + fix[30:] for fix in FIXES)]))
    for dead in ("00000", "01234"):
        track = logged([DATE, *(fix[:30] + dead for fix in FIXES)])
        assert body(track).position[::4, 1] == pytest.approx(GLIDE.up - 100, abs=0.7)
        assert "pressure altitude" in track.notes[0]
    with pytest.raises(wingline.WinglineError, match="both of its altitudes"):
        logged([DATE, *(fix[:25] + "0" * 10 for fix in FIXES)])


CLEAN = igc_text(GLIDE).encode()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        CLEAN.replace(b"\n", b"\n\n  "),
        CLEAN.lower(),
        b"\xef\xbb\xbf" + CLEAN[8:],
        b"LXXX J\xfcrgen \xff\xfe\x00\x81\n" + CLEAN,
        CLEAN + b"B12014147",
        CLEAN + b"\0" * 5000,
        CLEAN[:-1] + b"\x1a" * 90,
        *(
            b"%b\n%b" % (record, CLEAN)
            for record in (
                b"I",
                b"I99",
                b"I013699LAD",
                b"I014036LOD",
                b"I010105TDS",
                b"I02xxyyAOR3638???",
            )
        ),
        b"I013699LAD\n" + CLEAN.replace(b"\n", b"0" * 70 + b"\n").replace(b"240000", b"24,000", 1),
    ],
    ids=range(16),
)
def test_any_bytes_round_the_fixes(logged, content):
    assert_is_the_glide(logged(content))


def test_a_long_gap_is_finite_and_neither_checked_nor_drawn(logged):
    fixes = b_records(soaring())
    track = logged([DATE, *fixes[:200], *fixes[203:400], *fixes[470:]], fps=24)
    time, valid = track.time, body(track).valid
    assert np.array_equal(~valid, ((time > 199) & (time < 203)) | ((time > 399) & (time < 470)))
    assert not np.ptp(body(track).position[(time > 399) & (time < 470)], axis=0).any()
    assert ((body(track).orientation[1:] * body(track).orientation[:-1]).sum(axis=1) > 0).all()
    assert np.degrees(body(track).bank[[199 * 24, 203 * 24, 470 * 24]]) == pytest.approx(
        [35, 35, -35], abs=9
    )
    assert wingline.validate(track).passed
    with h5py.File(bare := shutil.copy(track.path, track.path.with_name("bare.h5")), "r+") as file:
        file["aircraft/position"][430 * 24 :, 0, 0] += 1e4
    look = {"quality": "draft", "size": (96, 54)}
    assert np.array_equal(wingline.still(track, 434, **look), wingline.still(bare, 434, **look))


def test_sparse_fixes_are_said_to_be_so(logged):
    track = logged(igc_text(soaring(step=8)))
    assert "8 s apart, too sparse" in track.notes[0]
    assert statuses(track)["load-factor"] == "skipped"
    assert body(track).valid.all()


def test_a_garbled_log_fails_and_one_with_no_flight_is_refused(logged, tmp_path):
    garbled = [fix[:9] + "?" + fix[10:] if i % 9 == 4 else fix for i, fix in enumerate(FIXES)]
    assert statuses(logged([DATE, *garbled]))["fixes"] == "fail"
    for content, cause in (
        ("", "no usable fix"),
        ("Dear diary", "no usable fix"),
        (FIXES[0], "no two"),
    ):
        (tmp_path / "bad.igc").write_text(content)
        assert cause in refusal("simulate", tmp_path / "bad.igc", "-o", tmp_path / "bad.h5")
    assert "a log's name" in refusal(
        "simulate", tmp_path / "flight.igc", "-o", tmp_path / "bad.igc"
    )


def test_days_that_are_joined_must_be_chosen_between(logged):
    lines = ["HFDTE200524", *FIXES[:50], DATE, *FIXES]
    with pytest.raises(wingline.WinglineError, match=r"log\.day=DATE, of 2024-05-11, 2024-05-20"):
        logged(lines)
    track = logged(lines, day="2024-05-11")
    assert_is_the_glide(track)
    assert dropped(track) == {"other_day": 50}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text.replace("T12:", "T14:").replace("Z<", "+02:00<"),
        lambda text: text.replace("11T12:", "10T23:").replace("Z<", "-1300<"),
        lambda text: text.replace("Z<", "<"),
        lambda text: text.replace("<trk", "<g:trk").replace("</trk", "</g:trk"),
        lambda text: text.replace("<ele>", "<ele>\n "),
        lambda text: text[: text.rindex("</trkseg>")] + '<trkpt lat="4',
        lambda text: (
            text.replace('"1.0"', '"1.0" encoding="ISO-8859-1"')
            .encode()
            .replace(b"Ours", b"J\xfcrg")
        ),
        lambda text: text.encode().replace(b"Ours", b"\xff\xc0"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_gpx(logged, change):
    assert_is_the_glide(logged(change(gpx_text(GLIDE)), "flight.GPX"))


def test_gpx_with_fractions_with_two_tracks_and_with_no_times(logged):
    assert logged(gpx_text(soaring(10, 0.25)), "a.gpx").read("/aircraft/fidelity/interval") == 0.25
    text = gpx_text(GLIDE)
    track = text[text.index("<trk>") : text.index("</gpx>")]
    assert logged(text.replace(track, track * 2), "b.gpx").names == ["Ours", "Ours 2"]
    with pytest.raises(wingline.WinglineError, match="101 have no <time>"):
        logged(text.replace("time>", "when>"), "c.gpx")
    with pytest.raises(wingline.WinglineError, match=r"d\.gpx:4: not valid XML"):
        logged(text.replace("</ele>", "</alt>", 1), "d.gpx")


@pytest.mark.parametrize(("step", "most"), [(1, 1.3), (2, 1.3), (4, 2.2)])
def test_bank_wind_and_thermals_are_recovered_from_rounded_fixes(logged, step, most):
    track, truth = logged(igc_text(soaring(1200, step)), airframe="ls4"), soaring(1200, 0.25)
    assert np.sqrt(np.mean((np.degrees(body(track).bank) - truth.bank) ** 2)) < most
    assert np.abs(body(track).wind - [WIND.real, 0, -WIND.imag]).max() < 0.3
    assert np.median(body(track).airspeed) == pytest.approx(np.hypot(AIRSPEED, 1.5), abs=0.1)
    assert np.median(body(track).load_factor[truth.bank == 35]) == pytest.approx(
        1 / np.cos(np.radians(35)), abs=0.01
    )
    thermals = track.group("log/thermals")
    assert thermals.start == pytest.approx([150, 450, 750, 1050], abs=6)
    assert thermals.gain / (thermals.end - thermals.start) == pytest.approx([1.54] * 4, abs=0.08)
    assert {name for name, status in statuses(track).items() if status != "pass"} == {
        "energy",
        "clearance",
        "separation",
    }


@given(st.floats(0.05, 3), st.integers(0, 1000))
def test_the_noise_is_found_and_an_ordinary_flight_stays_ordinary(noise, seed):
    truth, random = soaring(), np.random.default_rng(seed)
    arrays = {
        name: getattr(truth, name) + random.normal(0, noise, 601)
        for name in ("east", "north", "up")
    }
    poses = wingline.load({"time": truth.time, **arrays}).aircraft[0].pose(truth.time)
    assert np.sqrt(np.mean((np.degrees(poses.bank) - truth.bank) ** 2)) < 1 + 1.3 * noise
    assert np.sqrt(np.mean((poses.position[:, 0] - truth.east) ** 2)) < noise


def test_a_flight_past_its_airframe_still_fails(tmp_path):
    t = np.arange(0, 60, 0.2)
    dive = {"time": t, "east": 95 * t, "north": 0 * t, "up": 900 - 9 * t}
    spiral = {"time": t, "east": 50 * np.sin(1.2 * t), "north": 50 * np.cos(1.2 * t), "up": 900 - t}
    for arrays, check in ((dive, "speed"), (spiral, "load-factor")):
        wingline.load(arrays, overrides={"log.airframe": "ls4"}).record(tmp_path / "hard.h5")
        assert statuses(wingline.open(tmp_path / "hard.h5"))[check] == "fail"


def test_planted_faults_are_caught_in_a_log(logged):
    path = logged(igc_text(soaring())).path
    for dataset, factor, check in (
        ("aircraft/bank", 0.85, "coordinated-turn"),
        ("log/fixes/place", 1 + 1e-9, "determinism"),
    ):
        with h5py.File(planted := shutil.copy(path, path.with_name(f"{check}.h5")), "r+") as file:
            file[dataset][...] *= factor
        assert statuses(wingline.open(planted))[check] == "fail"


def test_take_off_and_landing(logged):
    track = logged(igc_text(circuit()))
    flights = track.group("log/flights")
    assert (*flights.start, *flights.end) == pytest.approx((80, 280), abs=3)
    assert flights.took_off.all() & flights.landed.all()
    assert body(track).on_ground[[0, 300, 1160, -1]].all()
    assert not np.ptp(body(track).heading[:200]), "noise does not turn it while it stands"
    assert track.camera.ground == pytest.approx(400, abs=1.5)
    assert wingline.validate(track).passed


def test_what_the_logger_measured_is_kept_and_never_used(logged):
    fields = [
        f"{fix}{'-999' if i in range(40, 50) else '-025'}015010800" for i, fix in enumerate(FIXES)
    ]
    winds = ["J020810WDI1115WVE", "K12001027003600", "K12003027003600"]
    track = logged([DATE, "I033639AOR4043ACZ4448TAS", *fields[:20], *winds, *fields[20:]])
    flown = body(track)
    assert (
        flown.measured_bank[0],
        flown.measured_load_factor[0],
        flown.measured_airspeed[0],
    ) == pytest.approx((np.radians(-25), 1.5, 30))
    assert (flown.measured_wind_east[80], flown.measured_wind_east_valid[[0, 80]].tolist()) == (
        pytest.approx(10),
        [False, True],
    )
    assert np.array_equal(~flown.measured_bank_valid, (track.time > 39) & (track.time < 50))
    assert np.array_equal(flown.bank, body(logged(CLEAN)).bank)


@pytest.mark.parametrize(("latitude", "bearing"), [(55, 80), (-35, 170), (0, 45)])
def test_a_thousand_kilometres_do_not_tilt(tmp_path, latitude, bearing):
    line, time = Geodesic.WGS84.Line(latitude, 175, bearing), np.arange(0, 10_001, 4.0)
    points = [line.Position(100 * t) for t in time]
    true = {key: np.array([point[key] for point in points]) for key in ("lat2", "lon2", "azi2")}
    arrays = {"time": time, "lat": true["lat2"], "lon": true["lon2"], "alt (m)": 3000 + 0 * time}
    wingline.load(arrays, fps=4).record(tmp_path / "far.h5")
    track = wingline.open(tmp_path / "far.h5")
    flown = body(track)
    assert flown.position[:, 1] == pytest.approx(3000)
    assert np.degrees(np.abs([flown.pitch, flown.bank])).max() < 0.02
    assert np.degrees(flown.heading[::16]) == pytest.approx(true["azi2"], abs=0.001)
    assert flown.speed == pytest.approx(100, abs=0.001)
    assert flown.latitude[::16] == pytest.approx(true["lat2"], abs=1e-8)
    assert np.abs(flown.map_scale - 1).max() < 0.002
    assert wingline.validate(track).passed


def test_a_long_log_is_recorded_sparingly_and_filmed_between_its_frames(logged):
    text = igc_text(soaring())
    sparing, full = logged(text), logged(text, fps=24)
    for at in (200 + 2 / 24, 203 + 23 / 24, 207 + 9 / 24):
        between, exact = (
            wingline.still(track, at, quality="draft", size=(160, 90)).astype(float)
            for track in (sparing, full)
        )
        assert np.abs(between - exact).mean() < 1
    wingline.render(
        sparing, clip := sparing.path.with_suffix(".mp4"), quality="draft", size=(32, 32), end=0.5
    )
    assert len(decode(clip, "-f", "rawvideo", "-pix_fmt", "gray")) == 12 * 32 * 32


def test_the_trail_is_coloured_by_climb_and_the_readout_is_optional(logged):
    track, look = logged(igc_text(soaring())), {"quality": "draft", "size": (480, 270)}
    with h5py.File(bare := shutil.copy(track.path, track.path.with_name("bare.h5")), "r+") as file:
        file["camera/trail"][...] = 0
    for at, sign in ((285, 1), (141, -1)):
        seen = wingline.still(track, at, **look).astype(float)
        trail = np.abs(seen - wingline.still(bare, at, **look)).max(axis=2) > 30
        assert sign * np.median(seen[trail][:, 0] - seen[trail][:, 2]) > 25
    changed = (wingline.still(track, 141, readout=True, **look) != seen).any(axis=2)
    assert changed[-30:].any()
    assert not changed[:-40].any()


def test_the_highlights_last_a_minute_and_use_every_camera(logged):
    track = logged(igc_text(soaring(3000)))
    chosen = highlights(track)
    assert track.shots.seconds[chosen].sum() == pytest.approx(60)
    assert set(track.shots.name[chosen]) == {"Chase", "Wing", "Orbit", "Overview"}
    assert (track.shots.start[chosen] % 300 > 150).sum() >= 5, "mostly in thermals"


def test_the_commands_tell_what_was_dropped_and_found(tmp_path):
    (log := tmp_path / "my flight.igc").write_text(igc_text(soaring()).replace("EA", "EV", 2))
    done = run("demo", log, "-o", tmp_path, "--size", "64x36", "--to", 0.25, "--readout")
    assert "drops 2 invalid" in done.stderr
    assert "drops 2 invalid" in (tmp_path / "my flight.html").read_text()
    assert "Thermals: 2" in run("info", tmp_path / "my flight.h5").stdout
    assert (
        json.loads(run("info", tmp_path / "my flight.h5", "--json").stdout)["log"]["fixes"][
            "invalid"
        ]
        == 2
    )


real = pytest.mark.skipif(not REAL.is_dir(), reason="the public logs are not beside the checkout")


@real
@pytest.mark.parametrize(
    ("name", "slowest", "most"),
    [("js3-with-roll.igc", 60 / 3.6, 2.25), ("sr22-with-roll.csv", 30.9, 0.48)],
)
def test_a_real_logs_bank_beats_central_differences(tmp_path, name, slowest, most):
    wingline.load(REAL / name, fps=1).record(tmp_path / "real.h5")
    flown = body(wingline.open(tmp_path / "real.h5"))
    judged = flown.measured_bank_valid & (flown.measured_airspeed >= slowest)
    assert judged.sum() > 4000
    assert np.degrees(np.sqrt(np.mean((flown.bank - flown.measured_bank)[judged] ** 2))) < most
    assert agreements(flights_of(tmp_path / "real.h5")[0])["load_factor"].rms < 0.07


@real
@pytest.mark.parametrize("path", sorted(REAL.glob("*.igc")), ids=lambda path: path.stem)
def test_real_logs_pass_unless_they_are_garbled(tmp_path, path):
    day = {"log.day": "2014-06-29"} if path.stem == "backward-time" else {}
    wingline.load(path, fps=4, overrides=day).record(tmp_path / "real.h5")
    report = wingline.validate(tmp_path / "real.h5")
    assert report.passed == (path.stem != "garbled"), str(report)
