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
from wingline.validation import plots
from wingline.validation.result import Report
from wingline.validation.suite import flights_of

MOST_BODIES_PLOTTED = 8


def _embedded(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=150, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()


def _section(report: Report) -> dict[str, object]:
    flights = [flight for flight in flights_of(report.track) if len(flight.time)]
    failing = {check.body for check in report.with_status("fail")}
    plotted = sorted(flights, key=lambda flight: flight.name not in failing)[:MOST_BODIES_PLOTTED]
    return {
        "report": report,
        "route": _embedded(plots.route(flights, report.checks)),
        "bodies": [
            {
                "name": flight.name,
                "airframe": flight.film[flight.name].airframe.name,
                "series": _embedded(plots.against_limits(flight, report.checks)),
                "envelope": _embedded(plots.vn_diagram(flight)),
            }
            for flight in plotted
        ],
        "unplotted": len(flights) - len(plotted),
    }


def write_page(reports: Sequence[Report], path: str | PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise WinglineError(f"{path}: a report goes to an .html file")
    for report in reports:
        _sim.refuse_overwrite(report.track.path, path)
    source = (files("wingline.validation") / "page.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    page = template.render(reports=reports, sections=[_section(report) for report in reports])
    with pending(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")
