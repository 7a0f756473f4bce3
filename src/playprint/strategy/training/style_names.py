"""A style in words, such as "has more workers than average, gets barracks early".

A style's centre holds two things of each feature: its value when sides are classified, and when
it first rose above its value at the start. Both are compared with the mean of all sides.
A name tells of units. Other features come in only where units do not tell styles apart.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, IntEnum, auto
from functools import partial
from typing import NamedTuple

import numpy as np

from playprint.kernels import Bools, Floats
from playprint.messages import in_prose
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.styles import Styles

_NOTABLE = 0.35  # deviations that a style must lie from the rest, for that to be said of it
_PHRASES = 3  # in a name: few enough for one line
_LACK = 0.6  # What a side lacks, or gets late, tells less than what it has.
_FAR = 1.0  # deviations from the mean; so many more are not "a few more"
_FLAG = 0.3  # A flag, such as the seat, is more often a circumstance than a choice.
_FIGURE_RISE = 0.25  # When a figure such as hit points first grew is an effect of other choices.
_NEARLY_ALL = 0.9  # What so many of a style's sides have is said of the style outright.
_ON = math.log(2)  # A centre holds log(1 + value), so this is a flag that all its sides have.
_COUNT = re.compile(r"(?:n|num) (.+)|(.+) count")
_MAKING = re.compile(r"making (.+)")
_PLURAL = re.compile(r"[^su]s$")
_NO_PLURAL = re.compile(r"(\d|[^su]s|[^e]ed|men|infantry|cavalry|artillery)$")


class _Kind(Enum):
    COUNT = auto()  # of things, such as n_worker
    MAKING = auto()  # a count of things in production, such as making_worker
    FIGURE = auto()  # any other number
    FLAG = auto()
    CATEGORY = auto()  # one value of a text


class _Degree(IntEnum):
    SLIGHT = 0
    PLAIN = 1
    FAR = 2
    UTMOST = 3  # of all styles


class _Feature(NamedTuple):
    """`noun` is the name as it stands in a phrase, and `value` that of a category."""

    kind: _Kind
    noun: str
    value: str
    unit: bool
    owned_at_start: bool


class _Phrase(NamedTuple):
    """Nouns between the same words are listed together, if those words can be `shared`."""

    before: str
    noun: str
    after: str
    shared: bool = True

    @property
    def topic(self) -> str:
        """One phrase a topic is enough: "making tank" adds little to "more tanks"."""
        return _plural(self.noun.strip('"').rpartition(" ")[2])


class _Style(NamedTuple):
    """`contrast` is its `centre` less the mean of all sides, in deviations.

    `utmost` marks the values in which no style lies as far out on its side.
    """

    centre: Floats
    contrast: Floats
    utmost: Bools
    phrases: list[_Phrase]


_Parting = Callable[[Sequence[_Style], Sequence[_Feature]], None]
"""Changes the phrases of twins, which are styles that have the same ones, so that they differ."""


def style_names(styles: Styles, encoder: Encoder) -> tuple[str, ...]:
    """What sets each style apart most. No two names are the same."""
    features = list(_features(encoder, np.abs(styles.centres[0, :, 0]).max(axis=0) > 0))
    centres = styles.centres[-1]
    contrasts = (centres - np.tensordot(styles.shares, centres, 1)) / styles.scales
    values = contrasts[:, 0]
    utmost = (values[:, None] * np.sign(values) >= abs(values)).sum(axis=0) == 1
    found = [_Style(*each, []) for each in zip(centres, contrasts, utmost, strict=True)]
    for style in found:
        style.phrases.extend(_first_phrases(style, features))
    partings: list[_Parting] = [
        partial(_part_by_mark, units=True),
        partial(_part_by_degree, least=_NOTABLE),
        partial(_part_by_mark, units=False),
        partial(_part_by_degree, least=0.0),
    ]
    for part in partings:
        for twins in _twins(found):
            part(twins, features)
    numbered = {id(style) for twins in _twins(found) for style in twins[1:]}
    return tuple(
        (_joined(style.phrases) or "usual") + (f" ({number})" if id(style) in numbered else "")
        for number, style in enumerate(found, 1)
    )


def _first_phrases(style: _Style, features: Sequence[_Feature]) -> list[_Phrase]:
    salience = _salience(style.contrast, features)
    salience[:, [each.kind == _Kind.FLAG for each in features]] *= _FLAG
    notable = salience * (abs(style.contrast) >= _NOTABLE)
    return (
        _marks(style, notable * [each.unit for each in features], features, [])
        or _marks(style, notable, features, [])
        or _marks(style, salience, features, [])[:1]
    )[:_PHRASES]


def _twins(styles: Sequence[_Style]) -> list[list[_Style]]:
    groups: dict[frozenset[_Phrase], list[_Style]] = {}
    for style in styles:
        groups.setdefault(frozenset(style.phrases), []).append(style)
    return [group for group in groups.values() if len(group) > 1]


def _part_by_mark(twins: Sequence[_Style], features: Sequence[_Feature], *, units: bool) -> None:
    """Each gets a phrase for what sets it apart from the others, in the place of its weakest."""
    for style in twins:
        lead = style.contrast - np.mean([t.contrast for t in twins if t is not style], axis=0)
        # Only where it lies beyond them, as every phrase compares it with the average.
        telling = (lead * style.contrast > 0) & (abs(lead) >= _NOTABLE)
        allowed = [each.unit or not units for each in features]
        salience = _salience(lead, features) * telling * allowed
        if further := _marks(style, salience, features, style.phrases):
            style.phrases[_PHRASES - 1 :] = further[:1]


def _part_by_degree(twins: Sequence[_Style], features: Sequence[_Feature], *, least: float) -> None:
    """Grade the amount that is said of them in which they differ most, if by more than `least`."""
    values = np.array([style.contrast[0] for style in twins])
    spreads = np.ptp(values, axis=0)
    for at in np.argsort(-spreads, kind="stable")[: (spreads > least).sum()]:
        amount = partial(_of_amount, features[at], higher=values[0, at] > 0)
        if (plain := amount(_Degree.PLAIN)) not in twins[0].phrases:
            continue
        sizes, ranks = np.unique(abs(values[:, at]), return_inverse=True)
        lowest = _Degree.SLIGHT if sizes[0] < _FAR else _Degree.PLAIN
        for style, rank in zip(twins, ranks, strict=True):
            highest = _Degree.UTMOST if style.utmost[at] else _Degree.FAR
            style.phrases[style.phrases.index(plain)] = amount(_Degree(min(lowest + rank, highest)))
        return


def _marks(
    style: _Style, salience: Floats, features: Sequence[_Feature], said: Sequence[_Phrase]
) -> list[_Phrase]:
    """The most salient first, on topics of which nothing is `said` yet."""
    phrases, best = list(said), salience.max(axis=0)
    for at in np.argsort(-best, kind="stable")[: np.count_nonzero(best)]:
        timed, feature = int(salience[:, at].argmax()), features[at]
        by = style.contrast[timed, at]
        phrase = (
            _of_first_rise(feature, early=by < 0)
            if timed
            else _of_value(feature, style.centre[0, at], higher=by > 0)
        )
        if phrase.topic not in (each.topic for each in phrases):
            phrases.append(phrase)
    return phrases[len(said) :]


def _features(encoder: Encoder, owned_at_start: Bools) -> Iterator[_Feature]:
    """One for each number of a state."""
    numbers = (
        (column, value) for column in encoder.features for value in column.categories or [""]
    )
    for (column, value), unit, owned in zip(numbers, encoder.units, owned_at_start, strict=True):
        noun = column.name.replace("_", " ")
        if column.categories:
            kind = _Kind.CATEGORY
        elif counted := _COUNT.fullmatch(noun):
            kind, noun = _Kind.COUNT, _plural(counted[1] or counted[2])
        elif column.kind == "flag":
            kind, noun = _Kind.FLAG, f'"{noun}"'
        elif made := _MAKING.fullmatch(noun):
            kind, noun = _Kind.MAKING, _plural(made[1])
        else:
            kind = _Kind.FIGURE
        yield _Feature(kind, noun, value, unit or kind == _Kind.COUNT, owned)


def _salience(lead: Floats, features: Sequence[_Feature]) -> Floats:
    """Of each feature's value, and of its first rise."""
    has = np.stack([lead[0] > 0, lead[1] < 0])
    salience: Floats = np.abs(lead) * np.where(has, 1.0, _LACK)
    salience[1, [each.kind == _Kind.FIGURE for each in features]] *= _FIGURE_RISE
    return salience


