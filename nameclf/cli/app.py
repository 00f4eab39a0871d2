"""`nameclf app`"""

from typing import Annotated

from typer import Option


def app(
    port: Annotated[
        int | None, Option(ge=1, le=65535, description="8501, or the next free one.")
    ] = None,
    share: Annotated[
        bool, Option("--share", description="Serve the network, for a room of visitors.")
    ] = False,
    address: Annotated[
        str | None, Option(description="With --share: the one address to listen on.")
    ] = None,
    public_url: Annotated[
        str | None, Option(description="With --share: the link that visitors get.")
    ] = None,
    embed_in: Annotated[
        list[str] | None,
        Option(
            description="With --share: a site that may show the app in a frame; repeat for more."
        ),
    ] = None,
    browser: Annotated[bool, Option(description="Open the app in a browser.")] = True,
) -> None:
    """Open the app."""
    from nameclf.server.launcher import launch

    launch(port, share, address, public_url, embed_in or (), browser)
