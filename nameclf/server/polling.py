"""The routes that an open page asks for news, and the one that serves it Plotly.

They read no cookie and change nothing. A ticket gets news only of the page that holds it.
"""

from importlib.resources import files

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse
from starlette.routing import Route

from nameclf.ui import pulse
from nameclf.ui.train import showing

_FRESH = {"cache-control": "no-store"}


def _is_due(request: Request) -> JSONResponse:
    return JSONResponse(pulse.is_due(request.query_params.get("ticket", "")), headers=_FRESH)


def _frames(request: Request) -> JSONResponse:
    ticket, start = (request.query_params.get(name, "") for name in ("ticket", "start"))
    news = showing.news(ticket, int(start[:6])) if start.isascii() and start.isdigit() else None
    return JSONResponse(news, headers=_FRESH)


def _plotly(_: Request) -> FileResponse:
    script = str(files("plotly") / "package_data" / "plotly.min.js")
    return FileResponse(script, headers={"cache-control": "max-age=86400"})


# Streamlit does not put an app's own routes under server.baseUrlPath.
ROUTES = [
    Route(f"/{{base:path}}{name}", answer)
    for name, answer in {
        pulse.ROUTE: _is_due,
        showing.ROUTE: _frames,
        "own-plotly.js": _plotly,
    }.items()
]
