"""The features and actions of a model, and checked tables turned into its decisions."""

import json
import math
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import field
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl

from playprint.core.library import lib
from playprint.decisions.encoding.decisions import Decisions, Histories, with_histories
from playprint.decisions.live.choice import NONE, TRAIL, Batch
from playprint.errors import InputError, warn
from playprint.kernels import Ints
from playprint.learning.coded_column import CodedColumn
from playprint.messages import count_of, shown
from playprint.single_calls import as_category
from playprint.storage.layout import expect, storable, stored
from playprint.tables import (
    FLAG_WORDS,
    Table,
    action_name,
    illegal_actions,
    legal_actions,
    run_offsets,
)

MAX_OPTIONS = 10_000  # in one decision
NEW_ACTIONS = 32  # A profile keeps so many actions that the fit never saw.
_LARGEST = float(np.finfo(np.float32).max)
# The id of an action that was never seen is a hash of its name, from here on.
_UNSEEN: int = lib.PP_UNSEEN_ACTION

State = Mapping[str, Any]
Options = Iterable[Any] | Mapping[Any, State | None]
Further = Mapping[str, tuple[str, ...]]
"""By player, the actions that they have taken and the fit never saw."""


@storable
class Encoder:
    """The features and the actions that a model knows, the commonest action first.

    With `options`, a row of a table is one option, and `per_option` names the features that
    differ between the options of a decision.
    """

    features: tuple[CodedColumn, ...] = stored("features")
    actions: tuple[str, ...] = stored("actions", stacked=True)
    options: bool = stored("options")
    per_option: tuple[str, ...] = stored("per_option")
    ids: dict[str, int] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        spelled = dict.fromkeys(filter(None, map(action_name, self.actions)))
        object.__setattr__(self, "actions", tuple(spelled))
        object.__setattr__(self, "ids", {name: at for at, name in enumerate(self.actions)})

    def id_of(self, action: str) -> int:
        if (known := self.ids.get(action)) is not None:
            return known
        return _UNSEEN + zlib.crc32(action.encode(errors="surrogatepass")) % _UNSEEN

    def decisions(
        self, table: Table, earlier: Histories, *, to_learn: bool, further: Further | None = None
    ) -> Decisions:
        """A table's decisions. Those `to_learn` must each have one legal option that was taken.

        Without a legal set, all known actions are allowed, and the player's in `further`.
        """
        names = [column.name for column in self.features]
        table.require(*names, why="the model was fitted with it; fit with --ignore to do without")
        if self.options:
            table.require("t", "action", why="they say which rows are the options of one decision")
        if to_learn:
            table.require("player", "chosen" if self.options else "action", why="it is learned")
        frame = table.frame.select(
            *(pl.col(k) if k in table.keys else pl.lit("").alias(k) for k in ("player", "episode")),
            pl.col("^(t|action|legal|chosen)$"),
            row=pl.int_range(len(table), dtype=pl.Int64),
        )
        if "t" not in frame:
            frame = frame.sort("player", maintain_order=True)
        if "action" not in frame:
            frame = frame.with_columns(action=pl.lit(None, pl.String))
        if self.options and (nameless := frame["action"].null_count()):
            warn(f"{table.source}: left out {count_of(nameless, 'option')} with no action")
            frame = frame.drop_nulls("action")
        if self.options:
            frame = _without_copies(frame, table, names)
            if to_learn:  # The order in which a game lists the options must not shape a fit.
                frame = frame.sort(pl.struct("player", "episode", "t").rle_id(), "action", "row")
        else:
            frame = frame.with_columns(further=self._further(frame, further or {}, to_learn))
        values = np.empty((len(frame), len(names)), dtype=np.float32)
        for at, column in enumerate(self.features):
            cells = _cells(column, table).gather(frame["row"])
            values[:, at] = cells.clip(-_LARGEST, _LARGEST).to_numpy()
        actions, starts, counts, rows, chosen, named = (
            self._options(frame, table.source)
            if self.options
            else self._choices(frame, table.source)
        )
        if counts.max(initial=0) > MAX_OPTIONS:
            raise InputError(
                f"{table.source} has a decision of {counts.max():,} options, beyond the limit of "
                f"{MAX_OPTIONS:,}; check which columns are the action, the episode and t"
            )
        batch = Batch(actions, values, starts, counts, rows, rows, np.zeros((0, TRAIL), np.int64))
        firsts = frame[rows]
        keys, places = firsts.select("player", "episode"), firsts["row"].to_numpy()
        found = with_histories(Decisions(batch, chosen, keys, places, named, self.options), earlier)
        return _learnable(found, table.source) if to_learn else found

    def _further(self, frame: pl.DataFrame, known: Further, to_learn: bool) -> pl.Series:
        """For each row, its player's new actions by then, as `learn_one` would have noted them."""
        firsts = run_offsets(frame, ("player",))[:-1]
        current = {player: known.get(player, ()) for player in frame["player"].gather(firsts)}
        changes = dict(zip(firsts.tolist(), current.values(), strict=True))
        new = ~pl.col("action").is_in(list(self.actions)) & to_learn
        for at, player, action in (
            frame.with_row_index().filter(new).select("index", "player", "action").iter_rows()
        ):
            if action not in current[player]:
                changes[at] = current[player] = (*current[player], action)[-NEW_ACTIONS:]
        rows = sorted(changes)
        texts = pl.Series([json.dumps(changes[at]) for at in rows], dtype=pl.String)
        return texts.gather(np.searchsorted(rows, np.arange(len(frame)), side="right") - 1)

    def _ids(self, names: pl.Series) -> tuple[Ints, dict[int, str]]:
        ids = {name: self.id_of(name) for name in names.drop_nulls().unique()}
        found = names.replace_strict(ids, default=NONE, return_dtype=pl.Int64).fill_null(NONE)
        return found.to_numpy(writable=True), {at: name for name, at in ids.items()}

    def _options(
        self, frame: pl.DataFrame, source: str
    ) -> tuple[Ints, Ints, Ints, Ints, Ints, dict[int, str]]:
        offsets = run_offsets(frame, ("player", "episode", "t"))
        starts, (actions, names) = offsets[:-1], self._ids(frame["action"])
        chosen = np.full(len(starts), NONE)
        if "chosen" in frame:
            taken = np.flatnonzero(frame["chosen"].to_numpy())
            decision = np.searchsorted(starts, taken, side="right") - 1
            chosen[decision] = taken - starts[decision]
            if (several := np.bincount(decision, minlength=len(starts)) > 1).any():
                first = frame.row(int(starts[several.argmax()]), named=True)
                faulty = count_of(int(several.sum()), "decision")
                raise InputError(
                    f"{source}: several options are chosen in {faulty} "
                    f"(first: player {shown(first['player'])} at t = {first['t']:g} s); "
                    "give each decision its own t, and each game its own episode"
                )
        return actions, starts, np.diff(offsets), starts, chosen, names

    def _choices(
        self, frame: pl.DataFrame, source: str
    ) -> tuple[Ints, Ints, Ints, Ints, Ints, dict[int, str]]:
        """Each distinct legal set and action is worked out once."""
        legal = (
            frame["legal"] if "legal" in frame else pl.Series([None] * len(frame), dtype=pl.String)
        )
        pairs = pl.DataFrame(
            {
                "legal": legal.fill_null(""),
                "action": frame["action"].fill_null(""),
                "further": frame["further"],
            }
        )
        names, sets, found, actions = dict(enumerate(self.actions)), {}, [], list[int]()
        for text, action, further in pairs.unique(maintain_order=True).iter_rows():
            # An action that was never seen is allowed where no legal set says otherwise.
            key = text, further, "" if action in self.ids else action
            if key not in sets:
                unlisted = filter(None, [*self.actions, *json.loads(further), key[2]])
                allowed = legal_actions(text) or list(dict.fromkeys(unlisted))
                sets[key] = len(actions), {name: at for at, name in enumerate(allowed)}
                actions += (ids := [self.id_of(name) for name in allowed])
                names |= zip(ids, allowed, strict=True)
            start, places = sets[key]
            found.append((text, action, further, start, len(places), places.get(action, NONE)))
        schema = dict.fromkeys(pairs.columns, pl.String) | dict.fromkeys("abc", pl.Int64)
        known = pl.DataFrame(found, schema, orient="row")
        joined = pairs.join(known, on=pairs.columns, maintain_order="left")
        starts, counts, chosen = (joined[name].to_numpy(writable=True) for name in "abc")
        if not (illegal := joined.filter(pl.col("c") == NONE, pl.col("action") != "")).is_empty():
            warn(f"{source}: {illegal_actions(len(illegal), *illegal.row(0)[:2])}")
        return np.array(actions), starts, counts, np.arange(len(frame)), chosen, names

    def check(self) -> None:
        expect(self.actions, "actions")


