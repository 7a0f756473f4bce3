"""What the runtime needs of a fitted model: nothing of identification, and no scenes."""

import numpy as np

from playprint.core.contents import Contents, Names, named_arrays
from playprint.core.library import lib
from playprint.messages import count_of
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.auto import AutoMethod


def pack_contents(fitted: FittedTrajectories, players: list[str]) -> Contents:
    method, encoder = fitted.method, fitted.encoder
    assert isinstance(method, AutoMethod)
    arrays = named_arrays(method)
    del arrays["pool/design"]  # The pool's predictions are all that sampling needs of it.
    radii = np.array([encoder.radius_of(kind) for kind in range(len(encoder.kinds))], dtype=float)
    names: dict[int, Names] = {
        lib.PP_PLAYERS: players,
        lib.PP_FEATURES: {column.name: column.levels for column in encoder.context.columns},
        lib.PP_OBJECT_KINDS: encoder.kinds,
    }
    parameters = {"method": arrays, "context": encoder.context, "radii": radii}
    profiles = [method.saved(fitted.method_profile(player)) for player in players]
    return Contents("trajectories", parameters, names, profiles, _notice(method, len(players)))


def _notice(method: AutoMethod, players: int) -> str:
    sentences = [
        f"This pack holds {count_of(len(method.pool), 'recorded stroke')} of any of the training "
        "players, without their names: each one's start, goal, path and timing."
    ]
    if method.correction:
        strokes = count_of(len(method.correction.medians.gaps), "stroke")
        sentences.append(f"It holds the shapes of {strokes}, without names, places or times.")
    if method.steering:
        sentences.append("It holds how some strokes among objects departed from what was expected.")
    if players:
        sentences.append(
            f"It names {count_of(players, 'player')}, each with their style, up to "
            f"{method.sampling.own_strokes:,} of their strokes with their situations, and the ends "
            f"and rough shapes of up to {method.prior.settings.memory:,}."
        )
    else:
        sentences.append("It names no player.")
    return " ".join(sentences)
