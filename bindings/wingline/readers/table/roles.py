"""The roles that a column can play, with the titles that give it one in a table of no dialect.

Titles are listed best first, in lower case and with only their letters and digits. A role with
none is given only by a dialect or by an option, because no title says enough.
"""

INSTRUMENTS = {
    "bank": "roll bank",
    "pitch": "",  # nose up
    "tilt": "pitch",  # a pitch whose sign is to be found from the flight
    "heading": "trueheading headingtrue",
    "magnetic_heading": "magneticheading",
    "variation": "magvar magneticvariation",  # east is positive
    "load_factor": "loadfactor",
    "normal_acceleration": "normac",  # which may be 0 or 1 in level flight
    "airspeed": "tas trueairspeed airspeed",
    "wind_speed": "wndspd",
    "wind_from": "wnddr",  # true
}
ROLES = {
    "time": "time timestamp datetimeutc datetime lcltime localtime utc timeutc utctime gpstime t "
    "seconds elapsed elapsedtime clock unixtime epoch",
    "date": "date lcldate localdate utcdate dateutc day",
    "offset": "utcofst utcoffset",
    "gps_week": "",
    "gps_time": "",  # within that week
    "latitude": "latitude lat gpslatitude gpslat",
    "longitude": "longitude lon lng long gpslongitude gpslon gpslng",
    "north_south": "ns",
    "east_west": "ew",
    "position": "gps latlon latlng latlong",  # latitude and then longitude, in one cell
    "altitude": "altgps gpsalt gpsaltitude altitude alt altmsl altitudemsl hmsl "
    "elevation ele height",
    "east": "east easting",
    "north": "north northing",
    "up": "up",
    "down": "down",
    "x": "x",
    "y": "y",
    "z": "z",
    "name": "name body id object callsign trackid track aircraft individual",
    "valid": "valid gpsfix gpsfixstatus",
    "fix_type": "",  # 2 for a 2D fix and 3 or more for a 3D one
    "receiver": "",  # of several whose rows are interleaved; only the first is read
    "speed": "groundspeed speed gndspd gs",  # only to check the units that are not stated
    **INSTRUMENTS,
}
