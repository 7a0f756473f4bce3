"""Untidy tables and calls. The encoder is the same for every method, so most use the quick one."""

import io
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from card_table import drafts, hands

import playprint as pp
from playprint.decisions.training.encoder import fit_encoder
from playprint.errors import InputError, PlayprintWarning
from playprint.tables import describe, read_decisions

# In the order in which a table is answered.
HANDS, DRAFTS = (each.sort("player", maintain_order=True) for each in (hands(60), drafts(40)))
STATE = {"hand": "weak", "pot": 100}
CARD = ("damage", "cost")


def fitted(table, method="clusters", **roles):
    return pp.DecisionModel(method=method).fit(table, **roles)


def calls(table):
    """Each decision of a pandas frame, as the arguments of a single call and the action."""
    if "chosen" not in table:
        for row in table.to_dict("records"):
            keys = {"player": row["player"], "episode": row.get("episode")}
            yield {**keys, "state": row, "options": row.get("legal")}, row["action"]
        return
    for (player, episode, _), rows in table.groupby(["player", "episode", "t"], sort=False):
        options = rows.set_index("action")[list(CARD)].to_dict("index")
        call = {"player": player, "episode": episode, "state": {"mana": rows["mana"].iloc[0]}}
        yield {**call, "options": options}, rows["action"][rows["chosen"]].item()


def gaps(column, every=7):
    return pl.when(pl.int_range(pl.len()) % every > 0).then(column)


def as_pandas(table):
    return pd.read_csv(io.StringIO(table.write_csv()))


NUMBERED = pl.col("action", "legal").str.replace_many(["fold", "call", "raise"], ["0", "1", "2"])
UNTIDY = {
    "plain": HANDS,
    "no t": HANDS.drop("t"),
    "no episode": HANDS.drop("episode"),
    "no features": HANDS.select("player", "action"),
    "one player": HANDS.head(60),
    "one action": HANDS.drop("legal").with_columns(action=pl.lit("call")),
    "one row": HANDS.head(1),
    "gaps": HANDS.with_columns(gaps(pl.col("hand", "pot", "legal"))),
    "an empty column": HANDS.with_columns(pot=None),
    "numbered actions": HANDS.with_columns(NUMBERED),
    "spaces": HANDS.with_columns(pl.col("legal").str.replace_all("|", " | ", literal=True)),
    "booleans": HANDS.drop("legal").with_columns(
        action=pl.col("action") == "fold", pot=gaps(pl.col("pot") > 200)
    ),
    "options": DRAFTS,
    "options with gaps": DRAFTS.with_columns(gaps(pl.col("cost"))),
}


@pytest.mark.parametrize(
    ("name", "method"),
    [(name, "clusters") for name in UNTIDY]
    + [(name, "auto") for name in ("gaps", "one row", "one action", "options with gaps")],
)
def test_a_table_and_single_calls_agree(name, method, tmp_path):
    UNTIDY[name].write_csv(tmp_path / "log.csv")
    by_table = fitted(tmp_path / "log.csv", method)
    by_table.save(tmp_path / "model.playprint")
    by_call, frame = pp.load(tmp_path / "model.playprint"), as_pandas(UNTIDY[name])
    by_table.update(frame)
    for call, action in calls(frame):
        by_call.learn_one(**call, action=action)
    # With no action given, no decision joins the history of the next.
    asked = frame.drop(columns="chosen" if "chosen" in frame else "action")
    answers = by_table.predict(asked)
    singles = [pair for call, _ in calls(frame) for pair in by_call.predict_one(**call).items()]
    assert answers["action"].to_list() == [name for name, _ in singles]
    np.testing.assert_allclose(answers["probability"], [odds for _, odds in singles], atol=1e-4)


def test_a_number_names_one_action_however_it_is_written(tmp_path):
    (tmp_path / "log.csv").write_text(
        "player,action,legal\na,1.0,1|2\na,1.0,1.0|2.0\na,2.0,\na,01,\n"
    )
    model = fitted(tmp_path / "log.csv")
    assert sorted(model.actions) == ["01", "1", "2"]
    for options in ([1, 2], [1.0, "2.0"], np.array([1, 2], np.float32), "1 | 2|"):
        assert model.predict_one(options=options) == model.predict_one(options=["1", "2"])


