"""One block of a demo, and the values that its messages are made of."""

import struct

_BYTE, _SHORT, _LONG = struct.Struct("<B"), struct.Struct("<h"), struct.Struct("<i")


class BlockError(Exception):
    """A block is not what the protocol allows. The text says what was found."""


class Block:
    """Reads values in order, and never past the block's end."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.position = 0

    def has_more(self) -> bool:
        return self.position < len(self._data)

    def skip(self, size: int) -> None:
        self.position += size
        if self.position > len(self._data):
            raise BlockError("a message runs past the end of its block")

    def values(self, layout: struct.Struct) -> tuple[int, ...]:
        self.skip(layout.size)
        return layout.unpack_from(self._data, self.position - layout.size)

    def byte(self) -> int:
        return self.values(_BYTE)[0]

    def short(self) -> int:
        return self.values(_SHORT)[0]

    def long(self) -> int:
        return self.values(_LONG)[0]

    def text(self) -> bytes:
        """Read up to the next zero byte."""
        start, end = self.position, self._data.find(0, self.position)
        if end < 0:
            raise BlockError("a text runs past the end of its block")
        self.position = end + 1
        return self._data[start:end]
