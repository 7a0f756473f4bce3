"""One store's contents into another."""

from itertools import islice

from playprint.progress import announce
from playprint.server.store import erasure, layouts, records
from playprint.server.store.database import Database

_AT_ONCE = 200  # records in a transaction


def copy_store(source: Database, target: Database) -> tuple[int, int]:
    """Returns how many records were copied, and how many were there. Servers make the snapshots."""
    known, there = layouts.layouts(source), layouts.layouts(target)
    for model in known.keys() - there.keys():
        layouts.register(target, model, known[model])
    with target.writing() as sql:
        for digest in erasure.remembered(source):
            erasure.keep_digest(sql, digest)
    remaining, copied, seen = records.every(source), 0, 0
    while batch := list(islice(remaining, _AT_ONCE)):
        for record in batch:
            if record.model in known.keys() & there.keys():
                record.body.setdefault("time_unit", known[record.model].first_unit)
        copied += sum(head is not None for head in records.add(target, batch))
        announce(f"Copied {(seen := seen + len(batch)):,} records")
    return copied, seen - copied
