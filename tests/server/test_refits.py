"""What was recorded for one fit carries over to the next, or is counted as lost."""

import card_table
import playthings
import polars as pl
import pytest
import skirmish
from server_calls import WAY, path_of, play, store_unchecked, stroke, teach

import playprint as pp

IN_MILLISECONDS = pl.col("t") * 1000


@pytest.fixture
def fitted(serve, tmp_path):
    """Serve a new fit under the same name."""

    def start(model):
        names = {"trajectories": "ghost", "decisions": "cards", "strategy": "commander"}
        model.save(path := tmp_path / f"{names[model.kind]}.playprint")
        return serve(path)

    return start


@pytest.fixture(scope="module")
def in_milliseconds():
    return pp.TrajectoryModel().fit(
        playthings.arcs(each=8).with_columns(IN_MILLISECONDS), time_unit="ms"
    )


def faults(server):
    [status] = server("status")["models"]
    return status["set_aside"], status["partly_learned"]


def test_strokes_keep_their_pace_in_another_unit_of_time(serve, models, fitted, in_milliseconds):
    teach(serve(models["ghost"]), "slow", seconds=1.5)
    server = fitted(in_milliseconds)
    assert path_of(server, "slow")[-1][0] == pytest.approx(1500, rel=0.2)
    assert path_of(server, "slow", time_unit="s")[-1][0] == pytest.approx(1.5, rel=0.2)
    assert faults(server) == (0, 0)


def test_records_without_a_unit_have_that_of_the_first_fit(serve, models, fitted, in_milliseconds):
    bodies = [{"points": stroke("", number, seconds=1.5)["points"]} for number in range(12)]
    store_unchecked(serve(models["ghost"]).store, "slow", "ghost", "stroke", *bodies)
    assert path_of(fitted(in_milliseconds), "slow")[-1][0] == pytest.approx(1500, rel=0.2)


@pytest.mark.parametrize(
    ("stated", "seconds", "learned", "warning"),
    [
        ("s", 1.5, True, None),
        (60, 90, True, None),
        (None, 1500, True, None),
        (None, 1.5, True, "taken to be in s"),
        ("ms", 1.5, False, "check time_unit"),
        ("s", 1500, False, "check time_unit"),
    ],
)
def test_a_call_states_its_unit_and_a_wrong_one_is_noticed(
    fitted, in_milliseconds, stated, seconds, learned, warning
):
    server = fitted(in_milliseconds)
    answer = teach(server, "p", seconds=seconds, time_unit=stated)[-1]
    assert answer["learned"] == learned
    assert warning in answer["warnings"][0] if warning else "warnings" not in answer
    assert path_of(server, "p")[-1][0] == pytest.approx(1500 if learned else 500, rel=0.25)


def test_a_stroke_that_is_only_long_or_only_sparse_is_learned_as_it_is(serve, models):
    server = serve(models["ghost"])
    held = playthings.arc(0.1, (0, 0), (100, 0), points=3000, seconds=80).tolist()
    for number, points in enumerate([held, [[0, 0, 0], [0.9, 100, 0]]]):
        answer = server("learn", player="p", id=str(number), points=points)
        assert answer == {"learned": True, "duplicate": False}


def test_text_in_a_context_that_has_become_a_number_is_left_out_and_counted(fitted):
    strokes = playthings.arcs(each=8, wind=0.01)
    words = pl.when(pl.col("wind") > 0).then(pl.lit("gale")).otherwise(pl.lit("calm"))
    first = fitted(pp.TrajectoryModel().fit(strokes.with_columns(wind=words)))
    teach(first, "p", 10, bow=0.5, context={"wind": "gale"})
    teach(first, "p", 2, first=10, bow=0.5, context={"wind": "0.5"})
    server = fitted(pp.TrajectoryModel().fit(strokes))
    assert path_of(server, "p", context={"wind": 0})[25][2] > 35
    assert faults(server) == (0, 10)
    assert "wind: text" in server("status")["models"][0]["faults"][0]["reason"]


def test_a_malformed_record_is_set_aside_alone(serve, models):
    server, good = serve(models["ghost"]), {"points": stroke("", 0)["points"]}
    store_unchecked(server.store, "p", "ghost", "stroke", good, {"points": "none"}, {}, good)
    assert server("style", player="p")["strokes"] == 2
    assert faults(server) == (2, 0)
    assert server("summary")["strokes"] == pp.load(models["ghost"]).summary()["strokes"] + 2
    server("erase", player="p")
    assert faults(server) == (0, 0)
    assert len(server("predict", player="p", **WAY)["points"]) == 50


def test_decisions_carry_over_to_options_with_a_further_feature(fitted):
    drafts = card_table.drafts(each=20)
    first = fitted(pp.DecisionModel().fit(drafts.drop("cost")))
    options = {"a": {"damage": 1}, "b": {"damage": 2}}
    first("learn", player="p", id="1", state={"mana": 3}, options=options, action="a")
    server = fitted(pp.DecisionModel().fit(drafts))
    server("spawn", player="p")
    assert (server.served.profiles["p"].decisions, faults(server)) == (1, (0, 0))


@pytest.mark.parametrize(
    ("change", "options", "carried"),
    [
        ({"map": pl.lit("The Vale")}, {}, True),
        ({"t": IN_MILLISECONDS}, {"time_unit": "ms"}, True),
        ({"gold": 100 + pl.col("t")}, {}, True),
        ({"map": pl.lit("desert"), "game": "other " + pl.col("game")}, {}, False),
    ],
    ids=["a renamed map", "another unit", "a further feature", "another map"],
)
def test_games_carry_over_or_are_counted_and_scores_always_do(fitted, change, options, carried):
    games = skirmish.matches(12).with_columns(map=pl.lit("vale"))
    first = fitted(pp.StrategyModel().fit(games))
    for seed in range(3):
        play(first, "p", seed, win_rate=0.1)
    server = fitted(pp.StrategyModel().fit(games.with_columns(**change), **options))
    assert (server("summary")["games"], faults(server)) == (
        (15, (0, 0)) if carried else (12, (3, 0))
    )
    [cases] = server.served.case_base.model._fitted.cases.values()
    assert set(cases.t[cases.lasts]) == {skirmish.TURNS}
    server("start", opponent="p")
    assert server.served.profiles["p"] == first.served.profiles["p"]
