"""A first pass over a table's files, one at a time, for what only all of them together show."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import polars as pl

from playprint.parallel.workers import Runner
from playprint.tables.checking import converted_cells, shared_clock
from playprint.tables.collisions import key_spans
from playprint.tables.piece import Witness
from playprint.tables.roles import Request
from playprint.tables.schemas import SCHEMAS, Schema
from playprint.tables.seconds import on_clock
from playprint.tables.sources import load_sheets

SCHEMA_OF = {schema.kind: schema for schema in SCHEMAS}
"""Schemas are told apart by identity, so another process is sent only their kind."""
# Spans are joined into files of about this many, so that there are few to search.
_SPANS_A_FILE = 50_000


@dataclass(frozen=True)
class Survey:
    """`spans` are the `key_spans` of all files, in seconds. They lie on disk."""

    schema: Schema
    files: Sequence[Path]
    witnesses: tuple[Witness, ...]
    keys: list[str]
    spans: pl.LazyFrame
    count: int
    """Of the spans."""

    @classmethod
    def of(
        cls, files: Sequence[Path], schema: Schema, request: Request, tasks: Runner, scratch: Path
    ) -> Self:
        """`scratch` is a folder of this survey's own, which must last as long as it is used."""
        scratch.mkdir()
        jury = _Jury(schema)
        looks = tasks.map("Reading", partial(_look, schema.kind, request), files, len(files))
        for at, (witness, spans) in enumerate(looks):
            jury.hear(at, witness)
            spans.write_ipc(scratch / f"{at}.arrow")
        witnesses = jury.witnesses()
        clock = shared_clock(str(files[0]), witnesses, schema, request)
        filled = {key for key in schema.keys if any(each.fills(key) for each in witnesses)}
        keys = [key for key in schema.keys if key in filled or key in schema.required]
        count, held, batch, written = 0, 0, [], []
        for at in range(len(files)):
            spans = pl.read_ipc((scratch / f"{at}.arrow").read_bytes())
            spans = spans.select(
                *(key if key in spans else pl.lit(None, pl.String).alias(key) for key in keys),
                *(on_clock(spans[end], clock) for end in ("first", "last")),
                "rows",
                "map",
                file=pl.repeat(at, len(spans), dtype=pl.Int64),
            )
            batch.append(spans.drop_nulls([key for key in keys if key not in schema.may_be_null]))
            held += len(batch[-1]) + 1
            count += len(batch[-1])
            if held >= _SPANS_A_FILE or at == len(files) - 1:
                written.append(scratch / f"{at}.parquet")
                pl.concat(batch).write_parquet(written[-1])
                held, batch = 0, []
        return cls(schema, files, witnesses, keys, pl.scan_parquet(written, glob=False), count)


def _look(kind: str, request: Request, path: Path) -> tuple[Witness, pl.DataFrame]:
    schema = SCHEMA_OF[kind]
    sheet, cells = converted_cells(load_sheets(path, request.roles)[1][0], schema, request)
    telling = [column.is_not_null().arg_max() for column in cells]
    for time in schema.times:
        telling += [cells[time].arg_min(), cells[time].arg_max()]
    rows = sorted({row for row in telling if row is not None})
    header = pl.DataFrame({name: [None] * len(rows) for name in sheet.frame.columns})
    places = tuple(map(sheet.place, rows))
    witness = Witness(sheet.name, header, cells=cells[rows].to_dict(), places=places)
    usable = cells.drop_nulls(schema.required)
    return witness, key_spans(usable, pl.zeros(len(usable), eager=True).alias("file"), schema)


class _Jury:
    """Keeps only the witnesses that are the first to show something, or hold an extreme time."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._best: dict[object, tuple[Any, int, Witness]] = {}

    def hear(self, at: int, witness: Witness) -> None:
        cells, has_rows = witness.cells, witness.frame.height > 0
        claims: dict[object, Any] = dict.fromkeys(witness.frame.columns, 0)
        claims |= {(name, each.dtype, witness.fills(name)): 0 for name, each in cells.items()}
        claims |= {(key, key in cells, has_rows): 0 for key in self._schema.keys}
        for time in filter(witness.fills, self._schema.times):
            values, dtype = cells[time].to_physical().drop_nulls().to_list(), cells[time].dtype
            claims |= {
                ("earliest", dtype, time): min(values),
                ("latest", dtype, time): -max(values),
            }
        for claim, value in claims.items():
            if claim not in self._best or value < self._best[claim][0]:
                self._best[claim] = value, at, witness

    def witnesses(self) -> tuple[Witness, ...]:
        kept = {at: witness for _, at, witness in self._best.values()}
        return tuple(kept[at] for at in sorted(kept))
