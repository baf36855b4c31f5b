"""What `wingline info` says of a track."""

from typing import Any

from wingline.track import Track


def _row(track: Track, group: str, frame: int) -> dict[str, Any]:
    """Every dataset of a group that runs over time, at one frame."""
    return {
        name: track.read_frames(f"/{group}/{name}", frame, 1)[0].tolist()
        for name in dir(track.group(group))
        if name not in ("name", "wingbeat_frequency", "span")
    }


def _records(track: Track, name: str) -> list[dict[str, Any]]:
    group = track.group(name)
    columns = {field: getattr(group, field).tolist() for field in dir(group)}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def summarise(track: Track, at: float | None = None) -> dict[str, Any]:
    """Plain data, in the track's own units. With `at`, also the state at the nearest frame."""
    summary: dict[str, Any] = {
        "track": str(track.path),
        "title": track.title,
        "format_version": track.format_version,
        "fps": track.fps,
        "frames": track.frame_count,
        "duration": track.duration,
        "seed": track.seed,
        "kind": track.kind,
        track.kind: track.names,
        "strikes": track.shape("/sky/strikes/time")[0],
        "shots": _records(track, "shots"),
    }
    if track.logged:
        tally = track.group("log/tally")
        summary["log"] = {
            "start_time": track.start_time,
            "notes": track.notes,
            "fixes": {name: getattr(tally, name).item() for name in dir(tally)},
            **{name: _records(track, f"log/{name}") for name in ("flights", "thermals", "gaps")},
        }
    if at is not None:
        frame = track.frame_at(at)
        bodies = _row(track, track.kind, frame)
        summary["at"] = {
            "time": frame / track.fps,
            "frame": frame,
            "camera": _row(track, "camera", frame),
            "sky": _row(track, "sky", frame),
            track.kind: {
                name: {field: values[body] for field, values in bodies.items()}
                for body, name in enumerate(track.names)
            },
        }
    return summary
