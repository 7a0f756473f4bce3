"""Options that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from playprint.errors import InputError, warn

Tables = Annotated[list[Path], Argument(help="Table files or folders, read as one table.")]
ModelPath = Annotated[Path, Argument(help="A .playprint file.")]
OutTable = Annotated[Path, Option(help="The table to write: .csv, .tsv, .parquet or .jsonl.")]
# Text, since a path would lose the slash at its end.
OutParts = Annotated[
    str,
    Option(
        metavar="PATH",
        help="The table to write (.csv, .tsv, .parquet or .jsonl), or a folder for it in parts.",
    ),
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run on this Dask cluster, whose workers see the same paths."),
]
OutModel = Annotated[Path, Option(help="The model file to write, such as ghost.playprint.")]
Report = Annotated[Path | None, Option(help="Also write an HTML report here.")]
Seed = Annotated[int, Option(min=0, help="The same seed and input give the same result.")]
AsJson = Annotated[bool, Option("--json", help="Print the figures as JSON.")]
Roles = dict[str, Any]
Paper = dict[str, Any]


def _patterns(purpose: str) -> Any:
    return Option(metavar="NAMES", help=f"{purpose}: names or patterns, with commas between.")


def roles(
    column: Annotated[
        list[str] | None,
        Option(metavar="OURS=YOURS", help="Map a column, as in player=user_id or player=@file."),
    ] = None,
    time_unit: Annotated[
        str | None,
        Option(metavar="UNIT", help="s, ms, us, 100ns, ns, days, or ticks a second, such as 64."),
    ] = None,
    time_deltas: Annotated[
        bool | None, Option(help="Whether t is the time since the row before.", show_default=False)
    ] = None,
    features: Annotated[
        list[str] | None, _patterns("The only further columns, or fluents, to use")
    ] = None,
    ignore: Annotated[
        list[str] | None, _patterns("Further columns, or fluents, to leave out")
    ] = None,
    angles: Annotated[list[str] | None, _patterns("Columns in degrees (yaw*, pitch*)")] = None,
    hidden: Annotated[
        list[str] | None, _patterns("Columns or fluents known only in training")
    ] = None,
    categories: Annotated[list[str] | None, _patterns("Numbers that are really names")] = None,
    units: Annotated[list[str] | None, _patterns("In matches, the counts of units (n_*)")] = None,
    safety: Annotated[
        list[str] | None, _patterns("In matches, how safe a side is (safety*)")
    ] = None,
    parameters: Annotated[
        list[str] | None, _patterns("In matches, what makes up a strategy (strategy*)")
    ] = None,
    decimal: Annotated[
        str | None, Option(metavar="MARK", help='"." or ",", for a file that leaves it in doubt.')
    ] = None,
    format: Annotated[
        str | None,
        Option(metavar="csv|json|parquet|xlsx", help="For files whose extension does not say."),
    ] = None,
    y_down: Annotated[
        bool, Option("--y-down", help="y grows downward, as on a screen. For pictures and words.")
    ] = False,
) -> Roles:
    lists = {"features": features, "ignore": ignore, "angles": angles, "hidden": hidden}
    lists |= {"categories": categories, "units": units, "safety": safety, "parameters": parameters}
    return {
        "columns": assignments("--column", column) or None,
        "time_unit": time_unit,
        "time_deltas": time_deltas,
        "decimal": decimal,
        "format": format,
        "y_down": y_down or None,
        **{name: ",".join(given) for name, given in lists.items() if given},
    }


def object_roles(
    object_column: Annotated[
        list[str] | None,
        Option(metavar="OURS=YOURS", help="Map a column of the objects alone, as in x=hazard_x."),
    ] = None,
) -> Roles:
    return {"object_columns": assignments("--object-column", object_column) or None}


def _setting(purpose: str) -> Any:
    return Option(help=f"Papers' methods: {purpose}.", show_default=False)


def paper(
    state_clusters: Annotated[int | None, _setting("how many state clusters")] = None,
    response_clusters: Annotated[int | None, _setting("how many response clusters")] = None,
    prune_share: Annotated[float | None, _setting("the share of clusters to prune")] = None,
    min_players: Annotated[int | None, _setting("prune states that fewer players met")] = None,
    k: Annotated[int | None, _setting("how many strokes an answer combines")] = None,
    zone_falloff: Annotated[float | None, _setting("how fast objects fade with distance")] = None,
    influence: Annotated[float | None, _setting("the weight of the nearest neighbours")] = None,
    database_size: Annotated[int | None, _setting("strokes in a player's database")] = None,
    update_increment: Annotated[float | None, _setting("the step of an update, q")] = None,
    population_threshold: Annotated[float | None, _setting("for cluster population")] = None,
    variance_threshold: Annotated[float | None, _setting("for mapping variance")] = None,
    utility_threshold: Annotated[float | None, _setting("for modelling utility")] = None,
) -> Paper:
    return {name: value for name, value in locals().items() if value is not None}


GROUPS: dict[str, Callable[..., Any]] = {
    "roles": roles,
    "object_roles": object_roles,
    "paper": paper,
}


def split(given: list[str]) -> list[str]:
    """The values of an option that may be repeated, or hold a list with commas."""
    return [part.strip() for value in given for part in value.split(",") if part.strip()]


def assignments(flag: str, given: list[str] | None) -> dict[str, str]:
    """Read NAME=VALUE. Commas part several of them, but may also stand inside one value."""
    found: dict[str, str] = {}
    for value in given or ():
        parts = value.split(",")
        for part in parts if all("=" in part for part in parts) else [value]:
            name, equals, rest = map(str.strip, part.partition("="))
            if not (name and equals and rest):
                raise InputError(f'{flag} is "{value}"; write it as NAME=VALUE')
            if found.get(name, rest) != rest:
                warn(f"{flag} gives {name} twice; used {name}={rest}, and not {name}={found[name]}")
            found[name] = rest
    return found


@contextmanager
def one_name_each(flag: str, names: list[str] | None) -> Iterator[None]:
    """A name may hold commas, so a list of them shows only when it is refused as one name."""
    try:
        yield
    except InputError as error:
        if not any("," in name and name.strip() in str(error) for name in names or ()):
            raise
        raise InputError(f"{error}. For several, repeat the flag: {flag} A {flag} B") from None
