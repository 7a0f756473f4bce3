"""The styles of play, what works against each, and how each player compares."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from playprint.messages import count_of
from playprint.reports.grids import MOST_COLUMNS, matrix
from playprint.reports.parts import Gallery, Picture, Portrait, Section
from playprint.reports.players import Selection, gallery_section, trait
from playprint.strategy import interface
from playprint.strategy.model import StrategyModel

PICTURED_MAPS = 4  # keeps the page short; the table has all
MIN_GAMES = 3  # a score of fewer is noise
_STYLES_OF_A_PLAYER = 3


def sections(model: StrategyModel, selection: Selection) -> Iterator[Section]:
    names = model.styles()["style"].to_list()
    yield _styles(model)
    yield from _style_scores(model, names)
    yield from _players(interface.played_sides(model), names, selection)


def _styles(model: StrategyModel) -> Section:
    styles = enumerate(model.styles().rows(), 1)
    rows = [[str(number), name, f"{share:.0%}"] for number, (name, share) in styles]
    text = (
        f"Sides are grouped by how they stand at time {model.summary()['classified_at']:,.7g}, and "
        "by when each thing first happened. The words say what sets a style apart from the rest."
    )
    return Section("Styles of play", text, rows=[["style", "what marks it", "share"], *rows])


def _style_scores(model: StrategyModel, names: list[str]) -> Iterator[Section]:
    shown, rows = list[Picture](), [["map", "against", "won most often"]]
    maps = list(interface.style_scores(model, MIN_GAMES))
    for own in maps:
        styles = ["any opponent" if at is None else f"style {at + 1}" for at in own.styles]
        winners = np.nanargmax(own.scores, axis=1)
        for at, style, best, scores in zip(own.styles, styles, winners, own.scores, strict=True):
            against = style if at is None else f"{style}: {names[at]}"
            rows.append([own.map, against, f"{own.strategies[best]} ({scores[best]:.0%})"])
        if len(shown) < PICTURED_MAPS:
            kept = list(dict.fromkeys([*winners, *range(len(own.strategies))]))[:MOST_COLUMNS]
            columns = [own.strategies[at] for at in sorted(kept)]
            axes = ("the opponent's style", "the strategy played against it")
            figure = matrix(styles, columns, own.scores[:, sorted(kept)], axes, zeros=True)
            cut = f"{len(kept)} of {len(own.strategies):,} strategies: the best, and the commonest"
            title = f"Games won on {own.map}" if own.map else "Games won"
            shown.append(Picture(figure, title, cut * (len(kept) < len(own.strategies))))
    text = (
        "How often each strategy won against each style, in the games that were learned. A game "
        "counts for the strategy that was played for longest in it, and a draw counts half. A cell "
        f"with fewer than {MIN_GAMES} games is blank, and one with few more may be luck."
        + f" The first {len(shown)} of {len(maps):,} maps are pictured."
        * (len(shown) < len(maps))
    )
    if shown:
        yield Section(
            "What works against whom", text, shown, rows=[r[len(maps) == 1 :] for r in rows]
        )


def _players(sides: pl.DataFrame, names: list[str], selection: Selection) -> list[Section]:
    games = dict(sides.group_by("player", maintain_order=True).len().rows())
    chosen = selection.choose(games)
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
