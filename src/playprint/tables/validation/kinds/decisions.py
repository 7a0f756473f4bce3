"""How actions are named, what tells a table of decisions, and what can be wrong in one."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

import polars as pl

from playprint.messages import count_of, shown
from playprint.names import matches
from playprint.single_calls import as_category
from playprint.tables.roles import Roles
from playprint.tables.table import Table, first_key

_WHOLE = re.compile(r"(-?\d+)\.0+")
_OF_OTHER_KINDS = {"stroke", "fluent"}
_OF_MATCHES = {"outcome", "phase", "strategy", "mode"}
_POSITION = re.compile(r"((pos|position|loc|location)[._]?)?[xy]")
_VISITS = 20  # rows to a place, at least, where x and y are squares of a board and not a track


@lru_cache(maxsize=4096)
def action_name(text: str) -> str:
    """One spelling for a name that programs write in several ways.

    >>> [action_name(text) for text in (" fold ", "1.0", "True", "007", "1.50")]
    ['fold', '1', 'true', '007', '1.50']
    """
    name = text.strip()
    if whole := _WHOLE.fullmatch(name):
        return whole[1]
    return name.lower() if name in ("True", "TRUE", "False", "FALSE") else name


def action_names(cells: pl.Series) -> pl.Series:
    """`action_name` of each cell. A blank one is missing."""
    names = {text: action_name(text) or None for text in cells.drop_nulls().unique()}
    if all(text == name for text, name in names.items()):
        return cells
    return cells.replace_strict(names, default=None, return_dtype=pl.String)


def legal_actions(text: str) -> list[str]:
    """The names in a cell of `legal`. A list in a pandas frame is read as JSON text.

    >>> legal_actions("fold | all in|fold|"), legal_actions("[1.0, 2]")
    (['fold', 'all in'], ['1', '2'])
    """
    names = text.split("|")
    if text.startswith("["):
        with suppress(ValueError):
            names = [as_category(name) for name in json.loads(text) if name is not None]
    return list(dict.fromkeys(filter(None, map(action_name, names))))


def looks_like_decisions(columns: Mapping[str, pl.Series], roles: Roles, *, fits: bool) -> bool:
    """Whether a raw table is one of decisions. It `fits` if it has all that another kind needs."""
    names = set(columns)
    marked = bool(names & {"legal", "chosen"})
    if names & _OF_OTHER_KINDS or "action" not in names:
        return marked and not fits and not names & _OF_OTHER_KINDS
    if marked or "action" in roles.columns:
        return True
    sides = names & _OF_MATCHES or any(matches(name, roles.units) for name in names)
    if fits and ("player" not in names or "label" in names or ("game" in names and sides)):
        return False
    # An action that is a measure, such as a throttle, is a channel of a series.
    if _has_fractions(columns["action"]):
        return False
    places = [cells.alias(name) for name, cells in columns.items() if _POSITION.fullmatch(name)]
    if len(places) < 2:
        return True
    if any(map(_has_fractions, places)):
        return False
    return _VISITS * pl.DataFrame(map(_numbers, places)).n_unique() <= len(places[0])


def _numbers(cells: pl.Series) -> pl.Series:
    if cells.dtype == pl.String or cells.dtype.is_numeric():
        return cells.cast(pl.Float64, strict=False).fill_nan(None)
    return pl.Series(cells.name, dtype=pl.Float64).extend_constant(None, len(cells))


def _has_fractions(cells: pl.Series) -> bool:
    return bool((_numbers(cells) % 1 > 0).any())


def decision_counts(table: Table) -> dict[str, int]:
    """The numbers of decisions and of different actions."""
    frame = table.frame
    counts = {"decisions": len(frame)}
    if "chosen" in frame and "t" in frame:
        counts["decisions"] = frame.n_unique([*table.keys, "t"])
    if "action" in frame:
        counts["actions"] = frame["action"].drop_nulls().n_unique()
    return counts


def decision_problems(table: Table) -> Iterator[str]:
    """What a fit would refuse, skip or be misled by."""
    frame = table.frame
    needed = ("player", "action", *(("t",) if "chosen" in frame else ()))
    for name in needed:
        if name not in frame:
            yield f"a fit needs the column {name}; name yours with --column {name}=NAME"
    if "action" not in frame:
        return
    if empty := frame["action"].null_count():
        yield f"learning skips each row whose action is empty: {count_of(empty, 'row')}"
    frame = frame.drop_nulls("action")
    if len(frame) > 1 and frame["action"].n_unique() == 1:
        yield "action never changes"
    if "chosen" in frame and "t" in frame:
        yield from _option_problems(frame, table.keys)
    elif "legal" in frame:
        pairs = frame.drop_nulls("legal").group_by("legal", "action", maintain_order=True).len()
        wrong = [row for row in pairs.rows() if row[1] not in (legal_actions(row[0]) or row[1:2])]
        if wrong:
            yield illegal_actions(sum(row[2] for row in wrong), *wrong[0][:2])


def illegal_actions(rows: int, legal: str, action: str) -> str:
    return (
        f"the action is not among the legal ones in {count_of(rows, 'row')} "
        f"(first: {shown(action)} in {shown(legal)}); part legal actions by |"
    )


def _option_problems(frame: pl.DataFrame, keys: tuple[str, ...]) -> Iterator[str]:
    decisions = frame.group_by(*keys, "t", maintain_order=True).agg(
        pl.col("chosen").sum(), options=pl.len(), names=pl.col("action").n_unique()
    )
    for what, faulty in (
        ("no option is chosen", pl.col("chosen") == 0),
        ("several options are chosen", pl.col("chosen") > 1),
        ("an option is listed twice", pl.col("names") < pl.col("options")),
    ):
        if len(found := decisions.filter(faulty)):
            first = f"{first_key(found, keys)} at t = {found['t'][0]:g} s".strip()
            yield f"{what} in {count_of(len(found), 'decision')} (first: {first})"
    if (decisions["options"] == 1).all() and len(decisions) > 1:
        yield "every decision has a single option; the options of one decision must share their t"