def _of_value(feature: _Feature, mean: float, *, higher: bool) -> _Phrase:
    noun, more = feature.noun, "more" if higher else "less"
    outright = mean / _ON >= _NEARLY_ALL if higher else mean / _ON <= 1 - _NEARLY_ALL
    match feature.kind:
        case _Kind.COUNT if mean == 0:
            return _Phrase("has no", noun, "yet")
        case _Kind.COUNT | _Kind.MAKING | _Kind.FIGURE:
            return _of_amount(feature, _Degree.PLAIN, higher=higher)
        case _Kind.FLAG:
            always = "on" if higher else "off"
            return _Phrase("has", noun, always if outright else f"on {more} often")
        case _Kind.CATEGORY:
            verb = ("is" if higher else "is not") if outright else f"is {more} often"
            return _Phrase("", noun, f"{verb} {feature.value}", shared=False)


def _of_amount(feature: _Feature, degree: _Degree, *, higher: bool) -> _Phrase:
    verb = "is making" if feature.kind == _Kind.MAKING else "has"
    countable = feature.kind != _Kind.FIGURE or _PLURAL.search(feature.noun)
    more = "more" if higher else "fewer" if countable else "less"
    if degree == _Degree.UTMOST:
        most = "most" if higher else "fewest" if countable else "least"
        return _Phrase(f"{verb} the {most}", feature.noun, "")
    slightly = "a few " if countable and higher else "slightly "
    return _Phrase(f"{verb} {(slightly, '', 'far ')[degree]}{more}", feature.noun, "than average")


