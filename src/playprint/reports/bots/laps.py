"""An evaluation's laps in words, for the report and the terminal alike."""

import polars as pl

from playprint.messages import count_of
from playprint.reports.parts import Finding, Section

_WHO = {"bot": "the bot", "people": "the players"}
_MAX_FINDINGS = 6  # circuits; the table has them all


def lap_findings(laps: pl.DataFrame) -> list[Finding]:
    """One for each circuit in `BotEvaluation.laps`."""
    findings = []
    for (name,), rows in laps.group_by("map", maintain_order=True):
        bot, people = (rows.row(by_predicate=pl.col("who") == who, named=True) for who in _WHO)
        where = f" on {name}" if name else ""
        theirs = f"the players take {_time(people['median_seconds'])} s"
        theirs += f", over {count_of(people['laps'], 'lap')}"
        if bot["laps"]:
            meaning = f"is its usual lap time{where}, over {count_of(bot['laps'], 'lap')}"
            findings.append(Finding(f"{_time(bot['median_seconds'])} s", f"{meaning}; {theirs}"))
        else:
            findings.append(Finding("0", f"laps were finished by it{where}; {theirs}"))
    return findings[:_MAX_FINDINGS]


def lap_sections(laps: pl.DataFrame) -> list[Section]:
    """A table of all circuits, if there are any."""
    rows = [
        [name, _WHO[who], f"{count:,}", _time(best), _time(median)]
        for name, who, count, best, median in laps.rows()
    ]
    rows.insert(0, ["map", "", "laps", "best lap (s)", "median lap (s)"])
    text = "Laps are timed from where each track began, so a first lap includes its standing start."
    shown = rows if any(laps["map"]) else [row[1:] for row in rows]
    return [Section("Laps", text, rows=shown)] if len(laps) else []


def _time(seconds: float | None) -> str:
    return "-" if seconds is None else f"{seconds:.1f}"
