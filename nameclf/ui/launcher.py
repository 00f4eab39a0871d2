"""Start the app's server, and open it as its owner."""

import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from nameclf.errors import NameclfError
from nameclf.home import SITE
from nameclf.workspace.access import SHARED_VARIABLE, owner_token

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8501


def launch(
    port: int | None, share: bool, address: str | None, public_url: str | None, browser: bool
) -> None:
    if (address or public_url) and not share:
        raise NameclfError("--address and --public-url go with --share.")
    address = address or ("0.0.0.0" if share else LOOPBACK)
    port = _free_port(address, port)
    everywhere = address == "0.0.0.0"
    own = f"http://{LOOPBACK if everywhere else address}:{port}"
    link = f"{own}/?token={owner_token()}"
    options = {"server.address": address, "server.port": port, "server.headless": "true"}
    print(f"Your link, which opens your own workspace: {link}", flush=True)
    os.environ.pop(SHARED_VARIABLE, None)
    if share:
        host = _network_address() if everywhere else address
        os.environ[SHARED_VARIABLE] = join = public_url or f"http://{host}:{port}"
        options |= {"server.allowedHosts": "*", "server.corsAllowedOrigins": join.rstrip("/")}
        print(f"The link for everyone else: {join}", flush=True)
    if browser and _has_screen():
        threading.Thread(target=_open_when_up, args=(link, port), daemon=True).start()

    from streamlit.web import cli

    # Its own greeting would offer a link without the token.
    flags = [f"--{name}={value}" for name, value in options.items()]
    cli.main(["run", str(SITE / "app.py"), "--logger.hideWelcomeMessage=true", *flags])


def _free_port(address: str, wanted: int | None) -> int:
    for port in [wanted] if wanted else range(USUAL_PORT, USUAL_PORT + 100):
        try:
            socket.create_server((address, port)).close()
        except OSError as error:
            cause = (
                os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
            )
        else:
            return port
    raise NameclfError(
        f"Can't listen on {address}, port {wanted or USUAL_PORT}: {cause}. Try --port."
    )


def _network_address() -> str:
    """Read from this machine's own interfaces; no outside service is asked."""
    import psutil

    up = [name for name, status in psutil.net_if_stats().items() if status.isup]
    found = [
        ip_address(entry.address)
        for name in sorted(
            up, key=lambda name: name.startswith(("docker", "br-", "veth", "vir", "tun"))
        )
        for entry in psutil.net_if_addrs().get(name, [])
        if entry.family == socket.AF_INET
    ]
    return next((str(a) for a in found if not a.is_loopback and not a.is_link_local), LOOPBACK)


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )


def _open_when_up(link: str, port: int) -> None:
    for _ in range(300):
        with suppress(OSError), socket.create_connection((urlsplit(link).hostname, port)):
            webbrowser.open(link)
            return
        time.sleep(0.1)
