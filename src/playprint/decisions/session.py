"""A ghost that plays on its own, as one player would."""

import math
from collections.abc import Mapping
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from playprint.decisions.encoding.calls import CallEncoder
from playprint.decisions.encoding.encoder import Options, State, checked_action
from playprint.decisions.fitted import Calls, FittedDecisions
from playprint.decisions.live.choice import History
from playprint.decisions.live.ghost import Sampler
from playprint.errors import InputError


class Playing(NamedTuple):
    """A fitted model with what its single calls go through. `no_history` is never changed."""

    fitted: FittedDecisions
    encoder: CallEncoder
    calls: Calls
    no_history: History

    @classmethod
    def of(cls, fitted: FittedDecisions, mapped: Mapping[str, str]) -> "Playing":
        empty = History.empty(len(fitted.encoder.features))
        return cls(fitted, CallEncoder(fitted.encoder, mapped), fitted.calls(), empty)


class Ghost:
    """Made by `DecisionModel.spawn`. It keeps its own history, and teaches the model nothing.

    It breaks out of loops at any temperature. Where the commonest action is to wait, it also
    keeps to its player's likelier moves, and waits somewhat less than they do.

    Use each from one thread at a time.
    """

    def __init__(
        self,
        playing: Playing,
        player: str | None,
        temperature: float,
        weights: Mapping[str, float] | None,
        seed: int,
    ) -> None:
        fitted, self._encoder, self._calls, no_history = playing
        self._profile = deepcopy(fitted.method_profile(player))
        self._new_actions = fitted.new_actions(player)
        self._history = no_history.copy()
        self._sampler = Sampler(_checked_size("temperature", temperature), seed)
        self._weights = _checked_weights(weights)

    def act(
        self,
        state: State | None = None,
        options: Options | None = None,
        *,
        weights: Mapping[str, float] | None = None,
    ) -> str:
        """Choose an action, and take it that it is played.

        Args:
            state: A value, or None, for each of the model's features.
            options: The legal actions, or a mapping from each option's name to its features.
            weights: For this decision only, as for `spawn`. The two multiply.

        Returns:
            The name of one of the options.

        Raises:
            InputError: A feature is missing or malformed, or every option is forbidden.

        Example:
            >>> import playprint as pp, polars as pl
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> pp.DecisionModel().fit(hands).spawn(player="ann").act(weights={"fold": 0})
            'call'
        """
        names, choice = self._encoder.choice(state, options, self._new_actions)
        factors = None
        if weights is not None or self._weights:
            further = _checked_weights(weights)
            factors = [self._weights.get(name, 1.0) * further.get(name, 1.0) for name in names]
            if not any(factors):
                raise InputError("every legal action has the weight 0, so none can be chosen")
        return names[self._calls.act(self._profile, self._history, choice, factors, self._sampler)]


def _checked_size(name: str, value: object) -> float:
    if not isinstance(value, int | float | np.number) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is {value!r}, not a number from 0 up")
    return float(value)


def _checked_weights(weights: object) -> dict[str, float]:
    if not isinstance(weights, Mapping | None):
        raise InputError(f'weights is {weights!r}, not a mapping such as {{"fold": 0.5}}')
    pairs = weights.items() if weights else ()
    return {checked_action(name): _checked_size(f"the weight of {name}", w) for name, w in pairs}
