"""The names of maps, weapons and players, from the configstrings that a server sends."""

from functools import lru_cache

NO_WEAPON = "unarmed"
# By the folder of the model that the player sees in their hands.
_WEAPONS = {
    "blast": "blaster",
    "shotg": "shotgun",
    "shotg2": "super shotgun",
    "machn": "machinegun",
    "chain": "chaingun",
    "handgr": "grenades",
    "launch": "grenade launcher",
    "rocket": "rocket launcher",
    "hyperb": "hyperblaster",
    "rail": "railgun",
    "bfg": "bfg10k",
}


@lru_cache(maxsize=256)
def map_name(model: bytes) -> str:
    """Name a map after its file.

    >>> map_name(b"maps/q2dm1.bsp")
    'q2dm1'
    """
    return _plain(model).lower().removeprefix("maps/").removesuffix(".bsp")


@lru_cache(maxsize=256)
def weapon_name(model: bytes) -> str:
    """Name a weapon after its model. One that a mod adds takes the name of its folder.

    >>> weapon_name(b"models/weapons/v_rail/tris.md2"), weapon_name(b"models/weapons/v_m4/tris.md2")
    ('railgun', 'm4')
    """
    *folders, file = _plain(model).lower().split("/")
    stem = file.partition(".")[0]
    name = (folders[-1] if folders and stem == "tris" else stem).removeprefix("v_")
    return _WEAPONS.get(name, name) or NO_WEAPON


def player_name(skin: bytes) -> str:
    r"""Take the name from a player's entry.

    >>> player_name(b"\xe1nn\\female/athena")
    'ann'
    """
    return _plain(skin.partition(b"\\")[0])


def _plain(text: bytes) -> str:
    # The top bit only colours a letter, and the codes below a space are ornaments.
    letters = (chr(code & 0x7F) for code in text)
    return "".join(filter(str.isprintable, letters)).strip()
