"""What the server, the reports and the command need of a model, beyond its public methods."""

from collections.abc import Callable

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


def styles_of(model: DecisionModel) -> Styles:
    """What `styles` and `types` say, found once, with the figures behind the words."""
    with model._lock:
        return find_styles(model._fitted)
