import copy

import numpy as np
import skirmish

from playprint.strategy import interface


def test_stored_games_are_learned_as_finish_learns_them_one_by_one_or_all_at_once(novice):
    fitted, served, learned = copy.deepcopy(novice), copy.deepcopy(novice), []
    for number in range(3):
        match = novice.start(opponent=f"p{number}", win_rate=0.3)
        outcome = skirmish.play(match.observe, "pikes", np.random.default_rng(number))
        table = interface.match_table(novice, match, None, f"game {number}", outcome)
        match.finish(outcome)
        interface.learn_outcome(served, f"p{number}", 0.3, outcome)
        games = interface.encoded_games(served, table).values()
        learned += interface.learn_games(served, list(games))

    assert served._fitted.profiles == novice._fitted.profiles != {}
    assert learned[2].cases.players == ("ai", "p2")
    for model in (served, interface.with_games(fitted, learned)):
        ours, theirs = (each._fitted.case_bases[""] for each in (model, novice))
        assert np.array_equal(ours.q_targets, theirs.q_targets)
        assert np.array_equal(ours.q_function._sums[0], theirs.q_function._sums[0])
        assert "p1" in interface.players_of(model)
