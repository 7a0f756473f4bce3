"""A style in words."""

import numpy as np

from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.styles import Styles

_NOTABLE = 0.35  # deviations that a style must lie from the rest, for that to be said of it
_PHRASES = 3  # in a name, unless it takes more to tell two styles apart


def style_names(styles: Styles, encoder: Encoder) -> tuple[str, ...]:
    """What sets each style apart most, such as "early barracks, less worker"."""
    centres = styles.centres[-1]
    contrasts = (centres - np.tensordot(styles.shares, centres, 1)) / styles.scales
    # What a side has tells more than what it lacks, and its units more than its figures.
    sides = np.stack([contrasts[:, 0] > 0, contrasts[:, 1] < 0], axis=1)
    salience = np.abs(contrasts) * np.where(sides, 1.0, 0.6) * np.where(encoder.units, 1.5, 1.0)
    # A flag, such as the seat, is more often a circumstance than a choice.
    flags = {each.name for each in encoder.features if each.kind == "flag"}
    salience *= [0.3 if name in flags else 1.0 for name in encoder.names]
    names: list[str] = []
    for contrast, own in zip(contrasts, salience, strict=True):
        kind = own.argmax(axis=0)
        phrases: list[str] = []
        for feature in np.argsort(-own.max(axis=0), kind="stable"):
            by = contrast[kind[feature], feature]
            enough = len(phrases) >= _PHRASES or (phrases and abs(by) < _NOTABLE)
            if not by or (enough and ", ".join(phrases) not in names):
                break
            phrase = _phrase(encoder.names[feature], bool(kind[feature]), by > 0)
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
