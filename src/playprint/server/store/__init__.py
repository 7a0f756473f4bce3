"""What players have sent, and what was learned from it, in SQLite or PostgreSQL.

The records are the truth. Snapshots only spare a server the time to learn them again.
"""

from playprint.server.store.database import Database, StoreError
from playprint.server.store.opening import open_store
from playprint.server.store.records import TABLES, Head, Key, Record
from playprint.server.store.sqlite import FILE

__all__ = ["FILE", "TABLES", "Database", "Head", "Key", "Record", "StoreError", "open_store"]
