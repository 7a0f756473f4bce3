"""Fluents and relations in words, and that the words are true."""

import numpy as np
import polars as pl
import pytest

import playprint as pp
from playprint.activities.analysis.explanations import description, salient_phrases
from playprint.activities.analysis.phrasebook import Phrasebook
from playprint.activities.fitted import ClassSummary
from playprint.activities.live.intervals import Intervals
from playprint.activities.papers.allen import qualitative_sequence
from playprint.activities.training.encoder import fit_encoder

TICKS = np.arange(200)


class Scene:
    """One episode of a series, with the levels learned from it."""

    def __init__(self, levels=5, **columns):
        frame = pl.DataFrame(columns).with_row_index("t").with_columns(episode=pl.lit("e"))
        table = pp.read_series(frame)
        encoder = fit_encoder(table, levels=levels, derive=True)
        self.names, self.discretizer = encoder.observable, encoder.discretizer
        self.phrases = Phrasebook(self.names, self.discretizer)
        self.signals = encoder.episodes(table)[0].observed.signals

    def samples(self, signal):
        """Each value of a signal, with what is said of it."""
        at = (self.discretizer.channels.names + self.discretizer.motion.signals).index(signal)
        fluents = self.discretizer.active(self.signals)[:, at]
        words = {fluent: self.phrases[fluent].clause for fluent in set(fluents)}
        return [(value, words[f]) for value, f in zip(self.signals[:, at], fluents, strict=True)]

    def said(self, signal, share):
        """What is said of a signal at this share of the episode."""
        samples = self.samples(signal)
        return samples[int(share * len(samples))][1]

    def summary(self, **occupancies):
        salient = np.array([self.names.index(name) for name in occupancies])
        occupancy = np.array(list(occupancies.values()), dtype=np.float32)
        nothing = np.zeros((0, 3), np.float32), np.zeros(0, np.int64), np.zeros((0, 2))
        return ClassSummary(salient, occupancy, *nothing, 2)


def beside_food(x, y=0.0, **columns):
    return Scene(x=x, y=y, food_x=0.0, food_y=0.0, **columns)


def test_the_lowest_approach_is_a_flight_only_if_the_body_flees():
    fleeing, nearing = (beside_food(1e5 + sign * TICKS**2.0) for sign in (1, -1))
    assert fleeing.said("approach(self, food)", 0.95) == "self moves away from food very fast"
    assert fleeing.said("parting(self, food)", 0.95) == "self and food draw apart very fast"
    assert nearing.said("approach(self, food)", 0.05) == "self moves towards food slowly if at all"
    assert nearing.said("approach(self, food)", 0.95) == "self moves towards food very fast"
    assert nearing.said("distance(self, food)", 0.95) == "self is very close to food"


def test_a_body_that_mostly_rests_is_not_said_to_move_at_medium_speed():
    scene = beside_food(np.maximum(TICKS, 180.0))
    assert scene.said("speed(self)", 0.5) == "self stands still"
    assert scene.said("speed(self)", 0.95) == "self moves"


def test_rounding_errors_are_not_told_as_motion():
    scene = beside_food(9 * np.cos(TICKS / 9), 9 * np.sin(TICKS / 9))
    for signal in ("parting(self, food)", "acceleration(self)"):
        for _, words in scene.samples(signal):
            assert words.endswith(("keep their distance", "not change speed", "if anything"))


@pytest.mark.parametrize(("sign", "side"), [(1, "left"), (-1, "right")])
def test_sides_are_named_as_if_y_pointed_up(sign, side):
    angle = sign * (TICKS / 40) ** 2
    outward = beside_food(np.cos(angle), np.sin(angle), yaw=np.degrees(angle) % 360)
    assert outward.said("turn(self)", 0.95) == f"self veers {side} very sharply"
    assert outward.said("spin(self)", 0.95) == f"self rotates {side} very fast"
    assert outward.said("sideways speed(self)", 0.95) == f"self sidesteps {side} a great deal"
    assert outward.said("circling(self, food)", 0.95) == "self moves around food a great deal"


def test_facing_is_told_by_the_angle_and_not_by_its_rank():
    wobble = np.random.default_rng(0).normal(0, 3, len(TICKS))
    for yaw, words in ((180, "self faces food"), (0, "self has its back to food")):
        samples = beside_food(1.0 + TICKS, yaw=(yaw + wobble) % 360).samples("facing(self, food)")
        assert [said for _, said in samples].count(words) >= 0.79 * len(samples)


def wanderers(seed, levels):
    """Two bodies with a drift of their own, which rest for a share of the time."""
    rng, columns = np.random.default_rng(seed), {}
    for body in ("", "other_"):
        steps = rng.normal(rng.normal(0, 2, 3), 1, (len(TICKS), 3))
        x, y, yaw = (steps * (rng.random((len(TICKS), 1)) > rng.random())).cumsum(axis=0).T
        columns |= {f"{body}x": x, f"{body}y": y, f"{body}yaw": 10 * yaw % 360}
    return Scene(levels, **columns)


