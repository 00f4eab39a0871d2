"""Where the app is served, as its operator has set it: Streamlit's options, and two variables."""

import os
import re
import socket
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

import psutil
import streamlit as st

from nameclf.errors import NameclfError

PUBLIC_URL, EMBED_IN = "NAMECLF_PUBLIC_URL", "NAMECLF_EMBED_IN"
EVERYWHERE = ("0.0.0.0", "::")

_URL = re.compile(r"https?://(\*\.)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./~+-]*)?", re.I | re.A)
_VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|vir|vm|vbox|lx|u?tun|tap|wg|ppp|zt|tailscale|.*(vpn|wireguard)", re.I
)


@dataclass(frozen=True)
class Hosting:
    address: str
    port: int
    path: str = ""  # "/names", if it is served under one
    public_url: str | None = None
    embed_in: tuple[str, ...] = ()  # the sites that may show it in a frame
    scheme: str = "http"

    def __post_init__(self) -> None:
        for url in filter(None, (self.public_url, *self.embed_in)):
            if not _URL.fullmatch(url):
                raise NameclfError(
                    f"Give a whole address, such as https://example.org, not {url!r}."
                )

    @classmethod
    def configured(cls) -> Self:
        return cls(
            st.get_option("server.address") or EVERYWHERE[0],
            st.get_option("server.port"),
            f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/"),
            os.environ.get(PUBLIC_URL) or None,
            tuple(os.environ.get(EMBED_IN, "").replace(",", " ").split()),
            "https" if st.get_option("server.sslCertFile") else "http",
        )

    @property
    def is_public(self) -> bool:
        return bool(self.public_url or self.embed_in) or not is_local(self.address)

    def url(self, host: str) -> str:
        return f"{self.scheme}://{f'[{host}]' if ':' in host else host}:{self.port}{self.path}"

    def join_links(self) -> dict[str, str]:
        """Each link that may reach the app, and its network adapter. The likeliest comes first."""
        if self.public_url:
            return {self.public_url: ""}
        if self.address not in EVERYWHERE:
            return {} if is_local(self.address) else {self.url(self.address): ""}
        adapters = [name for name, status in psutil.net_if_stats().items() if status.isup]
        addresses = psutil.net_if_addrs()
        return {
            self.url(entry.address): name
            for name in sorted(adapters, key=lambda name: bool(_VIRTUAL.match(name)))
            for entry in addresses.get(name, [])
            if entry.family == socket.AF_INET
            and not (is_local(entry.address) or ip_address(entry.address).is_link_local)
        }


def is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def authority(url: str) -> tuple[str, int | None]:
    """The host and port of a URL or a Host header."""
    try:
        parts = urlsplit(url if "//" in url else f"//{url}")
        return parts.hostname or "", parts.port
    except ValueError:
        return "", None
