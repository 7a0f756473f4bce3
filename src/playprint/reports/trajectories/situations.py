"""The section on the situations in which players differ most."""

from collections.abc import Iterator

import polars as pl

from playprint.model import roles_of
from playprint.reports.parts import Picture, Section, Statistics
from playprint.reports.trajectories import pictures
from playprint.reports.trajectories.obstacles import TRIED_PLAYERS, learns_reactions
from playprint.trajectories import interface
from playprint.trajectories.model import TrajectoryModel

SIGNIFICANT = 0.05  # for all of a method's correlations together
LEAST_R = 0.2  # A weaker correlation explains under 4% of the differences.


def situation_sections(model: TrajectoryModel, insights: pl.DataFrame) -> Iterator[Section]:
    """`insights` has a column `method`. The model's own is put into words."""
    if len(model.players) < 2:
        return
    if roles_of(model).y_down:
        insights = insights.with_columns((pl.col("zone") + 2) % 6 + 1)
    strong = (pl.col("p") * pl.len() < SIGNIFICANT) & (pl.col("r").abs() >= LEAST_R)
    heeded = pl.col("kind").is_null() | pl.col("kind").is_in(_heeded_kinds(model))
    own = insights.filter(method=model.method).with_columns(
        clear=(strong & heeded).fill_null(False)
    )
    by_kind = own.drop_nulls("kind").partition_by("kind")
    shown = [
        Picture(pictures.zones(rows), rows["kind"][0]) for rows in by_kind if any(rows["clear"])
    ]
    clear = own.filter("clear").sort(pl.col("r").abs(), descending=True)
    leads = [
        f"{'more' if r > 0 else 'less'} {_circumstance(kind, zone)}"
        for kind, zone, r in clear.head(3).select("kind", "zone", "r").rows()
    ]
    text = "No one situation brings out the differences between players more than others do."
    text = f"Players differ {'; '.join(leads)}." if leads else text
    if shown:
        text += (
            " A picture divides the ground around a stroke, from the circle to the star, into six "
            "zones, and says whether players differ more when such an object lies there."
        )
    rows = [
        [by, _circumstance(kind, zone), *(("", "") if r is None else (f"{r:+.3f}", f"{p:.4f}"))]
        for by, kind, zone, r, p in insights.select("method", "kind", "zone", "r", "p").rows()
    ]
    details = (
        "Each r is a correlation with how far players' predicted paths lie from the generic one "
        "or, for clusters, with how far their habits have moved from the generic ones. An effect "
        f"is called clear if r is at least {LEAST_R} in size, p is under {SIGNIFICANT} after "
        "Bonferroni's correction, and somebody heeds that kind of object."
    )
    statistics = Statistics(details, [["method", "situation", "Pearson's r", "p"], *rows])
    yield Section("Which situations bring out differences", text, shown, statistics=[statistics])


def _heeded_kinds(model: TrajectoryModel) -> list[str]:
    """All, where the method cannot say."""
    if not learns_reactions(model):
        return list(model.summary()["object_kinds"])
    table = interface.reactions_of(model, [None, *interface.busiest_players(model, TRIED_PLAYERS)])
    by_level = interface.reactions_by_context(model)
    heeded = table.filter(pl.col("reaction") != "ignores")["kind"]
    return [*heeded, *(kind for kind, levels in by_level.items() if levels)]


def _circumstance(kind: str | None, zone: int | None) -> str:
    if zone is None:
        return "on longer strokes"
    side, part = divmod(zone - 1, 3)
    return f"with {kind} {pictures.PLACES[part]} on the {pictures.SIDES[side]}"
