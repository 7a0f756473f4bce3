"""A model's answers to a table of any number of files, piece by piece."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from playprint.cli.output import checked_destination
from playprint.model import Model
from playprint.parallel.workers import Runner, runner
from playprint.tables.division import Division, read_piece
from playprint.tables.piece import Piece, piece_rows
from playprint.tables.readers import episode_schema
from playprint.tables.roles import Request
from playprint.tables.schemas import OBJECTS, Schema
from playprint.tables.sources import TABLE_SUFFIXES, list_files, load_sheets
from playprint.tables.survey import Survey


@dataclass(frozen=True)
class Question:
    """A method of the model in a file. Without a `schema`, it takes intervals or series."""

    kind: type[Model[Any]]
    path: Path
    verb: str
    roles: Any
    schema: Schema | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def request(self) -> Request:
        return Request.of(self._model()._roles, self.roles)

    def of_files(self, sources: tuple[list[Path], list[Path] | None]) -> pl.DataFrame:
        # One path is given as such, so that messages name a folder and not the files in it.
        table, objects = (each[0] if each and len(each) == 1 else each for each in sources)
        return self._ask(table, objects, self.roles)

    def of_piece(self, pieces: tuple[Piece, Piece | None]) -> pl.DataFrame:
        (piece, objects), request = pieces, self.request()
        table = read_piece(piece, request)
        return self._ask(table, objects and read_piece(objects, _for_objects(request)), {})

    def _ask(self, table: object, objects: object, roles: Any) -> pl.DataFrame:
        beside = {} if objects is None else {"objects": objects}
        method = getattr(self._model(), self.verb)
        answers: pl.DataFrame = method(table, **beside, **self.settings, **roles)
        return answers

    def _model(self) -> Model[Any]:
        try:
            status = self.path.stat()
        except OSError:
            return self.kind.load(self.path)  # It has the words for what is wrong.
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
    request, files = question.request(), list_files(tables, TABLE_SUFFIXES)
    things, rows = objects and list_files(objects, TABLE_SUFFIXES), -(-piece_rows() // weight)
    with runner(scheduler) as tasks:
        if len(files) > 1:
            schema = question.schema or episode_schema(
                load_sheets(files[0], request.roles)[1][0], request
            )
            with destination.spool() as spool:
                table = Survey.of(files, schema, request, tasks, spool.folder / "table")
                beside = _survey_of_objects(things, request, tasks, spool.folder / "objects")
                if len(pieces := Division(table, beside, rows, spool.folder)) > 1:
                    parts = tasks.map("Answering", question.of_piece, pieces, len(pieces))
                    return destination.write(parts, len(pieces))
        whole = tasks.map("Answering", question.of_files, [(tables, objects)], 1)
        return destination.write(list(whole), 1)


def _survey_of_objects(
    files: list[Path] | None, request: Request, tasks: Runner, scratch: Path
) -> Survey | None:
    return Survey.of(files, OBJECTS, _for_objects(request), tasks, scratch) if files else None


def _for_objects(request: Request) -> Request:
    """Objects take the roles of their queries where these fit."""
    return Request.of(request.roles, {})


@lru_cache(maxsize=1)
def _opened(kind: type[Model[Any]], path: Path, version: object) -> Model[Any]:
    """A worker outlives a command, so a file that was written anew has another `version`."""
    return kind.load(path)
