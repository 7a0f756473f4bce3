"""A player who shaves past large objects, among players who keep wide and one who ignores them."""

import numpy as np
import pytest
import scenery

import playprint as pp

SHARE = np.linspace(0, 1, 60)
LENGTH = 640.0
# Each player's bow, and the gap that they leave.
HABITS = {
    "close": (0.0, 10),
    "wide": (0.0, 65),
    "left": (0.2, 25),
    "right": (-0.2, 25),
    "usual": (0.0, 25),
    "reckless": (0.0, None),
}


def drag(rng, bow, gap):
    across = (bow + rng.normal(0, 0.025)) * LENGTH * np.sin(np.pi * SHARE)
    pools = [
        ("pool", rng.uniform(at, at + 0.08) * LENGTH, rng.normal(0, 55), rng.uniform(25, 42))
        for at in (0.25, 0.67)
    ]
    sides = [np.sign(np.interp(x / LENGTH, SHARE, across) - y) for _, x, y, _ in pools]
    for _ in range(0 if gap is None else 30):
        for (_, x, y, radius), side in zip(pools, sides, strict=True):
            distances = np.hypot(SHARE * LENGTH - x, across - y)
            bump = np.exp(-(((SHARE - SHARE[distances.argmin()]) / 0.14) ** 2))
            across[1:-1] += 0.3 * side * max(radius + gap - distances.min(), 0) * bump[1:-1]
    return np.column_stack([SHARE, SHARE * LENGTH, across]), pools


@pytest.fixture(scope="module")
def model():
    rng = np.random.default_rng(0)
    drawn = ((name, *drag(rng, *own), {}) for name, own in HABITS.items() for _ in range(45))
    return pp.TrajectoryModel().fit(**scenery.tables(drawn))


def share_of_hits(model, player, *, sample):
    rng, hits = np.random.default_rng(1), []
    for seed in range(60):
        _, pools = drag(rng, 0.0, None)
        question = {"start": (0, 0), "goal": (LENGTH, 0), "objects": pools}
        path = model.predict_one(player=player, **question, sample=sample, seed=seed)
        hits.append(any(scenery.gap(path, [pool]) < pool[3] for pool in pools))
    return np.mean(hits)


@pytest.mark.parametrize(("sample", "most"), [(False, 0.05), (True, 0.15)])
def test_the_ghost_of_a_player_who_shaves_past_seldom_hits(model, sample, most):
    assert share_of_hits(model, "close", sample=sample) <= most
    assert share_of_hits(model, "reckless", sample=sample) > 0.4


def test_shaving_past_is_avoiding_and_running_through_is_not_seeking(model):
    found = dict(model.reactions().select("player", "reaction").rows())
    assert (found["close"], found["reckless"]) == ("avoids", "ignores")
