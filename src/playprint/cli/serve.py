"""The server's commands: serve, and export."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playprint.cli.options import split
from playprint.cli.output import save_table
from playprint.errors import InputError

Data = Annotated[Path, Option(metavar="DIR", help="The folder of the players' profiles.")]


def serve(
    models: Annotated[list[Path], Argument(help=".playprint files. Each is named by its stem.")],
    data: Data,
    *,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. Off loopback, give a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="PLAYPRINT_TOKEN", help="What every caller must send.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        Option(metavar="ORIGIN", help="A web page that may call, as https://game.example."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A host name that this server goes by.")
    ] = None,
) -> None:
    """Answer a game over HTTP and WebSocket, and learn its players as they play.

    \b
    Example:
      playprint serve ghost.playprint bot.playprint --data profiles
    """
    from playprint.server import running
    from playprint.server.guard import Access

    origins, hosts = (tuple(split(given or [])) for given in (allow_origin, allow_host))
    access = Access(host=host, token=token, origins=origins, hosts=hosts)

    def ready(address: str) -> None:
        print(f"Serving {', '.join(path.stem for path in models)} at {address}", flush=True)

    running.serve(models, data, port=port, access=access, ready=ready)


def export(
    data: Data,
    out: Annotated[Path, Option(metavar="DIR", help="Gets a folder of tables for each model.")],
    *,
    player: Annotated[str | None, Option(help="Only this player's.")] = None,
    format: Annotated[str, Option(metavar="parquet|csv|tsv|jsonl")] = "parquet",
) -> None:
    """Write what the server has recorded as tables, ready for fit. The server may be running.

    \b
    Example:
      playprint export --data profiles --out recorded
    """
    from contextlib import closing

    from playprint.arguments import checked_choice, checked_name
    from playprint.messages import count_of
    from playprint.server.exporting import as_tables
    from playprint.server.store import FILE, Store

    checked_choice("--format", format, ("parquet", "csv", "tsv", "jsonl"))
    if not (data / FILE).is_file():
        raise InputError(f"{data} holds no {FILE}; give the folder that serve was given")
    with closing(Store(data)) as store:
        tables = as_tables(store.records(None if player is None else checked_name(player)))
    for (model, name), table in tables.items():
        save_table(table, out / model / f"{name}.{format}", count_of(len(table), "row"))
    if not tables:
        print("Nothing has been recorded" + ("" if player is None else " of this player"))
