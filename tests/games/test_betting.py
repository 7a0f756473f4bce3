import polars as pl
import pytest

from playprint.games.betting import simulate


def test_the_same_seed_deals_the_same_games():
    assert simulate(players=2, seed=1).equals(simulate(players=2, seed=1))
    assert not simulate(players=2, seed=1).equals(simulate(players=2, seed=2))


def test_every_action_is_legal():
    played = simulate(players=3, games=2, hands=50)
    assert len(played) == 300
    assert all(a in legal.split("|") for a, legal in played.select("action", "legal").iter_rows())


@pytest.mark.parametrize(
    ("player", "action", "situation"),
    [
        ("sim01", "raise", {"hand": "weak"}),
        ("sim02", "fold", {"pot": 200}),
        ("sim03", "call", {"last_hand": "lost"}),
    ],
)
def test_each_type_has_its_habit(player, action, situation):
    played, own = simulate(players=3).filter(**situation), pl.col("player") == player
    shares = [(played.filter(who)["action"] == action).mean() for who in (own, ~own)]
    assert shares[0] > shares[1] + 0.2
