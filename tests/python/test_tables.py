"""Tables as people save them give the flight of a clean one, or say what is ambiguous."""

import re
from itertools import count

import numpy as np
import pandas as pd
import pytest

import wingline
from tests.python.flights import soaring

TRUTH = soaring(200)
ENU = np.round(np.column_stack([TRUTH.time, TRUTH.east, TRUTH.north, TRUTH.up]), 2)
WORLD = ENU[:, [1, 3, 2]] * [1, 1, -1]
LATITUDE, LONGITUDE = TRUTH.degrees(-33, -70)


def table(header, rows=ENU, form="{:.2f}"):
    return "\n".join([header, *(",".join(map(form.format, row)) for row in rows), ""])


def geodetic(clock, header="time,lat,lon,alt (m)"):
    instants = pd.Timestamp("2024-05-03 23:59:00") + pd.to_timedelta(TRUTH.time, "s")
    rows = zip(instants, LATITUDE, LONGITUDE, TRUTH.up, strict=True)
    return "\n".join(
        [header, *(f"{clock(at)},{lat:.7f},{lon:.7f},{up:.2f}" for at, lat, lon, up in rows), ""]
    )


CLEAN = table("time,east,north,up")


@pytest.fixture
def load(tmp_path):
    def film(content, **options):
        (tmp_path / "log.csv").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return wingline.load(
            tmp_path / "log.csv",
            fps=1,
            overrides={f"log.{key}": value for key, value in options.items()},
        )

    return film


def assert_flies_the_truth(film):
    assert film.aircraft[0].position(TRUTH.time) == pytest.approx(WORLD, abs=0.03)
    assert not [note for note in film.notes if "drops" in note]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        re.sub(r"-([\d.]+)", r"(\1)", CLEAN),
        CLEAN.replace("1", "\uff11"),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " ", ", ")),
        CLEAN.replace(",", ";").replace(".", ","),
        re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
        table("time,east,north,up", form='"{:,.2f}"'),
        table("time,east,north,up", form="{:_.2f}").translate(str.maketrans(",._", ";,.")),
        CLEAN.upper(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        re.sub(r"(\d)\n", r"\1 cm\n", table("time,east_m,north_m,up", ENU * [1, 1, 1, 100])),
        "My flight, 3 May\n\nPilot;Me\n" + CLEAN,
        "sep=,\n# " + CLEAN,
        CLEAN.replace("\n", "\n\n,,,\n"),
        "\ufeff" + CLEAN.replace("\n", ",,\r\n").replace(".00,", ","),
        b"Fl\xfcge\n" + CLEAN.encode() + b"\0" * 99,
        CLEAN + "201.00,5",
        table(
            "Up [ft],Time (ms),North_km,East (m)",
            ENU[:, [3, 0, 2, 1]] / [0.3048, 1e-3, 1e3, 1],
            "{:.6f}",
        ),
        table("time,east,north,up\ns,ft,ft,ft", ENU / [1, 0.3048, 0.3048, 0.3048]),
        table("t,north,east,down", ENU[:, [0, 2, 1, 3]] * [1, 1, 1, -1]),
        table("time,east,north,up", ENU[::-1]),
        table("id,time,east,north,up", np.column_stack([np.arange(201), ENU])),
    ],
    ids=count(),
)
def test_a_table_as_people_save_it(load, content):
    assert_flies_the_truth(load(content))


@pytest.mark.parametrize(
    ("up", "order", "signs"),
    [
        ("z", [1, 2, 3], [1, 1, 1]),
        ("y", [1, 3, 2], [1, 1, -1]),
        ("-z", [2, 1, 3], [1, 1, -1]),
        ("-y", [1, 3, 2], [1, -1, 1]),
    ],
)
def test_x_y_and_z_must_be_explained(load, up, order, signs):
    content = table("time,x,y,z", np.column_stack([ENU[:, 0], ENU[:, order] * signs * 100]))
    with pytest.raises(wingline.WinglineError, match=r"log\.up=.*log\.unit="):
        load(content)
    with pytest.raises(wingline.WinglineError, match=r"say their unit"):
        load(content, up=up)
    assert_flies_the_truth(load(content, up=up, unit="cm"))


