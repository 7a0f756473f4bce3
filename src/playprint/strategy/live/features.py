"""The core's features of recorded games: the same that it works out during a match."""

from typing import Any

import numpy as np

from playprint.core.library import lib, pointer
from playprint.kernels import Floats, Ints, Singles
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.structs import doubles, ints, singles, struct
from playprint.strategy.live.timing import Timing


def situation_features(
    cases: Cases, timing: Timing, rows: Ints, sides: Ints, previous: Singles
) -> Singles:
    """Both states, how they differ, the opponent's first rises, and the strategies so far."""
    found = np.empty((len(rows), lib.PP_SITUATION_PARTS * cases.states.shape[2]), np.float32)
    games = _in_core(cases, timing)
    lib.pp_match_cases_situations(games, ints(rows), ints(sides), len(rows), pointer(found))
    return np.hstack([found, previous.reshape(len(rows), -1)])


def signatures_at(
    cases: Cases, timing: Timing, rows: Ints, sides: Ints, t: Floats | float
) -> Singles:
    """At time `t`, which is that of the rows or later: a game may have ended before it."""
    found = np.empty((len(rows), lib.PP_STYLE_PARTS, cases.states.shape[2]), np.float32)
    asked = (ints(rows), ints(sides), doubles(np.full(len(rows), t)), len(rows))
    lib.pp_match_cases_signatures(_in_core(cases, timing), *asked, pointer(found))
    return found


def _in_core(cases: Cases, timing: Timing) -> Any:
    return struct(
        "pp_match_cases",
        timing={"step": timing.step, "tolerance": timing.tolerance},
        offsets=ints(cases.offsets),
        game=ints(cases.game),
        t=doubles(cases.t),
        states=singles(cases.states),
        risen=pointer(np.empty(cases.states.shape[2], np.float32)),
        features=cases.states.shape[2],
    )
