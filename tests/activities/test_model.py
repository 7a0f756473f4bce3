import numpy as np
import polars as pl
import pytest
from playthings import end_to_end, pursuits, routines
from polars.testing import assert_frame_equal

import playprint as pp
from playprint.progress import listening

TRAIN, TEST = routines(each=12), routines(each=3, seed=1)
SEEN = TEST.filter(~pl.col("hidden")).drop("hidden", "label")


@pytest.fixture(scope="module", params=["auto", "cave"])
def method(request):
    return request.param


@pytest.fixture(scope="module")
def model(method):
    return pp.ActivityModel(method=method).fit(TRAIN)


def by_tick(spans, column):
    rows = spans.select("episode", column, tick=pl.int_ranges("start", "end")).explode("tick")
    return set(rows.rows())


def test_activities_that_differ_only_in_order_are_told_apart(model):
    answers = model.predict(SEEN)
    assert answers.columns == ["episode", "label", "probability"]
    assert answers["label"].to_list() == answers["episode"].str.head(5).to_list()
    assert answers["probability"].min() > 0.5


def test_hidden_fluents_never_reach_the_classifier(model, method):
    lying = TEST.with_columns(
        pl.col("fluent").replace({"wants to greet": "wants to leave"}),
        end=pl.col("end") + 500 * pl.col("hidden"),
    )
    blind = pp.ActivityModel(method=method).fit(
        TRAIN.filter(~pl.col("hidden")), classifier_only=True
    )
    for answers in (model.predict(lying), model.predict(lying.drop("hidden")), blind.predict(SEEN)):
        assert_frame_equal(answers, model.predict(SEEN), check_exact=True)
    assert model.infer(lying).equals(model.infer(SEEN))


def test_nothing_is_learned_after_fit(method, tmp_path):
    steps = []
    with listening(lambda step, *_: steps.append(step)):
        model = pp.ActivityModel(method=method).fit(routines(each=2))
        assert steps
        steps.clear()
        model.watch(), model.signatures(), model.explain(SEEN), model.infer(SEEN)
        model.segment(SEEN), model.save(tmp_path / "m")
    assert set(steps) == {"Segmenting"}


@pytest.fixture(scope="module")
def classifier(method, tmp_path_factory):
    path = tmp_path_factory.mktemp("classifier") / "m"
    pp.ActivityModel(method=method).fit(TRAIN, classifier_only=True).save(path)
    return pp.load(path)


def test_a_saved_classifier_alone_predicts_as_the_whole_model_does(classifier, model, tmp_path):
    assert_frame_equal(classifier.predict(SEEN), model.predict(SEEN), check_exact=True)
    pp.write_report(classifier, tmp_path / "report.html")
    assert "activities learned" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("verb", ["explain", "infer", "segment", "watch", "signatures"])
def test_a_classifier_alone_says_how_to_get_the_other_verbs(classifier, verb):
    arguments = () if verb in ("watch", "signatures") else (SEEN,)
    with pytest.raises(pp.InputError, match=f"classifier_only=True.*to use {verb}, fit it again"):
        getattr(classifier, verb)(*arguments)


def test_hidden_goals_are_inferred_with_their_times(model):
    true, inferred = by_tick(TEST.filter("hidden"), "fluent"), by_tick(model.infer(SEEN), "fluent")
    assert len(true & inferred) > 0.9 * len(true | inferred)


def test_a_model_without_hidden_fluents_says_how_to_name_them():
    with pytest.raises(pp.InputError, match="--hidden"):
        pp.ActivityModel().fit(TRAIN.drop("hidden")).infer(SEEN)


def test_an_answer_is_explained_by_relations_that_the_episode_has(model):
    reasons = model.explain(SEEN.filter(episode="greet0"))
    ends = dict(SEEN.filter(episode="greet0").select("fluent", "end").rows())
    words = "a holds, and right after that b holds (in 100% of examples of greet"
    first = reasons.filter(pl.col("reason").str.starts_with(words))
    assert first.select("label", "start", "end").rows() == [("greet", 0, ends["b"])]


