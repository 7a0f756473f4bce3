"""The state of the recording player, which a frame gives as changes to an earlier one."""

import struct
from typing import NamedTuple

from playprint.formats.quake2.block import Block

# Each field's flag, its layout, and the names of what is kept of it, in the order of sending.
_FIELDS = tuple(
    (1 << bit, struct.Struct(f"<{layout}"), names)
    for bit, layout, names in (
        (0, "B", ("movement",)),
        (1, "3h", ("x", "y", "z")),
        (2, "6x", ()),  # Velocity.
        (3, "x", ()),  # A timer of the movement.
        (4, "x", ()),  # Flags of the movement.
        (5, "2x", ()),  # Gravity.
        (6, "6x", ()),  # The offset from the mouse's angles to the view's.
        (7, "3x", ()),  # The eyes' offset.
        (8, "2h2x", ("pitch", "yaw")),
        (9, "3x", ()),  # Recoil.
        (12, "B", ("weapon_model",)),
        (13, "7x", ()),  # The weapon's animation.
        (10, "4x", ()),  # The screen's tint.
        (11, "x", ()),  # Field of view.
        (14, "x", ()),  # Render flags.
    )
)
_STAT_COUNT = 32
_KEPT_STATS = {1: "health", 5: "armor"}


class PlayerState(NamedTuple):
    """As sent: places are in eighths of a unit, and angles in 65,536ths of a turn."""

    movement: int = 0
    x: int = 0
    y: int = 0
    z: int = 0
    yaw: int = 0
    pitch: int = 0
    armor: int = 0
    health: int = 0
    weapon_model: int = 0


def read_player_state(block: Block, base: PlayerState) -> PlayerState:
    """Read the changes, and return `base` with them."""
    changes: dict[str, int] = {}
    flags = block.short()
    for flag, layout, names in _FIELDS:
        if flags & flag:
            changes.update(zip(names, block.values(layout), strict=True))
    stats = block.long()
    for stat in range(_STAT_COUNT if stats else 0):
        if stats >> stat & 1:
            value = block.short()
            if stat in _KEPT_STATS:
                changes[_KEPT_STATS[stat]] = value
    return base._replace(**changes)
