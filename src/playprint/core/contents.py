"""A model or a profile as the named arrays that the core reads, in memory or from a pack."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.core.library import created, ffi, lib
from playprint.storage.layout import LayoutError, is_storable, stored_fields

Arrays = dict[str, NDArray[Any]]
Names = Sequence[str] | Mapping[str, Sequence[str]]
"""The names of a group's slots. A mapping also has the categories of each, if it holds text."""

_TYPES = {
    np.dtype(np.bool_): lib.PP_U8,
    np.dtype(np.uint8): lib.PP_U8,
    np.dtype(np.int32): lib.PP_I32,
    np.dtype(np.int64): lib.PP_I64,
    np.dtype(np.float32): lib.PP_F32,
    np.dtype(np.float64): lib.PP_F64,
}


@dataclass(frozen=True)
class Contents:
    """All that the core knows of a model.

    Attributes:
        kind: The job.
        parameters: Anything that `named_arrays` takes.
        names: By the header's groups, such as `lib.PP_FEATURES`.
        profiles: For a pack, each of `PP_PLAYERS` in the same form as the parameters.
        notice: For a pack, what recorded play is in it.
        fit: For a pack, the part of the parameters that a saved profile depends on, if not all.
    """

    kind: str
    parameters: Any
    names: Mapping[int, Names] = field(default_factory=dict)
    profiles: Sequence[Any] = ()
    notice: str = ""
    fit: Any = None

    def arrays(self) -> Arrays:
        """All but the profiles."""
        groups = {f"names/{group}": _group(names) for group, names in self.names.items()}
        return named_arrays({**groups, "notice": _text([self.notice])[0]}) | named_arrays(
            self.parameters
        )


class CoreModel:
    """A model in the core, which reads Python's arrays where they are.

    Their sizes and the indices in them are checked once, and must not change.
    """

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        listed = Container(contents.kind, contents.arrays())
        try:
            parts = (lib.pp_model_borrow, lib.pp_model_destroy, listed.pointer)
            self.handle = created("pp_model", *parts, needs=listed)
        except ValueError as error:
            raise LayoutError(str(error).removeprefix("the bytes are damaged: ")) from None

    def parameters(self, struct: str) -> Any:
        """The job's own struct, which lasts as long as this does."""
        return ffi.cast(f"const {struct} *", self.handle.parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        return CoreModel, (self.contents,)


class Container:
    """A `pp_container` of arrays, and all that it points to."""

    def __init__(self, kind: str, arrays: Arrays, fit: int = 0) -> None:
        self._held = [
            (ffi.new("char[]", name.encode()), ffi.from_buffer(each), each.size, len(each))
            for name, each in arrays.items()
        ]
        assert all(len(name) < lib.PP_NAME_BYTES for name in arrays)
        types = (_TYPES[each.dtype] for each in arrays.values())
        self._entries = ffi.new(
            "pp_array[]", [(*own, code) for own, code in zip(self._held, types, strict=True)]
        )
        job = getattr(lib, f"PP_{kind.upper()}")
        self.pointer = ffi.new("pp_container *", (self._entries, len(arrays), fit, job))

    def to_bytes(self, content: int) -> bytes:
        buffer = bytearray(lib.pp_container_size(self.pointer))
        lib.pp_container_write(self.pointer, content, ffi.from_buffer(buffer))
        return bytes(buffer)


def named_arrays(value: Any) -> Arrays:
    """Take records, mappings and sequences apart. A number is an array of one; text is left out.

    A storable record's names are its stored keys. A sequence also has its length under its name.

    >>> list(named_arrays({"gain": 0.5, "name": "ann", "layers": [{"bias": np.zeros(2)}]}))
    ['gain', 'layers', 'layers/0/bias']
    """
    return {"/".join(path): array for path, array in _leaves(value, ())}


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], NDArray[Any]]]:
    if isinstance(value, np.ndarray):
        array = np.ascontiguousarray(value)
        yield path, array[..., None].view(np.float64) if array.dtype == np.complex128 else array
    elif isinstance(value, int | np.integer | np.bool_):
        yield path, np.array([value], dtype=np.int64)
    elif isinstance(value, float | np.floating):
        yield path, np.array([value], dtype=np.float64)
    elif value is not None and not isinstance(value, str):
        if type(value) in (list, tuple):
            yield from _leaves(len(value), path)
        for key, part in _parts(value):
            yield from _leaves(part, (*path, str(key)))


def _parts(value: Any) -> Iterator[tuple[object, Any]]:
    if is_storable(type(value)):
        return ((each.key, getattr(value, each.name)) for each in stored_fields(type(value)))
    if is_dataclass(value):
        return ((each.name, getattr(value, each.name)) for each in fields(value))
    value = value._asdict() if hasattr(value, "_asdict") else value
    return iter(value.items() if isinstance(value, Mapping) else enumerate(value))


def bounds_of(parts: Sequence[Sequence[Any]]) -> NDArray[np.int64]:
    """Where each part begins when they are laid end to end, and then where the last one ends."""
    return np.cumsum([0, *map(len, parts)], dtype=np.int64)


def _group(names: Names) -> dict[str, Any]:
    categories = list(names.values()) if isinstance(names, Mapping) else [()] * len(names)
    lists = {"slots": list(names), "categories": [name for own in categories for name in own]}
    texts = {
        key: dict(zip(("text", "bounds"), _text(own), strict=True)) for key, own in lists.items()
    }
    return {**texts, "bounds": bounds_of(categories)}


def _text(names: Sequence[str]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    encoded = [name.encode(errors="replace") + b"\0" for name in names]
    return np.frombuffer(b"".join(encoded), dtype=np.uint8), bounds_of(encoded)
