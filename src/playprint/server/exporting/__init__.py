"""What the server has recorded, as ordinary tables that are ready for `fit`."""

from playprint.server.exporting.tables import as_tables

__all__ = ["as_tables"]
