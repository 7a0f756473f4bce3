"""What the runtime needs of a fitted model: nothing of identification, and no scenes."""

from typing import cast

import numpy as np

from playprint.core.contents import Contents, Names, named_arrays
from playprint.core.library import lib
from playprint.messages import count_of
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.live.auto import AutoMethod, AutoProfile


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
    own = [cast("AutoProfile", fitted.method_profile(player)) for player in players]
    notice = f"{_of_everyone(method)} {_of_players(own)}"
    return Contents("trajectories", parameters, names, list(map(method.saved, own)), notice)


def _of_everyone(method: AutoMethod) -> str:
    sentences = [
        f"This pack holds {count_of(len(method.pool), 'recorded stroke')} from the training log, "
        "each with its start, goal, path and timing, but without its player's name."
    ]
    if method.correction:
        strokes = count_of(len(method.correction.medians.gaps), "stroke")
        sentences.append(f"It holds the shapes of {strokes}, without names, places or times.")
    if method.steering:
        sentences.append(
            "To steer round objects, it holds how some strokes swerved, without names, places "
            "or times."
        )
    return " ".join(sentences)


def _of_players(profiles: list[AutoProfile]) -> str:
    if not profiles:
        return "It names no player."
    whole = sum(len(profile.exemplars) for profile in profiles)
    older = sum(len(profile.kalman.recent_ends) for profile in profiles) - whole
    text = (
        f"It names {count_of(len(profiles), 'player')}, with their style and their latest "
        f"strokes, {whole:,} in all: each with its start, goal, path, timing and context, and "
        "roughly where objects lay."
    )
    if older > 0:
        strokes = count_of(older, "earlier stroke")
        text += f" Of {strokes} of theirs, it holds the start, the goal and a smoothed path."
    return text
