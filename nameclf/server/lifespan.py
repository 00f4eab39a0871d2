"""Start-up and shut-down, and the sweep that runs between them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count

from nameclf.errors import NameclfError
from nameclf.server.hosting import Hosting
from nameclf.ui.startup import warming_up
from nameclf.workspace import access, cache
from nameclf.workspace.builtin import builtin_run
from nameclf.workspace.jobs import QUEUE

_SWEEP_SECONDS = 15
_SWEEPS_PER_EXPIRY = 40


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    hosting = Hosting.configured()
    access.ROOM.is_open, access.ROOM.links = hosting.is_public, hosting.join_links
    with suppress(NameclfError):  # the page will say what is wrong with the home
        access.owner_token()  # so that an operator finds it there
    warming_up()
    sweeping = asyncio.create_task(_sweep())
    try:
        yield
    finally:
        sweeping.cancel()
        QUEUE.close()


async def _sweep() -> None:
    for sweep in count():
        if not sweep % _SWEEPS_PER_EXPIRY:
            with suppress(NameclfError):
                await asyncio.to_thread(access.expire)
        await asyncio.sleep(_SWEEP_SECONDS)
        await asyncio.to_thread(_free_memory)


def _free_memory() -> None:
    cache.keep(builtin_run().subjects())  # the next visitor should not wait for it
    cache.release()
