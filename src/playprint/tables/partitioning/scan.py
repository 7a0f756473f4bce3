"""A first pass over a table's files, one at a time, for its columns, clock and keys."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import polars as pl

from playprint.parallel.workers import Runner
from playprint.tables.parsing.sources import load_raw_tables
from playprint.tables.roles import ReadRequest
from playprint.tables.schemas import Schema
from playprint.tables.validation.collisions import key_spans
from playprint.tables.validation.headers import choose_columns
from playprint.tables.validation.joining import FileStats, convert_cells, join_checked
from playprint.tables.validation.pipeline import trimmed
from playprint.tables.validation.times import on_clock

# Spans are joined into files of about this many, so that there are few to search.
_SPANS_A_FILE = 50_000


@dataclass(frozen=True)
class DatasetScan:
    """What the first pass found. `spans` are the `key_spans` of all files, in seconds, on disk."""

    schema: Schema
    files: Sequence[Path]
    stats: tuple[FileStats, ...]
    keys: list[str]
    spans: pl.LazyFrame
    count: int
    """Of the spans."""

    @classmethod
    def of(
        cls,
        files: Sequence[Path],
        schema: Schema,
        request: ReadRequest,
        tasks: Runner,
        scratch: Path,
    ) -> Self:
        """`scratch` is a folder of this scan's own, which must last as long as it is used."""
        scratch.mkdir()

        def scanned() -> Iterator[FileStats]:
            results = tasks.map("Reading", partial(_scan_file, schema, request), files, len(files))
            for at, (stats, spans) in enumerate(results):
                spans.write_ipc(scratch / f"{at}.arrow")
                yield stats

        stats = _representatives(scanned(), schema)
        # Joining the stats alone also refuses files that do not make one table.
        _, clock = join_checked(str(files[0]), [], [], schema, request, [], stats)
        filled = {key for key in schema.keys if any(each.has_values(key) for each in stats)}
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
        return cls(schema, files, stats, keys, pl.scan_parquet(written, glob=False), count)


def _scan_file(schema: Schema, request: ReadRequest, path: Path) -> tuple[FileStats, pl.DataFrame]:
    """Return the file's stats and key spans. Times are not yet on a clock."""
    raw = trimmed(load_raw_tables(path, request.roles)[1][0], schema)
    chosen = choose_columns(raw, request, schema).items()
    cells = pl.DataFrame({n: convert_cells(n, each, raw, schema, request) for n, each in chosen})
    wanted = [column.is_not_null().arg_max() for column in cells]
    for time in schema.times:
        wanted += [cells[time].arg_min(), cells[time].arg_max()]
    rows = sorted({row for row in wanted if row is not None})
    header = pl.DataFrame({name: [None] * len(rows) for name in raw.frame.columns})
    positions = tuple(map(raw.position, rows))
    stats = FileStats(raw.name, header, cells=cells[rows].to_dict(), positions=positions)
    usable = cells.drop_nulls(schema.required)
    return stats, key_spans(usable, pl.zeros(len(usable), eager=True).alias("file"), schema)


def _representatives(files: Iterable[FileStats], schema: Schema) -> tuple[FileStats, ...]:
    """Keep, in order, the few files from which all columns, their types and the clock follow.

    Those are the first to have a column, a type or a missing key, and those with an extreme time.
    """
    best: dict[object, tuple[Any, int, FileStats]] = {}
    for at, stats in enumerate(files):
        cells, has_rows = stats.cells, stats.frame.height > 0
        # For each trait, the file with the lowest score is kept, or the first among equals.
        scores: dict[object, Any] = dict.fromkeys(stats.frame.columns, 0)
        scores |= {(name, each.dtype, stats.has_values(name)): 0 for name, each in cells.items()}
        scores |= {(key, key in cells, has_rows): 0 for key in schema.keys}
        for time in filter(stats.has_values, schema.times):
            values, dtype = cells[time].to_physical().drop_nulls().to_list(), cells[time].dtype
            scores["earliest", dtype, time] = min(values)
            scores["latest", dtype, time] = -max(values)
        for trait, score in scores.items():
            if trait not in best or score < best[trait][0]:
                best[trait] = score, at, stats
    kept = {at: stats for _, at, stats in best.values()}
    return tuple(kept[at] for at in sorted(kept))