def start_of(film, tmp_path):
    film.record(tmp_path / "log.h5")
    track = wingline.open(tmp_path / "log.h5")
    assert track["Flight"].latitude == pytest.approx(LATITUDE, abs=2e-7)
    assert track["Flight"].longitude == pytest.approx(LONGITUDE, abs=2e-7)
    assert track["Flight"].position[:, 1] == pytest.approx(TRUTH.up, abs=0.03)
    return track.start_time


@pytest.mark.parametrize(
    ("clock", "header", "options"),
    [
        (lambda at: f"{at:%Y-%m-%dT%H:%M:%SZ}", "time", {}),
        (lambda at: f"{at:%Y/%m/%d %H:%M:%S}", "timestamp", {}),
        (lambda at: f"{at + pd.Timedelta(hours=5.5):%Y-%m-%d %H:%M:%S.%f}+05:30", "time", {}),
        (lambda at: f"{at:%d.%m.%Y,%H:%M:%S}", "Date,Time", {}),
        (lambda at: f"{at:%d/%m/%y %H:%M:%S}", "time", {"date_order": "dmy"}),
        (lambda at: f"{at:%-m/%-d/%Y %-I:%M:%S %p}", "time", {"date_order": "mdy"}),
        (lambda at: f"{at:%d-%b-%Y %H:%M:%S}", "time", {}),
        (lambda at: f"{at + pd.Timedelta(hours=2)}", "time", {"time_zone": "Europe/Paris"}),
        (lambda at: f"{at - pd.Timedelta(hours=7)}", "time", {"time_zone": "-07:00"}),
        (lambda at: at.timestamp(), "time", {}),
        (lambda at: at.timestamp() * 1000, "time_ms", {}),
        (lambda at: at.timestamp() / 86400 + 25569, "datetime", {}),
        (lambda at: f"{at.timestamp() // 86400 + 25569:.0f},{at:%T}", "Date,Time", {}),
        (lambda at: f"{at:%T %d/%m/%Y}", "time", {"date_order": "dmy"}),
        (lambda at: f"{at:%a %d.%m.%Y %T}", "time", {}),
        (lambda at: at.timestamp() * 1e9, "time", {"time_unit": "ns"}),
    ],
)
def test_dates_and_zones(load, tmp_path, clock, header, options):
    film = load(geodetic(clock, f"{header},Latitude,Longitude,Altitude"), **options)
    assert start_of(film, tmp_path) == "2024-05-03T23:59:00Z"


def test_a_clock_alone_passes_midnight(load, tmp_path):
    assert start_of(load(geodetic(lambda at: f"{at:%H:%M:%S}")), tmp_path) is None


def test_a_garmin_log_as_it_comes(load, tmp_path):
    lines = [
        '#airframe_info, log_version="1.00", airframe_name="Ours"',
        "#yyy-mm-dd, hh:mm:ss,   hh:mm,  degrees,  degrees, ft msl,"
        "  deg,      G,  ft wgs,  kt,     kt,   deg,   enum",
        "  Lcl Date, Lcl Time, UTCOfst, Latitude, Longitude, AltMSL,"
        " Roll, NormAc,  AltGPS, TAS, WndSpd, WndDr, GPSfix",
        "2024-05-03, 19:58:59,  -04:00,         ,          ,       ,"
        "     ,       ,        ,   0,       ,      , NoSoln",
    ]
    for t, lat, lon, up in zip(TRUTH.time, LATITUDE, LONGITUDE, TRUTH.up, strict=True):
        at = pd.Timestamp("2024-05-03 19:59:00") + pd.Timedelta(seconds=t)
        lines.append(
            f"{at:%Y-%m-%d, %H:%M:%S},  -04:00, {lat:.7f}, {lon:.7f}, 9.0,"
            f" -10.0, 0.25, {up / 0.3048:.1f}, 90, 18.0, -90.0, 3D"
        )
    film = load("\n".join([*lines, "2024-05-03, 20:02:21,  -04:00, -33.0, -7"]))
    assert start_of(film, tmp_path) == "2024-05-03T23:59:00Z"
    flown = wingline.open(tmp_path / "log.h5")["Flight"]
    measured = [
        getattr(flown, f"measured_{name}")[9]
        for name in ("bank", "load_factor", "airspeed", "wind_east")
    ]
    assert measured == pytest.approx([np.radians(-10), 1.25, 46.3, 9.26])
    assert "cut short" in film.notes[0]