def checked_action(action: object) -> str:
    if type(action) is str and action.isascii():
        name = action_name(action)
    elif isinstance(action, Iterable) and not isinstance(action, str | tuple):
        name = ""
    else:
        name = "" if is_missing(action) else action_name(as_category(action))
    if not name:
        raise InputError(f"action is {action!r}, not the name of one")
    return name


def is_missing(value: Any) -> bool:
    """pandas marks a missing value with NaN, or with its NA, which is neither true nor false."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True


def _without_copies(frame: pl.DataFrame, table: Table, features: list[str]) -> pl.DataFrame:
    """Keep one of a decision's options that are alike in name and features, as a mapping would."""
    counts = np.diff(run_offsets(frame, ("player", "episode", "t")))
    decision = np.arange(len(counts), dtype=np.uint64).repeat(counts)
    # A hash finds the few rows that need comparing, with little memory.
    suspect = pl.Series(frame["action"].hash().to_numpy() + decision).is_duplicated()
    if not suspect.any():
        return frame
    option = ["player", "episode", "t", "action"]
    twice = frame.filter(suspect).filter(pl.len().over(option) > 1)
    own = [
        table.frame[name].gather(twice["row"]).alias(f"_{at}") for at, name in enumerate(features)
    ]
    alike = [*option, *(cells.name for cells in own)]
    twice = twice.with_columns(own).with_columns(first=pl.col("row").min().over(alike))
    if len(copies := twice.filter(pl.col("row") != pl.col("first"))):
        warn(
            f"{table.source}: left out {count_of(len(copies), 'row')} listing an option of its "
            f"decision again (first: {shown(copies['action'][0])})"
        )
    if len(apart := twice.filter(pl.col("first").n_unique().over(option) > 1)):
        warn(
            f"{table.source}: options of one decision have one name but different features "
            f"(first: {shown(apart['action'][0])}); kept each, but in play each needs its own"
        )
    if "chosen" in frame:
        taken = twice.filter("chosen")["first"].implode()
        frame = frame.with_columns(pl.col("chosen") | pl.col("row").is_in(taken))
    return frame.filter(~pl.col("row").is_in(copies["row"].implode()))


