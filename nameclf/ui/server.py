"""What surrounds the pages: cookies, the check on other sites, and start-up and shut-down."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from nameclf.errors import NameclfError
from nameclf.ui.startup import STARTUP
from nameclf.workspace import access
from nameclf.workspace.jobs import QUEUE

OWNER_COOKIE, VISITOR_COOKIE = "nameclf_owner", "nameclf_visitor"
_COOKIE_SECONDS = 400 * 86400  # the most that browsers allow; each visit renews it
_SWEEP_SECONDS = 600
# Whatever a name or a label holds, the browser will fetch nothing from another host.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"


def _cookie(name: str, value: str, connection: HTTPConnection) -> str:
    secure = "; Secure" if connection.url.scheme == "https" else ""
    return f"{name}={value}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax{secure}"


def _from_another_site(connection: HTTPConnection) -> bool:
    origin = connection.headers.get("origin")
    ours = {connection.headers.get("host"), urlsplit(access.join_url() or "//-").netloc}
    return origin is not None and origin.partition("://")[2] not in ours


class Doorway:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        # Left to itself, Streamlit would ask an outside service for our address to judge the origin.
        if _from_another_site(connection):
            refusal = PlainTextResponse("Other sites may not use this app.", 403)
            return await (refusal if scope["type"] == "http" else WebSocketClose(1008))(
                scope, receive, send
            )
        if scope["type"] != "http" or "text/html" not in connection.headers.get("accept", ""):
            return await self.app(scope, receive, send)
        if token := connection.query_params.get("token"):
            return await self._admit(token, connection)(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                secret = connection.cookies.get(VISITOR_COOKIE, "")
                if not (secret.isascii() and secret.isalnum() and len(secret) == 48):
                    secret = secrets.token_hex(24)
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", _cookie(VISITOR_COOKIE, secret, connection))
                headers["content-security-policy"] = _POLICY
            await send(message)

        return await self.app(scope, receive, send_with_cookie)

    @staticmethod
    def _admit(token: str, connection: HTTPConnection) -> RedirectResponse:
        """Trade the token for a cookie, so that it is not left in an address bar on a projector."""
        rest = connection.url.remove_query_params("token")
        response = RedirectResponse(
            f"/{rest.path.strip('/').rpartition('/')[2]}?{rest.query}".rstrip("?"), 303
        )
        with suppress(NameclfError):  # the page will say what is wrong with the home
            if access.is_owner(token):
                response.headers.append("set-cookie", _cookie(OWNER_COOKIE, token, connection))
        return response


MIDDLEWARE = [Middleware(Doorway)]


async def _sweep() -> None:
    while True:
        with suppress(NameclfError):
            await asyncio.to_thread(access.expire_visitors)
        await asyncio.sleep(_SWEEP_SECONDS)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    STARTUP.begin()
    sweeping = asyncio.create_task(_sweep())
    try:
        yield
    finally:
        sweeping.cancel()
        QUEUE.close()
