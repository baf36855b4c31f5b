"""Each logger's table is read as it was saved, and an unknown one by the options that it needs."""

import subprocess
import tomllib

import numpy as np
import pytest

import wingline
from tests.python import log_files, log_tables
from tests.python.conftest import BIN, ROOT
from tests.python.log_files import FLIGHT, FOOT, KNOT, UNIX, assert_is_the_flight

ATTITUDE = "bank pitch heading"
AVIONICS = f"{ATTITUDE} load_factor airspeed wind"


@pytest.fixture
def read(logged):
    return lambda content, **options: logged(content, "log.csv", fps=1, **options)


def table(header, row):
    return [header, *(",".join(map(str, row(fix))) for fix in FLIGHT), ""]


@pytest.mark.parametrize(
    ("write", "instruments"),
    [
        (log_tables.g1000, AVIONICS),
        (log_tables.g3x, AVIONICS),
        (log_tables.g5, AVIONICS),
        (log_tables.foreflight, "bank pitch"),
        (log_tables.airdata, ATTITUDE),
        (log_tables.litchi, ATTITUDE),
        (log_tables.flysight_1, ""),
        (log_tables.flysight_2, ""),
        (log_tables.edgetx, "bank pitch"),
        (log_tables.flightradar24, ""),
        (log_tables.px4, ""),
        (log_tables.px4_recent, ""),
        (log_tables.movebank, ""),
    ],
)
def test_a_dialect_needs_no_option(read, write, instruments):
    track = read(write(FLIGHT))
    assert len(track.names) == 1
    assert_is_the_flight(track, instruments)


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [("a.bin", log_files.dataflash, "GPS"), ("a.tlog", log_files.tlog, "GLOBAL_POSITION_INT")],
)
def test_what_mavlogdump_writes(read, tmp_path, name, write, message):
    (tmp_path / name).write_bytes(write(FLIGHT))
    words = [BIN / "python", BIN / "mavlogdump.py", "--format=csv", "--types", message]
    track = read(subprocess.check_output([*words, tmp_path / name]))
    assert track["Flight"].position[:, 1] == pytest.approx([fix.up for fix in FLIGHT], abs=0.1)
    assert track["Flight"].longitude == pytest.approx([fix.lon for fix in FLIGHT], abs=1e-6)
    assert track.start_time.startswith("2024-05-11T23:5")


def test_what_ulog2csv_writes_of_the_local_position(read, tmp_path):
    (tmp_path / "a.ulg").write_bytes(log_files.ulog(FLIGHT))
    subprocess.run([BIN / "ulog2csv", tmp_path / "a.ulg"], check=True, capture_output=True)
    track = read((tmp_path / "a_vehicle_local_position_0.csv").read_bytes())
    assert track["Flight"].position[100] == pytest.approx([1000, FLIGHT[100].up, -2000], abs=0.05)
    assert_is_the_flight(read((tmp_path / "a_vehicle_gps_position_0.csv").read_bytes()))


def test_every_dialect_gives_its_source():
    documents = [tomllib.loads(path.read_text()) for path in (ROOT / "data/dialects").iterdir()]
    assert documents
    assert all(document["source"] for document in documents)


GERMAN = table(
    "Zeit,Breite,Laenge,Hoehe,Phi", lambda f: (UNIX + f.t, f.lat, f.lon, f.up / FOOT, f.bank)
)
NAMED = {"time": "Zeit", "latitude": "Breite", "longitude": "Laenge", "altitude": "Hoehe (ft)"}


def test_options_name_an_unknown_tables_columns(read):
    with pytest.raises(wingline.WinglineError, match=r"log\.columns\.time=TITLE"):
        read(GERMAN)
    assert_is_the_flight(read(GERMAN, columns=NAMED | {"bank": "phi (deg)"}), "bank")
    by_number = {f"columns.{role}": number + 1 for number, role in enumerate(NAMED)}
    assert_is_the_flight(read(GERMAN[1:], unit="ft", **by_number))
    for wrong, cause in (
        ({"altitude": "Alt"}, "has no column 'Alt'; it has Zeit, Breite"),
        ({"colour": "Phi"}, "the roles are time"),
        ({"bank": "Phi"}, "needs one of the units deg"),
        ({"down": "Phi"}, r"log\.columns\.down: it has no effect"),
    ):
        with pytest.raises(wingline.WinglineError, match=cause):
            read(GERMAN, columns=NAMED | wrong)


def test_a_users_own_dialect(read, tmp_path):
    columns = "".join(f'{role} = "{title}"\n' for role, title in NAMED.items())
    text = f'[[table]]\nidentified_by = ["Zeit"]\n[table.columns]\n{columns}'
    (own := tmp_path / "mine.toml").write_text(text)
    assert_is_the_flight(read(GERMAN, dialect=own))
    with pytest.raises(wingline.WinglineError, match=r"log\.dialect: it has no effect"):
        read(log_tables.px4(FLIGHT), dialect=own)
    own.write_text(text.replace("identified", "known"))
    with pytest.raises(wingline.WinglineError, match=r"mine\.toml: 'known_by' is not one of"):
        read(GERMAN, dialect=own)


def _ground_speed(fix):
    after = FLIGHT[min(int(fix.t), 199) + 1]
    return 111_200 * np.hypot(after.lat - fix.lat, (after.lon - fix.lon) * np.cos(np.radians(33)))


