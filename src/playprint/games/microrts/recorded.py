"""A small case base that comes with playprint, so that trying it needs no Java.

`python -m playprint.games.microrts` plays the games again, and rewrites the files.
"""

from pathlib import Path

import polars as pl

FILES = [Path(__file__).with_name(f"{name}.parquet") for name in ("collected", "played")]


def recorded_games() -> tuple[pl.DataFrame, pl.DataFrame]:
    """Read the microRTS games that come with playprint.

    Returns:
        The matches that `collect` made, and those that a model of them played in each mode.

    Example:
        >>> collected, played = recorded_games()
        >>> collected["game"].n_unique()
        900
    """
    collected, played = (pl.read_parquet(path.read_bytes()) for path in FILES)
    return collected, played
