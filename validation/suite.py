"""Runs every check on a track."""

import os
from collections.abc import Callable
from functools import partial

import numpy as np

from wingline import _sim
from wingline.errors import WinglineError
from wingline.track import Track, TrackLike
from wingline.track import open as open_track
from wingline.validation import attitude, clearance, energy, envelope, integrity
from wingline.validation.criteria import Criterion, judge
from wingline.validation.flight import Flight, MissingDataError
from wingline.validation.result import Check, Report

BodyCheck = Callable[[Flight], list[Criterion]]


def body_checks(flights: list[Flight]) -> dict[str, BodyCheck]:
    return {
        "continuity": integrity.continuity,
        "coordinated-turn": attitude.coordinated_turn,
        "re-flight": attitude.reflight,
        "load-factor": envelope.load_factor,
        "speed": envelope.speed,
        "roll-rate": attitude.roll_rate,
        "energy": energy.energy,
        "clearance": clearance.clearance,
        "separation": partial(clearance.separation, flights=flights),
    }


CHECK_NAMES = ("finite", *body_checks([]), "determinism")


def _film_of(track: Track) -> _sim.Film:
    """The track's own scenario, which holds the airframes' limits and the waivers."""
    name = os.fsencode(track.path).decode(errors="replace")
    film = _sim.rebuild_film(track.scenario, f"{name}: its scenario")
    pose = film.aircraft[0].pose(film.aircraft[0].path.start)
    for field in (name for name in dir(pose) if not name.startswith("_") and name != "time"):
        wanted = (track.frame_count, len(track.names), *np.shape(getattr(pose, field)))
        if track.shape(f"/aircraft/{field}") != wanted:
            raise WinglineError(
                f"{track.path}: the track is damaged: /aircraft/{field} has the wrong shape"
            )
    return film


def flights_of(track: TrackLike) -> list[Flight]:
    """Each aircraft's motion, as the checks and the plots see it."""
    track = open_track(track)
    film = _film_of(track)
    return [Flight(track, film, name) for name in track.names]


def _run(name: str, check: BodyCheck, flight: Flight) -> list[Check]:
    try:
        if not len(flight.time):
            raise MissingDataError("its keys cover no frame of the film")
        return judge(name, flight, check(flight))
    except MissingDataError as lack:
        return [Check(name, flight.name, "skipped", message=str(lack))]


def validate(track: TrackLike) -> Report:
    """Checks a track, or the track at a path. Raises WinglineError if it cannot be read."""
    track = open_track(track)
    flights = flights_of(track)
    checks = [integrity.finite(track)]
    with np.errstate(all="ignore"):  # a value that is not finite fails; it need not warn too
        for name, check in body_checks(flights).items():
            for flight in flights:
                checks += _run(name, check, flight)
    checks.append(integrity.determinism(track, flights[0].film))
    return Report(track, tuple(checks))
