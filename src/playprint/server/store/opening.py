"""From a folder or an address to its database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from playprint.extras import import_extra
from playprint.server.store.database import Database
from playprint.server.store.sqlite import SQLite, unmigrated


def open_store(place: Path | str, *, shared: bool = False) -> Database:
    """A path is a folder, and text is PostgreSQL's address. An older schema is migrated."""
    if isinstance(place, Path):
        return SQLite(place, shared=shared)
    import_extra("postgres")
    from playprint.server.store.postgres import Postgres

    return Postgres(place)


@contextmanager
def store_to_read(place: Path | str) -> Iterator[Database]:
    """As `open_store`, but a folder keeps its schema."""
    with (
        unmigrated(place) if isinstance(place, Path) else nullcontext(place) as source,
        closing(open_store(source)) as store,
    ):
        yield store