def test_many_bodies_keep_their_names_and_their_own_times(load, tmp_path):
    rows = [
        f"{name},{t + late},{x},{y + 99 * late},{z}"
        for t, x, y, z in ENU
        for name, late in (("007", 0), ("NA", 10))
    ]
    load("\n".join(["name,time,east,north,up", *rows])).record(tmp_path / "two.h5")
    track = wingline.open(tmp_path / "two.h5")
    assert track.names == ["007", "NA"]
    assert np.array_equal(track["NA"].valid, track.time >= 10)
    assert track["007"].position[:201] == pytest.approx(WORLD, abs=0.03)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["M\u00f6ller \u20ac", "M\u00fcller"], "cp1252"),
        (["\u79fd\u64a9\u515a\u6dcb" * 2, "m\u00b2"], "utf-8"),
        (["\u0141\u00f3d\u017a", "\u0a0a"], "utf-16"),
    ],
)
def test_names_are_spelt_right_in_any_encoding(load, names, encoding):
    rows = [f"{name},{t},{x},{y},{z},{'0' * 700}" for t, x, y, z in ENU for name in names]
    assert load("\n".join(["name,t,east,north,up,notes", *rows]).encode(encoding)).names == names


def test_a_point_among_decimal_commas_groups_thousands(load):
    rows = [f"{t};{30 * t},5;0;{998 + t:,}".replace(",0", ".0") for t in range(9)]
    flown = load("\n".join(["t;east;north;up", *rows])).aircraft[0]
    assert flown.position(8.0) == pytest.approx([240.5, 1006, 0], abs=0.01)


def test_arrays_and_frames():
    arrays = dict(zip(("time", "east", "north", "up"), ENU.T, strict=True))
    assert_flies_the_truth(wingline.load(arrays))
    frame = pd.DataFrame(arrays).assign(time=pd.to_datetime(TRUTH.time, unit="s", utc=True))
    assert_flies_the_truth(wingline.load(frame.set_index("time")))
    with pytest.raises(wingline.WinglineError, match="same length"):
        wingline.load(arrays | {"up": [1, 2]})


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("", {}, "names the columns"),
        ("time,east,north\n1,2,3\n", {}, "names the columns"),
        ("time,east,north,up\n", {}, "no rows"),
        (table("time,east,north,up (cubits)"), {}, "'up \\(cubits\\)' is in 'cubits'"),
        (CLEAN, {"units": "m"}, "unknown key; .* airframe, day, up, .* unit,"),
        (CLEAN, {"up": "w"}, "log.up: it must be one of"),
        (geodetic(lambda at: f"{at:%d/%m/%Y %H:%M:%S}"), {}, "log.date_order=dmy or mdy"),
        (geodetic(lambda at: f"{at:%d.%m.%Y %H:%M}"), {}, "lost its seconds"),
        (geodetic(lambda at: at.timestamp() * 1000), {}, "give its unit"),
        (geodetic(lambda at: "noonish"), {}, "no time that can be read"),
        (geodetic(str), {"time_zone": "Mars/Olympus"}, "log.time_zone"),
        (geodetic(lambda at: at.timestamp() / 86400 + 25569), {}, "or a spreadsheet's days"),
        ("time,east,north,up\n" + CLEAN[19:].replace(".", ","), {}, "more cells than the 4"),
        ("t;east;north;up\n0;0;0;999\n1;30;0;1.000\n2;60;0;1.001\n", {}, "log.decimal=point or"),
        (table("time,east (ft),north (ft),up"), {}, r"'east \(ft\)' is in ft, .*log.unit="),
        (table("time,east,north,up", ENU * [1, 1, 1, 20]), {}, r"\d+ m high, .*log.unit="),
        (re.sub(r"\d\n", "?\n", CLEAN), {}, "'up' holds no number"),
    ],
    ids=count(),
)
def test_what_is_wrong_or_ambiguous_is_named(load, content, options, words):
    with pytest.raises(wingline.WinglineError, match=words):
        load(content, **options)
