"""Start-up and shut-down, and the sweep that runs between them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from nameclf.errors import NameclfError
from nameclf.server.hosting import Hosting
from nameclf.ui.startup import STARTUP
from nameclf.workspace import access
from nameclf.workspace.jobs import QUEUE

_SWEEP_SECONDS = 600


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    hosting = Hosting.configured()
    access.ROOM.is_open, access.ROOM.links = hosting.is_public, hosting.join_links
    with suppress(NameclfError):  # the page will say what is wrong with the home
        access.owner_token()  # so that an operator finds it there
    STARTUP.begin()
    sweeping = asyncio.create_task(_sweep())
    try:
        yield
    finally:
        sweeping.cancel()
        QUEUE.close()


async def _sweep() -> None:
    while True:
        with suppress(NameclfError):
            await asyncio.to_thread(access.expire_visitors)
        await asyncio.sleep(_SWEEP_SECONDS)
