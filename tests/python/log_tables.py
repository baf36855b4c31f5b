"""A known flight, in the table that each logger writes."""

from datetime import timedelta

import numpy as np

from tests.python.flights import AIRSPEED, WIND
from tests.python.log_files import FOOT, KNOT, UNIX, WIND_FROM

VARIATION = -12.5  # degrees
WEST = timedelta(hours=-4)  # where midnight in UTC is still the day before


def _table(header, row, fixes):
    return "".join([f"{header}\n", *(f"{row(fix)}\n" for fix in fixes)]).encode()


def _place(fix, between=","):
    return f"{fix.lat:.7f}{between}{fix.lon:.7f}"


def _angles(fix):
    return f"{fix.bank:.2f},{fix.pitch:.2f},{fix.heading:.2f}"


def _avionics(fix, level):
    """`level` is what NormAc reads in level flight."""
    load = 1 / np.cos(np.radians(fix.bank)) - 1 + level
    return (
        f"{_place(fix)},{fix.up / FOOT:.1f},3D,{fix.bank:.2f},{fix.pitch:.2f},"
        f"{(fix.heading - VARIATION) % 360:.1f},{VARIATION},{load:.2f},{AIRSPEED / KNOT:.2f},"
        f"{abs(WIND) / KNOT:.2f},{WIND_FROM:.1f}"
    )


SHORT = "Latitude,Longitude,AltGPS,GPSfix,Roll,Pitch,HDG,MagVar,NormAc,TAS,WndSpd,WndDr"
LONG = (
    "Latitude (deg),Longitude (deg),GPS Altitude (ft),GPS Fix Status,Roll (deg),Pitch (deg),"
    "Magnetic Heading (deg),Magnetic Variation (deg),Normal Acceleration (G),True Airspeed (kt),"
    "Wind Speed (kt),Wind Direction (deg)"
)


def g1000(fixes, engine=0):
    """`engine` more columns stand for the sixty or so that Wingline has no use for."""
    header = (
        '#airframe_info, log_version="1.00"\n'
        "#yyy-mm-dd,hh:mm:ss,hh:mm,degrees,degrees,ft wgs,enum,deg,deg,deg,deg,G,kt,kt,deg"
        f"{',deg F' * engine}\nLcl Date,Lcl Time,UTCOfst,{SHORT}{',E1 EGT' * engine}"
    )
    rest = ", 1045.17" * engine
    return _table(
        header, lambda f: f"{f.at + WEST:%Y-%m-%d,%H:%M:%S},-04:00,{_avionics(f, 0)}{rest}", fixes
    )


def g3x(fixes):
    header = (
        '#airframe_info,log_version="1.00",product="GDU 460"\n'
        f"Date (yyyy-mm-dd),Time (hh:mm:ss),UTC Time (hh:mm:ss),UTC Offset (hh:mm),{LONG},Alert\n"
        f"Lcl Date,Lcl Time,UTC Time,UTCOfst,{SHORT}"
    )
    return _table(
        header,
        lambda f: f"{f.at + WEST:%Y-%m-%d,%H:%M:%S},{f.at:%H:%M:%S},-04:00,{_avionics(f, 1)},ok",
        fixes,
    )


def g5(fixes):
    header = f"#info\nUTC Date (yyyy-mm-dd),UTC Time (hh:mm:ss),{LONG}\nUTC Date,UTC Time,{SHORT}"
    return _table(header, lambda f: f"{f.at:%Y-%m-%d,%H:%M:%S},{_avionics(f, 1)}", fixes)


def foreflight(fixes):
    header = (
        "Pilot,Start Latitude,Start Longitude,Start Time,End Time\n"
        '"",-33.0,-70.0,1715471940000,1715472140000\n'
        "Timestamp,Latitude,Longitude,Altitude,Course,Speed,Bank,Pitch"
    )
    return _table(
        header,
        lambda f: f"{UNIX + f.t:.12E},{_place(f)},{f.up / FOOT},-1.0,52.0,{f.bank},{f.pitch}",
        fixes,
    )


