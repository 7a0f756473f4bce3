"""Dataclasses of arrays, taken apart for the model file and put together again.

What a model has learned lives in dataclasses. Their annotations are the file's layout, so a field
that is renamed or changes its meaning needs a new format version and a migration. Each array
declares its `Shape`, which is checked on loading, because kernels do not check their indices.

A dimension's name holds for the dataclass that first gives it a size, and for all parts inside it.
A dataclass may fix sizes with a method `sizes() -> dict[str, int]`, and test what shapes cannot
say with a method `check()`, which calls `expect`.
"""

import dataclasses
import math
import types
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
_State = TypeVar("_State")


class LayoutError(Exception):
    """Stored data does not have the layout that its class declares."""


class Shape:
    """An array's dimensions, as sizes or names. With `into`, its values index that dimension."""

    def __init__(self, *dimensions: int | str, into: str | None = None) -> None:
        self.dimensions = dimensions
        self.into = into


def expect(holds: object, what: str) -> None:
    """Refuse stored data for which `what` does not hold."""
    if not holds:
        raise LayoutError(f"expected {what}")


def pack(state: object) -> tuple[Any, Arrays]:
    """Split a dataclass into a JSON tree and the arrays that the tree names."""
    arrays: Arrays = {}

    def visit(value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name] = np.ascontiguousarray(value)
            return name
        if dataclasses.is_dataclass(value):
            fields = {
                field: visit(getattr(value, field), f"{name}.{field}")
                for field in _hints(type(value))
            }
            return {"type": type(value).__name__, "fields": fields}
        if isinstance(value, dict):
            # Keys are the user's text, so they stay out of the arrays' names.
            return [[key, visit(value[key], f"{name}.{at}")] for at, key in enumerate(value)]
        if isinstance(value, list | tuple):
            return [visit(item, f"{name}.{at}") for at, item in enumerate(value)]
        return value.item() if isinstance(value, np.generic) else value

    return visit(state, "state"), arrays


def unpack(layout: type[_State], tree: Any, arrays: Arrays) -> _State:
    """The reverse of `pack`. Raises `LayoutError` unless every type, shape and index is right."""
    state = _build(layout, tree, arrays, "state")
    _verify(state, {})
    return cast(_State, state)


def _read_hints(layout: type) -> dict[str, Any]:
    """The stored fields: all but those with `init=False`, which are caches."""
    hints = get_type_hints(layout, include_extras=True)
    return {field.name: hints[field.name] for field in dataclasses.fields(layout) if field.init}


_hints: Callable[[Any], dict[str, Any]] = cache(_read_hints)


def _build(hint: Any, node: Any, arrays: Arrays, name: str) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _build_array(parts[0], node, arrays, name)
    if origin in (Union, types.UnionType):
        if node is None and type(None) in parts:
            return None
        stated = node.get("type") if isinstance(node, dict) else None
        chosen = next((part for part in parts if part.__name__ == stated), parts[0])
        return _build(chosen, node, arrays, name)
    if origin in (tuple, dict):
        expect(isinstance(node, list), f"a list at {name}")
        if origin is tuple:
            return tuple(_build(parts[0], item, arrays, name) for item in node)
        expect(all(isinstance(pair, list) and len(pair) == 2 for pair in node), f"pairs at {name}")
        return {_build(str, k, arrays, name): _build(parts[1], v, arrays, name) for k, v in node}
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        fields = node.get("fields") if isinstance(node, dict) else None
        hints = _hints(hint)
        expect(
            isinstance(fields, dict) and fields.keys() == hints.keys(), f"other fields at {name}"
        )
        return hint(
            **{
                key: _build(hints[key], node["fields"][key], arrays, f"{name}.{key}")
                for key in hints
            }
        )
    if hint is float:
        expect(type(node) in (int, float) and math.isfinite(node), f"a number at {name}")
        return float(node)
    expect(type(node) is hint, f"{hint.__name__} at {name}")
    return node


def _build_array(hint: Any, node: Any, arrays: Arrays, name: str) -> NDArray[Any]:
    expect(isinstance(node, str) and node in arrays, f"an array at {name}")
    while get_args(hint):
        hint = get_args(hint)[-1]
    array = arrays[node]
    expect(array.dtype == hint, f"{np.dtype(hint)} in {node}")
    expect(np.isfinite(array).all(), f"finite numbers in {node}")
    # Numba would compile every kernel again for a read-only or unaligned array.
    return np.require(array, requirements=["C", "A", "W"])


def _verify(state: Any, outer: Mapping[str, int]) -> None:
    owner = type(state).__name__
    sizes = dict(outer) | (state.sizes() if hasattr(state, "sizes") else {})
    declared = {
        field: get_args(hint)[1]
        for field, hint in _hints(type(state)).items()
        if get_origin(hint) is Annotated
    }
    for field, shape in declared.items():
        found = getattr(state, field).shape
        expect(len(found) == len(shape.dimensions), f"other dimensions in {owner}.{field}")
        for dimension, size in zip(shape.dimensions, found, strict=True):
            wanted = sizes.setdefault(dimension, size) if isinstance(dimension, str) else dimension
            expect(size == wanted, f"{wanted} and not {size} for {dimension} in {owner}.{field}")
    for field, shape in declared.items():
        if shape.into:
            values = getattr(state, field)
            inside = (values >= 0) & (values < sizes[shape.into])
            expect(inside.all(), f"indices of {shape.into} in {owner}.{field}")
    for field in _hints(type(state)):
        for part in _parts(getattr(state, field)):
            _verify(part, sizes)
    if hasattr(state, "check"):
        state.check()


def _parts(value: Any) -> Iterator[Any]:
    if dataclasses.is_dataclass(value):
        yield value
    elif isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)
