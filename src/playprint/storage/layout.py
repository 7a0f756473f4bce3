"""How a dataclass declares what it stores in a model file, and the checks of what was stored.

    @storable
    class Forest:
        inputs: int = stored("inputs")
        feature: Indices = stored("feature", Shape("splits", into="inputs"))

The keys and tags are the file's, so a class or a field can be renamed freely. A field that is not
declared with `stored` is not saved. Each array has a `Shape`, which is checked on loading, because
kernels do not check their indices.

A dimension's name holds for the dataclass that first gives it a size, and for all parts inside it.
A dataclass may fix sizes with a method `sizes() -> dict[str, int]`, and test what shapes cannot
say with a method `check()`, which calls `expect`.
"""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar, dataclass_transform, get_type_hints, overload

_Class = TypeVar("_Class", bound=type)
_TAGS: dict[type, str | None] = {}


class LayoutError(Exception):
    """Stored data does not have the layout that its class declares."""


class Shape:
    """An array's dimensions, as sizes or names. With `into`, its values index that dimension."""

    def __init__(self, *dimensions: int | str, into: str | None = None) -> None:
        self.dimensions = dimensions
        self.into = into


class StoredField(NamedTuple):
    name: str
    hint: Any
    has_default: bool
    key: str
    shape: Shape | None
    stacked: bool


def stored(
    key: str,
    shape: Shape | None = None,
    *,
    stacked: bool = False,
    default: Any = dataclasses.MISSING,
) -> Any:
    """Declare a field that is saved under `key`.

    A dict or tuple that grows with the number of players is `stacked`: it is saved as a few long
    arrays, however many items it has. Their arrays may differ only in the first dimension.
    A file that lacks the key gets the `default`, which is how a format is extended.
    """
    return dataclasses.field(default=default, metadata={"stored": (key, shape, stacked)})


@overload
def storable(cls: _Class, /) -> _Class: ...
@overload
def storable(
    *, tag: str | None = None, frozen: bool = True, kw_only: bool = False
) -> Callable[[_Class], _Class]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(stored, dataclasses.field))
def storable(
    cls: Any = None, /, *, tag: str | None = None, frozen: bool = True, kw_only: bool = False
) -> Any:
    """Make a dataclass that can be saved. A member of a union needs a `tag` to be told by."""

    def declare(cls: type) -> type:
        _TAGS[cls] = tag
        return dataclasses.dataclass(frozen=frozen, kw_only=kw_only)(cls)

    return declare(cls) if cls else declare


def is_storable(hint: object) -> bool:
    return isinstance(hint, type) and hint in _TAGS


def tag_of(hint: Any) -> str | None:
    return _TAGS.get(hint)


def _read_fields(cls: type) -> tuple[StoredField, ...]:
    hints = get_type_hints(cls)
    return tuple(
        StoredField(f.name, hints[f.name], f.default is not dataclasses.MISSING, *declared)
        for f in dataclasses.fields(cls)
        if (declared := f.metadata.get("stored"))
    )


stored_fields: Callable[[Any], tuple[StoredField, ...]] = cache(_read_fields)


def expect(holds: object, what: str) -> None:
    """Refuse stored data for which `what` does not hold."""
    if not holds:
        raise LayoutError(f"expected {what}")


def verify(record: Any, outer: Mapping[str, int]) -> None:
    """Raise `LayoutError` unless every shape and index in a record and its parts is right."""
    sizes = {**outer, **(record.sizes() if hasattr(record, "sizes") else {})}
    fields = stored_fields(type(record))
    for field in fields:
        if field.shape:
            found, wanted = getattr(record, field.name).shape, field.shape.dimensions
            pairs = zip(wanted, found, strict=False)
            known = tuple(sizes.setdefault(d, size) if type(d) is str else d for d, size in pairs)
            if found != known or len(found) != len(wanted):
                raise LayoutError(f"expected the shape {wanted}, {known} here, in {field.key}")
    for field in fields:
        value = getattr(record, field.name)
        if not field.shape:
            for part in _parts(value):
                verify(part, sizes)
        elif into := field.shape.into:
            expect(((value >= 0) & (value < sizes[into])).all(), f"{into} in {field.key}")
    if hasattr(record, "check"):
        record.check()


def _parts(value: Any) -> Iterator[Any]:
    if type(value) in _TAGS:
        yield value
    elif isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)
