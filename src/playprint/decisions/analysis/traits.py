"""What can be said of a way of deciding: a measure of the option taken, in some situation.

A way of deciding is given as its probability of each option of the stored scenes. A trait is
said only if it is large, and if so many decisions would hardly show it by chance.
"""

from dataclasses import dataclass

import numpy as np

from playprint.decisions.analysis.vocabulary import Measure, measures_of, situations_of
from playprint.decisions.encoding.encoder import Encoder
from playprint.decisions.live.choice import Batch
from playprint.kernels import Bools, Floats

MOST_TRAITS = 3  # in one description
LEAST_EFFECT = 0.2  # in standard deviations of one decision; for a share, 50% against 40%
LEAST_Z = 3.5  # Hundreds of traits are tried on each player.
REMEMBERED = 1000  # decisions; a profile fades, so further ones are no further support
LEAST_VARIANCE = 0.01  # of a measure in one decision, so that 2% against 0.1% is not large
SIMPLER = 1.15  # A situation is named only if it explains so much more than "always" does.
_TILTS = 4  # Newton steps, which are bounded so that none overshoots


@dataclass(frozen=True)
class Trait:
    """`own` and `usual` are the means of the measure in the situation. `place` indexes both."""

    measure: Measure
    situation: str
    own: float
    usual: float
    place: tuple[int, int]

    @property
    def words(self) -> str:
        # "Than others" could be read as other actions, or other options.
        if not self.measure.share:
            way = "higher" if self.own > self.usual else "lower"
            claim = f"prefers options with {way} {self.measure.name} than other players do"
            figures = f"{_figure(self.own)} against {_figure(self.usual)}"
        else:
            claim = f"{self.measure.name} {_how_often(self.own, self.usual)} other players"
            figures = f"{self.own:.0%} against {self.usual:.0%}"
        return " ".join(filter(None, [claim, self.situation, f"({figures})"]))


class Comparison:
    """Compares ways of deciding with the population's, whose probabilities are `usual`."""

    def __init__(self, encoder: Encoder, batch: Batch, usual: Floats) -> None:
        self.usual, self._starts, self._counts = usual, batch.starts, batch.counts
        self._measures, self._values = measures_of(encoder, batch)
        self._situations, self._within = situations_of(encoder, batch)
        self._expected = self._by_scene(usual)
        spread = np.add.reduceat(self._values**2 * usual, self._starts, axis=1) - self._expected**2
        self._scenes = self._within.sum(axis=0)
        self._variance = np.maximum(spread @ self._within, LEAST_VARIANCE * self._scenes)

    @property
    def varying(self) -> Bools:
        """By measure, whether the options of any scene differ in it, so that players can."""
        return np.asarray(self._varies(self._values).any(axis=1))

    def departures(self, odds: Floats) -> Floats:
        """By measure and situation, the z-score that one decision adds on average."""
        surplus = self._by_scene(odds - self.usual) @ self._within
        return np.asarray(surplus / np.sqrt(self._variance * len(self._counts)))

    def traits(self, odds: Floats, decisions: float) -> list[Trait]:
        """The strongest first. Each says something that those before it do not imply."""
        found: list[Trait] = []
        whole = self.departures(odds)
        least = np.maximum(
            LEAST_Z / np.sqrt(min(decisions, REMEMBERED)),
            LEAST_EFFECT * np.sqrt(self._scenes / len(self._counts)),
        )
        candidates, explained = abs(whole) >= least, self.usual
        while candidates.any() and len(found) < MOST_TRAITS:
            left = np.sign(whole) * (whole - self.departures(explained))
            scores = np.where(candidates & (left >= least), left, 0)
            if not scores.any():
                break
            scores[:, 0] *= SIMPLER
            # Of two actions, each mirrors the other. Rounding must not choose which is spoken of.
            measure, situation = divmod(int(scores.round(9).argmax()), scores.shape[1])
            found.append(self.trait(odds, (measure, situation)))
            candidates[measure, situation] = False
            explained = self._tilted(explained, odds, measure, situation)
        return found

    def trait(self, odds: Floats, place: tuple[int, int]) -> Trait:
        """The figures of any measure in any situation, over the scenes that offer a choice."""
        measure, values = self._measures[place[0]], self._values[place[0]]
        varies = self._varies(values)
        weights = (self._within[:, place[1]] * varies).repeat(self._counts) * values
        scenes = max(self._within[varies, place[1]].sum(), 1)
        own, usual = (
            float(measure.centre + measure.scale * (weights @ each) / scenes)
            for each in (odds, self.usual)
        )
        return Trait(measure, self._situations[place[1]], own, usual, place)

    def _varies(self, values: Floats) -> Bools:
        highest, lowest = (
            way.reduceat(values, self._starts, -1) for way in (np.maximum, np.minimum)
        )
        return np.asarray(highest > lowest)

    def _by_scene(self, odds: Floats) -> Floats:
        return np.add.reduceat(self._values * odds, self._starts, axis=1)

    def _tilted(self, odds: Floats, goal: Floats, measure: int, situation: int) -> Floats:
        """`odds`, changed as little as can be so that they have one trait of the `goal`."""
        values = self._values[measure] * self._within[:, situation].repeat(self._counts)
        for _ in range(_TILTS):
            means = np.add.reduceat(values * odds, self._starts)
            variance = max(values**2 @ odds - means @ means, LEAST_VARIANCE)
            step = np.clip(values @ (goal - odds) / variance, -1, 1)
            odds = odds * np.exp(np.clip(step * values, -20, 20))
            odds /= np.add.reduceat(odds, self._starts).repeat(self._counts)
        return odds


def _how_often(own: float, usual: float) -> str:
    ratio = own / max(usual, 1e-9)
    if ratio >= 10 or ratio <= 0.22:
        return f"far {'more' if ratio > 1 else 'less'} often than"
    if ratio >= 1.8:
        return "twice as often as" if ratio < 2.5 else f"{ratio:.0f} times as often as"
    for most, part in ((0.29, "a quarter"), (0.41, "a third"), (0.56, "half")):
        if ratio <= most:
            return f"{part} as often as"
    return f"{'more' if ratio > 1 else 'less'} often than"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"
