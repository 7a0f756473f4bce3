"""The part of a fitted model that the core watches with, in Python as in a pack."""

from collections.abc import Sequence
from typing import Any

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.live.discretizer import Discretizer
from playprint.activities.live.episodes import NONE
from playprint.activities.live.watcher import Watcher
from playprint.core.contents import Contents, Names
from playprint.core.library import lib
from playprint.learning.network import Layer, Network
from playprint.messages import count_of


def core_contents(
    encoder: Encoder, watcher: Watcher, labels: Sequence[str], examples: int
) -> Contents:
    # Examples labelled "none" teach the last output, so that label's own output is left out.
    known = {label: at for at, label in enumerate(labels) if label != NONE}
    outputs, discretizer = [*known.values(), len(labels)], encoder.discretizer
    parameters = {
        "tick": float(encoder.tick),
        "temperature": float(watcher.temperature),
        "threshold": float(watcher.threshold),
        "max_ticks_per_call": watcher.max_ticks_per_call,
        "traces": watcher.ensemble.trace_filter,
        "networks": [_with_outputs(each, outputs) for each in watcher.ensemble.networks],
        "series": _series(discretizer) if discretizer else None,
    }
    features: Names = (
        {channel.name: channel.categories for channel in discretizer.channels.items}
        if discretizer
        else encoder.observable
    )
    names = {lib.PP_FEATURES: features, lib.PP_LABELS: [*known, NONE]}
    return Contents("activities", parameters, names, notice=_notice(encoder, examples))


def _with_outputs(network: Network, outputs: list[int]) -> Network:
    *hidden, last = network.layers
    return Network((*hidden, Layer(last.weights[:, outputs], last.bias[outputs])))


def _series(discretizer: Discretizer) -> dict[str, Any]:
    return {
        "types": discretizer.channels.types,
        "bodies": discretizer.motion.bodies,
        "pairs": discretizer.motion.pairs,
        "rules": discretizer.rules,
        "breaks": discretizer.breaks,
    }


def _notice(encoder: Encoder, examples: int) -> str:
    named = (
        "channels, and the values of channels that hold text, as they were logged. For each "
        "number, such as a position or a speed, it has a few quantiles over all recorded play."
        if encoder.discretizer
        else "fluents as they were logged."
    )
    return (
        "This pack holds no recorded episode and no player's profile. It has the weights of "
        f"networks that were fitted to {count_of(examples, 'example')}, and the "
        f"names of the activities and of the observable {named}"
    )