def _of_first_rise(feature: _Feature, *, early: bool) -> _Phrase:
    """What never rose counts as rising last, so a late rise may be none."""
    noun = feature.noun
    match feature.kind:
        case _Kind.COUNT | _Kind.MAKING | _Kind.FIGURE:
            verbs = {_Kind.MAKING: "make", _Kind.FIGURE: "gain"}
            verb = verbs.get(feature.kind, "add" if feature.owned_at_start else "get")
            if early:
                return _Phrase(f"{verb}s", noun, "early")
            return _Phrase(f"is slow to {verb}", noun, "")
        case _Kind.FLAG:
            if early:
                return _Phrase("turns", noun, "on early")
            return _Phrase("is slow to turn", noun, "on")
        case _Kind.CATEGORY:
            change = "becomes {} early" if early else "is slow to become {}"
            return _Phrase("", noun, change.format(feature.value), shared=False)


def _joined(phrases: Sequence[_Phrase]) -> str:
    frames: dict[_Phrase, list[str]] = {}
    for each in phrases:
        frames.setdefault(each._replace(noun="") if each.shared else each, []).append(each.noun)
    return ", ".join(
        f"{frame.before} {in_prose(nouns)} {frame.after}".strip() for frame, nouns in frames.items()
    )


def _plural(noun: str) -> str:
    """By the regular rules. A plural, a mass noun or an adjective such as "ranged" stays."""
    if _NO_PLURAL.search(noun) or not noun.isascii() or len(noun) < 2:
        return noun
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    if re.search(r"(?<!hu)(?<!sha)man$", noun):
        return f"{noun[:-3]}men"
    return noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")
