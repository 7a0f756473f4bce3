import copy

import numpy as np
import polars as pl
import pytest
from playthings import BOWS, arc, arcs, bow_of, objects_of, queries_of, way
from polars.testing import assert_frame_equal

import playprint as pp

STROKES = arcs()
OBJECTS = objects_of(STROKES)
QUERIES = queries_of(STROKES).head(4)


@pytest.fixture(scope="module", params=["auto", "clusters", "neighbours"])
def new(request):
    paper = None if request.param == "auto" else {"response_clusters": 3, "update_increment": 0.05}
    return lambda: pp.TrajectoryModel(method=request.param, paper=paper)


@pytest.fixture(scope="module")
def fitted(new):
    return new().fit(STROKES, objects=OBJECTS)


@pytest.fixture
def model(fitted):
    return copy.deepcopy(fitted)


def test_each_player_gets_their_own_bow_and_a_stranger_the_populations(model):
    assert {player: bow_of(model, player) for player in BOWS} == pytest.approx(BOWS, abs=0.06)
    assert bow_of(model, "stranger") == bow_of(model, None)


def test_a_table_of_queries_gets_the_single_calls_answers_under_its_keys(model):
    paths = model.predict(QUERIES.with_columns(unseen=1), objects=OBJECTS)
    assert paths.columns == ["player", "episode", "stroke", "t", "x", "y"]
    for player, _, stroke, *ends in QUERIES.rows():
        things = OBJECTS.filter(stroke=stroke).drop("stroke").rows()
        single = model.predict_one(player=player, start=ends[:2], goal=ends[2:], objects=things)
        assert (paths.filter(stroke=stroke).select("t", "x", "y").to_numpy() == single).all()
        assert single[0].tolist() == [0, *ends[:2]]
        assert single[-1, 1:].tolist() == ends[2:]


def test_a_sample_depends_on_the_seed_and_not_on_the_other_queries(model):
    def sample(queries, seed):
        return model.predict(queries, objects=OBJECTS, sample=True, seed=seed).tail(50)

    assert sample(QUERIES, 1).equals(sample(QUERIES.tail(1), 1))
    assert not sample(QUERIES, 1).equals(sample(QUERIES, 2))


def test_update_is_learn_one_for_each_stroke_and_survives_saving(model, tmp_path):
    other, more = copy.deepcopy(model), arcs({"new": -0.2}, each=40, seed=5)
    with pytest.warns(pp.PlayprintWarning, match="none were given"):
        model.update(more).save(tmp_path / "m")
    for _, rows in more.group_by("stroke", maintain_order=True):
        assert other.learn_one(player="new", points=rows.select("t", "x", "y").rows())
    assert bow_of(pp.load(tmp_path / "m"), "new") == pytest.approx(bow_of(other, "new"))
    assert bow_of(other, "new") < -0.1
    assert other.summary()["strokes"] == 220


@pytest.mark.filterwarnings("ignore:.*apart, and")
def test_a_player_taught_during_play_is_identified(model):
    rng = np.random.default_rng(2)
    for _ in range(30):
        model.learn_one(player=7, points=arc(0.4, *way(rng), rng, seconds=2))
    unknown = arcs({"7": 0.4, "right": -0.2}, each=10, seed=3).with_columns(
        t=pl.col("t") * pl.when(player="7").then(4).otherwise(1)
    )
    guesses = model.identify(unknown)
    assert guesses["player"].to_list() == guesses["recorded_player"].to_list() == ["7", "right"]
    nameless = model.identify(unknown.with_columns(episode="player").drop("player"))
    assert nameless.select("episode", "player").rows() == [("7", "7"), ("right", "right")]
    assert nameless["probability"].min() > 0.5


def test_points_without_times_are_learned(model):
    rng = np.random.default_rng(2)
    for _ in range(30):
        model.learn_one(player="new", points=arc(0.2, *way(rng), rng)[:, 1:])
    assert bow_of(model, "new") > 0.1


@pytest.mark.parametrize("sample", [False, True])
def test_a_query_whose_goal_is_its_start_stays_there(model, sample):
    path = model.predict_one(player="left", start=(3, 4), goal=(3, 4), sample=sample)
    assert (path == [0, 3, 4]).all()


def test_objects_may_be_any_number_in_any_order_and_of_unknown_kinds(model):
    things = [("rock", 300 + 37.1 * i, 480 + 7.7 * i) for i in range(11)]
    assert bow_of(model, "left", objects=things) == bow_of(model, "left", objects=things[::-1])
    with pytest.warns(pp.PlayprintWarning, match="the model lacks: comet"):
        assert bow_of(model, "left", objects=[("comet", 1, 2)]) == bow_of(model, "left")
    with pytest.warns(pp.PlayprintWarning, match="kinds the model lacks: comet"):
        model.predict(QUERIES, objects=OBJECTS.with_columns(kind=pl.lit("comet")))


