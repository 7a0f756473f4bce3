"""Features that are no evidence of how a game will end, but its outcome under another name."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from playprint.errors import warn
from playprint.messages import listing
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.cases import Cases

_MIN_GAMES = 20  # in fewer, a feature can name every winner by chance
_MIN_AGREEMENT = 0.98  # allows for a wrongly logged game in a hundred


def warn_of_leakage(bases: Sequence[Cases], encoder: Encoder) -> None:
    """Warn of a feature that names the winner in a game's very first observation."""
    leads = []
    for cases in bases:
        won = np.flatnonzero(cases.decided & (cases.outcome[:, 0] != 0.5))
        first, second = cases.states[cases.firsts[won]].swapaxes(0, 1)
        leads.append(np.sign(first - second) * (2 * cases.outcome[won, :1] - 1))
    lead = np.concatenate(leads)
    if len(lead) >= _MIN_GAMES and (leaking := np.abs(lead.mean(axis=0)) >= _MIN_AGREEMENT).any():
        warn(
            f"{listing(compress(encoder.names, leaking))} tell the winner from the start, so they "
            "give the answer away; unless they are known during play, leave them out with --ignore"
        )
