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


def summarise(track: Track, at: float | None = None) -> dict[str, Any]:
    """Plain data, in the track's own units. With `at`, also the state at the nearest frame."""
    shots = track.shots
    fields = ("number", "name", "act", "start", "seconds")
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
        "shots": [
            {field: getattr(shots, field)[index].item() for field in fields}
            for index in range(len(shots.number))
        ],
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