def test_strokes_that_go_nowhere_are_skipped_and_counted(new, model):
    lone = STROKES.head(1).with_columns(stroke=pl.lit("lone"))
    loop = STROKES[[0, 1, 0]].with_columns(stroke=pl.lit("loop"), t=pl.Series([0.0, 0.1, 0.2]))
    with pytest.warns(pp.PlayprintWarning, match="skipped 2 strokes"):
        assert new().fit(pl.concat([STROKES, lone, loop])).summary()["strokes"] == 180
    with pytest.warns(pp.PlayprintWarning, match="skipped a stroke"):
        assert not model.learn_one(player="left", points=[(0, 1, 1), (1, 2, 2), (2, 1, 1)])
    with pytest.raises(pp.InputError, match="no stroke of two or more points"):
        new().fit(loop)


def test_a_point_with_an_empty_cell_is_dropped_and_never_becomes_zero(model):
    other, points = copy.deepcopy(model), arc(0.2, (500, 500), (900, 500))
    other.learn_one(player="new", points=points[::-1])
    with pytest.warns(pp.PlayprintWarning, match="dropped 1 point"):
        model.learn_one(player="new", points=[*points, (0.2, None, 500)])
    assert bow_of(model, "new") == bow_of(other, "new")


@pytest.mark.parametrize(
    "strokes",
    [
        STROKES.head(2),
        STROKES.with_columns(t=pl.lit(0.0)),
        pl.concat(STROKES.head(20).with_columns(stroke=pl.lit(i)) for i in range(600)),
        STROKES.with_columns(player="stroke"),
    ],
    ids=["one stroke of two points", "no time passes", "all the same", "a stroke a player"],
)
def test_scant_data_gives_a_smaller_model(new, strokes, tmp_path):
    new().fit(strokes).save(tmp_path / "m")
    model = pp.load(tmp_path / "m")
    for sample in (False, True):
        assert np.isfinite(model.predict_one(start=(0, 0), goal=(9, 9), sample=sample)).all()
    assert model.identify(strokes)["probability"].is_between(0, 1).all()
    assert len(model.insights()) == 1


def test_column_names_and_the_clock_are_remembered(new, tmp_path):
    theirs = STROKES.rename({"player": "user"}).with_columns(pl.col("t") * 1000)
    new().fit(theirs, columns={"player": "user"}, time_unit="ms").save(tmp_path / "m")
    in_ms = pp.load(tmp_path / "m").predict(QUERIES.rename({"player": "user"}))
    in_seconds = new().fit(STROKES).predict(QUERIES)
    assert_frame_equal(in_ms.with_columns(pl.col("t") / 1000), in_seconds, rel_tol=1e-4)


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1", "../a", "名前", "007"])
def test_any_name_stays_text(model, name, tmp_path):
    model.learn_one(player=name, points=arc(0.2, (0, 0), (5, 5)))
    model.save(tmp_path / "m")
    assert pp.load(tmp_path / "m").players[-1] == name


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"start": (0, float("nan"))}, "finite"),
        ({"goal": (1, 2, 3)}, r"\(x, y\)"),
        ({"goal": "here"}, r"\(x, y\)"),
        ({"objects": [("rock", 1)]}, r"not \(kind, x, y\)"),
        ({"objects": [("rock", 1, float("inf"))]}, "no finite place"),
        ({"context": [1]}, "not a mapping"),
        ({"sample": True, "seed": -1}, "seed"),
    ],
)
def test_a_bad_argument_is_named(fitted, keywords, cause):
    with pytest.raises(pp.InputError, match=cause):
        fitted.predict_one(**{"start": (0, 0), "goal": (1, 1)} | keywords)


def test_a_missing_context_column_is_named():
    model = pp.TrajectoryModel().fit(arcs(wind=0.1))
    with pytest.raises(pp.InputError, match="no column wind"):
        model.predict(QUERIES)
    with pytest.raises(pp.InputError, match="context lacks wind"):
        bow_of(model, "left")
    with pytest.raises(pp.InputError, match="wind is 'strong'"):
        bow_of(model, "left", context={"wind": "strong"})


