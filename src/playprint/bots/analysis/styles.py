"""Which player's style a bot keeps to."""

from collections.abc import Collection
from difflib import get_close_matches

from playprint.arguments import checked_name
from playprint.errors import warn
from playprint.messages import listing


def style_of(player: str | None, known: Collection[str], map: str) -> str | None:
    """The player's name if they are `known` on the map. If not, None, with a warning."""
    if player is None:
        return None
    if (name := checked_name(player)) in known:
        return name
    names = [each for each in known if each]
    by_folded = {each.casefold(): each for each in names}
    near = get_close_matches(name.casefold(), by_folded, n=1)
    guess = f". Did you mean {by_folded[near[0]]!r}?" if near else ""
    warn(
        f"there is no player {player!r}{f' on {map}' if map else ''}, so the bot plays in "
        f"everyone's style; the players are {listing(names)}{guess}",
        stacklevel=4,
    )
    return None
