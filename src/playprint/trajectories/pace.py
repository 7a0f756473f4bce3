"""A table whose clock runs at another pace than the training table's."""

import numpy as np

from playprint.errors import warn
from playprint.tables import Table, time_steps
from playprint.trajectories.descriptors import USUAL_INTERVAL
from playprint.trajectories.identity import Identifier

SLACK = 1.5  # Below the factor 2 between common tick rates, and above any jitter.


def warn_of_another_pace(identifier: Identifier, table: Table) -> None:
    """It is mostly a wrong time unit. Otherwise it is another device, which misleads `identify`."""
    steps = time_steps(table)
    known = identifier.scores.knots[USUAL_INTERVAL]
    if steps.any() and (known := known[known > 0]).any():
        step = float(np.median(steps[steps > 0]))
        if not known[0] / SLACK <= step <= known[-1] * SLACK:
            warn(
                f"{table.source}: points are {step:.3g} s apart, and {np.median(known):.3g} s in "
                "training. Check --time-unit; another sampling rate hides who is playing"
            )
