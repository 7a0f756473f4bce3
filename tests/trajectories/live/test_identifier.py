import numpy as np
import playthings
import pytest

import playprint as pp
from playprint.trajectories.live import identifier as module
from playprint.trajectories.live.descriptors import describe


def test_scores_in_blocks_are_those_of_each_gaussian(monkeypatch):
    monkeypatch.setattr(module, "_SCORES_A_BLOCK", 7)
    model = pp.TrajectoryModel(method="neighbours").fit(playthings.arcs(each=8))
    rng = np.random.default_rng(0)
    model.learn_one(player="new", points=playthings.arc(0.1, *playthings.way(rng), rng))
    identifier = model._fitted.identifier
    players = [profile.embedding for profile in model._fitted.profiles.values()]
    groups = [
        np.array([describe(playthings.arc(0.1, *playthings.way(rng), rng)) for _ in range(size)])
        for size in (1, 3, 1, 1, 2, 3)
    ]
    seen = []
    for rows, scores in identifier.log_likelihoods(players, groups):
        for row, found in zip(rows, scores, strict=True):
            seen.append(row)
            mean = identifier.embed(identifier.scores.apply(groups[row])).mean(axis=0)
            for player, score in zip(players, found, strict=True):
                unsure = 1 / (1 / identifier.differences + player.strokes)
                daily = identifier.daily_share * identifier.differences
                variance = unsure + daily + 1 / len(groups[row])
                gap = mean - player.mean * player.strokes * unsure
                assert score == pytest.approx(-(gap**2 / variance + np.log(variance)).sum() / 2)
    assert sorted(seen) == list(range(len(groups)))
