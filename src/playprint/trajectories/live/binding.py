"""Stored records, situations and paths, as the structs of the core's trajectories."""

import threading
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from playprint.core.contents import Container, named_arrays
from playprint.core.library import ffi, lib, new_arena
from playprint.storage.layout import LayoutError
from playprint.trajectories.live.stroke import Situation

_View = Callable[[Any], Any]


def _view(struct: str) -> _View:
    return partial(ffi.from_buffer, ffi.typeof(f"{struct}[]"))


# Each shows the rows of a contiguous array, which must have the type that the struct is made of.
as_doubles = _view("double")
as_floats = _view("float")
as_line = _view("pp_point")
as_path = _view("pp_path_point")
as_ends = _view("pp_path_ends")
as_discs = _view("pp_path_disc")
as_box = _view("pp_path_box")
_as_objects = _view("pp_path_object")
_SITUATION = ffi.typeof("pp_path_situation *")


def converted(view: _View, values: ArrayLike) -> Any:
    """A view of any numbers as doubles. It keeps the copy alive, if one was needed."""
    return view(np.ascontiguousarray(values, np.float64))


def core_situation(situation: Situation) -> Any:
    """It points into the situation's arrays, and must not outlast them."""
    ends, objects, context, forbidden, _ = situation
    own = ffi.new(_SITUATION)
    own.ends = as_ends(ends)[0]
    if len(context):
        own.context = as_doubles(context)
    if count := len(objects):
        own.objects, own.object_count = _as_objects(objects), count
    if count := len(forbidden):
        own.forbidden = as_discs(forbidden), count
    return own


class CorePart:
    """The struct that the core reads from a record, and each thread's room to work with it."""

    def __init__(self, read: Any, record: object) -> None:
        self._arrays, self._arena = Container("trajectories", named_arrays(record)), new_arena()
        error = ffi.new("pp_error *")
        reader = ffi.new("pp_reader *", (self._arrays.pointer, self._arena, error))
        self._struct = read(reader)
        if not lib.pp_reader_ok(reader):
            message = ffi.string(error.message).decode()
            raise LayoutError(message.removeprefix("the bytes are damaged: "))
        self.pointer = ffi.addressof(self._struct)
        self._rooms = threading.local()

    def room(self, create: Any, size: int | None = None) -> Any:
        """The one room that this part's functions need. It grows to the largest `size` asked."""
        held = getattr(self._rooms, "held", None)
        if held is None or (size or 0) > held[1]:
            arena, sizes = new_arena(), () if size is None else (2 * size,)
            struct = create(arena, self.pointer, *sizes)
            if arena.failed:
                raise MemoryError
            held = self._rooms.held = ffi.addressof(struct), sum(sizes), struct, arena
        return held[0]


class WithoutCore:
    """A record that is copied and pickled without its caches, whose names begin `core`."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("core")}


class InCore(WithoutCore):
    """A record that never changes, which the core's function named `reader` reads and checks."""

    reader: ClassVar[str]

    @cached_property
    def core(self) -> CorePart:
        # Of two threads that come at once, neither may replace what the other is using.
        part: CorePart = vars(self).setdefault("core", CorePart(getattr(lib, self.reader), self))
        return part