def test_a_pandas_column_of_lists_gives_the_legal_sets():
    frame = as_pandas(HANDS)
    listed = frame.assign(legal=frame["legal"].str.split("|"))
    assert fitted(listed).predict(listed).equals(fitted(frame).predict(frame))


@pytest.mark.parametrize("missing", [math.nan, pd.NA, np.float32("nan"), ""])
def test_every_mark_of_a_missing_value_is_none(missing):
    model = fitted(UNTIDY["gaps"])
    found = model.predict_one(state=dict.fromkeys(STATE, missing), options=missing)
    assert found == model.predict_one(state=dict.fromkeys(STATE))
    with pytest.raises(InputError, match="not the name of one"):
        model.learn_one(player="new", state=STATE, action=missing)


def test_an_unseen_category_is_taken_as_missing():
    model, state = fitted(UNTIDY["gaps"]), {"hand": "royal", "pot": 100}
    found = model.predict_one(state=state)
    assert found == model.predict_one(state=state | {"hand": None})
    assert model.predict(pl.DataFrame([state]))["probability"].to_list() == list(found.values())


@pytest.mark.parametrize(("written", "given"), [(["1.0", "2.0"], 2), (["false", "true"], True)])
def test_a_category_is_found_under_another_spelling(written, given):
    table = pl.DataFrame({"player": "a", "seat": written * 9, "action": ["call", "fold"] * 9})
    assert fitted(table, categories="seat").predict_one(state={"seat": given})["fold"] > 0.9


@pytest.mark.parametrize("method", ["auto", "clusters"])
def test_an_action_never_seen_is_learned_alike_from_a_table_and_from_calls(method):
    by_table, by_call = (fitted(HANDS.drop("legal"), method) for _ in range(2))
    later = HANDS.head(9).drop("legal")
    later = later.with_columns(action=pl.Series(["call", "flip", "raise"] * 3))
    by_table.update(later)
    for call, action in calls(as_pandas(later)):
        by_call.learn_one(**call, action=action)
    odds = by_call.predict_one(player="bluffer", state=STATE)
    assert odds["flip"] > 0
    assert by_table.predict_one(player="bluffer", state=STATE) == pytest.approx(odds, abs=1e-5)


def test_an_action_that_is_not_legal_is_skipped_and_named():
    table = HANDS.with_columns(legal=gaps(pl.col("legal"), 240).fill_null("fold call raise"))
    with pytest.warns(PlayprintWarning) as caught:
        assert fitted(table).summary()["decisions"] == 239
    assert 'in "fold call raise"); part legal actions by |' in str(caught[0].message)


def test_an_option_listed_again_counts_once():
    doubled = pl.concat([DRAFTS.with_columns(chosen=False), DRAFTS, DRAFTS])
    doubled = doubled.sort("player", "t", maintain_order=True)
    with pytest.warns(PlayprintWarning, match=f"left out {2 * len(DRAFTS)} rows listing an option"):
        model = fitted(doubled)
    assert model.predict(DRAFTS).equals(fitted(DRAFTS).predict(DRAFTS))


def test_options_of_one_name_with_other_features_are_kept_apart():
    model, first = fitted(DRAFTS), DRAFTS.head(2).with_columns(action=pl.lit("card"))
    with pytest.warns(PlayprintWarning, match="one name but different features"):
        assert len(model.predict(first.with_columns(cost=pl.Series([1, 2])))) == 2
    with pytest.raises(InputError, match="have the same name"):
        model.predict_one(state={"mana": 3}, options=dict.fromkeys([1, "1"], dict.fromkeys(CARD)))


