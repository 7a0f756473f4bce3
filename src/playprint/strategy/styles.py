"""Opponent models: k-means on early behaviour, as in the paper. Each is a style, told in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from playprint.kernels import Floats, Ints, blocks
from playprint.learning.kmeans import k_means
from playprint.storage.layout import Shape, expect
from playprint.strategy.cases import UNKNOWN, Cases
from playprint.strategy.columns import Columns
from playprint.strategy.history import compressed, first_events
from playprint.strategy.timing import Timing

# The paper asks for a tenth as many models as games, of which eight or nine were not empty.
_SHARE_OF_GAMES, MOST_BY_DEFAULT = 0.1, 10
_STAGES, _MOST_SIDES = 8, 8000
# In spreads: how far a style must lie from the rest for that to be said of it.
_NOTABLE, _WORDS = 0.35, 3


@dataclass(frozen=True)
class Styles:
    """A side's signature is how it stands, and when each thing first happened.

    The styles are found at the last of the `times`. Their mean signatures at the earlier ones let a
    side be classified sooner. `spreads` are the signatures' at the last time.
    """

    names: tuple[str, ...]
    times: Annotated[Floats, Shape("times")]
    spreads: Annotated[Floats, Shape(2, "features")]
    centres: Annotated[Floats, Shape("times", "styles", 2, "features")]
    shares: Annotated[Floats, Shape("styles")]

    @classmethod
    def fit(
        cls,
        bases: Sequence[Cases],
        columns: Columns,
        timing: Timing,
        count: int | None,
        seed: int,
        *,
        of_opponents: bool = False,
    ) -> Self:
        """The styles of all sides, or only `of_opponents` of those whose strategies are known."""
        steps = np.unique(np.round(np.linspace(0, timing.classify_at / timing.step, _STAGES)))
        times = np.append(steps[:-1] * timing.step, timing.classify_at)
        sides = [
            (c.played[0], 1 - c.played[1]) if of_opponents else np.nonzero(c.player != UNKNOWN)
            for c in bases
        ]
        stride = -(-sum(len(game) for game, _ in sides) // _MOST_SIDES) | 1
        parts = [
            [_signatures(c, timing, c.rows_at(game[::stride], t), side[::stride], t) for t in times]
            for c, (game, side) in zip(bases, sides, strict=True)
        ]
        found = np.concatenate(parts, axis=1)
        # A rare feature would have a tiny spread, and a style of its own for one odd game.
        spreads = found[-1].std(axis=0, dtype=float) + np.c_[[0.1, 0.05 * (steps[-1] + 1)]]
        games = sum(map(len, bases))
        count = count or int(np.clip(round(_SHARE_OF_GAMES * games), 2, MOST_BY_DEFAULT))
        points = (found[-1] / spreads).reshape(found.shape[1], -1)
        _, style = k_means(points, count, seed, starts=4)
        members = [style == each for each in range(style.max() + 1)]
        centres = np.stack([found[:, own].mean(axis=1, dtype=float) for own in members], axis=1)
        shares = np.mean(members, axis=1)
        return cls(
            _in_words(centres[-1], shares, spreads, columns), times, spreads, centres, shares
        )

    def classify(self, cases: Cases, timing: Timing, rows: Ints, sides: Ints) -> Ints:
        """The nearest style of a side at a row, from that row and the ones before it."""
        game, t = cases.game[rows], cases.t[rows]
        stage = np.searchsorted(self.times, t, side="right") - 1
        # Many rows ask the same, as a side keeps its style from the last of the times on.
        asked, which = np.unique((game * 2 + sides) * len(self.times) + stage, return_inverse=True)
        pair, stage = np.divmod(asked, len(self.times))
        at = cases.rows_at(pair // 2, self.times[stage])
        found = np.empty(len(asked), dtype=np.int64)
        for part in blocks(len(asked), 2000):
            own = _signatures(cases, timing, at[part], pair[part] % 2, self.times[stage[part]])
            gaps = (((own[:, None] - self.centres[stage[part]]) / self.spreads) ** 2).sum(
                axis=(2, 3)
            )
            # Until the styles have parted, the commonest is the best guess.
            early = (stage[part] < len(self.times) - 1)[:, None]
            found[part] = (gaps - early * np.log(self.shares)).argmin(axis=1)
        return found[which]

    def final(self, cases: Cases, timing: Timing, game: Ints, side: Ints) -> Ints:
        """The style of each side by the time that it is classified, or by the end of its game."""
        rows, found = cases.rows_at(game, self.times[-1]), np.empty(len(game), dtype=np.int64)
        for part in blocks(len(game), 2000):
            own = _signatures(cases, timing, rows[part], side[part], self.times[-1])
            gaps = ((own[:, None] - self.centres[-1]) / self.spreads) ** 2
            found[part] = gaps.sum(axis=(2, 3)).argmin(axis=1)
        return found

    def sizes(self) -> dict[str, int]:
        return {"styles": len(self.names)}

    def check(self) -> None:
        expect(self.names and (self.spreads > 0).all() and (self.shares > 0).all(), "styles in use")
        expect(len(self.times) and self.times[0] == 0, "times from the start of a game")


def _signatures(cases: Cases, timing: Timing, rows: Ints, sides: Ints, t: Floats | float) -> Floats:
    """At time `t`, which is that of the rows or later: a game may have ended before it."""
    events = first_events(cases, timing, rows, sides)
    pending = events > timing.steps(cases.t[rows])[:, None]
    events = np.where(pending, np.reshape(timing.steps(t), (-1, 1)) + 1, events)
    return np.stack([compressed(cases.states[rows, sides]), events], axis=1, dtype=np.float32)


def _in_words(
    centres: Floats, shares: Floats, spreads: Floats, columns: Columns
) -> tuple[str, ...]:
    """What sets each style apart most, such as "early barracks, less worker"."""
    contrasts = (centres - np.tensordot(shares, centres, 1)) / spreads
    # What a side has tells more than what it lacks, and its units more than its figures.
    sides = np.stack([contrasts[:, 0] > 0, contrasts[:, 1] < 0], axis=1)
    salience = np.abs(contrasts) * np.where(sides, 1.0, 0.6) * np.where(columns.units, 1.5, 1.0)
    names: list[str] = []
    for contrast, own in zip(contrasts, salience, strict=True):
        kind = own.argmax(axis=0)
        phrases: list[str] = []
        for feature in np.argsort(-own.max(axis=0), kind="stable"):
            by = contrast[kind[feature], feature]
            enough = len(phrases) >= _WORDS or (phrases and abs(by) < _NOTABLE)
            if not by or (enough and ", ".join(phrases) not in names):
                break
            phrase = _phrase(columns.names[feature], bool(kind[feature]), by > 0)
            # "early making tank" adds little to "more tank".
            if enough or phrase.split()[-1] not in (each.split()[-1] for each in phrases):
                phrases.append(phrase)
        name = ", ".join(phrases) or "usual"
        names.append(name if name not in names else f"{name} ({len(names) + 1})")
    return tuple(names)


def _phrase(feature: str, timed: bool, higher: bool) -> str:
    if "=" in feature:
        return feature.replace("=", " " if higher != timed else " not ", 1)
    words = ("late", "early") if timed else ("more", "less")
    return f"{words[not higher]} {feature.removeprefix('n_').replace('_', ' ')}"