def feature_number(column: CodedColumn, value: Any) -> float:
    """One value of a single call, read as a table's cell would be."""
    if type(value) in (int, float) and column.kind != "text" and abs(value) < _LARGEST:
        return float(value)
    if (
        type(value) is str
        and value
        and (place := category_places(column.categories).get(value)) is not None
    ):
        return place
    try:
        if isinstance(value, str) and column.kind != "text":
            value = FLAG_WORDS.get(value.strip().lower(), value.strip() or None)
        if is_missing(value):
            return math.nan
        number = _category(column, value) if column.kind == "text" else float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{column.name} is {shown(value)}, but was a number in training") from None
    return min(max(number, -_LARGEST), _LARGEST) if math.isfinite(number) else math.nan


def _category(column: CodedColumn, value: Any) -> float:
    """A category's index, or -1 if it was never seen, under any spelling."""
    name, places = as_category(value), category_places(column.categories)
    return places.get(name, places.get(action_name(name), -1.0)) if name else math.nan


@lru_cache(maxsize=1024)
def category_places(categories: tuple[str, ...]) -> dict[str, float]:
    exact = {name: float(at) for at, name in enumerate(categories)}
    return {action_name(name): at for name, at in reversed(exact.items())} | exact


def _cells(column: CodedColumn, table: Table) -> pl.Series:
    cells = table.frame[column.name]
    if column.kind == "text" and cells.count():
        codes = {each: _category(column, each) for each in cells.drop_nulls().unique()}
        return cells.replace_strict(codes, default=None, return_dtype=pl.Float64)
    if cells.dtype == pl.String and cells.count():
        raise InputError(
            f"{table.source}: {column.name} is {shown(cells.drop_nulls()[0])}, "
            "but was a number in training"
        )
    return cells.cast(pl.Float64)


def _learnable(decisions: Decisions, source: str) -> Decisions:
    usable = decisions.usable(source)
    if skipped := int((~usable).sum()):
        warn(
            f"{source}: skipped {count_of(skipped, 'decision')} in which no legal option was taken"
        )
    return decisions.take(usable) if skipped else decisions
