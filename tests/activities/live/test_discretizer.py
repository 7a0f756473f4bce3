import numpy as np
import polars as pl
import pytest

import playprint as pp
from playprint.activities.training.encoder import fit_encoder


def encoded(derive=False, levels=3, **columns):
    table = pp.read_series(pl.DataFrame(columns).with_columns(episode=pl.lit("e")))
    encoder = fit_encoder(table, levels=levels, derive=derive)
    return encoder, encoder.episodes(table)[0]


def fluents(prefix="", **columns):
    encoder, episode = encoded(**columns)
    spans = (
        (encoder.observable[f], start, end)
        for f, start, end in zip(*episode.observable, strict=True)
    )
    return sorted((span for span in spans if span[0].startswith(prefix)), key=lambda span: span[1:])


def signal(name, **columns):
    encoder, episode = encoded(derive=True, **columns)
    names = encoder.discretizer.channels.names + encoder.discretizer.motion.signals
    return episode.observed.signals[:, names.index(name)] / encoder.tick


def test_a_flag_is_a_fluent_and_a_category_one_for_each_value():
    assert fluents(t=range(4), up=[False, True, True, False]) == [("up", 1, 3)]
    weapons = ["axe", "axe", None, "bow"]
    assert fluents(t=range(4), weapon=weapons) == [("weapon=axe", 0, 2), ("weapon=bow", 3, 4)]


def test_a_number_has_levels_and_a_shape():
    assert set(fluents(t=range(7), hp=[0, 0, 5, 10, 10, 10, 0])) == {
        *(("hp low", 0, 2), ("hp medium", 2, 3), ("hp high", 3, 6), ("hp low", 6, 7)),
        *(("hp steady", 0, 2), ("hp rising", 2, 4), ("hp steady", 4, 6), ("hp falling", 6, 7)),
    }


def test_levels_of_a_normal_channel_are_equally_likely():
    spans = fluents(t=range(5000), v=np.random.default_rng(0).normal(3, 9, 5000), levels=5)
    for level in ("very low", "low", "medium", "high", "very high"):
        share = sum(end - start for name, start, end in spans if name == f"v {level}") / 5000
        assert share == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("yaw", [[175, 177, 179, -179, -177], [355, 357, 359, 1, 3]])
def test_an_angle_turns_the_short_way_round(yaw):
    assert fluents("yaw r", t=range(5), yaw=yaw) == [("yaw rising", 1, 5)]
    spin = signal("spin(self)", t=range(5), x=range(5), y=[0] * 5, yaw=yaw)
    np.testing.assert_allclose(np.degrees(spin[1:]), 2, rtol=1e-5)


@pytest.mark.parametrize(
    "t", [np.arange(65) / 64, np.arange(129) / 128, np.array([0, 1, 2, 2, 3, 7, 8]) / 8]
)
def test_speed_is_the_same_at_any_rate_with_dropped_or_repeated_ticks(t):
    np.testing.assert_allclose(signal("speed(self)", t=t, x=3 * t, y=4 * t)[1:], 5, rtol=1e-4)


def test_relative_motion_is_derived_for_each_pair_of_bodies():
    t = np.arange(5.0)
    bodies = {"t": t, "x1": t, "y1": 0 * t, "yaw1": 0 * t, "x2": 20 - 2 * t, "y2": 0 * t}
    np.testing.assert_allclose(signal("distance(1, 2)", **bodies), 20 - 3 * t)
    found = [
        signal(name, **bodies)[-1] for name in ("approach(1, 2)", "approach(2, 1)", "facing(1, 2)")
    ]
    assert found == pytest.approx([1, 2, 1])


def test_velocities_are_not_taken_for_bodies():
    columns = {
        name: [0.0, 1.0, 3.0] for name in ("t", "pos_x", "pos_y", "vx", "vy", "ball_x", "ball_y")
    }
    assert encoded(derive=True, **columns)[0].discretizer.motion.names == ("self", "ball")
