"""Vectors in one cell, as engines and Python print them, split into columns such as `pos.x`."""

import re
from collections.abc import Collection
from itertools import product

import polars as pl

from playprint.messages import shown
from playprint.names import matches, standard_name
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.roles import Roles

_AXES = "xyzw"
_ROTATOR = ["pitch", "yaw", "roll"]
_LABEL = re.compile(r"""\b([xyzwpr]|pitch|yaw|roll)["']?\s*[=:]""")
# Brackets must pair, so that a range such as (0, 5] stays text. Only Unreal prints none.
_BRACKETS = (
    r"^(?:(?:[fu]?vec|quat|float|point|array|tensor)\w* ?)?"
    r"(?:\(\[(.*)\](?:, dtype=.*)?\)|\((.*)\)|\[(.*)\]|<(.*)>|\{(.*)\}|([a-z]+=.*))$|.*"
)
_NUMBER = r"[+-]?(?:(?:{}[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|nan|inf(?:inity)?|null|none)"
# Each is a further form of number and a separator. Only between spaces may a number hold commas.
_STYLES = ((r"[0-9]+(?:,[0-9]+)+(?:\.[0-9]+)?|", r"[,.]?\s+|\s*;\s*"), ("", r"\s*,\s*"))
_MISSING = r"^(|nan?|n/a|null|none)$"


def split_vectors(raw: RawTable, roles: Roles, known: Collection[str]) -> RawTable:
    """Split each column of 2 to 4 numbers a cell, unless it is `known`, a category or ignored."""
    columns = []
    for cells in raw.frame:
        mapped = any(matches(each, [f"{cells.name}.*"]) for each in roles.columns.values())
        whole = roles.whole_vectors or matches(cells.name, (*roles.categories, *roles.ignore))
        split = cells.count() and (mapped or not (whole or standard_name(cells.name) in known))
        found = _components(cells, raw) if split else {}
        parts = [part.alias(f"{cells.name}.{axis}") for axis, part in found.items()]
        columns += parts if parts and not any(p.name in raw.frame for p in parts) else [cells]
    raw.frame = pl.DataFrame(columns)
    return raw


def _components(cells: pl.Series, raw: RawTable) -> dict[str, pl.Series]:
    if isinstance(cells.dtype, pl.List | pl.Array) and cells.dtype.inner.is_numeric():
        lists = cells.cast(pl.List(cells.dtype.inner)).list
        size, *others = lists.len().drop_nulls().unique()
        names = _AXES[:size] if 1 < size <= len(_AXES) and not others else ""
        return {axis: lists.get(at) for at, axis in enumerate(names)}
    if cells.dtype != pl.String or not cells.drop_nulls().head(100).str.contains(r"[(<={\[]").any():
        return {}
    text = cells.str.strip_chars().str.to_lowercase()
    filled = ~text.str.contains(_MISSING).fill_null(True)
    text = text.str.replace_all(r"np\.\w+\(([^)]*)\)", "$1").str.replace(_BRACKETS, "$1$2$3$4$5$6")
    first = text.filter(filled)[0]
    labels = _LABEL.findall(first)
    prefixes = [rf"""["']?{label}["']?\s*[=:]\s*""" for label in labels]
    axes = _ROTATOR if labels == ["p", "y", "r"] else labels or _AXES
    for (commas, separator), size in product(_STYLES, range(2, len(_AXES) + 1)):
        numbers = [f"{each}({_NUMBER.format(commas)})" for each in prefixes or [""] * size]
        pattern = rf"^\s*{f'(?:{separator})'.join(numbers)}\s*$"
        if len(numbers) == size and re.match(pattern, first):
            parts = text.str.extract_groups(pattern).struct.unnest()
            odd = (filled & parts.to_series().is_null()).arg_true()
            if 0 < 2 * len(odd) < filled.sum():
                place = f"{shown(cells[odd[0]])} on {raw.position(odd[0])}"
                raw.note(f"did not split {cells.name}, since {place} is no vector of {size}")
            return {} if len(odd) else dict(zip(axes, parts, strict=False))
    return {}
