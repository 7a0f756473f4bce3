"""Many values of one type as a few long arrays, such as the profiles of a million players.

Records are stored by column. Arrays, text, tuples and dicts are joined end to end as `items`,
beside their `lengths`. An array each would overflow the file's header, and be slow to read.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from playprint.storage.hints import array_dtype, checked_array, union_members
from playprint.storage.layout import expect, is_storable, stored_fields, tag_of

_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}
# A name from a file's path or from JSON may hold half of a surrogate pair.
_CODEC = ("utf-8", "surrogatepass")


@dataclass(frozen=True)
class Concatenation:
    """One array in the file, which is written part by part so that memory does not double."""

    parts: Sequence[NDArray[Any]]


def stack(hint: Any, values: Sequence[Any]) -> Any:
    """A tree of arrays that holds all the `values`, whose type is `hint`."""
    if not values:
        return None
    if hint in _SCALARS:
        return np.array(values, dtype=_SCALARS[hint])
    if is_storable(hint):
        return {
            field.key: stack(field.hint, [getattr(value, field.name) for value in values])
            for field in stored_fields(hint)
        }
    if members := union_members(hint):
        kinds = {_name_of(member): member for member in members}
        return {
            name: {
                "present": np.array(present := [type(value) is kind for value in values]),
                "items": stack(kind, [v for v, own in zip(values, present, strict=True) if own]),
            }
            for name, kind in kinds.items()
            if kind is not type(None)
        }
    if hint is str:
        values = [text.encode(*_CODEC) for text in values]
    node: dict[str, Any] = {"lengths": np.array([len(value) for value in values], dtype=np.int64)}
    if hint is str:
        return node | {"items": np.frombuffer(b"".join(values), dtype=np.uint8)}
    if array_dtype(hint):
        return node | {"items": Concatenation(values)}
    if get_origin(hint) is dict:
        node["keys"] = stack(str, list(chain(*values)))
        return node | {"items": stack(get_args(hint)[1], [v for d in values for v in d.values()])}
    return node | {"items": stack(get_args(hint)[0], list(chain(*values)))}


def unstack(hint: Any, node: Any, count: int, place: str) -> list[Any]:
    """The reverse of `stack`, for `count` values. Their arrays are views of the long ones."""
    if not count:
        return []
    if hint in _SCALARS:
        return list(_column(node, _SCALARS[hint], count, place).tolist())
    expect(isinstance(node, dict), f"stacked values at {place}")
    if is_storable(hint):
        fields = [f for f in stored_fields(hint) if f.key in node or not f.has_default]
        expect(node.keys() == {field.key for field in fields}, f"other keys at {place}")
        columns = [unstack(f.hint, node[f.key], count, f"{place}.{f.key}") for f in fields]
        names = [field.name for field in fields]
        return [hint(**dict(zip(names, row, strict=True))) for row in zip(*columns, strict=True)]
    if members := union_members(hint):
        return _unstack_union(members, node, count, place)
    lengths = _column(node["lengths"], np.int64, count, place)
    expect((lengths >= 0).all(), f"lengths at {place}")
    bounds = [0, *lengths.cumsum().tolist()]
    spans = (slice(*pair) for pair in pairwise(bounds))
    if hint is str:
        text = _column(node["items"], np.uint8, bounds[-1], place).tobytes()
        return [text[span].decode(*_CODEC) for span in spans]
    if dtype := array_dtype(hint):
        rows = checked_array(node["items"], dtype, place)
        expect(rows.shape[:1] == (bounds[-1],), f"{bounds[-1]} rows at {place}")
        return [rows[span] for span in spans]
    if get_origin(hint) is dict:
        keys = unstack(str, node["keys"], bounds[-1], place)
        items = unstack(get_args(hint)[1], node["items"], bounds[-1], place)
        return [dict(zip(keys[span], items[span], strict=True)) for span in spans]
    items = unstack(get_args(hint)[0], node["items"], bounds[-1], place)
    return [tuple(items[span]) for span in spans]


def _unstack_union(members: Sequence[Any], node: Any, count: int, place: str) -> list[Any]:
    values: list[Any] = [None] * count
    for kind in (member for member in members if _name_of(member) in node):
        own = node[_name_of(kind)]
        rows = np.flatnonzero(_column(own["present"], np.bool_, count, place)).tolist()
        for row, value in zip(rows, unstack(kind, own["items"], len(rows), place), strict=True):
            values[row] = value
    optional = type(None) in members
    expect(optional or all(value is not None for value in values), f"a value at {place}")
    return values


def _name_of(member: Any) -> str:
    return "none" if member is type(None) else tag_of(member) or "some"


def _column(node: Any, dtype: Any, count: int, place: str) -> NDArray[Any]:
    column = checked_array(node, dtype, place)
    expect(column.shape == (count,), f"{count} values at {place}")
    return column
