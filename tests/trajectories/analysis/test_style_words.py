"""A style's words compare the player with the others."""

import pytest
from playthings import arcs

import playprint as pp
from playprint.trajectories.analysis.styles import _reaction


def test_the_words_hold_when_everybody_bows_to_the_same_side():
    strokes = arcs({"slight": 0.1, "usual": 0.2, "wide": 0.3}, each=12)
    styles = pp.TrajectoryModel(method="neighbours").fit(strokes).styles()
    said = dict(styles.select("player", "description").rows())
    assert styles["bow"].min() > 0
    assert "bows further left than most" in said["wide"]
    assert "more direct than most" in said["slight"]
    assert all(phrase.endswith("than most") for phrase in said["slight"].split("; "))


@pytest.mark.parametrize(
    ("own", "usual", "words"),
    [
        (0.05, 0.02, "avoids rock more than most"),
        (0.05, -0.01, "avoids rock more than most"),
        (-0.01, 0.05, "avoids rock less than most"),
        (-0.05, -0.02, "goes for rock more than most"),
        (0.0, -0.05, "goes for rock less than most"),
    ],
)
def test_a_sidestep_is_compared_with_the_populations(own, usual, words):
    assert _reaction("rock", own, usual) == words
