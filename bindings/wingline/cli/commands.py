"""The commands. Each imports what it needs, so that all start quickly."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import wingline
from wingline.cli.options import (
    AsJson,
    Changes,
    End,
    Quality,
    QualityOption,
    Readout,
    Scheduler,
    SizeOption,
    Source,
    Start,
    TrackPath,
    parse_pairs,
    parse_pins,
    parse_size,
)
from wingline.errors import WinglineError

if TYPE_CHECKING:
    from wingline.validation import Report

app = typer.Typer(
    help="Turns a flight path into flight that obeys physics, shows that it does, and films it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _cast(film: "wingline.Film") -> str:
    if film.swarms:
        return f"{sum(swarm.count for swarm in film.swarms)} insects"
    return f"{len(film.names)} {film.kind}"


def _record(film: "wingline.Film", output: Path) -> None:
    from wingline.cli.display import progress_bar

    with progress_bar("Simulating") as progress:
        film.record(output, lambda done: progress(done, film.frame_count))
    for note in film.notes:
        print(f"{film.title}: {note}", file=sys.stderr)
    print(f"{output}: {film.duration:g} s, {film.frame_count} frames, {_cast(film)}")


def _exit_if_failed(reports: "list[Report]") -> None:
    if not all(report.passed for report in reports):
        raise typer.Exit(1)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wingline {wingline.__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, Option("--version", callback=_show_version, is_eager=True)] = False,
) -> None:
    pass


@app.command()
def demo(
    name: Source = "green-sky",
    output: Annotated[Path, Option("--output", "-o", metavar="DIR")] = Path("out"),
    quality: QualityOption = Quality.DRAFT,
    size: SizeOption = None,
    start: Start = None,
    end: End = None,
    readout: Readout = False,
    changes: Changes = None,
) -> None:
    """Simulate, validate and render. Of a long flight, it films a minute of highlights."""
    from wingline.cli.display import print_report, progress_bar
    from wingline.highlights import LONG

    film, sides = wingline.load(name, overrides=parse_pairs("--set", changes)), parse_size(size)
    best = film.duration > LONG and "[[shot]]" not in film.scenario and (start, end) == (None, None)
    track, page, movie = (output / f"{Path(name).stem}.{end}" for end in ("h5", "html", "mp4"))
    _record(film, track)
    report = wingline.validate(track)
    report.write_html(page)
    print_report(report)
    print(page)
    with progress_bar("Rendering") as progress:
        wingline.render(
            track,
            movie,
            quality=quality,
            size=sides,
            start=start,
            end=end,
            highlights=best,
            readout=readout,
            progress=progress,
        )
    print(movie)
    _exit_if_failed([report])


@app.command()
def copy(
    name: Annotated[
        str, Argument(help="A shipped scenario, airframe, species or batch, or controls.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.toml")],
) -> None:
    """Copy a shipped file, to change it."""
    from wingline.output import pending
    from wingline.scenario import DATA

    shipped = {
        path.stem: path for path in sorted(DATA.glob("*/*.toml")) if path.parent.name != "defaults"
    }
    if name.lower() not in shipped:
        raise WinglineError(
            f"{name}: nothing shipped has that name; there are {', '.join(shipped)}"
        )
    if output.exists():
        raise WinglineError(f"{output}: it exists, and may hold your changes; name a new file")
    with pending(output) as temporary:
        temporary.write_bytes(shipped[name.lower()].read_bytes())
    print(output)


@app.command()
def simulate(
    source: Source,
    output: Annotated[Path, Option("--output", "-o", metavar="TRACK.h5")],
    seed: Annotated[int | None, Option(metavar="N", help="Of all that is random.")] = None,
    fps: Annotated[float | None, Option(metavar="F", help="Resample the film.")] = None,
    threads: Annotated[int | None, Option(metavar="N", min=1, max=4096)] = None,
    changes: Changes = None,
) -> None:
    """Fly a scenario and record its track."""
    if threads:
        wingline.set_threads(threads)
    _record(
        wingline.load(source, seed=seed, fps=fps, overrides=parse_pairs("--set", changes)), output
    )


@app.command()
def info(
    track: TrackPath,
    at: Annotated[float | None, Option(metavar="SECONDS", help="Report this moment.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say what a track holds."""
    from wingline.cli.display import print_summary
    from wingline.summary import summarise

    summary = summarise(wingline.open(track), at)
    if as_json:
        print(json.dumps(summary))
    else:
        print_summary(summary)


@app.command()
def validate(
    tracks: Annotated[list[Path], Argument(metavar="TRACK.h5...")],
    as_json: AsJson = False,
    report: Annotated[Path | None, Option(metavar="OUT.html", help="Write a page too.")] = None,
) -> None:
    """Check tracks against physical limits and determinism."""
    from wingline.cli.display import print_report

    reports = []
    for track in tracks:
        reports.append(wingline.validate(track))
        if as_json:
            print(json.dumps(reports[-1].as_json()))
        else:
            print_report(reports[-1])
    if report:
        from wingline.validation.page import write_page

        write_page(reports, report)
    _exit_if_failed(reports)