def airdata(fixes):
    header = (
        "time(millisecond),datetime(utc),latitude,longitude,height_above_takeoff(feet),"
        "altitude_above_seaLevel(feet), roll(degrees), pitch(degrees), compass_heading(degrees)"
    )
    return _table(
        header,
        lambda f: f"{f.t * 1e3:.0f},{f.at:%F %T},{_place(f)},9,{f.up / FOOT:.2f},{_angles(f)}",
        fixes,
    )


def litchi(fixes):
    header = (
        "latitude,longitude,altitude(m),time(millisecond),datetime(utc),datetime(local),"
        "roll(deg),pitch(deg),yaw(deg),isflying,timestamp"
    )
    return _table(
        header,
        lambda f: (
            f"{_place(f)},{f.up:.1f},{f.t * 1e3:.0f},{f.at:%F %T}.000,{f.at + WEST:%F %T}.000,"
            f"{_angles(f)},1,{(UNIX + f.t) * 1e3:.0f}"
        ),
        fixes,
    )


def flysight_1(fixes):
    header = (
        "time,lat,lon,hMSL,velN,velE,velD,heading,gpsFix,numSV\n"
        ",(deg),(deg),(m),(m/s),(m/s),(m/s),(deg),,"
    )
    return _table(header, lambda f: f"{f.at:%FT%T}.00Z,{_place(f)},{f.up:.3f},1,2,3,40,3,9", fixes)


def flysight_2(fixes):
    header = (
        "$FLYS,1\n$VAR,DEVICE_ID,0\n$COL,GNSS,time,lat,lon,hMSL,velN,velE,velD,numSV\n"
        "$UNIT,GNSS,,deg,deg,m,m/s,m/s,m/s,\n$DATA"
    )
    return _table(header, lambda f: f"$GNSS,{f.at:%FT%T.%f}Z,{_place(f)},{f.up:.3f},1,2,3,9", fixes)


def edgetx(fixes):
    """Its pitch is positive nose down, and its clock is the radio's."""
    header = "Date,Time,Ptch(rad),Roll(rad),Yaw(rad),GPS,Alt(m),Rud,Ele,Thr,Ail"
    return _table(
        header,
        lambda f: (
            f"{f.at:%F,%T}.{f.at.microsecond // 1000:03},"
            f"{-np.radians(f.pitch):.2f},{np.radians(f.bank):.2f},1.00,"
            f"{_place(f, ' ')},{f.up:.1f},0,-1024,0,0"
        ),
        fixes,
    )


def flightradar24(fixes):
    return _table(
        "Timestamp,UTC,Callsign,Position,Altitude,Speed,Direction",
        lambda f: (
            f'{UNIX + f.t:.0f},{f.at:%FT%T}Z,{"OURS1" if f.t > 3 else ""},"{_place(f)}",'
            f"{f.up / FOOT:.0f},52,80"
        ),
        fixes,
    )


def px4(fixes):
    return _table(
        "timestamp,time_utc_usec,lat,lon,alt,alt_ellipsoid,heading,fix_type",
        lambda f: (
            f"{f.boot_us},{(UNIX + f.t) * 1e6:.0f},{f.lat * 1e7:.0f},{f.lon * 1e7:.0f},"
            f"{f.up * 1e3:.0f},9,nan,3"
        ),
        fixes,
    )


def px4_recent(fixes):
    return _table(
        "timestamp,latitude_deg,longitude_deg,altitude_msl_m,time_utc_usec,fix_type",
        lambda f: f"{f.boot_us},{_place(f)},{f.up},{(UNIX + f.t) * 1e6 * (f.t > 5):.0f},3",
        fixes,
    )


def movebank(fixes):
    return _table(
        "event-id,visible,timestamp,location-long,location-lat,height-above-ellipsoid,"
        "height-above-msl,tag-local-identifier,individual-local-identifier",
        lambda f: f'{f.t:.0f},true,{f.at:%F %T}.000,{f.lon:.7f},{f.lat:.7f},{f.up:.1f},,"9","Ada"',
        fixes,
    )