def _ddmm(degrees):
    return np.trunc(degrees) * 100 + np.fmod(degrees, 1) * 60


PLAIN = "time,lat,lon,alt"


@pytest.mark.parametrize(
    ("header", "row", "answers", "dated"),
    [
        (PLAIN, lambda f: (f.t * 1e3, f.lat, f.lon, f.up), {"time_unit": "ms"}, False),
        (PLAIN, lambda f: (f.boot_us, f.lat, f.lon, f.up), {"time_unit": "us"}, False),
        (PLAIN, lambda f: (f.t / 60, f.lat, f.lon, f.up), {"time_unit": "min"}, False),
        (PLAIN, lambda f: (f"{f.at:%H%M%S}", f.lat, f.lon, f.up), {"time_unit": "hhmmss"}, False),
        (
            PLAIN,
            lambda f: ((UNIX + f.t) / 86400 + 25569, f.lat, f.lon, f.up),
            {"time_unit": "days"},
            True,
        ),
        (
            PLAIN,
            lambda f: (f.boot_us, round(f.lat * 1e7), round(f.lon * 1e7), round(f.up * 1e3)),
            {"angle_unit": "degE7", "time_unit": "us", "unit": "mm"},
            False,
        ),
        (PLAIN, lambda f: (f.at, _ddmm(f.lat), _ddmm(f.lon), f.up), {"angle_unit": "ddmm"}, True),
        (PLAIN, lambda f: (f.at, *np.radians([f.lat, f.lon]), f.up), {"angle_unit": "rad"}, True),
        (f"{PLAIN},ias (kt)", lambda f: (f.at, f.lat, f.lon, f.up / FOOT, 9), {"unit": "ft"}, True),
        (
            f"{PLAIN},speed",
            lambda f: (f.at, f.lat, f.lon, f.up / FOOT, _ground_speed(f) / KNOT),
            {"unit": "ft"},
            True,
        ),
        (
            PLAIN,
            lambda f: (f"{f.at:%F %T} GST", f.lat, f.lon, f.up),
            {"time_zone": "+00:00"},
            True,
        ),
    ],
    ids=range(11),
)
def test_a_doubtful_unit_is_asked_for_in_one_message(read, header, row, answers, dated):
    with pytest.raises(wingline.WinglineError) as refusal:
        read(table(header, row))
    assert all(f"--set log.{key}=" in str(refusal.value) for key in answers)
    assert str(refusal.value).count("--set") == len(answers)
    track = read(table(header, row), **answers)
    assert_is_the_flight(track, start=log_files.START if dated else None)


def test_a_transponders_steps_speak_against_metres(read):
    with pytest.raises(wingline.WinglineError, match=r"steps of 25.*log\.unit="):
        read(table(PLAIN, lambda f: (f.at, f.lat, f.lon, f.up / FOOT // 25 * 25)))


def _sexagesimal(degrees, side):
    minutes, seconds = divmod(abs(degrees) * 3600, 60)
    return f"{minutes // 60:.0f}\u00b0{minutes % 60:02.0f}'{seconds:06.3f}\u2033{side}"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (f"{PLAIN},speed", lambda f: (f.at, f.lat, f.lon, f.up, _ground_speed(f))),
        ("time,datetime,lat,lon,alt", lambda f: (f.t * 1e3, f.at, f.lat, f.lon, f.up)),
        ("time (ms),utc,lat,lon,alt", lambda f: (f.t * 1e3, f"{f.at:%F %R}", f.lat, f.lon, f.up)),
        ("time,lat,N/S,lon,E/W,alt", lambda f: (f.at, -f.lat, "S", -f.lon, "W", f.up)),
        (PLAIN, lambda f: (f.at, _sexagesimal(f.lat, "S"), _sexagesimal(f.lon, "W"), f.up)),
        ("time,GPS,alt", lambda f: (f.at, f'"{f.lat}, {f.lon}"', f.up)),
        (
            "Local Date,Local Time,UTC Date,UTC Time,lat,lon,alt",
            lambda f: (f"{f.at + log_tables.WEST:%F,%T}", f"{f.at:%F,%T}", f.lat, f.lon, f.up),
        ),
        *(
            (PLAIN, lambda f, form=form: (format(f.at + log_tables.WEST, form), f.lat, f.lon, f.up))
            for form in ("%F %T GMT-0400", "%F %T UTC-4", "%a %b %d %Y %T GMT-0400 (Chile Time)")
        ),
    ],
    ids=range(10),
)
def test_what_the_table_itself_settles_is_not_asked(read, header, row):
    assert_is_the_flight(read(table(header, row)))


@pytest.mark.parametrize(
    ("option", "value"),
    [("unit", "ft"), ("up", "z"), ("time_unit", "s"), ("date_order", "dmy"), ("time_zone", "UTC")],
)
def test_an_option_that_cannot_take_effect_is_refused(read, option, value):
    with pytest.raises(wingline.WinglineError, match=rf"log\.{option}: it has no effect"):
        read(log_tables.flysight_1(FLIGHT), **{option: value})


def test_a_unit_that_agrees_with_the_file_is_accepted(read):
    assert_is_the_flight(read(log_tables.foreflight(FLIGHT), unit="ft"), "bank pitch")
    assert_is_the_flight(read(log_tables.flysight_1(FLIGHT), unit="m"))
