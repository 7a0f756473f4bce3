"""The styles of play, what works against each, and how each player compares."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import polars as pl

from playprint.messages import count_of
from playprint.reports.grids import MOST_COLUMNS, matrix
from playprint.reports.parts import Gallery, Picture, Portrait, Section
from playprint.reports.players import Cast, gallery_section, trait
from playprint.strategy import interface
from playprint.strategy.model import StrategyModel

MAX_MAPS = 4  # keeps the page short
MIN_GAMES = 3  # a score of fewer is noise
_STYLES_OF_A_PLAYER = 3


def sections(model: StrategyModel, cast: Cast) -> Iterator[Section]:
    names = model.styles()["style"].to_list()
    yield _styles(model)
    yield from _style_scores(model, names)
    yield from _players(interface.played_sides(model), names, cast)


def _styles(model: StrategyModel) -> Section:
    styles = enumerate(model.styles().rows(), 1)
    rows = [[str(number), name, f"{share:.0%}"] for number, (name, share) in styles]
    text = (
        f"Sides are grouped by how they stand at time {model.summary()['classified_at']:,.7g}, and "
        "by when each thing first happened. The words say what sets a style apart from the rest."
    )
    return Section("Styles of play", text, rows=[["style", "what marks it", "share"], *rows])


def _style_scores(model: StrategyModel, names: list[str]) -> Iterator[Section]:
    shown, axes, rows = [], ("the opponent's style", "the strategy played against it"), []
    for own in islice(interface.style_scores(model, MOST_COLUMNS, MIN_GAMES), MAX_MAPS):
        styles = [f"style {at + 1}" for at in own.styles]
        figure = matrix(styles, own.strategies, own.scores, axes, zeros=True)
        shown.append(Picture(figure, f"Games won on {own.map}" if own.map else "Games won"))
        for at, scores in zip(own.styles, own.scores, strict=True):
            if np.isfinite(scores).any():
                best = f"{own.strategies[np.nanargmax(scores)]} ({np.nanmax(scores):.0%})"
                rows.append([own.map, f"{at + 1}: {names[at]}", best])
    text = (
        "How often each strategy won against each style, in the games that were learned. A game "
        "counts for the strategy that was played for longest in it, and a draw counts half. A cell "
        f"with fewer than {MIN_GAMES} games is blank, and one with few more may be luck."
    )
    rows = [["map", "against the style", "won most often"], *rows] if rows else []
    if shown:
        kept = [row[len(shown) == 1 :] for row in rows]
        yield Section("What works against whom", text, shown, rows=kept)


def _players(sides: pl.DataFrame, names: list[str], cast: Cast) -> list[Section]:
    games = dict(sides.group_by("player", maintain_order=True).len().rows())
    chosen = cast.choose(games)
    by_player = sides.filter(pl.col("player").is_in(chosen)).partition_by("player", as_dict=True)
    usual = np.bincount(sides["style"], minlength=len(names)) / max(len(sides), 1)
    usual_score = (
        sides.group_by("player").agg(pl.mean("outcome")).select(pl.median("outcome")).item()
    )
    portraits, share = [], "{:.0%}".format
    for name in chosen:
        own = by_player[name,]
        shares = np.bincount(own["style"], minlength=len(names)) / len(own)
        played = np.argsort(-shares, kind="stable")[: min(_STYLES_OF_A_PLAYER, (shares > 0).sum())]
        traits = [trait(f"plays style {at + 1}", shares[at], usual[at], share) for at in played]
        if (score := own.select(pl.mean("outcome")).item()) is not None:
            traits.insert(0, trait("games won", score, usual_score, share))
        words = f"most often style {played[0] + 1}: {names[played[0]]}"
        portraits.append(Portrait(name, count_of(len(own), "game"), words, traits))
    text = "How often each player won the games that were learned, and in which styles they played."
    return gallery_section(text, Gallery(portraits, len(games) - len(chosen)))
