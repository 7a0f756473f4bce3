"""Column names: one spelling for each, and patterns that pick them."""

import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache


# Live calls ask for the same few names on every tick.
@lru_cache(maxsize=4096)
def standard_name(name: str) -> str:
    """Spell a column name in lower case, with underscores for spaces.

    >>> standard_name(" Start X ")
    'start_x'
    """
    return re.sub(r"\s+", "_", unicodedata.normalize("NFC", name).strip().lower())


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Say whether a pattern picks the name. Only `*` and `?` are special: brackets are not.

    >>> matches("N_Probe", ["n_*"]), matches("pos[0]", ["pos[0]"]), matches("pos0", ["pos[0]"])
    (True, True, False)
    """
    name = standard_name(name)
    return any(fnmatchcase(name, standard_name(each).replace("[", "[[]")) for each in patterns)


def matches_fluent(name: str, patterns: Iterable[str]) -> bool:
    """Like `matches`, but `goal` also picks `goal=chase`."""
    return matches(name, [*(patterns := list(patterns)), *(f"{each}=*" for each in patterns)])


def xy_pairs(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pair the names that differ only in an x and a y.

    >>> xy_pairs(["armor", "ball_x", "ball_y", "vx", "vy", "x1", "y1"])
    [('ball_x', 'ball_y'), ('vx', 'vy'), ('x1', 'y1')]
    """
    free, pairs = dict.fromkeys(names), []
    for name in list(free):
        for letter in re.finditer(r"^x|x$|(?<![a-z])x|x(?![a-z])", name):
            partner = f"{name[: letter.start()]}y{name[letter.end() :]}"
            if name in free and partner in free:
                del free[name], free[partner]
                pairs.append((name, partner))
    return pairs
