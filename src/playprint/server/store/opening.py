"""From a folder or an address to its database."""

from pathlib import Path

from playprint.extras import import_extra
from playprint.server.store.database import Database
from playprint.server.store.sqlite import SQLite


def open_store(place: Path | str, *, shared: bool = False) -> Database:
    """A path is a folder, and text is PostgreSQL's address. An older schema is migrated."""
    if isinstance(place, Path):
        return SQLite(place, shared=shared)
    import_extra("postgres")
    from playprint.server.store.postgres import Postgres

    return Postgres(place)
