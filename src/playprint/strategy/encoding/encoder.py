"""The encoder: a side's features as a state vector, and a strategy's parameters as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import field
from typing import Any, Self

import numpy as np
import polars as pl

from playprint.errors import InputError, warn
from playprint.kernels import Bools, Singles
from playprint.learning.coded_column import CodedColumn
from playprint.messages import listing
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.live.cases import MAX_MAGNITUDE
from playprint.tables import Table, coded_cells, coded_column

# Text with more values than this is an id or a note, and says nothing about a side's state.
MAX_CATEGORIES = 32
MAX_FEATURES = 1000  # bounds the memory of the case base
MAX_LOGGED_PHASES = 1000  # beyond this, the column is a clock or an id

Strategy = str | dict[str, Any]
"""A name, if the matches had only the column `strategy`, and else the value of each parameter."""


@storable
class Encoder:
    """A side's state is one number a feature; a text feature has one for each of its values.

    `units` and `safety` mark the numbers with those roles. A strategy is held as the JSON list of
    its `parameters`. `phases` are the names in the column `phase`, in the order of play.

    `names` has a name for each number of a state. `positions_and_economy` marks the numbers for two
    of the paper's strategic features, which go by those names. `columns` are the features' names,
    and `texts` the places of those that hold text.
    """

    features: tuple[CodedColumn, ...] = stored("features")
    parameters: tuple[str, ...] = stored("parameters")
    phases: tuple[str, ...] = stored("phases")
    units: Bools = stored("units", Shape("features"))
    safety: Bools = stored("safety", Shape("features"))
    names: list[str] = field(init=False)
    positions_and_economy: list[Bools] = field(init=False)
    columns: tuple[str, ...] = field(init=False)
    texts: list[int] = field(init=False)
    phase_codes: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        names = [
            f"{each.name}={value}" if each.categories else each.name
            for each in self.features
            for value in each.categories or [""]
        ]
        marks = [np.char.startswith(names, word) for word in ("position", "econom")]
        vars(self).update(
            names=names,
            positions_and_economy=marks,
            columns=tuple(each.name for each in self.features),
            texts=[at for at, each in enumerate(self.features) if each.kind == "text"],
            phase_codes={name: at for at, name in enumerate(self.phases)},
        )

    @classmethod
    def of(cls, table: Table) -> Self:
        frame, roles = table.frame, table.roles
        further = [name for name in table.features if frame[name].count()]
        named = ["strategy"] if "strategy" in frame and frame["strategy"].count() else []
        parameters = [*named, *(name for name in further if table.has_role(name, roles.parameters))]
        found = [coded_column(frame[n]) for n in further if n not in (*parameters, *table.hidden)]
        if ids := [each.name for each in found if len(each.categories) > MAX_CATEGORIES]:
            warn(f"{table.source}: left out {listing(ids)}, with over {MAX_CATEGORIES} names")
        features = tuple(each for each in found if each.name not in ids)
        owners = [each for each in features for _ in each.categories or [""]]
        if not 0 < len(owners) <= MAX_FEATURES:
            raise InputError(
                f"{table.source} has {len(owners):,} features, such as counts of units; "
                f"from 1 to {MAX_FEATURES:,} are needed"
            )
        numeric = np.array([each.kind != "text" for each in owners])
        units, safety = (
            numeric & [table.has_role(each.name, patterns) for each in owners]
            for patterns in (roles.units, roles.safety)
        )
        units = units if units.any() else numeric & ~safety
        return cls(features, tuple(parameters), _phases_in_order(table), units, safety)

    def states(self, table: Table, rows: Any) -> Singles:
        """The states in some rows. An empty cell keeps the side's last value, or else is 0."""
        states = np.empty((len(rows), len(self.names)), dtype=np.float32)
        for column, part in self._parts(states):
            cells = table.frame[column.name]
            if cells.dtype == pl.String and column.kind != "text":
                problem = f"{column.name} is text, but the model knows numbers"
                raise InputError(f"{table.source}: {problem}")
            if cells.has_nulls():
                carried = pl.col(column.name).forward_fill().over(table.keys)
                cells = table.frame.select(carried).to_series()
            numbers = coded_cells(column, cells.gather(rows))
            if column.categories:
                part[:] = numbers.fill_null(-1).to_numpy()[:, None] == np.arange(part.shape[1])
            else:
                part[:, 0] = np.clip(numbers.fill_null(0).to_numpy(), -MAX_MAGNITUDE, MAX_MAGNITUDE)
        return states

    def cells(self, states: Singles) -> dict[str, pl.Series]:
        """The reverse of `states`."""
        cells = {}
        for column, part in self._parts(states):
            if column.categories:
                codes = np.where(part.any(axis=1), part.argmax(axis=1), len(column.categories))
                cells[column.name] = pl.Series([*column.categories, None]).gather(codes)
            else:
                cells[column.name] = pl.Series(part[:, 0]).cast(pl.Float64)
        return cells

    def _parts(self, states: Singles) -> Iterator[tuple[CodedColumn, Singles]]:
        """Each feature, with a view of its numbers."""
        ends = np.cumsum([len(each.categories) or 1 for each in self.features])
        return zip(self.features, np.split(states, ends[:-1], axis=1), strict=True)

    def with_text_coded(self, values: Sequence[Any]) -> list[Any]:
        """A value for each feature, where text has become its category's number."""
        coded = list(values)
        for at in self.texts:
            coded[at] = self.features[at].number(coded[at])
        return coded

    def strategy(self, encoded: str) -> Strategy:
        values = json.loads(encoded)
        if self.parameters == ("strategy",):
            return str(values[0])
        return dict(zip(self.parameters, values, strict=True))

    def in_words(self, encoded: str) -> str:
        if isinstance(strategy := self.strategy(encoded), str):
            return strategy
        short = {name.removeprefix("strategy").strip("_."): v for name, v in strategy.items()}
        return ", ".join(f"{name}={value}" if name else str(value) for name, value in short.items())

    def sizes(self) -> dict[str, int]:
        return {"features": len(self.names)}

    def check(self) -> None:
        expect(self.features, "a feature")


def _phases_in_order(table: Table) -> tuple[str, ...]:
    if "phase" not in table.frame:
        return ()
    age = pl.col("t") - pl.col("t").min().over("game")
    ages = table.frame.select("phase", age).drop_nulls().group_by("phase").mean()
    if len(ages) > MAX_LOGGED_PHASES:
        raise InputError(
            f"{table.source} has {len(ages):,} phases, but the most is {MAX_LOGGED_PHASES:,}; "
            "a phase is a stretch of every game, such as its opening"
        )
    return tuple(ages.sort("t", "phase")["phase"])