def test_a_decision_with_none_chosen_is_skipped_and_one_with_several_refused():
    with pytest.warns(PlayprintWarning, match="skipped 3 decisions"):
        model = fitted(DRAFTS.with_columns(pl.col("chosen") & (pl.col("t") != 5)))
    assert model.summary()["decisions"] == 117
    with pytest.raises(InputError, match="several options are chosen in 3 decisions"):
        fitted(DRAFTS.with_columns(pl.col("chosen") | (pl.col("t") == 5)))


@pytest.mark.parametrize("table", [HANDS, DRAFTS], ids=["choices", "options"])
def test_rows_out_of_order_give_the_same_model(table):
    with pytest.warns(PlayprintWarning, match="sorted"):
        model = fitted(table.sample(fraction=1, shuffle=True, seed=0))
    assert model.predict(table).equals(fitted(table).predict(table))


@pytest.mark.parametrize("name", UNTIDY)
def test_info_tells_a_table_of_decisions(name):
    summary = describe(UNTIDY[name])
    assert summary.kind == "decisions"
    assert summary.counts["decisions"] == (120 if "options" in name else len(UNTIDY[name]))
    assert len(summary.problems) == (name in ("one action", "an empty column"))


@pytest.mark.parametrize(
    ("columns", "kind"),
    [
        ({"x": np.arange(100) / 3, "y": 0.5}, "tracks"),
        ({"x": np.arange(100), "y": 0}, "tracks"),
        ({"x": np.arange(100) % 2, "y": 0}, "decisions"),
        ({"x": np.arange(100) / 3, "y": 0.5, "legal": "jump|run"}, "decisions"),
        ({"x": 0, "y": 0, "stroke": "s"}, "strokes"),
        ({"episode": "e", "label": "calm"}, "series"),
        ({"episode": "e", "action": np.arange(100) / 3}, "series"),
        ({"game": "g", "outcome": 1}, "matches"),
        ({"pos_x": np.arange(100) / 3, "pos_y": 0.5}, None),
    ],
)
def test_info_does_not_take_every_action_column_for_decisions(columns, kind):
    table = pl.DataFrame({"player": "a", "t": np.arange(100) / 10, "action": "jump"} | columns)
    assert describe(table).kind == kind


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        (HANDS.drop("player"), "a fit needs the column player"),
        (DRAFTS.drop("t"), "a fit needs the column t"),
        (DRAFTS.drop("episode").rename({"action": "card"}), "a fit needs the column action"),
        (HANDS.with_columns(gaps(pl.col("action"), 120)), "whose action is empty: 2 rows"),
        (HANDS.with_columns(legal=pl.lit("fold,call")), "not among the legal ones in 240 rows"),
        (DRAFTS.with_columns(chosen=False), "no option is chosen in 120 decisions"),
        (DRAFTS.with_columns(chosen=True), "several options are chosen in 120 decisions"),
        (DRAFTS.with_columns(action=pl.lit("card")), "listed twice in 120 decisions"),
        (DRAFTS.with_columns(t=pl.int_range(pl.len())), "every decision has a single option"),
    ],
)
def test_info_says_what_looks_wrong_in_decisions(table, problem):
    assert problem in "\n".join(describe(table).problems)


def test_a_table_offers_each_player_their_own_new_actions():
    table = read_decisions(pl.DataFrame({"player": ["ann", "bob"], "action": "call"}))
    found = fit_encoder(table).decisions(table, {}, to_learn=False, further={"bob": ("flip",)})
    assert [found.names[at] for at in found.batch.actions] == ["call", "call", "flip"]
    assert found.batch.counts.tolist() == [1, 2]


def test_options_may_be_sorted_by_name_and_have_places():
    table = drafts(60).with_columns(x=pl.col("damage") * 1.5, y=pl.col("cost") * 1.5)
    with pytest.warns(PlayprintWarning, match="went back in time"):
        read = read_decisions(table.sort("action", "t"))
    assert set(read.frame["episode"]) == set(table["episode"])
    assert len(read.notes) == 1


def test_a_player_is_named_in_a_call_as_in_a_table():
    model = fitted(hands(30).head(30).with_columns(player=7.0))
    model.learn_one(player=7.0, state={"hand": "weak", "pot": 10}, action="fold")
    assert model.players == ["7"]
