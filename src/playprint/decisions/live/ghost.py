"""What a ghost remembers of its draws, with which the core keeps it out of loops."""

from typing import Any

from playprint.core.library import ffi, lib

PATIENCE: int = lib.PP_GHOST_PATIENCE
_SAMPLER = ffi.typeof("pp_ghost_sampler *")


class Sampler:
    """The core's `pp_ghost_sampler` as bytes, so that a ghost can be copied."""

    def __init__(self, temperature: float, seed: int) -> None:
        self._bytes = bytearray(ffi.sizeof(_SAMPLER.item))
        lib.pp_ghost_sampler_begin(self.struct(), temperature, seed % 2**64)

    def struct(self) -> Any:
        return ffi.from_buffer(_SAMPLER, self._bytes)
