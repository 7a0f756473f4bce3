"""Class summaries, and what an episode shares with one, in words."""

from collections.abc import Iterator
from itertools import islice, product
from math import inf

import numpy as np

from playprint.activities.analysis.phrase import Interest, Phrase, listed, reconciled
from playprint.activities.analysis.phrasebook import Phrasebook
from playprint.activities.fitted import ClassSummary, FittedActivities
from playprint.activities.live.episodes import Episode
from playprint.activities.papers.allen import decode, qualitative_sequence
from playprint.kernels import Singles

MAX_REASONS = 4  # for one episode: few enough to read
DESCRIBED_FLUENTS = 3  # few enough for one line
EVEN = 0.6  # A fluent has no time of its own if its rarest third has this share of its commonest.
THROUGHOUT = 0.8  # share of the time; the rest is starting and stopping
OFTEN = 0.4  # share of the time: twice that of a level in the data as a whole
_THIRDS = ("early on", "midway", "towards the end")
# In the order in which they are told.
_TIMES = (
    *("throughout", "often", "now and then"),
    *(each for third in _THIRDS for each in (third, f"at times {third}")),
)


def reasons(
    fitted: FittedActivities, episode: Episode, label: int
) -> list[tuple[str, float, float]]:
    """The best evidence that an episode is of this class: in words, and from when to when."""
    found = islice(evidence(fitted, episode, label), MAX_REASONS)
    nothing = [("nothing typical of this activity stands out", episode.first, episode.last)]
    return [(phrase.clause, start, end) for phrase, start, end in found] or nothing


def description(summary: ClassSummary, phrases: Phrasebook) -> str:
    """The most salient of the fluents that tell a reader something, in the order of their times."""
    marks = salient_phrases(summary, phrases)
    worthwhile = [each for each in marks if each.interest != Interest.EMPTY] or list(marks)[:1]
    said: dict[tuple[str, str], Phrase] = {}
    for phrase in worthwhile:
        topic = _when(marks[phrase]), phrase.measure or phrase.clause
        if topic in said:
            said[topic] = reconciled(said[topic], phrase)
        elif len(said) < DESCRIBED_FLUENTS:
            said[topic] = phrase
    by_time: dict[str, list[Phrase]] = {}
    for (time, _), phrase in said.items():
        by_time.setdefault(time, []).append(phrase)
    parts = (f"{time}, {listed(by_time[time])}" for time in _TIMES if time in by_time)
    text = "; ".join(parts) or "nothing stands out"
    return text[0].upper() + text[1:]


def salient_phrases(summary: ClassSummary, phrases: Phrasebook) -> dict[Phrase, Singles]:
    """Each with its occupancy, the telling ones first. Levels that share a phrase are added up."""
    marks: dict[Phrase, Singles] = {}
    by_label: dict[str, Phrase] = {}
    for fluent, occupancy in zip(summary.salient, summary.occupancy, strict=True):
        phrase = phrases[fluent]
        phrase = by_label.setdefault(phrase.label, phrase)
        marks[phrase] = marks.get(phrase, 0) + occupancy
    return dict(sorted(marks.items(), key=lambda mark: mark[0].interest))


def evidence(
    fitted: FittedActivities, episode: Episode, label: int
) -> Iterator[tuple[Phrase, float, float]]:
    """The parts of this class's summary that an episode shows, in words and with their times."""
    summary, activity = fitted.summaries[label], fitted.labels[label]
    phrases = Phrasebook(fitted.encoder.observable, fitted.encoder.discretizer)
    longest = episode.observable.longest(summary.salient, summary.intervals_per_fluent)
    found = np.isin(summary.relations, qualitative_sequence(longest, inf))
    for code, (own, others) in zip(summary.relations[found], summary.shares[found], strict=True):
        first, _, second = decode(code)
        for pair in product(*(np.flatnonzero(longest.fluent == each) for each in (first, second))):
            both = longest.take(np.isin(np.arange(len(longest.fluent)), pair))
            if code in qualitative_sequence(both, inf):
                phrase = phrases.relation(code)
                shares = f"in {own:.0%} of examples of {activity}, {others:.0%} of others"
                phrase = phrase._replace(clause=f"{phrase.clause} ({shares})")
                yield phrase, float(both.start.min()), float(both.end.max())
                break
    for fluent in summary.salient if not found.any() else ():
        if len((own_spans := longest.take(longest.fluent == fluent)).end):
            yield phrases[fluent], float(own_spans.start.min()), float(own_spans.end.max())


def _when(occupancy: Singles) -> str:
    thirds = occupancy.reshape(3, -1).mean(axis=1)
    if thirds.min() > EVEN * thirds.max():
        share = thirds.mean()
        return "throughout" if share > THROUGHOUT else "often" if share > OFTEN else "now and then"
    third = _THIRDS[int(thirds.argmax())]
    return third if occupancy.max() > OFTEN else f"at times {third}"
