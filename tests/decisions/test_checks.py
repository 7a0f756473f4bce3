import warnings

import numpy as np
import polars as pl
import pytest
from card_table import drafts, hands

from playprint.decisions.training.checks import warn_of_leakage
from playprint.decisions.training.encoder import fit_encoder
from playprint.tables import read_decisions

ACTION, CHOSEN = pl.col("action"), pl.col("chosen")
NOISE = pl.int_range(pl.len()).shuffle(seed=0) / pl.len()


def warned(source):
    table = read_decisions(source)
    encoder = fit_encoder(table)
    decisions = encoder.decisions(table, {}, to_learn=True)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warn_of_leakage(encoder, decisions, "log")
    return [str(each.message).partition(";")[0] for each in caught]


@pytest.mark.parametrize(
    ("leak", "what"),
    [
        (ACTION.str.to_uppercase(), "the action"),
        (ACTION.rank("dense") + NOISE / 2, "the action"),
        (pl.when(NOISE > 0.01).then(ACTION).otherwise(pl.lit("call")), "the action"),
        ((ACTION == "raise") * (1 + NOISE), 'whether the action is "raise"'),
        (pl.when(ACTION != "fold").then(NOISE), 'whether the action is "fold"'),
    ],
    ids=["copy", "recoding", "copy with slips", "amount raised", "empty after a fold"],
)
def test_a_column_that_tells_the_action_is_named(leak, what):
    assert warned(hands().with_columns(after=leak)) == [f"log: after gives away {what}"]


@pytest.mark.parametrize(
    "leak", [CHOSEN, pl.when(CHOSEN).then(NOISE), pl.col("t") * 3 - CHOSEN.cast(pl.Int64)]
)
def test_a_feature_that_marks_the_chosen_option_is_named(leak):
    found = warned(drafts().with_columns(after=leak))
    assert found == ["log: after gives away which option is chosen"]


def test_a_state_that_names_the_chosen_option_is_named():
    picked = ACTION.filter(CHOSEN).first().over("player", "t")
    assert warned(drafts().with_columns(after=picked)) == ["log: after gives away the action"]


def test_honest_features_are_not_warned_of():
    assert warned(hands().with_columns(noise=NOISE, tick=pl.col("t"))) == warned(drafts()) == []


def test_a_feature_that_decides_the_legal_set_is_not_warned_of():
    stunned = pl.col("pot") > 300
    forced = hands().with_columns(
        pl.when(stunned).then(pl.lit("wait")).otherwise(name).alias(name)
        for name in ("action", "legal")
    )
    assert warned(forced.with_columns(stunned=stunned)) == []
    nobody_quits = forced.with_columns(pl.col("legal") + "|quit", stunned=stunned)
    assert warned(nobody_quits) == []


def test_the_last_of_long_held_keys_is_not_warned_of():
    keys = np.random.default_rng(0).choice(["left", "right", "jump"], 60).repeat(200)
    held = pl.DataFrame({"player": "ann", "action": keys})
    assert warned(held.with_columns(last=ACTION.shift())) == []
    assert warned(held.with_columns(key=ACTION)) == ["log: key gives away the action"]


def test_a_tiny_table_proves_nothing():
    assert warned(hands().head(50).with_columns(after=ACTION)) == []
    assert warned(drafts().head(40).with_columns(after=CHOSEN)) == []


@pytest.mark.parametrize("game", ["overcooked", "rps", "fourinarow"])
def test_real_games_raise_no_alarm(real_data, game):
    assert warned(real_data / "decisions" / f"{game}_train.parquet") == []
