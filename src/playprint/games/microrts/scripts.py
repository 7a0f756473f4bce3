"""The engine's scripted players."""

import re

import numpy as np

from playprint.errors import InputError
from playprint.messages import listing

STRATEGIES = (
    "WorkerRush",
    "LightRush",
    "HeavyRush",
    "RangedRush",
    "WorkerDefense",
    "LightDefense",
    "RangedDefense",
    "EconomyRush",
)
"""The stock scripts. They are the AI's strategies, and the opponents that it knows."""

CONFIGURABLE = "Configurable"
CLASSES = {name: f"ai.abstraction.{name}" for name in STRATEGIES} | {
    CONFIGURABLE: "ai.configurablescript.BasicExpandedConfigurableScript",
    "CoacAI": "ai.coac.CoacAI",
    "Mayari": "mayariBot.mayari",
}
OPPONENTS = tuple(CLASSES)
"""`Configurable` is a new set of parameters in each game, and `Configurable-7` always the same."""

# The paper's Table 4 has 15 random opponents.
_GROUPS = {
    "known": STRATEGIES,
    "unseen": (*(f"{CONFIGURABLE}-{number}" for number in range(1, 16)), "CoacAI", "Mayari"),
}
# In the constructor's order: rush, defence or economy; bases and barracks to add; units to attack
# with; the radii of formation, defence and reaction; harvesters; the mix of units.
_PARAMETERS = ((18, 20), (0, 1), (0, 1), (1, 7), (2, 4), (2, 4), (2, 4), (2, 5), (3, 17))


def opponents_named(names: list[str]) -> tuple[str, ...]:
    """Spell out the groups `known` and `unseen`, and check the rest. No names means `known`."""
    spelled = {name.lower(): (name,) for name in OPPONENTS} | _GROUPS
    found: list[str] = []
    for name in names or ["known"]:
        if numbered := re.fullmatch(f"{CONFIGURABLE}-([0-9]{{1,9}})", name, re.IGNORECASE):
            found.append(f"{CONFIGURABLE}-{int(numbered[1])}")
        elif name.lower() in spelled:
            found += spelled[name.lower()]
        else:
            raise InputError(
                f"there is no opponent {name!r}; choose from {listing([*OPPONENTS, *_GROUPS])}"
            )
    return tuple(dict.fromkeys(found))


def parameters_of(name: str, seed: int) -> list[int]:
    """The nine integers of a configurable script."""
    rng = np.random.default_rng(int(name.partition("-")[2] or seed))
    return [int(rng.integers(low, high + 1)) for low, high in _PARAMETERS]