@app.command()
def batch(
    plan: Annotated[str, Argument(metavar="BATCH.toml", help="A file, or a shipped name.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR")],
    scheduler: Scheduler = None,
    workers: Annotated[
        int | None, Option(metavar="N", min=1, help="Local processes; one a core by default.")
    ] = None,
) -> None:
    """Simulate and validate many variants. Run it again to resume."""
    from wingline.cli.display import print_batch, progress_bar
    from wingline.validation.batch import run_batch

    with progress_bar("Cases") as progress:
        summary = run_batch(plan, output, scheduler=scheduler, workers=workers, progress=progress)
    print_batch(summary, output)
    if summary["passed"] < summary["cases"]:
        raise typer.Exit(1)


@app.command()
def render(
    track: TrackPath,
    output: Annotated[str, Option("--output", "-o", metavar="FILM.mp4|STILL.png|DIR/")],
    size: SizeOption = None,
    quality: QualityOption = Quality.STANDARD,
    start: Start = None,
    end: End = None,
    shot: Annotated[int | None, Option(metavar="N", help="Only this shot, from 1.")] = None,
    at: Annotated[float | None, Option(metavar="S", help="A still of this time.")] = None,
    sheet: Annotated[bool, Option("--sheet", help="A contact sheet of every shot.")] = False,
    flash: Annotated[float | None, Option(metavar="LEVEL", help="Force it, 0 to 1.")] = None,
    pin: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Hold a setting of the photograph.")
    ] = None,
    highlights: Annotated[bool, Option("--highlights", help="Only the best minute.")] = False,
    readout: Readout = False,
    scheduler: Scheduler = None,
) -> None:
    """Make a film, frames, a still or a contact sheet from a track."""
    from wingline import _sim
    from wingline.cli.display import progress_bar
    from wingline.filming import write_png

    sides, pins = parse_size(size), parse_pins(pin)
    if output.lower().endswith(".png"):
        if (at is not None) == sheet or highlights or (start, end, shot, scheduler) != (None,) * 4:
            raise WinglineError(
                f"{output}: a picture takes either --at SECONDS or --sheet, "
                "and none of --from, --to, --shot, --highlights and --scheduler"
            )
        _sim.refuse_overwrite(track, output)
        if at is None:
            pixels = wingline.contact_sheet(
                track, quality=quality, size=sides, flash=flash, pins=pins
            )
        else:
            pixels = wingline.still(
                track, at, quality=quality, size=sides, flash=flash, pins=pins, readout=readout
            )
        write_png(pixels, output)
    elif at is not None or sheet:
        raise WinglineError(f"{output}: --at and --sheet make one picture; name a .png file")
    else:
        with progress_bar("Rendering") as progress:
            wingline.render(
                track,
                output,
                quality=quality,
                size=sides,
                start=start,
                end=end,
                shot=shot,
                highlights=highlights,
                readout=readout,
                flash=flash,
                pins=pins,
                scheduler=scheduler,
                progress=progress,
            )
    print(output)


@app.command()
def export(
    track: TrackPath,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT.glb|.czml|.acmi|.csv")],
    insects: Annotated[int, Option(metavar="N", help="Of a swarm, in a .glb.")] = 500,
) -> None:
    """Take a track to Blender, Cesium, Tacview or a spreadsheet."""
    from wingline.cli.display import progress_bar

    with progress_bar("Exporting") as progress:
        wingline.export(track, output, insects=insects, progress=progress)
    print(output)


@app.command()
def view(
    source: Annotated[str, Argument(metavar="TRACK.h5|SOURCE")], changes: Changes = None
) -> None:
    """Watch a track in a window. A scenario is reloaded whenever it is saved."""
    from wingline.live import viewer

    viewer.view(source, parse_pairs("--set", changes))


@app.command()
def fly(
    output: Annotated[Path, Option("--output", "-o", metavar="FLIGHT.toml")],
    scenario: Annotated[str, Argument(help="One with a swarm.")] = "locusts",
    controls: Annotated[
        Path | None, Option(metavar="FILE.toml", help="Your own input map.")
    ] = None,
    changes: Changes = None,
) -> None:
    """Fly a swarm in a window, and save the flight as a scenario."""
    from wingline.live import cockpit

    flown = cockpit.fly(scenario, output, parse_pairs("--set", changes), controls)
    print(
        f"{output}: {flown.seconds:.1f} s, {flown.players} flying, "
        f"shown at {flown.frames_a_second:.1f} frames a second and {flown.rows} rows"
    )