@pytest.mark.parametrize("levels", [3, 5])
@pytest.mark.parametrize("seed", range(10))
def test_a_phrase_that_names_a_direction_holds_only_in_that_direction(seed, levels):
    scene = wanderers(seed, levels)
    for signal, positive, negative in (
        ("x velocity(self)", "towards +x", "towards -x"),
        ("acceleration(self)", "speeds up", "slows down"),
        ("turn(other)", "veers left", "veers right"),
        ("spin(self)", "rotates left", "rotates right"),
        ("forward speed(self)", "moves forward", "moves backward"),
        ("sideways speed(other)", "sidesteps left", "sidesteps right"),
        ("parting(self, other)", "draw apart", "draw closer"),
        ("approach(other, self)", "other moves towards self", "other moves away from self"),
        ("facing(other, self)", "faces self", "back to self"),
        ("in step(self, other)", "other move the same way", "other move opposite ways"),
        ("aligned(self, other)", "face the same way", "face opposite ways"),
    ):
        for value, words in scene.samples(signal):
            if "if at all" not in words:
                assert value > 0 or positive not in words, (signal, value, words)
                assert value < 0 or negative not in words, (signal, value, words)


@pytest.mark.parametrize("levels", [3, 5])
def test_every_fluent_has_a_short_plain_label(levels):
    for label in wanderers(0, levels).phrases.labels():
        assert len(label) < 50
        assert label == " ".join(label.split())
        assert not set("(){}=") & set(label)


def test_the_users_channels_keep_their_names():
    scene = Scene(hp=TICKS * 1.0, ammo=np.minimum(TICKS, 30), up=TICKS > 9, goal=["chase"] * 200)
    said = {name: scene.phrases[at] for at, name in enumerate(scene.names)}
    assert said["hp low"].clause == "hp is low"
    assert said["hp rising"].clause == "hp is rising"
    assert said["goal=chase"].clause == "goal is chase"
    assert (said["up"].clause, said["up"].label) == ("up holds", "up")
    assert scene.said("ammo", 0.5) == "ammo is 30"


def test_the_fluents_of_intervals_are_never_taken_for_derived_ones():
    names = ["goal=chase", "hp<=3", "near(range=2)", "speed(self) low"]
    assert Phrasebook(names, None).labels() == ["goal is chase", *names[1:]]


@pytest.mark.parametrize(
    ("start", "end", "words"),
    [
        (0, 2, "a holds, and later b holds"),
        (0, 3, "a holds, and right after that b holds"),
        (0, 5, "a holds, and before that is over, b holds"),
        (3, 5, "a holds and b holds, starting together"),
        (4, 5, "a holds while b holds"),
        (0, 9, "a holds and b holds, ending together"),
        (3, 9, "a holds exactly while b holds"),
    ],
)
def test_allen_relations_are_told_plainly(start, end, words):
    (code,) = qualitative_sequence(Intervals.of([0, 1], [start, 3], [end, 9]))
    assert Phrasebook("ab", None).relation(code).clause == words


def test_a_description_is_in_order_of_time_and_leaves_out_what_never_happens():
    scene = Scene(x=TICKS**2.0, y=0.0, food_x=[None] * 9 + [-5.0] * 191, food_y=0.0)
    marks = {
        "turn(food) medium": [1, 1, 1],
        "speed(self) very high": [0, 0, 1],
        "distance(self, food) very high": [0, 0, 1],
        "distance(self, food) very low": [0.3, 0, 0],
    }
    assert description(scene.summary(**marks), scene.phrases) == (
        "At times early on, self is very close to food; "
        "towards the end, self moves very fast and is very far from food"
    )


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ({"very low": [0.5] * 3, "very high": [0.5] * 3}, "Often, self moves both ways along x"),
        ({"very high": [0.5] * 3, "high": [0.5] * 3}, "Often, self moves towards +x fast"),
        (
            {"very low": [1, 0, 0], "very high": [0, 0, 1]},
            "Early on, self moves towards -x fast; towards the end, self moves towards +x fast",
        ),
    ],
)
def test_one_thing_is_said_of_a_measure_at_one_time(levels, expected):
    scene = Scene(levels=5, x=100 * np.sin(TICKS / 8), y=0.0)
    marks = {f"x velocity(self) {level}": shares for level, shares in levels.items()}
    assert description(scene.summary(**marks), scene.phrases) == expected


def test_two_levels_of_a_number_are_not_said_of_one_time():
    scene = Scene(hp=TICKS * 1.0)
    summary = scene.summary(**{"hp very low": [0.5] * 3, "hp very high": [0.5] * 3})
    assert description(summary, scene.phrases) == "Often, hp is very low"


def test_levels_that_read_alike_are_one_row():
    scene = beside_food(1.0 + TICKS, yaw=180 + TICKS / 100)
    marks = {"facing(self, food) high": [0.5] * 3, "facing(self, food) medium": [0.4] * 3}
    ((phrase, occupancy),) = salient_phrases(scene.summary(**marks), scene.phrases).items()
    assert phrase.label == "self faces food"
    assert occupancy == pytest.approx([0.9] * 3)
