"""Storable dataclasses as a tree of JSON values and arrays, and back.

A record is a dict by its declared keys, a tuple is a list, and a dict is a list of pairs, since
its keys are the user's text.
"""

import math
from typing import Any, TypeVar, cast, get_args, get_origin

import numpy as np

from playprint.storage.hints import array_dtype, checked_array, union_members
from playprint.storage.layout import expect, is_storable, stored_fields, tag_of, verify
from playprint.storage.stacking import stack, unstack

TAG = "$tag"
_Record = TypeVar("_Record")


def to_tree(value: Any) -> Any:
    """Take a storable dataclass apart. No array is copied."""
    if is_storable(type(value)):
        node = {TAG: tag} if (tag := tag_of(type(value))) else {}
        for field in stored_fields(type(value)):
            own = getattr(value, field.name)
            node[field.key] = stack(field.hint, [own]) if field.stacked else to_tree(own)
        return node
    if isinstance(value, dict):
        return [[key, to_tree(item)] for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [to_tree(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def from_tree(layout: type[_Record], tree: Any) -> _Record:
    """The reverse of `to_tree`. Raises `LayoutError` unless each type, shape and index is right."""
    record = _build(layout, tree, "state")
    verify(record, {})
    return cast(_Record, record)


def from_own_tree(layout: type[_Record], tree: Any) -> _Record:
    """For a part of a model that we took apart ourselves. Its shapes are not checked."""
    return cast(_Record, _build(layout, tree, "state"))


def _build(hint: Any, node: Any, place: str) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if dtype := array_dtype(hint):
        return checked_array(node, dtype, place)
    if members := union_members(hint):
        if node is None and type(None) in members:
            return None
        tag = node.get(TAG) if isinstance(node, dict) else None
        tagged = [member for member in members if tag_of(member) == tag]
        expect(tagged, f"a known tag at {place}")
        return _build(tagged[0], node, place)
    if origin in (tuple, dict):
        expect(isinstance(node, list), f"a list at {place}")
        if origin is tuple:
            return tuple(_build(parts[0], item, place) for item in node)
        expect(all(isinstance(pair, list) and len(pair) == 2 for pair in node), f"pairs at {place}")
        return {_build(str, key, place): _build(parts[1], item, place) for key, item in node}
    if is_storable(hint):
        return _build_record(hint, node, place)
    if hint is float:
        expect(type(node) in (int, float) and math.isfinite(node), f"a number at {place}")
        return float(node)
    expect(type(node) is hint, f"{hint.__name__} at {place}")
    return node


def _build_record(cls: Any, node: Any, place: str) -> Any:
    fields = stored_fields(cls)
    expect(isinstance(node, dict), f"a record at {place}")
    unknown = node.keys() - {TAG, *(field.key for field in fields)}
    expect(not unknown, f"no {', '.join(sorted(unknown))} at {place}")
    values = {}
    for field in fields:
        inner = f"{place}.{field.key}"
        if field.key not in node:
            expect(field.has_default, inner)
        # A migration may give a stacked field item by item.
        elif field.stacked and isinstance(node[field.key], dict):
            values[field.name] = unstack(field.hint, node[field.key], 1, inner)[0]
        else:
            values[field.name] = _build(field.hint, node[field.key], inner)
    return cls(**values)
