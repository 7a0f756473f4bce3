"""The messages that say nothing of the player's own state.

No message carries its length, so the way to the next one is to know the size of every field.
"""

from collections.abc import Callable
from functools import lru_cache

from playprint.formats.quake2.block import Block, BlockError

_POINT, _DIRECTION = 6, 1
_MOST_ENTITIES = 1024
_INVENTORY_SIZE = 256 * 2

# The numbers are those of the game's `temp_event_t`. 31 and 32 are never sent.
_EFFECTS_BY_SIZE = {
    # Explosions, smoke and teleporter flashes.
    _POINT: (5, 6, 7, 8, 17, 18, 20, 21, 22, 28, 35, 45, 47, 48, 49, 51, 52, 53, 54),
    # Hits: blood, sparks and bullet marks.
    _POINT + _DIRECTION: (0, 1, 2, 4, 9, 12, 13, 14, 26, 30, 42, 43, 44, 46, 55),
    # The flashlight and the widow's beam, each with a number.
    _POINT + 2: (36, 50),
    # Splashes and sparks, with a count and a colour.
    _POINT + _DIRECTION + 2: (10, 15, 25, 29),
    # Trails from one point to another.
    2 * _POINT: (3, 11, 23, 27, 34, 41),
    # The force wall, with a colour.
    2 * _POINT + 1: (37,),
    # Beams from an entity.
    2 * _POINT + 2: (16, 19, 38, 39),
    # Lightning between two entities.
    2 * _POINT + 4: (33,),
    # The grappling cable, with an entity and an offset.
    3 * _POINT + 2: (24,),
}
_EFFECT_SIZES = {effect: size for size, effects in _EFFECTS_BY_SIZE.items() for effect in effects}
_STEAM, _PUFF = 40, -1

# By flag: volume, attenuation, position, entity and channel, delay.
_SOUND_SIZES = {1: 1, 2: 1, 4: _POINT, 8: 2, 16: 1}

_REMOVED, _WIDE_NUMBER = 1 << 6, 1 << 8
_ENTITY_BITS_BY_SIZE = {
    # Angles, frame, event, models and sound.
    1: (2, 3, 10, 4, 5, 11, 20, 21, 22, 26),
    # Coordinates, a high frame and the bounding box.
    2: (0, 1, 9, 17, 27),
    # The place it came from.
    _POINT: (24,),
}
# Skin, effects and render flags take one byte by the first bit, two by the second, four by both.
_ENTITY_BIT_PAIRS = ((16, 25), (14, 19), (12, 18))


def skip_entities(block: Block) -> None:
    """Pass over a frame's list of the entities that changed."""
    while True:
        bits, number = _entity_header(block)
        if not number:
            return
        if not bits & _REMOVED:
            block.skip(_entity_size(bits))


def _entity_header(block: Block) -> tuple[int, int]:
    bits = block.byte()
    for shift in (8, 16, 24):
        if bits >> (shift - 1):  # The top bit of each byte says that another follows.
            bits |= block.byte() << shift
    number = block.short() if bits & _WIDE_NUMBER else block.byte()
    if not 0 <= number < _MOST_ENTITIES:
        raise BlockError(f"there is no entity {number}")
    return bits, number


@lru_cache(maxsize=1024)
def _entity_size(bits: int) -> int:
    fixed = sum(
        size for size, group in _ENTITY_BITS_BY_SIZE.items() for bit in group if bits >> bit & 1
    )
    return fixed + sum(
        (0, 1, 2, 4)[(bits >> narrow & 1) + 2 * (bits >> wide & 1)]
        for narrow, wide in _ENTITY_BIT_PAIRS
    )


def _skip_baseline(block: Block) -> None:
    block.skip(_entity_size(_entity_header(block)[0]))


def _skip_effect(block: Block) -> None:
    effect = block.byte()
    if effect == _STEAM:
        duration = 0 if block.short() == _PUFF else 4
        block.skip(_POINT + _DIRECTION + 4 + duration)  # With a count, a colour and a force.
    elif effect in _EFFECT_SIZES:
        block.skip(_EFFECT_SIZES[effect])
    else:
        raise BlockError(f"there is no temporary entity of type {effect}")


def _skip_sound(block: Block) -> None:
    flags = block.byte()
    block.skip(1 + sum(size for flag, size in _SOUND_SIZES.items() if flags & flag))


def _skip_print(block: Block) -> None:
    block.skip(1)
    block.text()


def _skip_download(block: Block) -> None:
    block.skip(1 + max(block.short(), 0))  # A size of -1 says that the server lacks the file.


SKIPPERS: dict[int, Callable[[Block], object]] = {
    1: lambda block: block.skip(3),  # A player's muzzle flash.
    2: lambda block: block.skip(3),  # A monster's muzzle flash.
    3: _skip_effect,
    4: Block.text,  # The scoreboard.
    5: lambda block: block.skip(_INVENTORY_SIZE),
    6: lambda block: None,  # Padding.
    7: lambda block: None,  # Disconnect.
    8: lambda block: None,  # Reconnect.
    9: _skip_sound,
    10: _skip_print,
    11: Block.text,  # A console command.
    14: _skip_baseline,
    15: Block.text,  # Text in the middle of the screen.
    16: _skip_download,
}
"""By the type of a message, the function that skips it."""
