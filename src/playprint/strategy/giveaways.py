"""Features that are no evidence of how a game will end, but its outcome under another name."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from playprint.errors import warn
from playprint.messages import listing
from playprint.strategy.cases import Cases
from playprint.strategy.columns import Columns

_FEWEST_GAMES, _ALWAYS = 20, 0.98


def warn_of_giveaways(bases: Sequence[Cases], columns: Columns) -> None:
    """Warn of a feature that names the winner in a game's very first observation."""
    leads = []
    for cases in bases:
        won = np.flatnonzero(cases.decided & (cases.outcome[:, 0] != 0.5))
        first, second = cases.states[cases.firsts[won]].swapaxes(0, 1)
        leads.append(np.sign(first - second) * (2 * cases.outcome[won, :1] - 1))
    lead = np.concatenate(leads)
    if len(lead) >= _FEWEST_GAMES and (telling := np.abs(lead.mean(axis=0)) >= _ALWAYS).any():
        warn(
            f"{listing(compress(columns.names, telling))} tell the winner from the start, so they "
            "give the answer away; unless they are known during play, leave them out with --ignore"
        )
