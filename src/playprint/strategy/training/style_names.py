"""A style in words, such as "has more workers than average, gets barracks early".

A style's centre holds two things of each feature: its value when sides are classified, and when
it first rose above its value at the start. Both are compared with the mean of all sides.
"""

import math
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from playprint.kernels import Bools, Floats
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.styles import Styles

_NOTABLE = 0.35  # deviations that a style must lie from the rest, for that to be said of it
_PHRASES = 3  # in a name: few enough for one line
_LACK = 0.6  # What a side lacks, or gets late, tells less than what it has.
_UNIT = 1.5  # A side's units tell more than its figures.
_FLAG = 0.3  # A flag, such as the seat, is more often a circumstance than a choice.
_FIGURE_RISE = 0.5  # When a figure such as hit points first grew is an effect of other choices.
_NEARLY_ALL = 0.9  # What so many of a style's sides have is said of the style outright.
_ON = math.log(2)  # A centre holds log(1 + value), so this is a flag that all its sides have.
_COUNT = re.compile(r"(?:n|num) (.+)|(.+) count")
_NO_PLURAL = re.compile(r"(\d|[^su]s|[^e]ed|men|infantry|cavalry|artillery)$")


class _Kind(Enum):
    COUNT = auto()  # of things, such as n_worker
    FIGURE = auto()  # any other number
    FLAG = auto()
    CATEGORY = auto()  # one value of a text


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
    """`contrast` is its `centre` less the mean of all sides, in deviations."""

    centre: Floats
    contrast: Floats


def style_names(styles: Styles, encoder: Encoder) -> tuple[str, ...]:
    """What sets each style apart most. No two names are the same."""
    features = list(_features(encoder, np.abs(styles.centres[0, :, 0]).max(axis=0) > 0))
    centres = styles.centres[-1]
    contrasts = (centres - np.tensordot(styles.shares, centres, 1)) / styles.scales
    named: dict[frozenset[_Phrase], _Style] = {}
    names: list[str] = []
    for style in map(_Style, centres, contrasts):
        phrases = _marks(style, style.contrast, features, [])
        if twin := named.get(frozenset(phrases)):
            # Only where it lies beyond its twin, as every phrase compares it with the average.
            lead = style.contrast - twin.contrast
            lead = np.where(lead * style.contrast > 0, lead, 0)
            phrases = _marks(style, lead, features, phrases[: _PHRASES - 1])
        name = _joined(phrases) or "usual"
        taken = frozenset(phrases) in named or name in names
        names.append(f"{name} ({len(names) + 1})" if taken else name)
        named.setdefault(frozenset(phrases), style)
    return tuple(names)


def _marks(
    style: _Style, lead: Floats, features: Sequence[_Feature], said: Sequence[_Phrase]
) -> list[_Phrase]:
    """What is `said` already, and then the features in which the style's `lead` tells most."""
    salience, phrases = _salience(lead, features), list(said)
    for at in np.argsort(-salience.max(axis=0), kind="stable"):
        timed, feature = int(salience[:, at].argmax()), features[at]
        by = lead[timed, at]
        if not by or len(phrases) == _PHRASES or (len(phrases) > len(said) and abs(by) < _NOTABLE):
            break
        phrase = (
            _of_first_rise(feature, early=by < 0)
            if timed
            else _of_value(feature, style.centre[0, at], higher=by > 0)
        )
        if phrase.topic not in (each.topic for each in phrases):
            phrases.append(phrase)
    return phrases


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
        else:
            kind = _Kind.FIGURE
        yield _Feature(kind, noun, value, unit, owned)


def _salience(lead: Floats, features: Sequence[_Feature]) -> Floats:
    """Of each feature's value, and of its first rise."""
    has = np.stack([lead[0] > 0, lead[1] < 0])
    salience: Floats = np.abs(lead) * np.where(has, 1.0, _LACK)
    salience[:, [each.unit for each in features]] *= _UNIT
    salience[:, [each.kind == _Kind.FLAG for each in features]] *= _FLAG
    salience[1, [each.kind == _Kind.FIGURE for each in features]] *= _FIGURE_RISE
    return salience


def _of_value(feature: _Feature, mean: float, *, higher: bool) -> _Phrase:
    noun, more = feature.noun, "more" if higher else "less"
    outright = mean / _ON >= _NEARLY_ALL if higher else mean / _ON <= 1 - _NEARLY_ALL
    match feature.kind:
        case _Kind.COUNT if mean == 0:
            return _Phrase("has no", noun, "yet")
        case _Kind.COUNT:
            return _Phrase("has more" if higher else "has fewer", noun, "than average")
        case _Kind.FIGURE:
            # The name does not tell whether "less" or "fewer" would be right.
            return _Phrase(f"is {'above' if higher else 'below'} average in", noun, "")
        case _Kind.FLAG:
            always = "on" if higher else "off"
            return _Phrase("has", noun, always if outright else f"on {more} often")
        case _Kind.CATEGORY:
            verb = ("is" if higher else "is not") if outright else f"is {more} often"
            return _Phrase("", noun, f"{verb} {feature.value}", shared=False)


def _of_first_rise(feature: _Feature, *, early: bool) -> _Phrase:
    """What never rose counts as rising last, so a late rise may be none."""
    noun = feature.noun
    match feature.kind:
        case _Kind.COUNT:
            verb = "add" if feature.owned_at_start else "get"
            if early:
                return _Phrase(f"{verb}s", noun, "early")
            return _Phrase(f"is slow to {verb}", noun, "")
        case _Kind.FIGURE:
            return _Phrase(f"has {'an' if early else 'no'} early rise in", noun, "")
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
        f"{frame.before} {_listed(nouns)} {frame.after}".strip() for frame, nouns in frames.items()
    )


def _listed(nouns: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(nouns[:-1]), nouns[-1]]))


def _plural(noun: str) -> str:
    """By the regular rules. A plural, a mass noun or an adjective such as "ranged" stays."""
    if _NO_PLURAL.search(noun) or not noun.isascii() or len(noun) < 2:
        return noun
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    if re.search(r"(?<!hu)(?<!sha)man$", noun):
        return f"{noun[:-3]}men"
    return noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")
