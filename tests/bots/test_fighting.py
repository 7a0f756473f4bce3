"""Bots that learned from a simulated deathmatch, with an opponent who is put where a test wants."""

import cmath
import math

import numpy as np
import polars as pl
import pytest
from bot_cases import METHODS, deathmatch, fighter, roamer
from hypothesis import given, settings
from hypothesis import strategies as st

import playprint as pp
from playprint.angles import wrap_degrees
from playprint.errors import InputError, PlayprintWarning
from playprint.games.maze_arena import Deathmatch

HERE = {"x": 1000.0, "y": 800.0}
TICK = 0.05


def at(degrees, distance=300.0, **more):
    way = cmath.rect(distance, math.radians(degrees))
    return {"id": "b", "x": HERE["x"] + way.real, "y": HERE["y"] + way.imag, **more}


def watch(bot, others, ticks=40, **state):
    """The yaw, the pitch and the actions of a bot that can turn, but not move."""
    yaw, pitch, rows = 0.0, 0.0, []
    for _ in range(ticks):
        action = bot.act({**HERE, "yaw": yaw, "pitch": pitch, **state}, others)
        yaw = wrap_degrees(yaw + action["yaw_rate"] * TICK)
        pitch += action.get("pitch_rate", 0) * TICK
        rows.append({"yaw": yaw, "pitch": pitch, **action})
    return pl.DataFrame(rows)


def trials(model, others, *, skill=None, player=None, **state):
    """The last second of each of a few watches."""
    bots = (model.spawn(seed=seed, skill=skill, player=player) for seed in range(8))
    return pl.concat(watch(bot, others, **state).tail(20) for bot in bots)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("side", [-40, 40])
def test_a_bot_turns_to_an_opponent_and_fires_at_them_and_seldom_at_nobody(method, side):
    fought = trials(fighter(method), [at(side)])
    assert (fought["yaw"] - side).abs().median() < 12
    assert fought["action_fire"].mean() > 0.4
    assert trials(fighter(method), [])["action_fire"].mean() < 0.1


def test_skill_hastens_the_first_shot():
    def first_shot(skill, seed):
        bots = (fighter().spawn(seed=seed, skill=skill) for _ in range(2))
        fires = [
            watch(bot, others, ticks=12)["action_fire"]
            for bot, others in zip(bots, ([at(3)], []), strict=True)
        ]
        return (fires[0] & ~fires[1]).arg_max()

    slow, quick = (np.mean([first_shot(skill, seed) for seed in range(250)]) for skill in (0, 1))
    assert slow > quick


def test_skill_narrows_the_aim():
    errors = [(trials(fighter(), [at(30)], skill=s)["yaw"] - 30).abs().mean() for s in (0, 0.5, 1)]
    assert errors[0] > 1.5 * errors[1] > 2.25 * errors[2]


def test_skill_decides_a_deathmatch():
    def lead(skill):
        game = Deathmatch(opponents=3)
        fighter().run(game, lives=50, seconds=10, skill=skill)
        return game.frags - game.deaths

    assert lead(1) > 0 > lead(0) + 5


def test_of_two_opponents_the_one_nearer_to_the_aim_is_fought():
    assert (trials(fighter(), [at(55), at(-10, id="c")])["yaw"] + 10).abs().median() < 12


@pytest.mark.parametrize("spared", [{"team": "red"}, {"alive": False}, {"alive": "no"}, HERE])
def test_friends_the_dead_and_the_bot_itself_are_no_targets(spared):
    alone = watch(fighter().spawn(seed=0), [], team="red")
    assert watch(fighter().spawn(seed=0), [at(20) | spared], team="red").equals(alone)
    assert not watch(fighter().spawn(seed=0), [at(20, team="blue")], team="red").equals(alone)


def test_nothing_is_learned_from_looking_at_friends_or_at_players_of_another_game():
    for apart in ({"team": pl.lit("red")}, {"game": pl.col("player")}):
        assert "fighting" not in pp.BotModel().fit(deathmatch().with_columns(**apart)).summary()


def test_positions_alone_serve():
    model = pp.BotModel().fit(deathmatch().drop("sees"))
    assert model.summary()["fighting"]["trigger"] == "action_fire"
    assert (trials(model, [at(40)])["yaw"] - 40).abs().median() < 12


def test_tracks_without_inputs_teach_aiming():
    model = pp.BotModel().fit(deathmatch().drop("sees", pl.col("^action_.*$")))
    assert model.summary()["fighting"]["trigger"] is None
    assert (trials(model, [at(40)])["yaw"] - 40).abs().median() < 12


def test_a_yaw_that_runs_clockwise_from_north_is_aimed_as_well():
    mirrored = deathmatch().with_columns(yaw=90 - pl.col("yaw"), action_turn=-pl.col("action_turn"))
    assert (trials(pp.BotModel().fit(mirrored), [at(60)])["yaw"] - 30).abs().median() < 12


