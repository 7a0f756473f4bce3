"""Checked tables and single calls, turned into choices."""

import math
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import field
from typing import Any

import numpy as np
import polars as pl

from playprint.arguments import checked_name
from playprint.decisions.encoding.decisions import Decisions, Histories, with_histories
from playprint.decisions.live.choice import NONE, TRAIL, Batch, Choice
from playprint.errors import InputError, warn
from playprint.kernels import Ints, Singles
from playprint.learning.coded_column import CodedColumn
from playprint.messages import count_of, listing, shown
from playprint.single_calls import as_category, under_our_names
from playprint.storage.layout import expect, storable, stored
from playprint.tables import FLAG_WORDS, Table, coded_cells, run_offsets

MAX_OPTIONS = 10_000  # in one decision
_LARGEST = float(np.finfo(np.float32).max)
_UNSEEN = 2**30  # The id of an action that was never seen is a hash of its name, from here on.

State = Mapping[str, Any]
Options = Iterable[Any] | Mapping[Any, State | None]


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
        object.__setattr__(self, "ids", {name: at for at, name in enumerate(self.actions)})

    def id_of(self, action: str) -> int:
        if (known := self.ids.get(action)) is not None:
            return known
        return _UNSEEN + zlib.crc32(action.encode(errors="surrogatepass")) % _UNSEEN

    def choice(
        self,
        state: State | None,
        options: Options | None,
        mapped: Mapping[str, str],
        further: Iterable[str] = (),
    ) -> tuple[list[str], Choice]:
        """The options of a single call, by name and as arrays.

        `mapped` has the user's names for columns. Without `options`, all known actions are
        allowed, and those in `further`.
        """
        if not isinstance(state, Mapping | None):
            raise InputError(f'state is {state!r}, not a mapping such as {{"pot": 250}}')
        shared = under_our_names(state, mapped) if state else {}
        if options is None and self.options:
            raise InputError("this model chooses among options, so give options={name: features}")
        given = [*self.actions, *further] if options is None else options
        if isinstance(given, str):
            given = given.split("|")
        if (
            not isinstance(given, Iterable)
            or not 0 < len(given := _as_mapping(given)) <= MAX_OPTIONS
        ):
            raise InputError(f"options is {shown(options)}, not 1 to {MAX_OPTIONS:,} actions")
        names = list(given)
        rows = [shared]
        if self.options:
            rows = [shared | _features_of(name, own, mapped) for name, own in given.items()]
        return names, Choice(np.array([self.id_of(name) for name in names]), self._values(rows))

    def _values(self, rows: list[dict[str, Any]]) -> Singles:
        try:
            values = [
                [_number(column, row[column.name]) for column in self.features] for row in rows
            ]
        except KeyError:
            missing = [c.name for c in self.features if any(c.name not in row for row in rows)]
            where = "an option" if set(missing) <= set(self.per_option) else "the state"
            raise InputError(
                f"{where} lacks {listing(missing)}, which the model was fitted with; "
                "give None (null) for a value that is not known"
            ) from None
        return np.array(values, dtype=np.float32).reshape(len(rows), len(self.features))

    def decisions(self, table: Table, earlier: Histories, *, to_learn: bool) -> Decisions:
        """A table's decisions. Those `to_learn` must each have one legal option that was taken."""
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
                raise InputError(
                    f"{source}: several options are chosen in {count_of(int(several.sum()), 'decision')} "
                    f"(first: player {shown(first['player'])} at t = {first['t']:g} s); "
                    "give each decision its own t, and each game its own episode"
                )
        return actions, starts, np.diff(offsets), starts, chosen, names

    def _choices(
        self, frame: pl.DataFrame, source: str
    ) -> tuple[Ints, Ints, Ints, Ints, Ints, dict[int, str]]:
        """Each distinct pair of legal set and action is worked out once."""
        legal = (
            frame["legal"] if "legal" in frame else pl.Series([None] * len(frame), dtype=pl.String)
        )
        pairs = pl.DataFrame(
            {"legal": legal.fill_null(""), "action": frame["action"].fill_null("")}
        )
        names, sets, found, actions = dict(enumerate(self.actions)), {}, [], list[int]()
        for text, action in pairs.unique(maintain_order=True).iter_rows():
            # An action that was never seen is allowed where no legal set says otherwise.
            new = action if action and not text and action not in self.ids else ""
            if (text, new) not in sets:
                allowed = legal_actions(text) or [*self.actions, *filter(None, [new])]
                sets[text, new] = len(actions), {name: at for at, name in enumerate(allowed)}
                actions += (ids := [self.id_of(name) for name in allowed])
                names |= zip(ids, allowed, strict=True)
            start, places = sets[text, new]
            found.append((text, action, start, len(places), places.get(action, NONE)))
        schema = dict.fromkeys(["legal", "action"], pl.String) | dict.fromkeys("abc", pl.Int64)
        known = pl.DataFrame(found, schema, orient="row")
        joined = pairs.join(known, on=pairs.columns, maintain_order="left")
        starts, counts, chosen = (joined[name].to_numpy(writable=True) for name in "abc")
        if not (illegal := joined.filter(pl.col("c") == NONE, pl.col("action") != "")).is_empty():
            text, action, *_ = illegal.row(0)
            warn(
                f"{source}: the action is not among the legal ones in {count_of(len(illegal), 'row')} "
                f"(first: {shown(action)} in {shown(text)}); part legal actions by |"
            )
        return np.array(actions), starts, counts, np.arange(len(frame)), chosen, names

    def check(self) -> None:
        expect(self.actions and len(self.ids) == len(self.actions), "actions of different names")