def test_a_column_that_gives_the_answer_away_is_warned_of():
    strokes = STROKES.with_columns(pl.col("t") * (1 + pl.col("stroke").cast(int) % 17))
    leaky = strokes.with_columns(took=(pl.last("t") - pl.first("t")).over("stroke"))
    with pytest.warns(pp.PlayprintWarning, match="took follows the stroke's own duration"):
        pp.TrajectoryModel().fit(leaky)


def test_styles_put_habits_into_words(fitted):
    styles = fitted.styles().rows_by_key("player", named=True, unique=True)
    assert "bows further left than most" in styles["left"]["description"]
    assert "bows further right than most" in styles["right"]["description"]
    assert "more direct than most" in styles["straight"]["description"]
    assert styles["left"]["bow"] == pytest.approx(0.2 * 2 / np.pi, abs=0.02)


def test_insights_find_the_zone_in_which_players_differ(new):
    """Players bow only when a rock lies along the way on the left."""
    rng, strokes, rocks = np.random.default_rng(0), [], []
    for stroke in range(1200):
        player, near = ("a", "b")[stroke % 2], rng.random() < 0.5
        rows = arc(near * (0.3 if player == "a" else -0.3), (0, 0), (rng.uniform(90, 110), 0), rng)
        strokes += [(player, stroke, *row) for row in rows]
        rocks.append((stroke, "rock", 50 if near else rng.choice([-50, 150]), rng.uniform(5, 15)))
    model = new().fit(
        pl.DataFrame(strokes, schema=["player", "stroke", "t", "x", "y"], orient="row"),
        objects=pl.DataFrame(rocks, schema=["stroke", "kind", "x", "y"], orient="row"),
    )
    best = model.insights().sort("r", nulls_last=True, descending=True).row(0, named=True)
    assert (best["feature"], best["r"] > 0.6, best["p"] < 0.05) == ("rock, zone 2", True, True)


@pytest.mark.parametrize("sample", [False, True])
def test_a_first_stroke_that_nearly_returns_to_its_start_spoils_nothing(model, sample):
    loop = [(0, 300, 300), (0.1, 400, 350), (0.2, 450, 450), (0.3, 350, 400), (0.4, 301, 300)]
    model.learn_one(player="new", points=loop)
    assert max(abs(bow_of(model, "new", sample=sample)) for _ in range(30)) < 0.35


def test_a_table_at_another_pace_is_warned_of(fitted):
    with pytest.warns(pp.PlayprintWarning, match="0.0263 s in training. Check --time-unit"):
        fitted.identify(STROKES.with_columns(pl.col("t") / 2))


def test_a_query_without_a_player_gets_the_populations_answer(fitted):
    nameless = QUERIES.with_columns(player=pl.Series([None, "left", "left", "left"]))
    paths, generic = (
        fitted.predict(q, objects=OBJECTS) for q in (nameless, QUERIES.drop("player"))
    )
    assert paths["y"].head(50).equals(generic["y"].head(50))


def test_predict_answers_in_the_unit_that_is_asked_for(fitted):
    seconds, ticks = (fitted.predict(QUERIES, objects=OBJECTS, time_unit=u) for u in (None, 64))
    assert ticks["t"].equals(seconds["t"] * 64)


def test_single_calls_read_names_and_frames_as_tables_do(model):
    points = pl.DataFrame(arc(0.2, (0, 0), (90, 0)), schema=["t", "x", "y"], orient="row")
    model.learn_one(player="Jose\u0301", points=points.select("x", "y", "t"))
    model.learn_one(player="other", points=points.rows())
    assert bow_of(model, "Jos\xe9") == bow_of(model, "other") != bow_of(model, None)


def test_a_category_is_text_even_in_a_file_where_it_looks_like_a_number(tmp_path):
    strokes = arcs({"007": 0.2, "ak": -0.2}).with_columns(
        weapon="player", player=pl.lit("p"), goal_x=pl.last("x").over("stroke")
    )
    model = pp.TrajectoryModel().fit(strokes)
    assert model.summary()["features"] == ["weapon"]
    (tmp_path / "q.csv").write_text(
        "stroke,start_x,start_y,goal_x,goal_y,weapon\n1,0,0,400,0,007\n"
    )
    assert model.predict(tmp_path / "q.csv")["y"].max() > 50


def test_context_goes_by_the_training_tables_names_or_by_ours():
    strokes = arcs(each=10, wind=0.1).rename({"wind": "Gust m/s"})
    model = pp.TrajectoryModel().fit(strokes, columns={"wind": "Gust m/s"})
    theirs, ours = (
        model.predict_one(start=(0, 0), goal=(90, 0), context={name: 2})
        for name in ("Gust m/s", "wind")
    )
    assert np.array_equal(theirs, ours)