@pytest.mark.parametrize("sign", [1, -1])
def test_pitch_is_aimed_whichever_way_it_runs(sign):
    """On a slope, the players look along it, and so at each other."""
    slope = (0.3 * pl.col("yaw").radians().cos()).arctan().degrees()
    model = pp.BotModel().fit(deathmatch().with_columns(z=0.3 * pl.col("x"), pitch=sign * slope))
    above = at(0, z=300 + 300 * math.tan(math.radians(-20)))
    assert trials(model, [above], z=300)["pitch"].median() == pytest.approx(-20 * sign, abs=6)


def test_an_opponent_who_gets_out_of_sight_is_sometimes_chased():
    def is_chasing(seed):
        bot = fighter().spawn(seed=seed)
        watch(bot, [at(0, 500)], ticks=20)
        watch(bot, [], ticks=15)
        return bot._bot.fighter.attention.is_chasing

    share = np.mean([is_chasing(seed) for seed in range(40)])
    assert share == pytest.approx(fighter().summary()["fighting"]["chases"], abs=0.2)
    assert share > 0


def test_a_players_way_of_firing_carries_over():
    spares = (pl.col("player") == "p01") & (pl.col("t") % 1 > 0.3)
    model = pp.BotModel().fit(deathmatch().with_columns(pl.col("action_fire") * (1 - spares)))
    sparing, eager = (
        trials(model, [at(5)], player=p)["action_fire"].mean() for p in ("p01", "p02")
    )
    assert sparing < eager - 0.2


def test_a_bot_with_a_goal_fights_on_its_way():
    game, goal = Deathmatch(opponents=3), {"x": 1080, "y": 790}
    own = fighter().run(game, lives=6, seconds=15, goal=goal).filter(~pl.col("npc"))
    on_the_way = own.filter(~pl.col("arrived"), pl.col("sees").is_not_null())
    assert own["arrived"].any()
    assert on_the_way["action_fire"].mean() > 0.2


def test_npcs_are_fought_but_not_learned_from():
    model = pp.BotModel().fit(deathmatch().with_columns(npc=pl.col("player") != "p02"))
    assert model.players == ["p02"]
    assert model.summary()["fighting"]["seconds"] > 10
    assert "npc" not in model.summary()["state"]
    with pytest.raises(InputError, match="npc is true in every row"):
        pp.BotModel().fit(deathmatch().with_columns(npc=True))


def test_a_csv_file_with_numbers_for_names_gives_the_same_fights(tmp_path):
    numbered = deathmatch().with_columns(pl.col("player", "sees").str.replace_all("p0", ""))
    numbered.write_csv(tmp_path / "match.csv")
    found = pp.BotModel().fit(tmp_path / "match.csv").summary()["fighting"]
    assert found == fighter().summary()["fighting"]


def test_fights_on_one_map_serve_on_another():
    elsewhere = deathmatch().filter(player="p01").with_columns(map=pl.lit("annex"), game=None)
    elsewhere = elsewhere.with_columns(pl.col("episode") + "-annex", pl.col("game").cast(pl.String))
    bot = pp.BotModel().fit(pl.concat([elsewhere, deathmatch()])).spawn(map="annex", seed=0)
    assert (watch(bot, [at(40)])["yaw"].tail(20) - 40).abs().median() < 15


def test_a_saved_model_fights_alike(tmp_path):
    fighter().save(tmp_path / "m.playprint")
    models = (fighter(), pp.load(tmp_path / "m.playprint"))
    before, after = (watch(each.spawn(seed=1, player="p01"), [at(30)]) for each in models)
    assert after.equals(before)


def test_a_model_that_learned_no_fights_says_why_once():
    with pytest.warns(PlayprintWarning, match="ignores its opponents.*column game") as caught:
        watch(roamer().spawn(), [at(0)])
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("others", "message"),
    [
        (at(0), "not a list"),
        ("bob", "not a list"),
        ([3], r"others\[0\] is 3, not a mapping"),
        ([at(0), {"x": 1}], r"others\[1\] has no y"),
        ([{"x": 1, "y": math.nan}], r"the y of others\[0\] is nan"),
        ([at(0)] * 1001, "the most is 1,000"),
    ],
)
def test_bad_opponents_are_refused(others, message):
    with pytest.raises(InputError, match=message):
        watch(fighter().spawn(), others)


@pytest.mark.parametrize("skill", [-0.1, 1.5, math.nan, "high", True])
def test_a_bad_skill_is_refused(skill):
    with pytest.raises(InputError, match="not a number from 0 to 1"):
        fighter().spawn(skill=skill)


places = st.floats(-1e9, 1e9)
opponents = st.fixed_dictionaries({"id": st.integers(0, 2), "x": places, "y": places})


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.lists(opponents, max_size=3), min_size=1, max_size=6), st.floats(0, 1))
def test_any_opponents_give_finite_actions(sightings, skill):
    bot = fighter().spawn(seed=0, skill=skill)
    actions = pl.concat(watch(bot, others, ticks=6) for others in sightings)
    assert np.isfinite(actions.cast(pl.Float64).to_numpy()).all()
