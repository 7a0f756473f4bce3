"""What the server, the reports and the command need of a model, beyond its public methods."""

from collections.abc import Callable
from copy import deepcopy

from playprint.decisions.analysis.styles import Styles as Styles
from playprint.decisions.analysis.styles import find_styles
from playprint.decisions.encoding.encoder import Options, State
from playprint.decisions.model import DecisionModel


def prepare_learning(
    model: DecisionModel,
    player: str,
    episode: str | None,
    state: State | None,
    action: str,
    options: Options | None,
) -> Callable[[], None]:
    """`learn_one` in two steps, so that a decision can be stored once it has been checked."""
    return model._prepare_learning(player, episode, state, action, options)


def has_profile(model: DecisionModel, player: str) -> bool:
    """Whether a player is among `model.players`, without listing them all."""
    return player in model._fitted.profiles


def snapshot_profile(model: DecisionModel, player: str) -> Callable[[], None]:
    """Return a function that, called once, undoes all that is learned of a player from here on."""
    with model._lock:
        saved = deepcopy(model._fitted.profiles.get(player))

    def restore() -> None:
        with model._lock:
            if saved:
                model._fitted.profiles[player] = saved
            else:
                model.forget(player)

    return restore


def styles_of(model: DecisionModel) -> Styles:
    """What `styles` and `types` say, found once, with the figures behind the words."""
    with model._lock:
        return find_styles(model._fitted)
