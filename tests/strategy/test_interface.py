import copy

import numpy as np
import skirmish

from playprint.strategy import interface


def test_a_stored_game_is_learned_once_and_as_finish_learns_it(novice):
    served, match = copy.deepcopy(novice), novice.start(opponent="p", win_rate=0.3)
    outcome = skirmish.play(match.observe, "pikes", np.random.default_rng(0))
    table = interface.match_table(novice, match, None, "kept", outcome)
    match.finish(outcome)
    interface.learn_outcomes(served, [("p", 0.3, outcome)])
    for _ in range(2):
        interface.learn_games(served, table)

    ours, theirs = (model._fitted for model in (served, novice))
    assert ours.profiles == theirs.profiles != {}
    assert np.array_equal(ours.case_bases[""].q_targets, theirs.case_bases[""].q_targets)
    assert "p" in interface.players_of(served)
