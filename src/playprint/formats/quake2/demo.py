"""The frames of a demo. Its file is a run of blocks, each a length and then messages."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

from playprint.errors import InputError
from playprint.formats.quake2.block import Block, BlockError
from playprint.formats.quake2.names import NO_WEAPON, map_name, player_name, weapon_name
from playprint.formats.quake2.player_state import PlayerState, read_player_state
from playprint.formats.quake2.skipped_messages import SKIPPERS, skip_entities
from playprint.messages import count_of

MOST_FRAMES = 1_000_000  # Over 27 hours.

_PROTOCOL = 34
_OTHER_PROTOCOLS = {
    **dict.fromkeys(range(25, 34), "an early Quake II"),
    35: "R1Q2",
    36: "Q2PRO",
    **dict.fromkeys((2022, 2023), "the 2023 remaster"),
    **dict.fromkeys((3434, 3435, 3436), "Q2PRO with extended limits"),
}
_OTHER_RECORDERS = {2: "the server (serverrecord)", 0x80: "Quake II Relay"}
_MULTI_VIEW_MARK = b"MVD2"

_END = -1
_LENGTH_SIZE = 4
# The game writes at most 1,400 bytes a block; later engines write more, but not this much.
_LARGEST_BLOCK = 2**16
_SERVER_DATA, _CONFIGSTRING, _PLAYER_STATE, _ENTITIES, _FRAME = 12, 13, 17, 18, 20

# Where the lists begin among the configstrings, the numbered texts that a server sends.
_MODELS, _PLAYERS, _CONFIGSTRING_COUNT = 32, 1312, 2080
_MAP_MODEL = _MODELS + 1
# No name is longer in the game.
_LONGEST_NAME = 64


class Frame(NamedTuple):
    """One whole frame. `level` counts the levels, and `tick` runs on through all of them."""

    level: int
    tick: int
    map: str
    weapon: str
    state: PlayerState


class Demo(NamedTuple):
    player: str
    frames: list[Frame]


def parse_demo(data: bytes, path: Path, notes: list[str]) -> Demo:
    """Return the whole frames, and add notes on what was left out."""
    parser = _Parser(path)
    ends = parser.read(data)
    kept = count_of(len(parser.frames), "whole frame")
    if not parser.frames:
        if ends is None:
            raise InputError(f"{path} ends before any frame is whole; copy it again")
        raise InputError(f"{path} holds no whole frame of play")
    if ends is None:
        notes.append(f"{path} is cut short; kept {kept}")
    elif ends < len(data):
        notes.append(f"{path}: left out {count_of(len(data) - ends, 'byte')} after the demo's end")
    if parser.frames_without_base:
        notes.append(
            f"{path}: left out {count_of(parser.frames_without_base, 'frame')} "
            "given as changes to a frame that the demo lacks"
        )
    return Demo(parser.player or str(parser.slot), parser.frames)


class _Parser:
    """Follows the messages as the game's client does, but keeps only the player's state."""

    def __init__(self, path: Path) -> None:
        self.frames: list[Frame] = []
        self.player = ""
        self.slot = 0
        self.frames_without_base = 0
        self._path = path
        self._ends: int | None = None
        self._level = -1
        self._configstrings: dict[int, bytes] = {}
        self._states: dict[int, PlayerState] = {}
        """Of this level, by the server's frame number."""
        self._last_number: int | None = None

    def read(self, data: bytes) -> int | None:
        """Read every whole block. Return where the end mark ends, if there is one."""
        if data.startswith(_MULTI_VIEW_MARK):
            self._refuse("is a multi-view demo (MVD2); only one player's demos are read")
        if data[_LENGTH_SIZE : _LENGTH_SIZE + 1] not in (b"", bytes([_SERVER_DATA])):
            self._refuse("does not begin as a Quake II demo does")
        for start, block in self._blocks(data):
            try:
                while block.has_more():
                    offset = start + block.position
                    self._message(block)
            except BlockError as error:
                self._refuse_damage(offset, str(error))
        return self._ends

    def _blocks(self, data: bytes) -> Iterator[tuple[int, Block]]:
        position = 0
        while (start := position + _LENGTH_SIZE) <= len(data):
            length = int.from_bytes(data[position:start], "little", signed=True)
            if length == _END:
                self._ends = start
                return
            if not 0 <= length <= _LARGEST_BLOCK:
                self._refuse_damage(position, f"a block cannot be {length:,} bytes long")
            position = start + length
            if position <= len(data) and length:
                yield start, Block(data[start:position])

    def _message(self, block: Block) -> None:
        kind = block.byte()
        if kind == _FRAME:
            self._frame(block)
        elif kind == _CONFIGSTRING:
            self._configstring(block)
        elif kind == _SERVER_DATA:
            self._begin_level(block)
        elif kind in SKIPPERS:
            SKIPPERS[kind](block)
        else:
            raise BlockError(f"a message of type {kind} cannot stand here")

    def _begin_level(self, block: Block) -> None:
        protocol = block.long()
        if protocol != _PROTOCOL:
            maker = _OTHER_PROTOCOLS.get(protocol, "unknown")
            self._refuse(f"has protocol {protocol} ({maker}); only protocol {_PROTOCOL} is read")
        block.skip(4)  # The server's count of its levels.
        if recorder := _OTHER_RECORDERS.get(block.byte()):
            self._refuse(f"was recorded by {recorder}; only one player's demos are read")
        block.text()  # The mod.
        self.slot = block.short()
        block.text()  # The level's title.
        self._level += 1
        self._configstrings, self._states, self._last_number = {}, {}, None

    def _configstring(self, block: Block) -> None:
        index = block.short()
        if not 0 <= index < _CONFIGSTRING_COUNT:
            raise BlockError(f"there is no configstring {index}")
        self._configstrings[index] = block.text()[:_LONGEST_NAME]

    def _frame(self, block: Block) -> None:
        number, base_number = block.long(), block.long()
        block.skip(1)  # How many frames the server held back.
        block.skip(block.byte())  # The areas in view.
        base = self._states.get(base_number) if base_number > 0 else PlayerState()
        if block.byte() != _PLAYER_STATE:
            raise BlockError("a frame lacks the player's state")
        state = read_player_state(block, base or PlayerState())
        if block.byte() != _ENTITIES:
            raise BlockError("a frame lacks its entities")
        skip_entities(block)
        if base is None:
            self.frames_without_base += 1
        else:
            self._keep(number, state)

    def _keep(self, number: int, state: PlayerState) -> None:
        if len(self.frames) == MOST_FRAMES:
            self._refuse(f"is longer than the limit of {MOST_FRAMES:,} frames")
        if not (name := map_name(self._configstrings.get(_MAP_MODEL, b""))):
            raise BlockError("a frame comes before the map is named")
        # Frame numbers that are missing leave a gap in time, but a level's start does not.
        step = 1 if self._last_number is None else max(number - self._last_number, 1)
        tick = self.frames[-1].tick + step if self.frames else 0
        model = self._configstrings.get(_MODELS + state.weapon_model, b"")
        weapon = weapon_name(model) if state.weapon_model else NO_WEAPON
        self.frames.append(Frame(self._level, tick, name, weapon, state))
        self._states[number], self._last_number = state, number
        if not self.player and self.slot >= 0:
            self.player = player_name(self._configstrings.get(_PLAYERS + self.slot, b""))

    def _refuse(self, why: str) -> NoReturn:
        raise InputError(f"{self._path} {why}") from None

    def _refuse_damage(self, offset: int, what: str) -> NoReturn:
        self._refuse(f"is damaged at byte {offset:,}: {what}; copy it again")