def legal_actions(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (name.strip() for name in text.split("|")))))


def checked_action(action: object) -> str:
    if action is None or not (name := as_category(action)):
        raise InputError(f"action is {action!r}, not the name of one")
    return name


def _as_mapping(options: Options) -> dict[str, Any]:
    pairs = options.items() if isinstance(options, Mapping) else ((name, None) for name in options)
    return {checked_action(name): own for name, own in pairs}


def _features_of(name: str, own: object, mapped: Mapping[str, str]) -> dict[str, Any]:
    if not isinstance(own, Mapping | None):
        raise InputError(f"the option {shown(name)} has {own!r}, not a mapping of features")
    return under_our_names(own, mapped) if own else {}


def _number(column: CodedColumn, value: Any) -> float:
    if type(value) in (int, float) and column.kind != "text" and abs(value) < _LARGEST:
        return float(value)
    try:
        if isinstance(value, str) and column.kind != "text":
            value = FLAG_WORDS.get(value.strip().lower(), value or None)
        # pandas marks a missing category with NaN.
        number = math.nan if value != value else column.number(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{column.name} is {shown(value)}, but was a number in training") from None
    return min(max(number, -_LARGEST), _LARGEST) if math.isfinite(number) else math.nan


def _cells(column: CodedColumn, table: Table) -> pl.Series:
    cells = table.frame[column.name]
    if column.kind == "text" and cells.dtype != pl.String:
        names = {each: checked_name(as_category(each)) for each in cells.drop_nulls().unique()}
        cells = cells.replace_strict(names, default=None, return_dtype=pl.String)
    if column.kind != "text" and cells.dtype == pl.String and cells.count():
        raise InputError(
            f"{table.source}: {column.name} is {shown(cells.drop_nulls()[0])}, "
            "but was a number in training"
        )
    return coded_cells(column, cells)


def _learnable(decisions: Decisions, source: str) -> Decisions:
    usable = decisions.chosen != NONE
    if not usable.any():
        raise InputError(f"{source} has no decision in which a legal option was taken")
    if skipped := int((~usable).sum()):
        warn(
            f"{source}: skipped {count_of(skipped, 'decision')} in which no legal option was taken"
        )
    return decisions.take(usable) if skipped else decisions
