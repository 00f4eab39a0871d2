"""The route at which an open page asks whether its pulse is due.

It reads no cookie and changes nothing. A ticket gets one yes or no, about the page that holds it.
"""

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from nameclf.ui import pulse


def _answer(request: Request) -> JSONResponse:
    is_due = pulse.is_due(request.query_params.get("ticket", ""))
    return JSONResponse(is_due, headers={"cache-control": "no-store"})


# Streamlit does not put an app's own routes under server.baseUrlPath.
POLLING = Route(f"/{{base:path}}{pulse.ROUTE}", _answer)
