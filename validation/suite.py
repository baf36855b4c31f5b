"""Runs every check on a track."""

from collections.abc import Callable
from copy import copy
from itertools import chain
from typing import Any

import numpy as np

from wingline import _sim
from wingline.errors import WinglineError
from wingline.track import Track, TrackLike
from wingline.track import open as open_track
from wingline.validation import (
    attitude,
    bird,
    clearance,
    energy,
    envelope,
    hall,
    insects,
    integrity,
    logged,
    swarm,
)
from wingline.validation.bird import BirdFlight
from wingline.validation.criteria import Criterion, judge
from wingline.validation.flight import Flight
from wingline.validation.motion import MissingDataError, Motion
from wingline.validation.result import Check, Report
from wingline.validation.separation import Traffic
from wingline.validation.swarm import SwarmFlight

BodyCheck = Callable[[Any], list[Criterion]]

BODY_CHECKS: dict[str, dict[str, BodyCheck]] = {
    "aircraft": {
        "continuity": integrity.continuity,
        "coordinated-turn": attitude.coordinated_turn,
        "re-flight": attitude.reflight,
        "load-factor": envelope.load_factor,
        "speed": envelope.speed,
        "roll-rate": attitude.roll_rate,
        "energy": energy.energy,
        "clearance": clearance.clearance,
    },
    "birds": {
        "continuity": integrity.continuity,
        "coordinated-turn": bird.coordinated_turn,
        "bank-cap": bird.bank_cap,
        "load-factor": bird.load_factor,
        "speed": bird.speed,
        "turn-radius": bird.turn_radius,
        "wingbeat": bird.wingbeat,
        "clearance": hall.clearance,
        "pane": hall.pane,
    },
    "swarm": {
        "continuity": integrity.continuity,
        "replay": swarm.replay,
        "energy": swarm.energy,
        "bounds": swarm.bounds,
        "speed": insects.speed,
        "acceleration": insects.acceleration,
        "density": insects.density,
        "spacing": insects.spacing,
        "clearance": insects.clearance,
    },
}

CHECK_NAMES = (
    "finite",
    *dict.fromkeys(name for checks in BODY_CHECKS.values() for name in checks),
    "separation",
    "fixes",
    "determinism",
)


def _film_of(track: Track) -> _sim.Film:
    """The track's own scenario, which holds the bodies' limits and the waivers."""
    film = track.film()
    if (film.kind, film.names) != (track.kind, track.names):
        raise WinglineError(f"{track.path}: the track is damaged: its scenario has other bodies")
    first = film[film.names[0]]
    pose = first.pose(first.path.start if isinstance(first, _sim.Aircraft) else 0.0)
    for field in (name for name in dir(pose) if not name.startswith("_") and name != "time"):
        dataset = f"/{track.kind}/{field}"
        if track.shape(dataset) != (
            track.frame_count,
            len(track.names),
            *np.shape(getattr(pose, field)),
        ):
            raise WinglineError(
                f"{track.path}: the track is damaged: {dataset} has the wrong shape"
            )
    return film


def flights_of(track: TrackLike) -> list[Any]:
    """Each body's Motion, of the class that suits it, as the checks and the plots see it."""
    track = open_track(track)
    film = _film_of(track)
    if track.logged:
        return [logged.LoggedFlight(track, film, body) for body in film.aircraft]
    return [
        *(Flight(track, film, body) for body in film.aircraft),
        *(BirdFlight(track, film, body) for body in film.birds),
        *(SwarmFlight(track, film, body) for body in film.swarms),
    ]


def _run(name: str, check: BodyCheck, flight: Motion) -> list[Check]:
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
    film, finite = flights[0].film, integrity.finite(track)
    named = BODY_CHECKS[track.kind]
    if track.logged:
        named = dict(logged.CHECKS)
    if track.kind != "swarm":  # clouds may pass through one another
        named = named | {"separation": Traffic(flights).separation}
    verdicts: dict[str, list[Check]] = {name: [] for name in named}
    with np.errstate(all="ignore"):  # a value that is not finite fails; it need not warn too
        for flight in flights:
            own = copy(flight)  # so that what it works out is dropped before the next
            for name, check in named.items():
                verdicts[name] += _run(name, check, own)
    whole = [finite, logged.fixes(track)] if track.logged else [finite]
    return Report(track, (*whole, *chain(*verdicts.values()), integrity.determinism(track, film)))