def test_signatures_list_each_activitys_relations(model, method):
    own = model.signatures().filter(label="leave")
    assert ("c", "meets", "b", 1.0) in own.select("first", "relation", "second", "share").rows()
    hidden = own.filter("hidden").select("first", "relation", "second").rows()
    assert (("idle", "meets", "wants to leave") in hidden) == (method == "cave")


@pytest.mark.parametrize("trained_on", ["episodes", "a long recording"])
def test_a_long_recording_is_segmented(model, method, trained_on):
    if trained_on != "episodes":
        model = pp.ActivityModel(method=method).fit(end_to_end(TRAIN))
        assert model.summary()["examples"] > 20
    recording = end_to_end(TEST.filter(~pl.col("hidden")), seed=3)
    segments = model.segment(recording.drop("label"))
    assert segments["start"].to_list() == [0, *segments["end"][:-1]]
    true = by_tick(recording, "label")
    assert len(true & by_tick(segments, "label")) > 0.85 * len(true)


def test_what_is_like_no_activity_is_none(model):
    gale = pl.DataFrame({"episode": "e", "fluent": "wind", "start": [0], "end": [90]})
    assert model.segment(gale)["label"].to_list() == ["none"]
    watch = model.watch()
    assert [watch.observe(t, ["wind"]).label for t in range(90)][-1] == "none"


def test_a_fluent_never_seen_is_counted_and_changes_nothing(model):
    strange = SEEN.head(1).with_columns(fluent=pl.lit("comet"), end=pl.lit(900, pl.Int64))
    with pytest.warns(pp.PlayprintWarning, match="1 fluent that the model never saw: comet"):
        assert model.predict(SEEN.vstack(strange)).equals(model.predict(SEEN))


def test_answers_are_on_the_inputs_clock(model, method):
    def in_ms(frame):
        return frame.with_columns(pl.col("start", "end") * 50 + 1_700_000_000_000)

    other = pp.ActivityModel(method=method).fit(in_ms(TRAIN), time_unit="ms")
    assert_frame_equal(other.predict(in_ms(SEEN)), model.predict(SEEN))
    theirs, ours = other.infer(in_ms(SEEN)), in_ms(model.infer(SEEN))
    assert theirs["fluent"].equals(ours["fluent"])
    assert (theirs["start"] - ours["start"]).abs().max() <= 25


def test_the_same_episode_name_under_two_players_is_kept_apart(model):
    both = pl.concat(
        SEEN.filter(episode=name).with_columns(episode=pl.lit("0"), player=pl.lit(name[0]))
        for name in ("greet0", "leave0")
    )
    assert model.predict(both).drop("probability").rows() == [
        ("g", "0", "greet"),
        ("l", "0", "leave"),
    ]


@pytest.mark.parametrize(
    "episodes",
    [
        routines(["greet"], each=1),
        routines(each=2).with_columns(end="start"),
        pl.DataFrame({"episode": [1, 2], "label": ["a", "b"], "fluent": "f", "start": 0, "end": 1}),
        pl.DataFrame({"episode": [1, 2, 2, 2], "label": list("abbb"), "t": [0, 0, 1, 2], "hp": 5}),
        pl.DataFrame({"episode": [1, 2], "label": ["a", "b"], "t": 0, "hp": [5, None]}),
    ],
    ids=["one example", "instants", "all the same", "a constant channel", "single samples"],
)
@pytest.mark.filterwarnings("ignore:.*(merged|one label)")
def test_scant_data_gives_a_smaller_model(method, episodes, tmp_path):
    pp.ActivityModel(method=method).fit(episodes).save(tmp_path / "m")
    model = pp.load(tmp_path / "m")
    assert model.predict(episodes)["probability"].is_between(0, 1).all()
    assert min(len(model.segment(episodes)), len(model.explain(episodes))) > 0
    assert pp.discover_activities(episodes, method=method, clusters=5)["cluster"].min() == 0
    pp.write_report(model, tmp_path / "report.html")


