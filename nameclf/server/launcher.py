"""Start the app's server, and open it as its owner."""

import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from streamlit.web import cli

from nameclf.errors import NameclfError
from nameclf.home import SITE
from nameclf.server.hosting import EMBED_IN, EVERYWHERE, PUBLIC_URL, Hosting
from nameclf.workspace.access import owner_token

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8501


def launch(
    port: int | None,
    share: bool,
    address: str | None,
    public_url: str | None,
    embed_in: Sequence[str],
    browser: bool,
) -> None:
    if (address or public_url or embed_in) and not share:
        raise NameclfError("--address, --public-url and --embed-in go with --share.")
    address = address or (EVERYWHERE[0] if share else LOOPBACK)
    path = urlsplit(public_url or "").path.rstrip("/")
    hosting = Hosting(address, _free_port(address, port), path, public_url, tuple(embed_in))
    if share and not hosting.is_public:  # a proxy or a tunnel brings the room to loopback
        hosting = replace(hosting, public_url=hosting.url(address))
    os.environ.update({PUBLIC_URL: hosting.public_url or "", EMBED_IN: " ".join(embed_in)})

    link = f"{hosting.url(LOOPBACK if address in EVERYWHERE else address)}/?token={owner_token()}"
    print(f"Your link, which opens your own workspace: {link}", flush=True)
    if public_url:
        print(f"The same from elsewhere: {public_url.rstrip('/')}/?token={owner_token()}")
    if share:
        print(invitation(hosting.join_links()), flush=True)
    if browser and _has_screen():
        threading.Thread(target=_open_when_up, args=(link, hosting.port), daemon=True).start()

    flags = [f"--server.address={address}", f"--server.port={hosting.port}"]
    flags += [f"--server.baseUrlPath={path}", "--server.headless=true"]
    flags += ["--logger.hideWelcomeMessage=true"]  # it would offer a link without the token
    if not share:  # or a site could point a name of its own at this machine, and so get in
        flags += [f"--server.allowedHosts={host}" for host in (LOOPBACK, "localhost")]
    cli.main(["run", str(SITE / "app.py"), *flags])


def invitation(links: dict[str, str]) -> str:
    if not links:
        return "This computer is on no network yet. Once it is, your workspace menu has the link."
    if len(links) == 1:
        return f"The link for everyone else: {next(iter(links))}"
    return (
        "Links for everyone else. In your workspace menu, pick the one on the room's network:\n"
        + "\n".join(f"  {link}  ({adapter})" for link, adapter in links.items())
    )


def _free_port(address: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in [wanted] if wanted else range(USUAL_PORT, USUAL_PORT + 100):
        try:
            socket.create_server((address, port), family=family).close()
        except OSError as error:
            cause = (
                os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
            )
        else:
            return port
    raise NameclfError(
        f"Can't listen on {address}, port {wanted or USUAL_PORT}: {cause}. Try --port."
    )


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
