import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from playprint.errors import InputError
from playprint.games.space_navigator import DIFFICULTIES, simulate
from playprint.progress import listening


@pytest.fixture(scope="module")
def play():
    return simulate(players=6, games=4)


def test_the_tables_have_text_ids_and_join_on_the_stroke_alone(play):
    place = {"x": pl.Float64, "y": pl.Float64}
    keys = dict.fromkeys(["player", "episode", "stroke"], pl.String)
    assert play.strokes.schema == {**keys, "t": pl.Float64, **place}
    assert play.objects.schema == {"stroke": pl.String, "kind": pl.String, **place}
    assert play.strokes["stroke"].n_unique() == play.scores["strokes"].sum()
    assert set(play.objects["stroke"]) == set(play.strokes["stroke"])
    assert set(play.objects["kind"]) == {"ship", "bonus", "no_fly_zone"}
    assert list(play.habits) == [f"sim0{number}" for number in range(1, 7)]


def test_one_hand_draws_inside_the_field_at_sixty_samples_a_second(play):
    for column, most in {"t": 300, "x": 1280, "y": 720}.items():
        assert play.strokes[column].is_between(0, most).all()
    within = play.strokes.select(pl.col("t").diff().over("stroke"))["t"].drop_nulls()
    assert np.allclose(within.to_numpy(), 1 / 60)
    assert play.strokes.select(pl.col("t").diff().over("player", "episode"))["t"].min() > 0


def test_the_amount_of_drawing_is_near_the_papers(play):
    assert play.scores["strokes"].mean() == pytest.approx(123, rel=0.1)
    assert len(play.strokes) / play.scores["strokes"].sum() == pytest.approx(50, rel=0.15)


def test_each_player_meets_every_difficulty_in_an_order_of_their_own(play):
    orders = play.scores.group_by("player").agg("difficulty")["difficulty"].to_list()
    assert all(sorted(order) == sorted(DIFFICULTIES) for order in orders)
    assert len({tuple(order) for order in orders}) > 1


def test_the_counts_explain_the_score(play):
    zones = pl.col("zone_entries") + pl.col("zone_seconds")
    points = 100 * (pl.col("landings") - pl.col("ships_collided")) + 50 * pl.col("bonuses")
    assert play.scores.select(pl.col("score") == points - 10 * zones).to_series().all()


def test_players_differ_in_their_strokes_as_their_habits_do(play):
    bows, counts = [], []
    for player in play.habits:
        strokes = play.strokes.filter(player=player).partition_by("stroke")
        paths = [stroke["x"].to_numpy() + 1j * stroke["y"].to_numpy() for stroke in strokes]
        bows.append(np.mean([((p - p[0]) / (p[-1] - p[0])).imag.mean() for p in paths]))
        counts.append(np.mean([len(path) for path in paths]))
    habits = play.habits.values()
    assert np.ptp(bows) > 0.05
    assert np.corrcoef(bows, [habit.bow for habit in habits])[0, 1] > 0.8
    assert np.corrcoef(counts, [habit.drawing_speed for habit in habits])[0, 1] < -0.8


def test_the_seed_decides_a_game_whatever_the_size_of_the_experiment(play):
    small = simulate(players=2, games=1)
    same = pl.col("player").is_in(["sim01", "sim02"]) & (pl.col("episode") == "game01")
    assert_frame_equal(small.strokes, play.strokes.filter(same), check_exact=True)
    assert_frame_equal(small.scores, play.scores.filter(same))
    objects = play.objects.filter(pl.col("stroke").str.contains("sim0[12]-game01"))
    assert_frame_equal(small.objects, objects, check_exact=True)
    assert simulate(players=1, games=1, seed=1).habits["sim01"] != small.habits["sim01"]


def test_progress_is_announced_game_by_game():
    heard = []
    with listening(lambda _, done, total: heard.append((done, total))):
        simulate(players=1, games=2)
    assert heard == [(0, 2), (1, 2), (2, 2)]


@pytest.mark.parametrize("options", [{"players": 0}, {"games": 1.5}, {"seed": -1}])
def test_bad_sizes_and_seeds_are_refused(options):
    with pytest.raises(InputError, match=f"{next(iter(options))} is"):
        simulate(**options)
