"""A model's answers to a table of any number of files, one partition at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from playprint.cli.output import checked_destination
from playprint.model import Model, roles_of
from playprint.parallel.workers import Runner, runner
from playprint.tables.parsing.paths import TABLE_SUFFIXES, list_files
from playprint.tables.parsing.sources import load_raw_tables
from playprint.tables.partitioning.partitions import Partition, Partitioner, partition_rows
from playprint.tables.partitioning.scan import DatasetScan
from playprint.tables.roles import ReadRequest
from playprint.tables.schemas import OBJECTS, Schema
from playprint.tables.validation.headers import episode_schema


@dataclass(frozen=True)
class Question:
    """A method of the model in a file. Without a `schema`, it takes intervals or series."""

    kind: type[Model[Any]]
    path: Path
    verb: str
    roles: Any
    schema: Schema | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def request(self) -> ReadRequest:
        return ReadRequest.of(roles_of(self._model()), self.roles)

    def objects_request(self) -> ReadRequest:
        """Objects take the roles of their queries where these fit."""
        own = self.roles.get("object_columns")
        return ReadRequest.of_objects(self.request().roles, {"object_columns": own})

    def of_files(self, sources: tuple[list[Path], list[Path] | None]) -> pl.DataFrame:
        # One path is given as such, so that messages name a folder and not the files in it.
        table, objects = (each[0] if each and len(each) == 1 else each for each in sources)
        return self._ask(table, objects, self.roles)

    def of_partition(self, partitions: tuple[Partition, Partition | None]) -> pl.DataFrame:
        (partition, objects), request = partitions, self.request()
        table = partition.read(request)
        return self._ask(table, objects and objects.read(self.objects_request()), {})

    def _ask(self, table: object, objects: object, roles: Any) -> pl.DataFrame:
        beside = {} if objects is None else {"objects": objects}
        method = getattr(self._model(), self.verb)
        answers: pl.DataFrame = method(table, **beside, **self.settings, **roles)
        return answers

    def _model(self) -> Model[Any]:
        try:
            status = self.path.stat()
        except OSError:
            return self.kind.load(self.path)  # This raises the error that names the cause.
        return _opened(self.kind, self.path, (status.st_ino, status.st_mtime_ns, status.st_size))


def answer(
    question: Question,
    tables: list[Path],
    out: str,
    scheduler: str | None,
    *,
    objects: list[Path] | None = None,
    weight: int = 1,
) -> int:
    """Write the answers, and return their number of rows. An input row counts `weight` times."""
    destination = checked_destination(out, question.path, *tables, *(objects or ()))
    request = question.request()
    files = list_files(tables, TABLE_SUFFIXES, request.roles.format)
    object_files = objects and list_files(objects, TABLE_SUFFIXES, request.roles.format)
    rows = -(-partition_rows() // weight)
    with runner(scheduler) as tasks:
        if len(files) > 1:
            schema = question.schema or episode_schema(
                load_raw_tables(files[0], request.roles)[1][0], request
            )
            with destination.spool() as spool:
                table = DatasetScan.of(files, schema, request, tasks, spool.folder / "table")
                beside = _scan_objects(object_files, question, tasks, spool.folder / "objects")
                if len(partitions := Partitioner(table, beside, rows, spool.folder)) > 1:
                    parts = tasks.map(
                        "Answering", question.of_partition, partitions, len(partitions)
                    )
                    return destination.write(parts, len(partitions))
        whole = tasks.map("Answering", question.of_files, [(tables, objects)], 1)
        return destination.write(list(whole), 1)


def _scan_objects(
    files: list[Path] | None, question: Question, tasks: Runner, scratch: Path
) -> DatasetScan | None:
    if not files:
        return None
    return DatasetScan.of(files, OBJECTS, question.objects_request(), tasks, scratch)


@lru_cache(maxsize=1)
def _opened(kind: type[Model[Any]], path: Path, version: object) -> Model[Any]:
    """A worker outlives a command, so a file that was written anew has another `version`."""
    return kind.load(path)
