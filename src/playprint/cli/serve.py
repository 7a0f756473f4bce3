"""The server's commands: serve, token, export and migrate."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playprint.cli.options import split
from playprint.cli.output import save_table
from playprint.errors import InputError
from playprint.messages import count_of
from playprint.server.limits import CALLS_A_SECOND

_DATA = Option(metavar="DIR", help="The folder of the players' profiles.")
_STORE = Option(metavar="URL", help="Their database: postgresql://user@host/database.")
_TOKEN = Option(envvar="PLAYPRINT_TOKEN", help="The server's own token, which opens everything.")
_MOST_WORKERS = 60  # Windows cannot wait for more processes at once.


def serve(
    models: Annotated[list[Path], Argument(help=".playprint files. Each is named by its stem.")],
    data: Annotated[Path | None, _DATA] = None,
    *,
    store: Annotated[str | None, _STORE] = None,
    workers: Annotated[
        int, Option(min=1, max=_MOST_WORKERS, help="Processes that answer calls, one to a core.")
    ] = 1,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. Off loopback, give a token.")
    ] = "127.0.0.1",
    token: Annotated[str | None, _TOKEN] = None,
    rate_limit: Annotated[
        float, Option(metavar="CALLS", help="A second, with one player's token.")
    ] = CALLS_A_SECOND,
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
    from playprint.server.processes import running
    from playprint.server.transport.guard import Access

    origins, hosts = (tuple(split(given or [])) for given in (allow_origin, allow_host))
    access = Access(host=host, token=token, origins=origins, hosts=hosts, rate=rate_limit)

    def ready(address: str) -> None:
        print(f"Serving {', '.join(path.stem for path in models)} at {address}", flush=True)

    running.serve(running.Setup(models, _place(data, store), access, workers), port, ready)


def token(
    player: Annotated[str, Argument(help="Whose profile the token reaches.")],
    token: Annotated[str, _TOKEN],
    *,
    hours: Annotated[float, Option(min=0, max=1e6, help="After which it expires.")] = 24,
) -> None:
    """Print a token with which one player's game can call the server.

    \b
    Example:
      playprint token p01 --hours 2
    """
    from playprint.server.tokens import player_token

    print(player_token(token, player, hours * 3600))


def export(
    out: Annotated[Path, Option(metavar="DIR", help="Gets a folder of tables for each model.")],
    data: Annotated[Path | None, _DATA] = None,
    *,
    store: Annotated[str | None, _STORE] = None,
    player: Annotated[str | None, Option(help="Only this player's.")] = None,
    format: Annotated[str, Option(metavar="parquet|csv|tsv|jsonl")] = "parquet",
) -> None:
    """Write what the server has recorded as tables, ready for fit. The server may be running.

    \b
    Example:
      playprint export --data profiles --out recorded
    """
    from playprint.arguments import checked_choice, checked_name
    from playprint.server.exporting import as_tables
    from playprint.server.store.opening import store_to_read

    checked_choice("--format", format, ("parquet", "csv", "tsv", "jsonl"))
    with store_to_read(_place(data and _with_profiles(data), store)) as database:
        tables = as_tables(database, None if player is None else checked_name(player))
    for (model, name), table in tables.items():
        save_table(table, out / model / f"{name}.{format}", count_of(len(table), "row"))
    if not tables:
        print("Nothing has been recorded" + ("" if player is None else " of this player"))


def migrate(data: Annotated[Path, _DATA], store: Annotated[str, _STORE]) -> None:
    """Copy a stopped server's profiles into PostgreSQL. If it is cut short, run it again.

    \b
    Example:
      playprint migrate --data profiles --store postgresql://playprint@db.example/game
    """
    from playprint.server.store import open_store
    from playprint.server.store.copying import copy_store
    from playprint.server.store.opening import store_to_read
    from playprint.server.store.sqlite import alone_in

    with (
        alone_in(_with_profiles(data)),
        closing(open_store(_place(None, store))) as target,
        store_to_read(data) as source,
    ):
        copied, there = copy_store(source, target)
    print(f"Copied {count_of(copied, 'record')}" + (f"; {there:,} were there" if there else ""))
    print(f"Serve with --store from now on. {data} still holds them all, so delete it when done")


def _place(data: Path | None, store: str | None) -> Path | str:
    if data is not None and store is None:
        return data
    if data is not None or store is None:
        raise InputError("say where the profiles are kept, with either --data or --store")
    if not store.startswith(("postgresql://", "postgres://")):
        raise InputError("--store should be like postgresql://user@host/database")
    return store


def _with_profiles(data: Path) -> Path:
    from playprint.server.store import FILE

    if not (data / FILE).is_file():
        raise InputError(f"{data} holds no {FILE}; give the folder that serve was given")
    return data
