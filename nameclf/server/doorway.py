"""What every request passes: the check on other sites, the cookies, and the size of uploads."""

import logging
import secrets
from contextlib import suppress
from fnmatch import fnmatch
from functools import lru_cache
from urllib.parse import quote

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from nameclf.data import limits
from nameclf.errors import NameclfError
from nameclf.server.hosting import PUBLIC_URL, Hosting, authority, is_local
from nameclf.workspace import access

_COOKIE_SECONDS = 400 * 86400  # the most that browsers allow; each visit renews it
# Whatever a name or a label holds, the browser will fetch nothing from another host.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
_PROXY_HEADERS = ("forwarded", "via", "x-real-ip", "x-forwarded-for", "x-forwarded-host")
_LARGEST_FOR_VISITORS = (limits.UPLOAD.most + 1) * limits.MEGABYTE  # one more, for the envelope


class Doorway:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self.hosting = app, Hosting.configured()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        if reason := self._refusal(connection):
            _log_once(reason)
            no = PlainTextResponse(reason, 403) if scope["type"] == "http" else WebSocketClose(1008)
            return await no(scope, receive, send)
        if _comes_from_afar(connection):
            access.ROOM.is_open = True
        if connection.headers.get("origin", "").partition("://")[2] != connection.headers.get(
            "host"
        ):
            # It has been judged. Streamlit would ask an outside service for our address to do so.
            del MutableHeaders(scope=scope)["origin"]
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        is_page = "text/html" in connection.headers.get("accept", "")
        if is_page and (token := connection.query_params.get("token")):
            return await _admit(token, connection)(scope, receive, send)

        async def send_with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._stamp(MutableHeaders(scope=message), connection, is_page)
            await send(message)

        app = self.app
        if (
            scope["method"] == "PUT"
            and access.ROOM.is_open
            and not access.sees_as_owner(connection.cookies)
        ):
            app = RequestBodyLimitMiddleware(app, _LARGEST_FOR_VISITORS)
        return await app(scope, receive, send_with_cookies)

    def _refusal(self, connection: HTTPConnection) -> str | None:
        host, _ = authority(connection.headers.get("host", ""))
        allowed = st.get_option("server.allowedHosts")
        if allowed and not any(fnmatch(host, pattern) for pattern in allowed):
            return (
                f"This app answers only to {' and '.join(allowed)}. To serve other names, start it "
                "with --share, or change server.allowedHosts."
            )
        if not self._is_own_origin(connection):
            return (
                "Other sites may not use this app. If this is your own proxy, have it pass the "
                f"Host header on, or set {PUBLIC_URL}."
            )
        return None

    def _is_own_origin(self, connection: HTTPConnection) -> bool:
        headers = connection.headers
        if "origin" not in headers or headers.get("sec-fetch-site") == "same-origin":
            return True
        if not st.get_option("server.enableCORS"):  # how hosts say that their proxy sees to this
            return True
        forwarded = headers.get("x-forwarded-host", "").split(",")[0].strip()
        named = [self.hosting.public_url, *st.get_option("server.corsAllowedOrigins")]
        ours = {authority(url) for url in (headers.get("host"), forwarded, *named) if url}
        host, port = authority(headers["origin"])
        portless = _is_proxied(connection) and (host, None) in ours  # as nginx's $host is
        return bool(host) and (
            (host, port) in ours
            or portless
            or host == st.get_option("browser.serverAddress") != "localhost"
        )

    def _stamp(self, headers: MutableHeaders, connection: HTTPConnection, is_page: bool) -> None:
        if is_page:
            secret = connection.cookies.get(access.VISITOR_COOKIE, "")
            if not (secret.isascii() and secret.isalnum() and len(secret) == 48):
                secret = secrets.token_hex(24)
            headers.append(
                "set-cookie", _cookie(access.VISITOR_COOKIE, secret, connection) + "; Path=/"
            )
            headers["content-security-policy"] = " ".join([_POLICY, *self.hosting.embed_in])
        if self.hosting.embed_in and _is_secure(connection):
            # In another site's frame a browser keeps only such cookies, and uploads need Streamlit's.
            cookies = headers.getlist("set-cookie")
            del headers["set-cookie"]
            for cookie in cookies:
                framed = cookie.replace("SameSite=Lax", "SameSite=None; Secure; Partitioned")
                headers.append("set-cookie", framed)


def _admit(token: str, connection: HTTPConnection) -> RedirectResponse:
    """Trade the token for a cookie, so that it is not left in an address bar on a projector.

    A proxy may serve the app under any path, so the link is relative, and the cookie has no path
    of its own: the browser then confines it to the app's.
    """
    page = quote(connection.scope["path"].rpartition("/")[2])
    query = connection.url.remove_query_params("token").query
    response = RedirectResponse(f"./{page}?{query}".rstrip("?"), 303)
    with suppress(NameclfError):  # the page will say what is wrong with the home
        if access.sees_as_owner({access.owner_cookie(): token}):
            response.headers.append("set-cookie", _cookie(access.owner_cookie(), token, connection))
    return response


def _cookie(name: str, value: str, connection: HTTPConnection) -> str:
    secure = "; Secure" if _is_secure(connection) else ""
    return f"{name}={value}; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}"


def _is_secure(connection: HTTPConnection) -> bool:
    return connection.headers.get("x-forwarded-proto", connection.scope["scheme"]).startswith(
        "https"
    )


def _is_proxied(connection: HTTPConnection) -> bool:
    return any(name in connection.headers for name in _PROXY_HEADERS)


def _comes_from_afar(connection: HTTPConnection) -> bool:
    """An app that listens only on loopback can still be reached through a proxy or a tunnel."""
    named = {
        authority(connection.headers[n]) for n in ("host", "origin") if n in connection.headers
    }
    hosts = [host for host, _ in named] + ([connection.client.host] if connection.client else [])
    return _is_proxied(connection) or len(named) > 1 or not all(map(is_local, hosts))


@lru_cache
def _log_once(reason: str) -> None:
    logging.getLogger(__name__).warning("A request was refused. %s", reason)
