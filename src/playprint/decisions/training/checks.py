"""Finding the columns that give the answer away.

Decisions are sorted by a column, with ties in random order. If that lines up the decisions in which
an action was taken, so that neighbours hardly ever differ, the column tells the action. This treats
categories, numbers and missing values alike, and a column cannot pass by having many values.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.encoding.encoder import Encoder
from playprint.decisions.live.choice import Batch
from playprint.errors import warn
from playprint.kernels import Bools, Ints
from playprint.messages import shown

SAMPLED_DECISIONS = 20_000  # More would only take longer.
SAMPLED_OPTIONS = 200_000  # the same, where each has a row
TESTED_ACTIONS = 24  # the commonest, each against the rest
LEAST_CHANGES = 60  # between neighbours without the column; a smaller table proves nothing
LEFT_SHARE = 0.05  # of those changes that a leak may leave, since logs have slips


def warn_of_leakage(encoder: Encoder, decisions: Decisions, source: str) -> None:
    """Warn of each feature that all but tells what was chosen. Forced decisions do not count."""
    counts = decisions.batch.counts
    free = np.flatnonzero(counts > 1)
    if not encoder.features or not len(free):
        return
    most = 1 + int(SAMPLED_OPTIONS / counts[free].mean()) if encoder.options else len(free)
    sample = decisions.take(
        np.random.default_rng(0).permutation(free)[: min(most, SAMPLED_DECISIONS)]
    )
    names = [column.name for column in encoder.features]
    own = [at for at, name in enumerate(names) if name in encoder.per_option]
    shared = [at for at in range(len(names)) if at not in own]
    for at, what in (*_telling_actions(sample, shared), *_marking_options(sample, own)):
        warn(
            f"{source}: {names[at]} gives away {what}; if it is only known after the decision, "
            f"leave it out with --ignore {names[at]}"
        )


def _telling_actions(sample: Decisions, features: list[int]) -> Iterator[tuple[int, str]]:
    batch = sample.batch
    taken, previous = batch.actions[batch.starts + sample.chosen], batch.trails[:, 0]
    # What the legal set or the player's name tells is no leak, even if a column says the same.
    players = sample.keys["player"].rank("dense").to_numpy()
    innocent = [np.arange(len(sample)), _order(batch.starts), _order(players)]
    questions = [("the action", taken, previous, np.ones(len(sample), dtype=np.bool_))]
    for action, legal in _offered(batch, taken):
        what = f"whether the action is {shown(sample.names[action])}"
        questions.append((what, taken == action, previous == action, legal))
    allowed = []
    for _, answers, before, asked in questions:
        fewest = len(np.unique(answers[asked])) - 1
        usual = min(_changes(answers[order[asked[order]]]) for order in innocent) - fewest
        # A held key is well told by the last one, so a leak must do far better than that.
        switches = np.count_nonzero((answers != before) & asked)
        slips = min(LEFT_SHARE * usual, (switches - fewest) / 2)
        allowed.append(fewest + slips if usual >= LEAST_CHANGES else -1)
    for feature in features:
        order = _order(batch.values[batch.rows, feature])
        for (what, answers, _, asked), most in zip(questions, allowed, strict=True):
            if _changes(answers[order[asked[order]]]) <= most:
                yield feature, what
                break


def _offered(batch: Batch, taken: Ints) -> Iterator[tuple[int, Bools]]:
    """The commonest actions, each with the decisions in which it was legal."""
    _, firsts, legal_set = np.unique(batch.starts, return_index=True, return_inverse=True)
    sets = batch.take(firsts)
    options = sets.offered
    actions, counts = np.unique(taken, return_counts=True)
    for action in actions[_order(-counts)[:TESTED_ACTIONS]].tolist():
        yield action, np.logical_or.reduceat(options == action, sets.bounds[:-1])[legal_set]


def _marking_options(sample: Decisions, features: list[int]) -> Iterator[tuple[int, str]]:
    if not features:
        return
    batch = sample.batch
    rows, firsts = batch.places(batch.rows), batch.bounds[:-1]
    chosen = np.zeros(len(rows), dtype=np.bool_)
    chosen[sample.taken] = True
    shuffled = np.random.default_rng(0).permutation(len(rows))
    answers, names = chosen[shuffled], batch.offered[shuffled]
    if (usual := min(_changes(answers), _changes(answers[_order(names)]))) < LEAST_CHANGES:
        return
    for feature in features:
        values = batch.values[rows, feature]
        marks = _changes(answers[_order(values[shuffled])]) <= LEFT_SHARE * usual
        # An outcome may be on another scale in each decision, and still be greatest or least.
        own = values[sample.taken].repeat(batch.counts)
        for beaten in (values < own, values > own):
            misses = np.count_nonzero(~np.logical_and.reduceat(beaten | chosen, firsts))
            marks |= bool(misses <= LEFT_SHARE * usual / 2)
        if marks:
            yield feature, "which option is chosen"


def _order(values: NDArray[Any]) -> Ints:
    return np.argsort(values, kind="stable")


def _changes(answers: NDArray[Any]) -> int:
    return int(np.count_nonzero(answers[1:] != answers[:-1]))
