"""`colosseum serve`."""

import socket

import click

_WHO_MAY_JOIN = {
    "open": "",
    "invite": "It is invite-only. Make a code for each newcomer with: colosseum invite\n",
    "closed": "It takes no new players, as COLOSSEUM_REGISTRATION is closed.\n",
}


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--workers", type=click.IntRange(1, 64), default=2, show_default=True)
def serve(host: str, port: int, workers: int) -> None:
    """Migrate the data folder, or make it, and serve the arena."""
    from colosseum.config import read_settings
    from colosseum.services.admin.address import record
    from colosseum.web.context import SITE
    from colosseum.web.factory import create_app
    from colosseum.web.server import Server

    settings = read_settings()
    _require_free(host, port)
    host = f"[{host}]" if ":" in host else host

    app = create_app(settings)

    def announce(bound_port: int) -> None:
        shown_host = "127.0.0.1" if host in ("0.0.0.0", "[::]") else host
        address = settings.public_url or f"http://{shown_host}:{bound_port}"
        arena = app.extensions[SITE].arena
        record(arena, address)
        arena.database.close()  # The workers are forked next.
        click.echo(
            f"{settings.site_name} is at {address}\n"
            f"Data folder: {settings.data}\n"
            f"{_WHO_MAY_JOIN[settings.registration]}"
            f"Connect an MCP client: claude mcp add --transport http colosseum {address}/mcp"
        )

    Server(app, f"{host}:{port}", workers, announce).run()


def _require_free(host: str, port: int) -> None:
    """Refuse an address that cannot be used. gunicorn would retry it for five seconds."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        message = f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
        raise click.ClickException(message) from None
