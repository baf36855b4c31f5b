"""The HTML report: one page that needs no other file."""

import base64
import io
from collections.abc import Sequence
from importlib.resources import files
from os import PathLike
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from wingline import _sim
from wingline.errors import WinglineError
from wingline.output import pending
from wingline.validation import animal_plots, log_plots, plots
from wingline.validation.flight import Flight
from wingline.validation.logged import LoggedFlight
from wingline.validation.motion import Motion
from wingline.validation.result import Report
from wingline.validation.suite import flights_of

MOST_BODIES_PLOTTED = 8
MOST_OF_A_FLOCK_PLOTTED = 3
MOST_ROUTES_PLOTTED = 200


def _embedded(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=150, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()


def _pictures(flight: Motion, report: Report) -> dict[str, str]:
    if isinstance(flight, LoggedFlight):
        figures = {"Its bank and load": log_plots.derived_against_measured(flight)}
        if len(report.track.names) > 1:
            figures = {
                "Its path, thermals and wind": log_plots.flight_and_thermals(flight)
            } | figures
        judged = {
            each.name
            for each in report.checks
            if each.body == flight.name and each.status != "skipped"
        }
        if names := [name for name in plots.PANELS if name in judged]:
            figures["Its figures against their limits"] = plots.against_limits(
                flight, report.checks, names
            )
        return {caption: _embedded(figure) for caption, figure in figures.items()}
    if not isinstance(flight, Flight):
        return {
            "Its figures against their limits": _embedded(
                animal_plots.against_limits(flight, report.checks)
            )
        }
    return {
        "Load, airspeed, roll rate, energy and drift against their limits": _embedded(
            plots.against_limits(flight, report.checks)
        ),
        "The V-n diagram": _embedded(plots.vn_diagram(flight)),
    }


def _section(report: Report) -> dict[str, object]:
    flights = [flight for flight in flights_of(report.track) if len(flight.time)]
    failing = {check.body for check in report.with_status("fail")}
    birds = report.track.kind == "birds"
    ranked = sorted(flights, key=lambda flight: flight.name not in failing)
    plotted = ranked[
        : MOST_OF_A_FLOCK_PLOTTED if birds or report.track.logged else MOST_BODIES_PLOTTED
    ]
    if birds and report.track.read("/hall/built"):
        route = animal_plots.day_in_plan(ranked, [flight.name for flight in plotted])
    elif report.track.logged and len(flights) == 1:
        route = log_plots.flight_and_thermals(flights[0])
    else:
        route = plots.route(ranked[:MOST_ROUTES_PLOTTED], report.checks)
    return {
        "report": report,
        "route": _embedded(route),
        "bodies": [
            {
                "name": flight.name,
                "type_name": flight.type_name,
                "pictures": _pictures(flight, report),
            }
            for flight in plotted
        ],
        "unplotted": len(flights) - len(plotted),
    }


def write_page(reports: Sequence[Report], path: str | PathLike[str], force: bool = False) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise WinglineError(f"{path}: a report goes to an .html file")
    for report in reports:
        _sim.refuse_overwrite(report.track.path, path)
    source = (files("wingline.validation") / "page.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    page = template.render(reports=reports, sections=[_section(report) for report in reports])
    with pending(path, force) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")
