"""Runs every check on a track."""

from collections.abc import Sequence
from functools import partial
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
    handling,
    insects,
    integrity,
    logged,
    swarm,
)
from wingline.validation.bird import BirdFlight
from wingline.validation.criteria import Part, judge
from wingline.validation.cure_search import with_cures
from wingline.validation.flight import Flight
from wingline.validation.motion import Motion
from wingline.validation.result import Check, Report
from wingline.validation.sampling import keyed_frames
from wingline.validation.separation import Traffic
from wingline.validation.swarm import SwarmFlight

BODY_CHECKS: dict[str, dict[str, tuple[Part, ...]]] = {
    "aircraft": {
        "continuity": integrity.CONTINUITY,
        "coordinated-turn": (attitude.coordinated_turn,),
        "re-flight": (attitude.reflight,),
        "load-factor": (envelope.pull, envelope.push, envelope.gusts, attitude.recorded_load),
        "speed": (envelope.stall, envelope.never_exceed, envelope.manoeuvre),
        "roll-rate": (handling.roll_rate,),
        "airflow": (handling.airflow,),
        "ground-roll": (handling.ground_roll,),
        "energy": (energy.energy,),
        "clearance": (clearance.clearance,),
    },
    "birds": {
        "continuity": integrity.CONTINUITY,
        "coordinated-turn": (bird.coordinated_turn,),
        "bank-cap": (bird.bank_cap,),
        "load-factor": (bird.load_factor,),
        "speed": (bird.top_speed, bird.slowest_flight),
        "turn-radius": (bird.turn_radius,),
        "wingbeat": (bird.wingbeat,),
        "clearance": (hall.clearance,),
        "pane": (hall.pane,),
    },
    "swarm": {
        "continuity": integrity.CONTINUITY,
        "replay": (swarm.replay,),
        "energy": (swarm.energy,),
        "bounds": (swarm.bounds,),
        "speed": (insects.speed,),
        "acceleration": (insects.acceleration,),
        "density": (insects.density,),
        "spacing": (insects.spacing,),
        "clearance": (insects.clearance,),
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
    frames = keyed_frames(track, film.aircraft) if film.aircraft else []
    return [
        *(Flight(each, film, body) for each, body in zip(frames, film.aircraft, strict=True)),
        *(BirdFlight(track, film, body) for body in film.birds),
        *(SwarmFlight(track, film, body) for body in film.swarms),
    ]


def _judge_bodies(named: dict[str, tuple[Part, ...]], bodies: Sequence[Motion]) -> list[Check]:
    if len(bodies) > 1 and bodies[0].track.kind != "swarm":  # clouds may pass through one another
        named = named | {"separation": (Traffic(bodies).separation,)}
    verdicts: dict[str, list[Check]] = {name: [] for name in named}
    with np.errstate(all="ignore"):  # a value that is not finite fails; it need not warn too
        for body in bodies:
            own = body.apart()
            for name, parts in named.items():
                verdicts[name] += judge(name, own, parts)
    return list(chain(*verdicts.values()))


def validate(track: TrackLike, *, cures: bool = True) -> Report:
    """Checks a track, or the track at a path. Raises WinglineError if it cannot be read.

    With `cures`, it tries edits of a failing aircraft's keys, and reports one that passes.
    """
    track = open_track(track)
    bodies = flights_of(track)
    named = logged.CHECKS if track.logged else BODY_CHECKS[track.kind]
    checks = [integrity.finite(track), *([logged.fixes(track)] if track.logged else [])]
    checks += _judge_bodies(named, bodies)
    if track.reproducible:
        checks.append(integrity.determinism(track, bodies[0].film))
    if cures and type(bodies[0]) is Flight:
        checks = with_cures(checks, bodies, partial(_judge_bodies, named))
    return Report(track, tuple(checks))