@pytest.mark.parametrize(
    ("episodes", "cause"),
    [
        (SEEN, "no column label"),
        (TRAIN.with_columns(hidden=True), "no observable"),
        (TRAIN.with_columns(label=pl.lit(None, pl.String)), "label"),
        (
            pursuits().with_columns(pl.col("t") - 1e8 * (pl.int_range(pl.len()) == 0)),
            "beyond the limit",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::playprint.PlayprintWarning")
def test_episodes_that_cannot_be_learned_say_why(episodes, cause):
    with pytest.raises(pp.InputError, match=cause):
        pp.ActivityModel().fit(episodes)


def test_a_channel_that_is_the_label_is_warned_of():
    with pytest.warns(pp.PlayprintWarning, match="script=near.*give the answer away"):
        pp.ActivityModel().fit(pursuits().with_columns(script="label"), classifier_only=True)


@pytest.fixture(scope="module")
def moving():
    return pp.ActivityModel().fit(pursuits(each=12), hidden="mood")


def test_relative_motion_is_recognised_anywhere_and_at_another_rate(moving):
    answers = moving.predict(pursuits(each=4, seed=1, rate=64).drop("mood", "label"))
    assert answers["label"].to_list() == answers["episode"].str.head(-1).to_list()


def test_a_hidden_channel_is_inferred(moving):
    moods = moving.infer(pursuits(each=1, seed=1).drop("mood")).filter(episode="near0")
    assert moods["fluent"].to_list() == ["mood=calm", "mood=to near"]
    assert moods["start"].to_list() == pytest.approx([0, 1], abs=0.15)


def test_a_watch_on_a_series_sees_what_a_table_would(moving):
    rows, watch = pursuits(each=1, seed=1, rate=23).filter(episode="near0"), moving.watch()
    now = [watch.observe(row["t"], row) for row in rows.rows(named=True)][-1]
    watcher, (episode,) = moving._fitted.watcher, moving._read(rows, {})[1]
    ((_, probabilities),) = watcher.ensemble.probabilities(episode)
    weights = probabilities[-1].astype(float) ** (1 / watcher.temperature)
    np.testing.assert_allclose(list(now.probabilities.values()), weights / weights.sum(), atol=1e-3)
    assert now.label == "near"
    assert watch.observe(1e9, rows.row(0, named=True)).probability <= 1


def test_a_missing_channel_or_the_wrong_kind_of_table_is_named(moving):
    with pytest.raises(pp.InputError, match="no column other_x"):
        moving.predict(pursuits().drop("other_x"))
    with pytest.raises(pp.InputError, match="lacks armed"):
        moving.watch().observe(0, {"x": 1})
    with pytest.raises(pp.InputError, match="holds intervals, but the model takes series"):
        moving.predict(SEEN)


def test_probabilities_are_calibrated_on_real_noisy_labels(real_data):
    path = real_data / "activities" / "auslan2.parquet"
    score = pp.evaluate_activities(path, methods="auto", folds=5).scores.row(0, named=True)
    assert 0.4 < score["accuracy"] < 0.7
    assert score["calibration_error"] < 0.15


def alternating(gap=0, background=False):
    """Activities a and b of 40 s, in a log whose events are all 10 s apart."""
    rows = []
    for at in range(20):
        start, label = (40 + gap) * at, "ab"[at % 2]
        rows += [
            (label, f"f{label}", start, start + 40),
            (None if background else label, "h", start + 10, start + 20),
        ]
    frame = pl.DataFrame(rows, ["label", "fluent", "start", "end"], orient="row")
    return frame.with_columns(episode=pl.lit("long"))


@pytest.mark.filterwarnings("ignore:.*give the answer away")
@pytest.mark.parametrize(("gap", "background"), [(0, False), (0, True), (60, False)])
def test_a_sparse_log_is_segmented_with_its_gaps_as_none(gap, background):
    log = alternating(gap, background)
    segments = pp.ActivityModel().fit(log).segment(log.drop("label"))
    expected = log.filter(pl.col("fluent") != "h").select("label", "start", "end").rows()
    assert segments.filter(pl.col("label") != "none").drop("episode").rows() == expected
    assert len(segments) == (39 if gap else 20)


def test_hidden_names_may_be_one_text_and_a_slip_of_typing_is_refused():
    goals = TRAIN.drop("hidden").with_columns(pl.col("fluent").str.replace("wants to ", "goal="))
    assert (
        pp.ActivityModel()
        .fit(goals, hidden="goal, idle", classifier_only=True)
        .summary()["hidden_fluents"]
        == 4
    )
    with pytest.warns(pp.PlayprintWarning), pytest.raises(pp.InputError, match=r"gaol.*goal=feint"):
        pp.ActivityModel().fit(goals, hidden="gaol")


def test_features_and_ignore_pick_fluents():
    episodes = TRAIN.with_columns(pl.col("fluent").replace("wind", "near(a,b)"))
    for roles, count in (({"ignore": "near(a,b)"}, 3), ({"features": "a,b"}, 2)):
        model = pp.ActivityModel().fit(episodes, classifier_only=True, **roles)
        assert (model.summary()["fluents"], len(model.predict(episodes))) == (count, 36)


def test_a_numbered_label_and_a_category_never_seen_are_warned_of():
    rows = pursuits().with_columns(code=pl.col("label").rank("dense") * 1.5)
    with pytest.warns(pp.PlayprintWarning, match="code never change"):
        model = pp.ActivityModel().fit(rows, classifier_only=True)
    with pytest.warns(pp.PlayprintWarning, match="no fluent for mood glum"):
        model.predict(rows.with_columns(mood=pl.lit("glum")))


def test_frame_numbers_come_back_whole():
    frames = pursuits(each=4, rate=30).with_columns(t=(pl.col("t") * 30).round().cast(int) + 5000)
    model = pp.ActivityModel().fit(frames, time_unit=30, hidden="mood")
    assert model.summary()["tick"] == 1
    for spans in (model.segment(frames), model.infer(frames), model.explain(frames)):
        assert spans["start"].dtype.is_integer()
        assert spans["start"].min() >= 5000


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (pl.col("t") / 30, "check --time-unit"),
        (pl.lit(None, pl.Float64).alias("other_x"), "other_x is empty"),
    ],
)
def test_a_table_that_would_mislead_the_model_draws_a_warning(change, message):
    model = pp.ActivityModel().fit(pursuits(each=3), hidden="mood", classifier_only=True)
    with pytest.warns(pp.PlayprintWarning, match=message):
        model.predict(pursuits(each=1).with_columns(change))


@pytest.mark.parametrize(
    ("change", "message"),
    [(pl.col("yaw").radians(), "like radians"), (pl.lit("near").alias("label"), "one label")],
)
def test_training_data_that_gives_a_poor_model_draws_a_warning(change, message):
    with pytest.warns(pp.PlayprintWarning, match=message):
        pp.ActivityModel().fit(
            pursuits(each=3).with_columns(change), hidden="mood", classifier_only=True
        )


def test_a_table_beyond_the_other_parts_limits_still_gives_a_classifier(monkeypatch):
    monkeypatch.setattr("playprint.activities.live.traces.MAX_STEPS", 1)
    episodes = routines(each=2)
    with pytest.warns(pp.PlayprintWarning, match="can only predict: .* beyond the limit"):
        model = pp.ActivityModel().fit(episodes)
    assert model.predict(episodes)["label"].n_unique() == 3
