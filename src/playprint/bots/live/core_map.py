"""The core's searches of one map."""

from typing import Any

import numpy as np

from playprint.core.contents import CoreModel
from playprint.core.library import ffi, lib, pointer
from playprint.kernels import Ints


class CoreMap:
    """`slot` is the map's place among the model's, and `pointer` its `pp_bot_map`."""

    def __init__(self, core: CoreModel, slot: int) -> None:
        self.core, self.slot = core, slot
        self.pointer: Any = core.parameters("pp_bot_parameters").maps + slot
        self._nav = ffi.addressof(self.pointer, "nav")

    def nearest(self, place: complex, height: float) -> int:
        """The nearest node of the navigation graph."""
        node: int = lib.pp_nav_nearest(self._nav, (place.real, place.imag), height)
        return node

    def rows_near(
        self, place: complex, height: float, cells: float, among: tuple[int, int], draw: float
    ) -> Ints:
        """Some rows in the range `among` that lie within `cells` beyond the nearest node."""
        found = np.empty((lib.PP_MAX_NEAR_ROWS, 2), dtype=np.int32)
        room = ffi.cast("pp_near_row *", pointer(found))
        at = (place.real, place.imag)
        count = lib.pp_nav_rows_near(self._nav, at, height, cells, among, draw, room)
        return found[:count, 0].astype(np.int64)
